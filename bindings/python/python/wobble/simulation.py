"""The native simulation, with what is simpler to write in Python."""

import math
from typing import Unpack

from . import _native
from .clip import Clip
from .errors import InputError
from .options import RenderOptions


class Simulation(_native.Simulation):
    """A scene that runs on the best GPU, or on a software driver. With no scene it starts empty.

    `forces` measures what things feel from each other. `every_feature` compiles the shaders for
    every kind of body at the start, so that adding one never waits for that.
    """

    def clip(self, seconds: float, fps: float = 30, **options: Unpack[RenderOptions]) -> Clip:
        """Steps on for this long, and keeps the pictures. A notebook plays the result."""
        if not (fps > 0 and 1 <= seconds * fps < math.inf):
            raise InputError(
                f"{seconds} s at {fps} frames a second is no clip; give at least a frame"
            )
        clip, first = Clip(fps=fps), self.frame
        for picture in range(round(seconds * fps)):
            self.step(first + round(picture / fps / self.frame_time) - self.frame)
            clip.frames.append(self.render(**options))
        self.step(first + round(seconds / self.frame_time) - self.frame)
        return clip

    def __repr__(self) -> str:
        return f"<wobble.Simulation at {self.time:.3f} s>"
