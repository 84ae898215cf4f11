"""A weight on a spring at three amounts of damping, plotted beside the exact curves.

python spring_lab.py springs.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import wobble

MASS, STIFFNESS, LENGTH, PULL = 1.0, 40.0, 1.0, 0.3
DAMPING_RATIOS = [0.1, 0.5, 2.0]
FRAMES = 180


def exact(ratio: float, times: NDArray[np.float64]) -> NDArray[np.float64]:
    """The stretch of a spring that is let go from rest, unless it is damped just critically."""
    rate = np.sqrt(STIFFNESS / MASS)
    first, second = np.roots([1, 2 * ratio * rate, rate**2])
    stretch = (second * np.exp(first * times) - first * np.exp(second * times)) / (second - first)
    return np.asarray(PULL * stretch.real)


def main(picture: str) -> None:
    scene = wobble.Scene(world={"gravity": [0, 0, 0], "air_density": 0, "sleep": False})
    scene.add_body(
        shape={"points": [[0, 0, 0], [LENGTH + PULL, 0, 0]]},
        masses=MASS,
        springs=[{"name": "spring", "ends": [0, 1], "stiffness": STIFFNESS, "length": LENGTH}],
        pin=[{"indices": [0]}],
    )
    critical = 2 * np.sqrt(STIFFNESS * MASS)
    batch = wobble.Batch(scene, [{"spring.damping": ratio * critical} for ratio in DAMPING_RATIOS])

    stretches = []
    for _ in range(FRAMES):
        stretches.append([state.bodies[0].particles[1, 0] - LENGTH for state in batch.read()])
        batch.step()

    times = np.arange(FRAMES, dtype=np.float64) * batch[0].frame_time
    _, axes = plt.subplots(layout="constrained")
    for ratio, stretch in zip(DAMPING_RATIOS, np.transpose(stretches), strict=True):
        axes.plot(times, stretch, ".", label=f"ζ = {ratio}")
        axes.plot(times, exact(ratio, times), "k", linewidth=0.7)
        error = np.abs(stretch - exact(ratio, times)).max() / PULL
        print(f"damping ratio {ratio}: within {error:.2%} of the exact curve")
    axes.set(xlabel="time, s", ylabel="stretch, m", title="Simulated (dots) and exact (lines)")
    axes.legend()
    plt.savefig(picture)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "springs.png")
