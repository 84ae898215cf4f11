"""The keywords of `render` and `bake`, which are the flags of those commands."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from .keys import Camera


class RenderOptions(TypedDict, total=False):
    size: Sequence[int]
    """The width and height in pixels. Default: 640 by 360."""
    quality: Literal["draft", "standard", "high"]
    samples: int | None
    """High quality with this many samples."""
    transparent: bool
    camera: Camera | None
    """In place of the scene's. It cannot follow."""
    springs: bool
    particles: bool
    cage: bool
    strain: bool
    contacts: bool
    pins: bool
    forces: bool
    skin: bool
    sensors: bool


class BakeOptions(TypedDict, total=False):
    seconds: float
    """The length of the clip. Default: 4."""
    start: float
    fps: float
    """Default: 30. It never changes the physics."""
    bodies: Sequence[str]
    """Only these. Default: all visible bodies and characters."""
    colliders: bool
    clip: str | None
    """The name of the animation."""
    in_place: Literal["all", "horizontal"] | None
    loop: bool
    fade: float | None
    """Of a loop, s."""
    targets: int | None
    bones: int | None
    tolerance: float | None
    """Of a fit to targets or bones, in millimetres."""
