"""What can go wrong. The messages are those of the command line, with a cause and a remedy."""

import inspect
import warnings


class Error(Exception):
    """The base of all of wobble's errors."""


class InputError(Error, ValueError):
    """A scene, a mesh or an argument is wrong, or a thing has been removed. Nothing has changed."""


class NoAdapterError(Error):
    """No GPU or software driver can run the shaders."""


class DeviceError(Error):
    """The device failed or was lost. A new simulation opens it afresh."""


class OutputError(Error, OSError):
    """A file could not be written. An earlier one is as it was."""


class SimulationWarning(UserWarning):
    """It goes on, but perhaps not as meant: a body came out softer than asked, say."""


def warn(message: str) -> None:
    """Warns at the nearest line that is not this package's."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SimulationWarning, stacklevel=level)
