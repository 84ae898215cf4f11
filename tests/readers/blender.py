#!/usr/bin/env python3
"""Imports each baked format into Blender, and compares a middle frame with `wobble run --full`.

Needs Blender's Python module (`pip install bpy`). WOBBLE names the program; the default is the
debug build.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import bpy  # type: ignore[import-not-found]
from mathutils.kdtree import KDTree  # type: ignore[import-not-found]

HERE = Path(__file__).resolve().parent
SCENE = HERE / "scene.toml"
HERO = HERE / "hero.toml"
FPS = 30
MIDDLE_FRAME = 15

Point = tuple[float, float, float]


def wobble(*words: object) -> str:
    program = os.environ.get("WOBBLE", HERE / "../../target/debug/wobble")
    command = [str(word) for word in (program, *words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def simulated(scene: Path) -> dict[str, list[Point]]:
    """The vertices that the faces of each body and character use, in Blender's axes: Z is up."""
    options = ["--seconds", MIDDLE_FRAME / FPS, "--json", "--full", "--every", 999]
    lines = wobble("run", scene, *options).splitlines()
    bodies = {}
    start, end = (json.loads(lines[index]) for index in (0, -1))
    # The only body of the hero's that is drawn is his first.
    count = 1 if scene == HERO else None
    for first, last in zip(*(it["bodies"][:count] + it["characters"] for it in (start, end))):
        used = {corner for triangle in first["triangles"] for corner in triangle}
        if used:
            points = (last["vertices"][index] for index in sorted(used))
            bodies[last["name"]] = [(x, -z, y) for x, y, z in points]
    return bodies


def shown() -> list[Point]:
    """The corners of every face in Blender's scene at the middle frame."""
    bpy.context.scene.frame_set(MIDDLE_FRAME)
    points = []
    for item in bpy.context.evaluated_depsgraph_get().objects:
        if item.type == "MESH":
            for corner in item.data.loops:
                x, y, z = item.matrix_world @ item.data.vertices[corner.vertex_index].co
                points.append((x, y, z))
    return points


def farthest(points: list[Point], others: list[Point]) -> float:
    tree = KDTree(len(others))
    for index, other in enumerate(others):
        tree.insert(other, index)
    tree.balance()
    return max((tree.find(point)[2] for point in points if others), default=math.inf)


def texture_is_upright() -> bool:
    """The gem's tip has the top of the picture, and the picture is found."""
    for item in bpy.context.evaluated_depsgraph_get().objects:
        layer = item.data.uv_layers.active if item.type == "MESH" else None
        if layer and "gem" in "".join(material.name for material in item.data.materials):
            tips = sum(math.dist(corner.uv, (0.5, 1)) < 1e-5 for corner in layer.data)
            return tips >= 4 and any(tuple(image.size) == (2, 2) for image in bpy.data.images)
    return False


def import_glb(path: Path) -> None:
    # The shape that bones are drawn with would be one more mesh.
    bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def import_usda(path: Path) -> None:
    bpy.ops.wm.usd_import(filepath=str(path))


def import_pc2(path: Path) -> None:
    bpy.ops.wm.obj_import(filepath=str(path.with_suffix(".obj")))
    (item,) = bpy.context.scene.objects
    cache = item.modifiers.new("cache", "MESH_CACHE")
    cache.cache_format = "PC2"
    cache.filepath = str(path)


def import_obj(path: Path) -> None:
    bpy.ops.wm.obj_import(filepath=str(path.with_stem(f"{path.stem}_{MIDDLE_FRAME:04}")))


def main() -> int:
    runs = {scene: simulated(scene) for scene in (SCENE, HERO)}
    with_faces = [word for name in runs[SCENE] for word in ("--body", name)]
    # The file, how to import it, options for the bake, and the tolerance in metres.
    cases: list[tuple[str, Callable[[Path], None], list[str], float]] = [
        ("clip.glb", import_glb, [], 1e-4),
        ("fitted.glb", import_glb, ["--targets", "16"], 1e-2),
        ("bones.glb", import_glb, ["--bones", "40", "--tolerance", "5"], 5e-3),
        ("hero.glb", import_glb, [], 1e-4),
        ("hero on bones.glb", import_glb, ["--bones", "96", "--tolerance", "5"], 5e-3),
        ("hero.usda", import_usda, [], 1e-4),
        ("clip.usda", import_usda, [], 1e-4),
        ("my cache.pc2", import_pc2, with_faces, 1e-4),
        ("frame.obj", import_obj, [], 1e-4),
    ]
    results, failed = [], 0
    with tempfile.TemporaryDirectory() as folder:
        for name, load, options, tolerance in cases:
            path = Path(folder) / name
            scene = HERO if name.startswith("hero") else SCENE
            expected = [point for points in runs[scene].values() for point in points]
            wobble("bake", scene, "-o", path, "--seconds", 1, "--fps", FPS, *options)
            bpy.ops.wm.read_factory_settings(use_empty=True)
            bpy.context.scene.render.fps = FPS
            load(path)
            found = shown()
            miss = max(farthest(found, expected), farthest(expected, found))
            textured = scene == HERO or texture_is_upright()
            failed += not (miss < tolerance and textured)
            results.append(
                f"{name}: at most {miss:.1e} m off, texture {'right' if textured else 'WRONG'}"
            )
    print(f"Blender {bpy.app.version_string}", *results, sep="\n")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
