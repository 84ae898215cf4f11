"""One scene gives the same bits from Rust, Python and C."""

import os
import subprocess
from pathlib import Path

import numpy as np

import wobble

HERE = Path(__file__).parent


def printed_by(program):
    done = subprocess.run([program], cwd=HERE, check=True, capture_output=True, text=True)
    return [int(line, 16) for line in done.stdout.split()]


def from_python():
    simulation = wobble.Simulation(wobble.Scene.load(HERE / "scene.toml"))
    positions = np.vstack([np.zeros(3), 0.2 * np.eye(3)])
    triangles = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    body = simulation.add_body(
        shape={"mesh": {"positions": positions, "triangles": triangles}},
        material={"young": 31415.926535897932},
        resolution=4,
        position=[0.1, 0.5, -0.05],
    )
    simulation.step(20)
    simulation.push(body, [0.7, 0.1, 0])
    simulation.step(20)
    met = [event.between for event in simulation.take_events()]
    assert ("cube", body.name) in met and ("cube", "stairs") in met
    particles = np.vstack([body.particles for body in simulation.read().bodies])
    return particles.view(np.uint64).ravel().tolist()


def test_rust_python_and_c_agree_to_the_bit(tmp_path):
    built = Path(os.environ["WOBBLE_BUILT"])
    linking = [f"-L{built}", f"-Wl,-rpath,{built}", "-lwobble"]
    subprocess.run(
        ["cc", HERE / "run.c", f"-I{HERE}/../c/include", *linking, "-o", tmp_path / "c"], check=True
    )
    rust = printed_by(built / "same-bits")
    assert len(rust) > 3 * 64
    assert printed_by(tmp_path / "c") == rust
    assert from_python() == rust
