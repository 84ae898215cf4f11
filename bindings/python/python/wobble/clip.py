"""Pictures in a row, which a notebook plays."""

import base64
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import _native
from .errors import InputError

_MAX_GIF_FPS = 50


class Clip:
    """Pictures of one size, as `Simulation.render` gives them. Append to `frames` as you like."""

    def __init__(self, frames: Iterable[NDArray[np.uint8]] = (), fps: float = 30) -> None:
        self.frames = list(frames)
        self.fps = fps

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .gif, an .mp4 (which needs ffmpeg), or numbered pictures such as f_####.png."""
        _native.write_clip(path, self._checked_frames(), self.fps)

    def _checked_frames(self) -> list[NDArray[np.uint8]]:
        frames = [np.asarray(frame) for frame in self.frames]
        for frame in frames:
            if frame.dtype != np.uint8 or frame.shape[2:] not in [(3,), (4,)] or frame.size == 0:
                raise InputError(
                    f"a picture is {frame.dtype} in the shape {frame.shape}; "
                    "give uint8 in the shape (height, width, 3), or 4 with alpha"
                )
        return frames

    def _repr_html_(self) -> str | None:
        """A GIF, which every notebook can play with nothing installed."""
        if not self.frames:
            return None
        stride = int(np.ceil(self.fps / _MAX_GIF_FPS))
        frames = [_on_white(frame) for frame in self._checked_frames()[::stride]]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "clip.gif")
            _native.write_clip(path, frames, self.fps / stride)
            data = base64.b64encode(path.read_bytes()).decode()
        return f'<img src="data:image/gif;base64,{data}" alt="a simulation">'

    def __repr__(self) -> str:
        return f"<wobble.Clip of {len(self.frames)} frames at {self.fps} a second>"


def _on_white(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if frame.shape[2] == 3:
        return frame
    cover = frame[..., 3:] / 255
    return np.asarray(frame[..., :3] * cover + 255 * (1 - cover)).round().astype(np.uint8)
