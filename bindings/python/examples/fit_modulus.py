"""Finds the Young's modulus of a column of jelly from a recording of its wobble.

    python fit_modulus.py recording.csv

The column is 4 cm square and 8 cm tall. It stands on a plate that moves at 0.1 m/s and stops dead
at time 0. Under a line of headings, each row has a time, s, and how far its top then leans, m, as
tracking a video would give. With no file, it makes a recording up from a simulation and some noise.
"""

import sys

import numpy as np
from numpy.typing import NDArray

import wobble

Floats = NDArray[np.float64]

SECONDS = 0.6
MADE_UP_MODULUS = 23e3
COPIES, ROUNDS = 9, 3


def column() -> wobble.Scene:
    scene = wobble.Scene(world={"sleep": False})
    scene.add_body(
        name="jelly",
        shape={"box": [0.04, 0.08, 0.04]},
        position=[0, 0.04, 0],
        resolution=6,
        material={"preset": "jelly", "damping_ratio": 0.1},
        velocity=[0.1, 0, 0],
        pin=[{"min": [-1, -1, -1], "max": [1, 0.001, 1]}],
        regions=[{"name": "top", "min": [-1, 0.079, -1], "max": [1, 1, 1]}],
        self_contact=False,
    )
    return scene


def wobbles(moduli: Floats, times: Floats) -> Floats:
    """A row of leans for each modulus, from copies that run side by side."""
    batch = wobble.Batch(column(), [{"jelly.material.young": young} for young in moduli])
    leans = [[0.0] * len(batch)]
    while batch[0].time < times[-1]:
        batch.step()
        leans.append([it.bodies[0].regions["top"].position[0] for it in batch.read(full=False)])
    frames = np.arange(len(leans)) * batch[0].frame_time
    return np.array([np.interp(times, frames, lean) for lean in np.transpose(leans)])


def main() -> None:
    if len(sys.argv) > 1:
        times, leans = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
    else:
        times = np.arange(0, SECONDS, 1 / 60)
        leans = wobbles(np.array([MADE_UP_MODULUS]), times)[0]
        leans += np.random.default_rng(0).normal(0, 1e-4, len(times))
        print(f"made up with {MADE_UP_MODULUS:.0f} Pa")

    # The misfit has a dip wherever two wobbles fall into step, so search widely and then close in.
    low, high = 8e3, 80e3
    for _ in range(ROUNDS):
        moduli, spread = np.geomspace(low, high, COPIES), (high / low) ** (1 / (COPIES - 1))
        misfits = np.sqrt(np.mean((wobbles(moduli, times) - leans) ** 2, axis=1))
        best = moduli[np.argmin(misfits)]
        low, high = best / spread, best * spread
    print(f"the modulus is {best:.0f} Pa, with a misfit of {1e3 * misfits.min():.2f} mm")


if __name__ == "__main__":
    main()
