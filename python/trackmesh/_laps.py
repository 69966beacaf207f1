"""Laps: their times, and two of them side by side."""

import ctypes
from ctypes import byref
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import library
from ._calls import Floats, Handle, call, copy_array, copy_channels, pair, positive, whole
from ._errors import InputError
from ._options import MAX_COUNT, LapNumber, count
from ._track import Track

_GATE_SOURCES = (None, "option", "track", "file", "lap_number", "automatic")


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
        # The library keeps all the sectors in one array, lap after lap.
        first = int(rows["sectors"][0]) if len(rows) else None
        self.sectors: Floats = copy_array(first, np.float64, len(rows), info.sector_count)
        self.best: int | None = info.best + 1 if len(rows) else None  # a lap's number
        self.ideal: float = info.ideal
        self.gate_source: str | None = _GATE_SOURCES[info.gate.source]
        self.gate: tuple[float, float] | None = (
            (info.gate.x, info.gate.y) if info.gate.source else None
        )

    def __len__(self) -> int:
        return len(self.time)

    def __repr__(self) -> str:
        return f"<trackmesh.Laps: {np.array2string(self.time, precision=3, threshold=20)}>"

    def _index(self, lap: LapNumber) -> int:
        return whole((self.best or 1) if lap == "best" else lap, "a lap", 1, MAX_COUNT) - 1

    def lap(self, number: LapNumber) -> Track:
        """One lap as a track of one open path, with times that count from the gate."""
        address = call(library.trk_laps_extract, self._laps, self._index(number))
        return Track._adopt(address, abi.MeshDesc())

    def delta(self, a: LapNumber, b: LapNumber, *, step: float | None = None) -> Delta:
        """Compares two laps at places about `step` apart."""
        indices = (ctypes.c_size_t * 2)(self._index(a), self._index(b))
        result = call(library.trk_laps_compare, self._laps, indices, 2, positive(step, "step"))
        try:
            rows, (one, other) = result[0].row_count, result[0].traces[:2]
            numbers = (result[0].s, one.time, other.time, other.delta)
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
        finally:
            library.trk_comparison_destroy(result)


def laps(
    *logs: Track, track: Track | None = None, gate: ArrayLike | None = None, sectors: int = 3
) -> Laps:
    """Finds the whole laps of logs, as `trackmesh laps` does.

    `gate` is a point of the start and finish line: a latitude and a longitude for geographic logs,
    and otherwise x and y. Read each geographic log with the `origin` of the track or the first log.
    """
    return Laps(*logs, track=track, gate=gate, sectors=sectors)
