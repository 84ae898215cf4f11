"""Runs a benchmark scene as a MuJoCo flex, and prints its time and its motion as JSON.

`benches/compare.py` measures the motion, in the same way as it does wobble's.
"""

import argparse
import json
import math
import sys
import time
import tomllib
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco  # type: ignore[import-not-found]

FRAME_RATE = 60
STABLE_NEO_HOOKEAN = 1

# MuJoCo advises `discrete` for elastic flexes, but the coarse model is faster with `Euler`.
INTEGRATORS = {"neo-hookean": "discrete", "kirchhoff": "discrete", "quadratic": "Euler"}


@dataclass
class Drop:
    """A cube over a floor: the part of wobble's scene format that this peer takes."""

    side: float
    resolution: int
    position: list[float]
    friction: float
    young: float
    poisson: float
    density: float
    damping_ratio: float


def expect_keys(table: dict[str, Any], *keys: str) -> None:
    """Any other key is an error, so that two programs cannot silently be given different work."""
    if set(table) - {"name"} != set(keys):
        raise ValueError(f"give exactly {', '.join(keys)}, in place of {', '.join(table)}")


def read_scene(path: Path) -> Drop:
    scene = tomllib.loads(path.read_text())
    expect_keys(scene, "world", "collider", "body")
    if len(scene["collider"]) != 1 or len(scene["body"]) != 1:
        raise ValueError("give one collider and one body")
    floor = scene["collider"][0]
    body = scene["body"][0]
    expect_keys(floor, "shape", "friction")
    expect_keys(body, "shape", "resolution", "material", "position", "friction", "self_contact")
    expect_keys(body["shape"], "box")
    expect_keys(body["material"], "young", "poisson", "density", "damping_ratio")
    if scene["world"] != {"air_density": 0} or body["self_contact"]:
        raise ValueError("give world only air_density = 0, and set self_contact = false")
    sides = body["shape"]["box"]
    if len(set(sides)) != 1 or floor["shape"] != "plane" or floor["friction"] != body["friction"]:
        raise ValueError("give a cube and a plane of the same friction")
    return Drop(
        sides[0], body["resolution"], body["position"], body["friction"], **body["material"]
    )


def damping_time(drop: Drop, integrator: str, step: float) -> float:
    """Rayleigh damping, s, that gives the bounce of a column on a floor the scene's ratio."""
    angular_frequency = math.pi / 2 * math.sqrt(drop.young / drop.density) / drop.side
    wanted = 2 * drop.damping_ratio / angular_frequency
    # An implicit step damps by its own length. Allowing for that lets it take longer steps.
    return max(wanted - step, 0) if integrator == "discrete" else wanted


def lump_masses(spec: mujoco.MjSpec, drop: Drop) -> None:
    """Gives each node the mass around it. Equal masses would make the surface too heavy."""
    spacing = drop.side / drop.resolution
    for node in spec.bodies[1:]:
        offsets = (abs(at - center) for at, center in zip(node.pos, drop.position))
        faces = sum(offset > drop.side / 2 - spacing / 4 for offset in offsets)
        node.mass = drop.density * spacing**3 / 2**faces


def build(drop: Drop, model: str, substeps: int) -> mujoco.MjModel:
    step = 1 / FRAME_RATE / substeps
    integrator = INTEGRATORS[model]
    count = drop.resolution + 1
    spacing = drop.side / drop.resolution
    nodes = 'dof="quadratic" cellcount="2 2 2"' if model == "quadratic" else 'dof="full"'
    spec = mujoco.MjSpec.from_string(f"""
        <mujoco>
          <option gravity="0 -9.81 0" timestep="{step}" integrator="{integrator}"
                  solver="CG" tolerance="1e-5"><flag sleep="disable"/></option>
          <size memory="200M"/>
          <worldbody>
            <geom type="plane" size="0 0 1" zaxis="0 1 0" friction="{drop.friction}"/>
            <flexcomp name="cube" type="grid" dim="3" {nodes} radius="0"
                      count="{count} {count} {count}" spacing="{spacing} {spacing} {spacing}"
                      pos="{" ".join(map(str, drop.position))}"
                      mass="{drop.density * drop.side**3}">
              <elasticity young="{drop.young}" poisson="{drop.poisson}"
                          damping="{damping_time(drop, integrator, step)}"/>
              <contact selfcollide="none" friction="{drop.friction}"/>
            </flexcomp>
          </worldbody>
        </mujoco>""")
    if model == "neo-hookean":
        spec.flexes[0].elastic3d = STABLE_NEO_HOOKEAN
    if model != "quadratic":
        lump_masses(spec, drop)
    # MuJoCo takes elasticity without damping for no force at all, but simulates it all the same.
    warnings.filterwarnings("ignore", message=".*no equality constraints or passive forces")
    return spec.compile()


def points(model: mujoco.MjModel, data: mujoco.MjData) -> object:
    # A step leaves the vertices where they were at its start.
    mujoco.mj_kinematics(model, data)
    mujoco.mj_flex(model, data)
    return data.flexvert_xpos.tolist()


def simulate(model: mujoco.MjModel, frames: int, every: int, substeps: int) -> dict[str, object]:
    data = mujoco.MjData(model)
    samples = [points(model, data)]
    elapsed = 0.0
    for frame in range(1, frames + 1):
        start = time.perf_counter()
        mujoco.mj_step(model, data, substeps)
        elapsed += time.perf_counter() - start
        if data.warning.number.any():
            # It has blown up, and MuJoCo has put it back at the start.
            return {"ms_per_frame": elapsed * 1e3 / frame, "threads": 1, "samples": []}
        if frame % every == 0:
            samples.append(points(model, data))
    return {"ms_per_frame": elapsed * 1e3 / frames, "threads": 1, "samples": samples}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("frames", type=int)
    parser.add_argument("every", type=int, help="frames between samples of the motion")
    parser.add_argument("model", choices=INTEGRATORS)
    parser.add_argument("substeps", type=int)
    options = parser.parse_args()
    if min(options.frames, options.every, options.substeps) < 1:
        parser.error("give counts of at least 1")
    try:
        drop = read_scene(options.scene)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {options.scene}: {error}")
    # Otherwise warnings go to the standard output, and to a log in the current folder.
    mujoco.set_mju_user_warning(lambda _: None)
    model = build(drop, options.model, options.substeps)
    print(json.dumps(simulate(model, options.frames, options.every, options.substeps)))


if __name__ == "__main__":
    main()
