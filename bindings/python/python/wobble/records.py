"""What a simulation reports, in world coordinates. The arrays are copies, which it never changes.

In a flat scene a vector has two numbers, and a spin or a torque has one.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._native import Thing
from .errors import InputError

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Pose:
    """A place and a turn."""

    position: Floats
    orientation: Floats
    """A quaternion: x, y, z, w."""


@dataclass(frozen=True, eq=False)
class BodyState:
    """One body at one moment."""

    id: Thing = field(repr=False)
    name: str
    mass: float
    """kg."""
    center: Floats
    """The centre of mass, m."""
    velocity: Floats
    """Of the centre of mass, m/s."""
    volume: float
    """Inside its visible surface, m³."""
    area: float | None
    """In a flat scene, what it covers, m²."""
    kinetic_energy: float
    elastic_energy: float
    """Stored in its material, J. A balloon's gas is not counted."""
    gravitational_energy: float
    """Relative to the world's origin, J."""
    bounds: Floats
    """Two rows: the lowest and the highest corner of the box round it."""
    pieces: int
    """How many connected pieces it is in."""
    pose: Pose | None
    """Of a rigid body: the `position` and `rotation` that would put it where it is."""
    spin: Floats | None
    """Of a rigid body, degrees a second about the world's axes."""
    regions: dict[str, Pose]
    """The middle of each named region, and how that has turned."""
    particles: Floats = field(repr=False)
    """A row for each particle, m."""
    velocities: Floats = field(repr=False)
    """Of the particles, m/s."""
    vertices: Floats = field(repr=False)
    """Of its visible mesh, in the order in which they were given, then any that tears added."""


@dataclass(frozen=True, eq=False)
class SkinState:
    """A skin, which may be a deformable collider, or a character."""

    name: str
    vertices: Floats = field(repr=False)
    """In the order in which they were given, m."""


@dataclass(frozen=True, eq=False)
class ContactForce:
    """What one thing does to another that it touches, as the mean over a frame."""

    between: tuple[str, str]
    force: Floats
    """On the first, N. The second gets the opposite."""
    torque: Floats
    """On the first, about `point`, N·m."""
    point: Floats
    """The centre of pressure, m."""


_Named = TypeVar("_Named", BodyState, SkinState)


def _find(states: list[_Named], what: str, wanted: str | Thing) -> _Named:
    name = wanted if isinstance(wanted, str) else wanted.name
    for state in states:
        if state.name == name:
            return state
    names = ", ".join(repr(state.name) for state in states[:12]) or "none"
    raise InputError(f"this snapshot has no {what} {name!r}; it has {names}")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everything measured at one moment."""

    time: float
    bodies: list[BodyState]
    """Those that are in the world: the scene's in its order, then the others as they were added."""
    skins: list[SkinState]
    characters: list[SkinState]
    probes: dict[str, dict[str, float]]
    """The figures of each probe, by its name."""
    contacts: list[ContactForce] | None
    """For each two things that touched in the last frame, if forces are measured."""

    def body(self, body: str | Thing) -> BodyState:
        """The body with this name."""
        return _find(self.bodies, "body", body)

    def skin(self, skin: str | Thing) -> SkinState:
        """The skin or character with this name."""
        return _find(self.skins + self.characters, "skin", skin)


@dataclass(frozen=True)
class Event:
    """Two things met or parted, or a body came apart, which is then named twice."""

    time: float
    kind: Literal["begin", "end", "tear", "cut"]
    between: tuple[str, str]


@dataclass(frozen=True, eq=False)
class Hit:
    """Where a ray met a body."""

    body: Thing
    point: Floats
    distance: float
    particle: int
    """The body's nearest."""


@dataclass(frozen=True, eq=False)
class Bone:
    """One bone of a character."""

    name: str
    parent: int | None
    """By its place in the list."""
    rest: NDArray[np.float32]
    """4x4, from its own coordinates to the file's: `rest @ [x, y, z, 1]`."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """A surface to draw, always in 3D. Its vertices are split at UV seams and hard edges."""

    name: str
    positions: NDArray[np.float32] = field(repr=False)
    normals: NDArray[np.float32] = field(repr=False)
    strains: NDArray[np.float32] = field(repr=False)
    """0.1 is stretched by 10%."""
    uvs: NDArray[np.float32] = field(repr=False)
    """With (0, 0) at the top left of the image; or empty."""
    triangles: NDArray[np.uint32] = field(repr=False)
    """Anticlockwise seen from outside."""
    sources: NDArray[np.uint32] = field(repr=False)
    """For each vertex, its row in a snapshot's `vertices`."""
    materials: list[tuple[str, int, int]]
    """Each material of its file, with the start and the end of its triangles."""
    visible: bool


@dataclass(frozen=True, eq=False)
class Structure:
    """What a body is made of. It changes when the body comes apart."""

    masses: NDArray[np.float32]
    """Of each particle, kg."""
    springs: NDArray[np.uint32]
    """A row for each, with the particles at its ends."""
