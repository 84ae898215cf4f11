import pytest

import wobble


@pytest.fixture
def scene():
    """An 8 kg cube, just above a floor."""
    scene = wobble.Scene(collider=[{"shape": "plane"}])
    scene.add_body(
        name="cube",
        shape={"box": [0.2, 0.2, 0.2]},
        position=[0, 0.11, 0],
        resolution=3,
        material={"density": 1000},
    )
    return scene


@pytest.fixture
def simulation(scene):
    """With every feature, so that one shader serves most of the tests."""
    return wobble.Simulation(scene, forces=True, every_feature=True)
