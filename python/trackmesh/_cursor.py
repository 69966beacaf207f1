"""Locating a car again and again, as a planner does."""

import math
from ctypes import addressof
from typing import Protocol

from . import _abi as abi
from ._abi import library
from ._calls import Handle

_follow = library.tm_py_follow


class Location(Protocol):
    """Where a point is on a track. These are the fields of `Track.locate`."""

    s: float
    d: float
    z: float
    margin: float
    hit: bool
    path: int


class Cursor:
    """One car's place on a track, which keeps to its branch where the track crosses itself.

    Make one with `Track.cursor`, for each car and each thread.
    """

    def __init__(self, meshed: Handle, tolerance: float) -> None:
        self._meshed = meshed
        self._state = abi.Cursor(meshed._as_parameter_, tolerance)
        self._address = addressof(self._state)
        self.reset()

    def locate(self, x: float, y: float) -> Location:
        found: Location = _follow(self._address, x, y)
        return found

    def reset(self) -> None:
        """Forgets where the car was, as after it has been put somewhere else."""
        self._state.last.s = math.nan

    def __copy__(self) -> "Cursor":
        """Another that goes on from the same place."""
        other = Cursor(self._meshed, self._state.tolerance)
        other._state.last = self._state.last
        return other
