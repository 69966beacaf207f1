"""Keywords as the library's option structs. They are the program's shape options."""

import ctypes
import os
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import library
from ._calls import FileName, Handle, call, choice, encode, pair, positive, whole

LapNumber = int | Literal["best"]
MAX_SIZE = ctypes.c_size_t(-1).value  # TRK_BEST_LAP
MAX_COUNT = 2**31 - 1


class Options:
    """The structs, and all that they point to."""

    def __init__(
        self,
        *,
        width: float | None = None,
        closed: bool | None = None,
        curve: str | None = None,
        frame: str | None = None,
        profile: FileName | None = None,
        up: str | None = None,
        columns: str | None = None,
        rate: float | None = None,
        origin: ArrayLike | None = None,
        textures_from: FileName | None = None,
        subdivisions: int | None = None,
        max_error: float | None = None,
        threads: int | None = None,
        **steps: Any,
    ) -> None:
        axis = choice(up, "up", "z", "y")
        self.read = abi.ReadDesc(
            width=positive(width, "width"),
            closure=0 if closed is None else 2 if closed else 1,
            up=axis[0] + 1 if axis else 0,
            curve=choice(curve, "curve", "spline", "polyline", "smooth"),
            frame=choice(frame, "frame", "auto", "fixed", "transport"),
            columns=None if columns is None else encode(columns, "columns"),
            rate=positive(rate, "rate"),
            origin=pair(origin, "origin"),
            textures_from=None if textures_from is None else encode(textures_from, "textures_from"),
        )
        self.inputs: tuple[bytes, ...] = ()  # files that are read, of which the track does not know
        if profile is not None:
            self.read.profile = call(library.trk_profile_read, encode(profile, "profile"))
            self._profile = Handle(self.read.profile, library.trk_profile_destroy)
            if os.path.isfile(profile):
                self.inputs = (os.path.realpath(encode(profile, "profile")),)
        self.mesh = abi.MeshDesc(
            subdivisions=count(subdivisions, "subdivisions"),
            max_error=positive(max_error, "max_error"),
            threads=count(threads, "threads"),
        )
        self.shape = shape_desc(**steps)
        self.shape.read = ctypes.pointer(self.read)


def count(value: int | None, what: str) -> int:
    """None becomes 0, which the library takes as its default."""
    return 0 if value is None else whole(value, what, 1, MAX_COUNT)


def pointer_to(value: float | None) -> Any:
    return None if value is None else ctypes.pointer(ctypes.c_double(value))


def shape_desc(
    *,
    scale: float | None = None,
    lap: LapNumber | None = None,
    gate: ArrayLike | None = None,
    join: bool = False,
    flat: bool = False,
    fit: float | None = None,
    reverse: bool = False,
    start: float = 0,
    junctions: bool = False,
    junction_radius: float | None = None,
    heights: str | None = None,
    ground: bool | None = None,
) -> Any:
    return abi.ShapeDesc(
        scale=positive(scale, "scale"),
        lap=MAX_SIZE if lap == "best" else count(lap, "lap"),
        gate=pair(gate, "gate"),
        join=join,
        flat=flat,
        fit=pointer_to(fit),
        reverse=reverse,
        start=start,
        junctions=junctions,
        junction_radius=pointer_to(junction_radius),
        heights=choice(heights, "heights", "spline", "monotone"),
        ground=0 if ground is None else 1 if ground else 2,
    )
