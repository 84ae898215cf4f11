"""Every mistake is an error that says where it is, and changes nothing."""

import os
import subprocess

import numpy as np
import pytest

import wobble

BALL = {"sphere": 0.1}
ENDLESS = []
ENDLESS.append(ENDLESS)


def test_a_file_gets_the_message_of_the_command_line(tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text("[[body]]\nshape = { sphere = 0.1 }\nmaterial = 'jely'\n")
    with pytest.raises(wobble.Error) as raised:
        wobble.Scene.load(path)
    said = subprocess.run(
        [os.environ["WOBBLE"], "check", path], check=False, capture_output=True, text=True
    )
    assert said.stderr == f"error: {raised.value}\n"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"shape": BALL, "positon": [0, 1, 0]},
            "body.positon: unknown key; did you mean `position`",
        ),
        (
            {"shape": BALL, "name": "ball", "material": {"young": -1}},
            "ball.material.young: must be",
        ),
        ({"shape": BALL, "position": np.array([0, np.nan, 0])}, "position.1: must be a finite"),
        ({"shape": BALL, "size": float("inf")}, "size: must be a finite"),
        ({"shape": BALL, "position": [0, 1]}, r"expected \[x, y, z\]"),
        ({"shape": BALL, "spawn_at": 1}, "spawn_at: a running simulation does not take"),
        ({"shape": BALL, "color": object()}, "body.color: cannot use a value of type object"),
        ({"shape": BALL, "velocity": ENDLESS}, "holds itself"),
        ({"shape": BALL, "resolution": 10**400}, "resolution: must be a finite"),
        ({"shape": BALL, "name": "cube"}, "used twice"),
        ({"shape": {"mesh": "nothing.obj"}}, "nothing.obj"),
        ({"shape": {"mesh": {"positions": np.eye(3), "triangles": [[0, 1, 3]]}}}, "triangle"),
        ({}, "`shape` is missing"),
    ],
)
def test_a_wrong_body_is_refused(simulation, keys, message):
    with pytest.raises(wobble.InputError, match=message):
        simulation.add_body(**keys)
    assert len(simulation.read().bodies) == 1


def test_a_handle_never_means_another_thing(simulation, scene):
    cube, other = simulation.find("cube"), wobble.Simulation(scene, forces=True, every_feature=True)
    with pytest.raises(wobble.InputError, match="another simulation"):
        other.remove_body(cube)
    ball = simulation.add_body(name="ball", shape=BALL, resolution=2)
    simulation.remove_body(ball)
    simulation.add_body(name="ball", shape=BALL, resolution=2)
    with pytest.raises(wobble.InputError, match="has been removed"):
        simulation.add_attachment(body=ball, to=[0, 1, 0])
    with pytest.raises(wobble.InputError, match='no body "floor"'):
        simulation.remove_body(simulation.find("floor"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.step(-1), "cannot step -1"),
        (lambda it: it.teleport("cube", [0, 1, 0], [0, 0, 0, 0]), "rotation: expected"),
        (lambda it: it.set("cube.material.young", "hard"), "expected a finite number"),
        (lambda it: it.remove_body(3), "expected a name"),
        (lambda it: it.render(size=(0, 10)), "cannot draw a picture"),
        (lambda it: it.render(sprngs=True), "sprngs"),
        (lambda it: it.render(camera={"fov": 0}), "camera.fov: must be at least"),
        (lambda it: it.clip(0), "at least a frame"),
    ],
)
def test_a_wrong_argument_is_refused(simulation, call, message):
    with pytest.raises(wobble.InputError, match=message):
        call(simulation)


def test_a_warning_points_at_the_line_that_caused_it(scene):
    with pytest.warns(wobble.SimulationWarning, match="gusts do nothing") as caught:
        wobble.Batch(scene, [{"world.gusts.strength": 1}], forces=True, every_feature=True)
    assert caught[0].filename == __file__
