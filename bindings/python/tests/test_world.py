"""Building, changing and reading a world."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import wobble

MESHES = Path(__file__).parents[3] / "assets/meshes"
CORNER = {
    "positions": np.vstack([np.zeros(3), 0.2 * np.eye(3)]).astype(np.float32),
    "triangles": np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]], dtype=np.uint16),
}


def test_a_cube_lands_and_presses_with_its_weight(simulation):
    simulation.step(60)
    assert simulation.frame == 60 and simulation.time == approx(1)
    first = simulation.take_events()[0]
    assert (first.kind, first.between) == ("begin", ("cube", "floor"))
    force, torque = simulation.force_on("floor", about=[1, 0, 0])
    assert force == approx([0, -8 * 9.81, 0], abs=4) and torque[2] == approx(8 * 9.81, abs=4)
    state = simulation.read()
    assert state.contacts[0].force == approx(-force)
    cube, masses = state.body("cube"), simulation.structure("cube").masses
    assert np.average(cube.particles, axis=0, weights=masses) == approx(cube.center, abs=1e-6)
    assert simulation.read(full=False).bodies[0].particles.shape == (0, 3)


def test_masses_follow_a_density_that_is_set(simulation):
    simulation.set("cube.material.density", 500)
    simulation.step()
    assert (
        simulation.structure("cube").masses.sum() == approx(4) == simulation.read().bodies[0].mass
    )


def test_arrays_make_a_cage_and_a_deformable_collider_that_a_hand_carries(simulation):
    ball = {"shape": {"sphere": 0.03}, "position": np.full(3, 0.04)}
    body = simulation.add_body(
        shape={"mesh": CORNER}, skin=ball, resolution=np.int64(3), position=(0, 1, 0)
    )
    skin = simulation.add_skin(body=body, shape={"mesh": CORNER}, position=[0, 1, 0], collide=True)
    hand = simulation.add_collider(shape={"sphere": 0.01}, position=[0, 2, 0], color=None)
    grip = simulation.add_attachment(body=body, to=hand)
    for x in np.linspace(0.01, 0.2, 20):
        simulation.move_collider(hand, [x, 2, 0])
        simulation.step()
    vertices = simulation.read().skin(skin).vertices
    assert vertices == approx(CORNER["positions"] + [0.2, 1, 0], abs=0.005)
    mesh = simulation.meshes()[-1]
    assert mesh.name == skin.name and mesh.triangles.shape == (4, 3)
    assert mesh.positions == approx(vertices[mesh.sources], abs=1e-5)
    simulation.remove_attachment(grip)
    simulation.remove_skin(skin)
    simulation.step(10)
    assert simulation.read().body(body).velocity[1] < -1 and not simulation.read().skins


def test_a_collider_that_is_only_moved_keeps_its_rotation(simulation):
    bar = simulation.add_collider(name="my bar", shape={"box": [1, 1, 1]}, position=[5, 0, 0])
    simulation.move_collider(bar, [5, 1, 0], [0, 0, 90])
    simulation.move_collider(bar, [5, 2, 0])
    pose = simulation.pose(bar)
    assert pose.position == approx([5, 2, 0])
    assert pose.orientation == approx([0, 0, 0.5**0.5, 0.5**0.5])


def test_a_restore_repeats_a_push_and_revives_handles(simulation):
    cube, saved, ends = simulation.find("cube"), simulation.save(), []
    for _ in range(2):
        simulation.restore(saved)
        simulation.push(cube, [8, 24, 0])
        simulation.step(12)
        ends.append(pickle.loads(pickle.dumps(simulation.read())).body(cube))
        simulation.remove_body(ends[-1])
    assert ends[0].id == cube and ends[0].center[0] == approx(0.2, abs=0.01)
    assert np.array_equal(ends[0].particles, ends[1].particles)


def test_rays_grab_and_blades_cut(simulation):
    assert simulation.cast_ray([0, 1, 0], [0, 1, 0]) is None
    assert simulation.grab([0, 1, 0], [0, -1, 0]).distance == approx(0.79, abs=0.01)
    simulation.drag_to([0, 0.6, 0])
    simulation.step(40)
    assert simulation.read().bodies[0].center[1] > 0.2
    simulation.release()
    rope = simulation.add_copy(simulation.prefab(shape={"rope": {"length": 1}}), [0, 2, 0])
    assert simulation.cut(corners=[[0.01, 3, -1], [0.01, 3, 1], [0.01, 1.5, 0]]) == [rope]
    assert simulation.read().body(rope).pieces == 2


def test_a_character_takes_the_matrices_that_its_joints_have(simulation):
    hero = simulation.add_character(mesh=MESHES / "runner.glb", position=[3, 0, 0])
    rest = np.array([bone.rest for bone in simulation.bones(hero)])
    lift, heights = np.eye(4), []
    for lift[1, 3] in (0, 0.5):
        simulation.set_bones(hero, lift @ rest)
        simulation.step()
        heights.append(simulation.read().skin(hero).vertices[:, 1])
    assert heights[1] - heights[0] == approx(0.5, abs=1e-4)


def test_a_flat_world_has_vectors_of_two():
    simulation = wobble.Simulation(wobble.Scene(world={"dimensions": 2, "gravity": [0, 0]}))
    dot = simulation.add_body(shape={"points": [[0, 0]]}, position=[1, 2])
    simulation.set_velocity(dot, [0.6, 0])
    simulation.step(10)
    assert simulation.read().bodies[0].center == approx([1.1, 2], abs=1e-3)
    with pytest.raises(wobble.InputError, match=r"expected \[x, y\]"):
        simulation.push(dot, [1, 0, 0])


def test_an_example_takes_a_mesh_from_the_working_directory(monkeypatch):
    monkeypatch.chdir(MESHES)
    scene = wobble.Scene.example("bouncy-cube")
    scene.add_collider(name="bowl", shape={"mesh": "bowl.obj"}, position=[5, 0, 0])
    assert wobble.Simulation(scene, forces=True, every_feature=True).find("bowl").kind == "collider"
