"""Builds, installs and runs the programs that are compared."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

BENCHES = Path(__file__).resolve().parent
SECONDS = {"cube": 2, "cloth": 2, "pile": 3, "mixed": 3, "large_cube": 2, "drop": 1}
FRAME_RATE = 60
# No peer sleeps either.
AWAKE = "--set=world.sleep=false"


def scene_path(scene: str) -> Path:
    return BENCHES / "scenes" / f"{scene}.toml"


def output(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    except FileNotFoundError:
        sys.exit(f"error: {words[0]} was not found; install it, or correct its path")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


def build(package: Path, binary: str) -> Path:
    target = package / "target"
    manifest = package / "Cargo.toml"
    output("cargo", "build", "--release", "--manifest-path", manifest, "--target-dir", target)
    return target / "release" / binary


def install_jolt() -> list[object]:
    """Returns the command that runs the peer."""
    folder = BENCHES / "jolt"
    output("npm", "--prefix", folder, "ci", "--omit=dev", "--ignore-scripts", "--prefer-offline")
    return ["node", folder / "peer.js"]


def install_mujoco() -> list[object]:
    """Returns the command that runs the peer."""
    folder = BENCHES / "mujoco"
    python = folder / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    output(sys.executable, "-m", "venv", folder / ".venv")
    pip = [python, "-m", "pip", "--disable-pip-version-check"]
    output(*pip, "install", "-r", folder / "requirements.txt")
    return [python, folder / "peer.py"]


def wobble_bodies(wobble: Path, scene: str, every: int, *options: str) -> list[Any]:
    """The soft bodies at the start, at every so many frames, and at the end."""
    command = [wobble, "run", scene_path(scene), "--seconds", SECONDS[scene], AWAKE, *options]
    lines = output(*command, "--json", "--full", "--every", every).splitlines()
    # Only a rigid body has a spin.
    return [[it for it in json.loads(line)["bodies"] if "spin" not in it] for line in lines]


def time_wobble(wobble: Path, scene: str) -> dict[str, Any]:
    """The report of `wobble bench`."""
    command = [wobble, "bench", scene_path(scene), "--seconds", SECONDS[scene], AWAKE, "--json"]
    report: dict[str, Any] = json.loads(output(*command))
    return report
