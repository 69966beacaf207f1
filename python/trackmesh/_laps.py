"""Laps: their times, and two of them side by side."""

import ctypes
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import library
from ._calls import (
    FileName,
    Floats,
    Handle,
    Records,
    call,
    copy_array,
    copy_channels,
    decode,
    encode,
    pair,
    positive,
    whole,
)
from ._errors import InputError, Notice
from ._options import MAX_COUNT, LapNumber, count
from ._track import Track

_GATE_SOURCES = (None, "option", "track", "file", "lap_number", "automatic")
_OF_A_PASS = ("brake_s", "min_speed", "exit_speed")
_CORNER = np.dtype(
    [
        ("corner", "i8"),
        ("s", "f8"),
        ("turn", "U5"),
        ("time_a", "f8"),
        ("time_b", "f8"),
        ("delta", "f8"),
        *((f"{key}_{lap}", "f8") for key in _OF_A_PASS for lap in "ab"),
    ]
)


@dataclass(frozen=True, eq=False, repr=False)
class Delta:
    """Two laps at equal places. Each array has a row for each place."""

    s: Floats  # from the gate, along the track or else lap A
    time_a: Floats
    time_b: Floats
    delta: Floats  # time_b - time_a
    points_a: Floats  # (n, 3)
    points_b: Floats
    channels_a: dict[str, Floats]
    channels_b: dict[str, Floats]


class Laps:
    """The whole laps of some logs. Each array has a row for each, and lap 1 is in row 0."""

    def __init__(
        self,
        *logs: Track,
        track: Track | None = None,
        gate: ArrayLike | None = None,
        sectors: int | None = None,
        align: bool = True,
    ) -> None:
        if not all(isinstance(log, Track) for log in logs) or not isinstance(track, Track | None):
            raise TypeError("logs and the track must be tracks, as from trackmesh.read")
        if track and logs and logs[0].origin and logs[0].origin != track.origin:
            raise InputError(
                "the log is not in the track's frame; read it with origin=track.origin"
                if track.origin
                else "the log is in degrees, but the track has no origin"
            )
        handles = [log._track for log in logs]
        desc = abi.LapsDesc(
            logs=(ctypes.c_void_p * len(logs))(*(handle._as_parameter_ for handle in handles)),
            log_count=len(logs),
            track=library.trk_meshed_mesh(track._meshed, track._index(0)) if track else None,
            gate=pair(gate, "gate"),
            sector_count=count(sectors, "sectors"),
            no_align=not align,
        )
        found = Handle(call(library.trk_laps_find, byref(desc)), library.trk_laps_destroy, handles)
        info = library.trk_laps_describe(found)
        rows = copy_array(info.laps, abi.Lap, info.lap_count)
        self._laps = found
        self.log = rows["log"].astype(np.int64)  # the index of each lap's log
        self.start: Floats = rows["start"].copy()
        self.time: Floats = rows["time"].copy()
        self.length: Floats = rows["length"].copy()
        self.top_speed: Floats = rows["top_speed"].copy()
        self.valid = rows["valid"].copy()
        self.reversed = rows["reversed"].copy()
        self.reason = [decode(ctypes.string_at(int(text))) for text in rows["reason"]]
        self.driver = [decode(info.drivers[int(index)].name) for index in rows["driver"]]
        # The library keeps all the sectors in one array, lap after lap.
        first = int(rows["sectors"][0]) if len(rows) else None
        self.sectors: Floats = copy_array(first, np.float64, len(rows), info.sector_count)
        self.best: int | None = info.best + 1 if info.valid_count else None  # a lap's number
        self.ideal: float = info.ideal
        self.gate_source: str | None = _GATE_SOURCES[info.gate.source]
        self.gate: tuple[float, float] | None = (
            (info.gate.x, info.gate.y) if info.gate.source else None
        )
        for notice in info.notices[: info.notice_count]:
            warnings.warn(decode(notice), Notice, stacklevel=3)

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        return f"<trackmesh.Laps: {np.array2string(self.time, precision=3, threshold=20)}>"

    def _index(self, lap: LapNumber) -> int:
        if lap == "best" and len(self) and not self.best:
            raise InputError("no lap is valid, so none is the best")
        return whole((self.best or 1) if lap == "best" else lap, "a lap", 1, MAX_COUNT) - 1

    def lap(self, number: LapNumber) -> Track:
        """One lap as a track of one open path, with times that count from the gate."""
        address = call(library.trk_laps_extract, self._laps, self._index(number))
        return Track._adopt(address, abi.MeshDesc())

    @contextmanager
    def _compared(self, a: LapNumber, b: LapNumber, step: float | None) -> Iterator[Any]:
        indices = (ctypes.c_size_t * 2)(self._index(a), self._index(b))
        result = call(library.trk_laps_compare, self._laps, indices, 2, positive(step, "step"))
        try:
            yield result[0]
        finally:
            library.trk_comparison_destroy(result)

    def delta(self, a: LapNumber, b: LapNumber, *, step: float | None = None) -> Delta:
        """Compares two laps at places about `step` apart."""
        with self._compared(a, b, step) as table:
            rows, (one, other) = table.row_count, table.traces[:2]
            numbers = (table.s, one.time, other.time, other.delta)
            s, time_a, time_b, delta = (copy_array(at, np.float64, rows) for at in numbers)
            return Delta(
                s,
                time_a,
                time_b,
                delta,
                copy_array(one.positions, np.float64, rows, 3),
                copy_array(other.positions, np.float64, rows, 3),
                copy_channels(one.channels, one.channel_count, rows),
                copy_channels(other.channels, other.channel_count, rows),
            )

    def corners(self, a: LapNumber, b: LapNumber) -> Records:
        """A record for each corner, with the columns of `trackmesh laps --corners`."""
        with self._compared(a, b, None) as table:
            corners = copy_array(table.corners, abi.Corner, table.corner_count)
            records = np.empty(len(corners), _CORNER)
            for lap, trace in zip("ab", table.traces[:2], strict=True):
                passes = copy_array(trace.passes, abi.Pass, len(corners))
                for key in ("time", *_OF_A_PASS):
                    records[f"{key}_{lap}"] = passes[key]
        records["corner"] = np.arange(len(corners)) + 1
        records["s"] = corners["s"]
        records["turn"] = np.where(corners["turn"] > 0, "left", "right")
        records["delta"] = records["time_b"] - records["time_a"]
        return records

    def report(self, file: FileName, a: LapNumber, b: LapNumber) -> None:
        """Writes one HTML page on where lap `b` gained and lost against lap `a`."""
        indices = self._index(a), self._index(b)
        call(library.trk_laps_write_report, self._laps, *indices, None, encode(file, "file"))


def laps(
    *logs: Track,
    track: Track | None = None,
    gate: ArrayLike | None = None,
    sectors: int | None = None,
    align: bool = True,
) -> Laps:
    """Finds the whole laps of logs, as `trackmesh laps` does.

    `gate` is a point of the start and finish line: a latitude and a longitude for geographic logs,
    and otherwise x and y. Read each geographic log with the `origin` of the track or the first log.
    """
    return Laps(*logs, track=track, gate=gate, sectors=sectors, align=align)
