"""Many copies of a scene."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import overload

from . import _native
from ._native import Scene
from .errors import InputError
from .records import Snapshot
from .simulation import Simulation


class Batch(Sequence[Simulation]):
    """Independent copies of a scene that step together, on one device and with one set of shaders.

    `copies` is a count, or for each copy the values in which it differs, by their paths:
    `[{"cube.material.young": 1e4}, ...]`. Each is a `Simulation` with its own clock, and gives the
    bits that it would alone.
    """

    def __init__(
        self,
        scene: Scene,
        copies: int | Iterable[Mapping[str, object]],
        *,
        forces: bool = False,
        every_feature: bool = False,
    ) -> None:
        if isinstance(copies, Mapping):
            raise InputError(
                "give a list with the values of each copy, such as [{path: 1}, {path: 2}]"
            )
        all_values = [{}] * int(copies) if isinstance(copies, int | Integral) else list(copies)
        if not all_values:
            raise InputError(
                "a batch needs at least one copy; give a count above 0, or some values"
            )
        self._scene = scene.with_values({})
        self._setup = {"forces": forces, "every_feature": every_feature}
        self._copies = [self._start(values) for values in all_values]

    def _start(self, values: Mapping[str, object]) -> Simulation:
        return Simulation(self._scene.with_values(values), **self._setup)

    def step(self, frames: int = 1) -> None:
        """Advances them all, as `Simulation.step` does one."""
        _native.step_together(self._copies, frames)

    def read(self, *, full: bool = True) -> list[Snapshot]:
        """A snapshot of each."""
        return [copy.read(full=full) for copy in self]

    def reset(self, index: int, values: Mapping[str, object] | None = None) -> None:
        """Takes one copy back to time 0.

        With `values` it becomes a new simulation, which differs from the scene in those alone.
        """
        if values is None:
            self._copies[index].reset()
        else:
            self._copies[index] = self._start(values)

    def __len__(self) -> int:
        return len(self._copies)

    @overload
    def __getitem__(self, index: int) -> Simulation: ...
    @overload
    def __getitem__(self, index: slice) -> list[Simulation]: ...
    def __getitem__(self, index: int | slice) -> Simulation | list[Simulation]:
        return self._copies[index]

    def __repr__(self) -> str:
        return f"<wobble.Batch of {len(self)}>"
