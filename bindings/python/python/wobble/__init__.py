"""Jelly, cloth and balloons on any GPU, in metres, kilograms, seconds and degrees.

A `Scene` describes a world with the keys of a scene file, and a `Simulation` runs it.
"""

from . import keys
from ._native import VERSION, Prefab, Scene, Checkpoint, Thing, examples
from .batch import Batch
from .clip import Clip
from .errors import DeviceError, Error, InputError, NoAdapterError, OutputError, SimulationWarning
from .records import (
    BodyState,
    ContactForce,
    Event,
    Hit,
    Bone,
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
    "Clip",
    "ContactForce",
    "DeviceError",
    "Error",
    "Event",
    "Hit",
    "InputError",
    "Bone",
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
    "Checkpoint",
    "Structure",
    "Thing",
    "examples",
    "keys",
]
