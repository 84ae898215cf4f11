"""Pictures, clips and bakes."""

import base64
import io
import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

import wobble

SMALL = {"size": (96, 64), "quality": "draft"}


def redness(picture):
    red, green, _ = np.moveaxis(picture[..., :3].astype(int), 2, 0)
    return red > green + 60


def test_a_picture_frames_a_body_that_was_added():
    simulation = wobble.Simulation(forces=True, every_feature=True)
    simulation.add_body(shape={"sphere": 0.1}, position=[30, 5, 0], resolution=2, color="red")
    picture = simulation.render(**SMALL)
    assert picture.shape == (64, 96, 3) and picture.dtype == np.uint8
    assert redness(picture)[32, 48] and not redness(picture)[0, 0]
    above = {"position": [30, 5.2, 2], "target": [30, 5.2, 0]}
    assert np.argwhere(redness(simulation.render(**SMALL, camera=above)))[:, 0].min() > 32
    assert simulation.render(**SMALL, transparent=True)[0, 0, 3] == 0


def test_a_clip_plays_in_a_notebook_and_steps_by_its_length(simulation, tmp_path):
    simulation.set_velocity("cube", [0, 2, 0])
    clip = simulation.clip(0.2, fps=20, **SMALL)
    assert simulation.frame == 12
    data = re.search(r"base64,([^\"]+)", clip._repr_html_())[1]
    assert Image.open(io.BytesIO(base64.b64decode(data))).n_frames == 4
    clip.save(tmp_path / "f_#.png")
    assert np.array_equal(Image.open(max(tmp_path.iterdir())), clip.frames[-1])
    clip.frames.append(clip.frames[0][:10])
    with pytest.raises(wobble.InputError, match="differ in size"):
        clip.save(tmp_path / "clip.gif")


def test_a_bake_is_that_of_the_command_line(tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text(
        "[[body]]\nshape = { box = [0.2, 0.2, 0.2] }\nresolution = 2\nspin = [0, 90, 0]"
    )
    options = {"seconds": 0.2, "fps": 20, "clip": "fall", "in_place": "all", "targets": 3}
    wobble.Scene.load(path).bake(tmp_path / "python.glb", loop=True, **options)
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    subprocess.run(
        [os.environ["WOBBLE"], "bake", path, "-o", tmp_path / "own.glb", "--loop", *flags],
        check=True,
    )
    assert (tmp_path / "python.glb").read_bytes() == (tmp_path / "own.glb").read_bytes()
    with pytest.raises(wobble.InputError, match="bake.fps: must be at least"):
        wobble.Scene.load(path).bake(tmp_path / "python.glb", fps=0)
