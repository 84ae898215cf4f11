"""Jelly, cloth and balloons on any GPU, in metres, kilograms, seconds and degrees.

A `Scene` describes a world with the keys of a scene file, and a `Simulation` runs it.
"""

from . import keys
from ._native import VERSION, Prefab, Scene, State, Thing, examples
from .batch import Batch
from .clip import Clip
from .errors import DeviceError, Error, InputError, NoAdapterError, OutputError, SimulationWarning
from .records import (
    BodyState,
    ContactForce,
    Event,
    Hit,
    Joint,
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
    "Joint",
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
    "State",
    "Structure",
    "Thing",
    "examples",
    "keys",
]
