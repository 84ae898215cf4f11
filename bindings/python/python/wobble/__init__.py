"""Jelly, cloth and balloons on any GPU, in metres, kilograms, seconds and degrees.

A `Scene` describes a world with the keys of a scene file, and a `Simulation` runs it.
"""

from . import keys
from ._native import VERSION, Checkpoint, Prefab, Scene, Thing, examples
from .batch import Batch
from .clip import Clip
from .errors import DeviceError, Error, InputError, NoAdapterError, OutputError, SimulationWarning
from .records import (
    BodyState,
    Bone,
    ContactForce,
    Event,
    Hit,
    Mesh,
    Pose,
    SkinState,
    Snapshot,
    Structure,
)
from .simulation import Simulation

__version__ = VERSION

__all__ = [
    "Batch",
    "BodyState",
    "Bone",
    "Checkpoint",
    "Clip",
    "ContactForce",
    "DeviceError",
    "Error",
    "Event",
    "Hit",
    "InputError",
    "Mesh",
    "NoAdapterError",
    "OutputError",
    "Pose",
    "Prefab",
    "Scene",
    "Simulation",
    "SimulationWarning",
    "SkinState",
    "Snapshot",
    "Structure",
    "Thing",
    "examples",
    "keys",
]
