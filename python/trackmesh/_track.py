"""Tracks: making them, and asking them questions."""

import os
import pathlib
import tempfile
import threading
import warnings
from collections.abc import Mapping
from ctypes import byref, c_char_p, pointer
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
    floats,
    packed,
    pair,
    positive,
    whole,
)
from ._cursor import Cursor
from ._errors import InputError, Notice
from ._options import Options, shape_desc

_PROBLEM_KINDS = ("fold", "crossing", "kink", "jump", "outside", "overlap", "gap", "ramp")

# Packed, as tm_py_location is.
_LOCATION = np.dtype(
    [*((key, "f8") for key in ("s", "d", "z", "margin")), ("hit", "?"), ("path", "i8")]
)
_C_SAMPLE = np.dtype(abi.Sample)
_SAMPLED = (
    "s",
    "position",
    "tangent",
    "side",
    "normal",
    "width_left",
    "width_right",
    "bank",
    "curvature",
    "plan_curvature",
)
_SAMPLE = np.dtype([*((key, _C_SAMPLE[key]) for key in _SAMPLED), ("heading", "f8")])


@dataclass(frozen=True)
class Problem:
    """One finding of `Track.check`."""

    kind: str
    path: int
    s: float
    s_end: float
    amount: float
    position: tuple[float, ...]
    message: str


@dataclass(frozen=True, eq=False)
class Path:
    """A copy of one path's knots. Each array has a row for each."""

    name: str
    closed: bool
    points: Floats = field(repr=False)  # (n, 3)
    width_left: Floats = field(repr=False)
    width_right: Floats = field(repr=False)
    bank: Floats = field(repr=False)
    channels: dict[str, Floats] = field(repr=False)
    units: dict[str, str]  # of each channel; "" if it is unknown


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """A track's whole surface, welded."""

    positions: Floats  # (n, 3)
    normals: NDArray[np.float32]  # (n, 3)
    uvs: NDArray[np.float32]  # (n, 2); v is in metres along the path
    triangles: NDArray[np.uint32]  # (m, 3), counter-clockwise from outside
    paths: NDArray[np.uint32]  # (m,): the path of each triangle


class Track:
    """Named paths with widths, bank and channels. Make one with `read` or `Track.from_points`.

    It never changes, and is meshed when a question first needs that.
    """

    _track: Handle
    _mesh_desc: Any
    _inputs: tuple[bytes, ...]
    _file: bytes | None  # that it was read from
    _paths: dict[int, Path]  # copies that `channel` has needed
    _lazy_meshed: Handle | None
    _lock: threading.Lock  # held while a mesh joins or leaves the track's paths

    def __init__(self) -> None:
        raise TypeError("make a track with trackmesh.read or Track.from_points")

    @classmethod
    def _adopt(
        cls, address: int, mesh_desc: Any, shape: Any = None, inputs: tuple[bytes, ...] = ()
    ) -> "Track":
        """Takes a new C track, reshapes it, and warns the caller's caller of its notices."""
        track = cls.__new__(cls)
        track._track = Handle(address, library.trk_track_destroy)
        track._mesh_desc, track._lazy_meshed, track._lock = mesh_desc, None, threading.Lock()
        track._inputs, track._file, track._paths = inputs, None, {}
        if shape is not None:
            call(library.trk_track_shape, track._track, byref(shape))
        for notice in track.notices:
            warnings.warn(notice, Notice, stacklevel=3)
        return track

    @classmethod
    def from_points(
        cls,
        points: ArrayLike,
        *,
        width: ArrayLike | None = None,
        width_left: ArrayLike | None = None,
        width_right: ArrayLike | None = None,
        bank: ArrayLike = 0,
        channels: Mapping[str, ArrayLike] | None = None,
        name: str = "",
        **options: Any,
    ) -> "Track":
        """A track of one path through points in metres, of shape (n, 2) or (n, 3).

        Widths, bank and channels are one number, or one for each point. A channel "time" makes it a
        log. The other keywords are those of `read`, and what is not given is guessed as there.
        """
        xyz = _points(points, "points")
        if width is not None and (width_left is not None or width_right is not None):
            raise InputError("give width, or width_left and width_right, not both")
        if "up" in options or "columns" in options:
            raise TypeError("up and columns are for files")
        if width is not None and np.ndim(width) == 0:
            options["width"] = float(floats(width, "width"))  # which is then not scaled
        elif width is not None:
            width_left = width_right = floats(width, "width") / 2
        chosen = Options(**options)

        knots = np.zeros(len(xyz), abi.Knot)
        knots["position"][:, : xyz.shape[1]] = xyz
        for key, values in (
            ("width_left", width_left),
            ("width_right", width_right),
            ("bank", bank),
        ):
            knots[key] = np.nan if values is None else _column(values, key, len(xyz))
        columns = [
            (encode(key, "a channel's name"), _column(values, key, len(xyz)))
            for key, values in (channels or {}).items()
        ]
        listed = (abi.Channel * len(columns))(*((key, array.ctypes.data) for key, array in columns))
        arguments = (packed(knots), len(knots), encode(name, "name"), listed, len(listed))
        address = call(library.tm_py_track_from, *arguments, byref(chosen.read))
        return cls._adopt(address, chosen.mesh, chosen.shape, chosen.inputs)

    @classmethod
    def from_boundaries(cls, left: ArrayLike, right: ArrayLike, **options: Any) -> "Track":
        """A track between two arrays of points, which need not face each other, nor be in order.

        The keywords are those of `read`.
        """
        chosen, arguments = Options(**options), []
        for side in _points(left, "left"), _points(right, "right"):
            xyz = np.full((len(side), 3), np.nan)
            xyz[:, : side.shape[1]] = side
            arguments += [packed(xyz), len(xyz)]
        address = call(library.tm_py_track_between, *arguments, byref(chosen.read))
        return cls._adopt(address, chosen.mesh, chosen.shape, chosen.inputs)

    def shape(self, **steps: Any) -> "Track":
        """A new track, by scale, lap, gate, join, flat, fit, reverse, start, junctions,
        junction_radius, heights, ground."""
        desc = shape_desc(**steps)
        address = call(library.tm_py_track_copy, self._track)
        track = self._adopt(address, self._mesh_desc, desc, self._inputs)
        track._file = self._file
        return track

    def fit(self, max_error: float) -> "Track":
        """A new track of few knots and continuous curvature, within `max_error` of every point."""
        desc = shape_desc(fit=float(max_error))
        address = call(library.tm_py_track_copy, self._track)
        track = self._adopt(address, self._mesh_desc, desc, self._inputs)
        track._file = self._file
        return track

    @property
    def _meshed(self) -> Handle:
        with self._lock:
            if self._lazy_meshed is None:
                desc = abi.MeshedDesc(mesh=self._mesh_desc)
                address = call(library.trk_meshed_create, self._track, byref(desc))
                self._lazy_meshed = Handle(address, library.trk_meshed_destroy, self._track)
            return self._lazy_meshed

    @property
    def notices(self) -> list[str]:
        """What was skipped or guessed in making the track."""
        info = library.trk_track_describe(self._track)
        return [decode(text) for text in info.notices[: info.notice_count]]

    @property
    def origin(self) -> tuple[float, float] | None:
        """The latitude and longitude of x = y = 0, in degrees, if the track is on the Earth."""
        origin = library.trk_track_describe(self._track).origin
        return (origin[0], origin[1]) if origin else None

    @property
    def path_count(self) -> int:
        return int(library.trk_track_describe(self._track).path_count)

    @property
    def length(self) -> float:
        """Of the centre lines of all the paths, in 3D."""
        return float(library.trk_meshed_describe(self._meshed).length)

    def path_length(self, index: int = 0) -> float:
        mesh = library.trk_meshed_mesh(self._meshed, self._index(index))
        return float(library.trk_mesh_describe(mesh).length)

    def path(self, index: int = 0) -> Path:
        """A copy of a path's knots and channels."""
        index = self._index(index)
        desc = library.trk_path_describe(library.trk_track_path(self._track, index))
        details = library.trk_track_details(self._track, index)
        knots = copy_array(desc.knots, abi.Knot, desc.knot_count)
        channels = copy_channels(details.channels, details.channel_count, desc.knot_count)
        return Path(
            decode(details.name),
            desc.closed,
            points=knots["position"].copy(),
            width_left=knots["width_left"].copy(),
            width_right=knots["width_right"].copy(),
            bank=knots["bank"].copy(),
            channels=channels,
            units={name: decode(details.meanings[i].unit) for i, name in enumerate(channels)},
        )

    def _index(self, index: int) -> int:
        return whole(index, "the path's index", 0, self.path_count - 1)

    def locate(self, xy: ArrayLike, *, follow: bool = False, tolerance: float = 0) -> Records:
        """The track coordinates of points of shape (n, 2) or (n, 3): s, d, z, margin, hit, path.

        With `follow`, they are one journey, which keeps to its branch where the track crosses
        itself. Points within `tolerance` of the surface are hits too.
        """
        points = floats(xy, "xy")
        if points.shape[-1:] not in ((2,), (3,)):
            raise InputError(f"xy must have the shape (n, 2) or (n, 3), not {points.shape}")
        found = np.empty(points.shape[:-1], _LOCATION)
        desc = abi.LocateDesc(tolerance=positive(tolerance or None, "tolerance"), follow=follow)
        library.tm_py_locate(
            self._meshed, packed(points), points.shape[-1], found.size, byref(desc), found.ctypes
        )
        return found

    def cursor(self, *, tolerance: float = 0) -> Cursor:
        """For locating one car at a time, call after call."""
        return Cursor(self._meshed, positive(tolerance or None, "tolerance"))

    def place(self, s: ArrayLike, d: ArrayLike = 0, path: ArrayLike = 0) -> Floats:
        """The points at distances `s` along a path and `d` to its left, of shape (n, 3)."""
        arrays = np.broadcast_arrays(_indices(path), floats(s, "s"), floats(d, "d"))
        points = np.empty((*arrays[0].shape, 3))
        call(library.tm_py_place, self._meshed, *map(packed, arrays), arrays[0].size, points.ctypes)
        return points

    def sample(self, s: ArrayLike, path: ArrayLike = 0) -> Records:
        """The centre line at distances `s`, which wrap round a loop and stop at an open end.

        The fields are s, position, tangent, side, normal, width_left, width_right, bank, curvature,
        plan_curvature, which is positive in a left turn, and heading, anticlockwise from X.
        """
        found = self._sample(s, path)
        records = np.empty(found.shape, _SAMPLE)
        for key in _SAMPLED:
            records[key] = found[key]
        records["heading"] = np.arctan2(found["tangent"][..., 1], found["tangent"][..., 0])
        return records

    def _sample(self, s: ArrayLike, path: ArrayLike) -> Records:
        arrays = np.broadcast_arrays(_indices(path), floats(s, "s"))
        found = np.empty(arrays[0].shape, _C_SAMPLE)
        call(library.tm_py_sample, self._meshed, *map(packed, arrays), found.size, found.ctypes)
        return found

    def channel(self, name: str, s: ArrayLike, path: int = 0) -> Floats:
        """A channel at distances `s`, blended from knot to knot, in the unit that its file has."""
        if path not in self._paths:
            self._paths[path] = self.path(path)
        channels = self._paths[path].channels
        if name not in channels:
            raise InputError(f"there is no channel {name!r}; there are: {', '.join(channels)}")
        values, at = channels[name], self._sample(s, path)
        before, after = (
            values[(at["span"] + np.uint64(k)) % np.uint64(len(values))] for k in (0, 1)
        )
        blend: Floats = np.where(at["t"] == 0, before, before + at["t"] * (after - before))
        return np.where(np.isnan(at["s"]), np.nan, blend)

    def check(self, *, clearance: float | None = None) -> list[Problem]:
        """The folds, crossings, kinks and the like that `trackmesh check` finds."""
        desc = abi.CheckDesc(positive(clearance or None, "clearance"), 0, clearance is None)
        report = call(library.trk_meshed_check, self._meshed, byref(desc))
        try:
            unlisted = sum(report[0].unlisted_counts[: len(_PROBLEM_KINDS)])
            if unlisted:
                warnings.warn(
                    f"about {unlisted} more problems are not listed", Notice, stacklevel=2
                )
            return [
                Problem(
                    _PROBLEM_KINDS[each.kind],
                    each.path,
                    each.s,
                    each.s_end,
                    each.amount,
                    tuple(each.position),
                    decode(each.message),
                )
                for each in report[0].problems[: report[0].problem_count]
            ]
        finally:
            library.trk_report_destroy(report)

    def to_degrees(self, xy: ArrayLike) -> Floats:
        """The latitudes and longitudes of points of shape (n, 2) or (n, 3), of shape (n, 2)."""
        return self._project(floats(xy, "xy"), to_degrees=True)

    def from_degrees(self, lat_lon: ArrayLike) -> Floats:
        """The x and y of latitudes and longitudes of shape (n, 2)."""
        return self._project(floats(lat_lon, "lat_lon"), to_degrees=False)

    def _project(self, points: Floats, *, to_degrees: bool) -> Floats:
        if not self.origin:
            raise InputError("the track has no origin, so its place on the Earth is unknown")
        if points.shape[-1:] not in ((2,), (3,)):
            raise InputError(f"the points must have the shape (n, 2) or (n, 3), not {points.shape}")
        pairs = np.array(points[..., :2], order="C")
        origin = pair(self.origin, "origin")
        call(library.tm_py_project, origin, to_degrees, pairs.ctypes, pairs.size // 2)
        return pairs

    def mesh(self) -> Mesh:
        """The whole surface of every path's profile, as triangles."""
        info = library.trk_meshed_describe(self._meshed)
        centre = np.round((np.array(info.min) + np.array(info.max)) / 2)  # floats count from here
        desc, room = abi.WeldDesc(origin=tuple(centre)), abi.WeldCounts()
        call(library.trk_meshed_weld_counts, self._meshed, byref(desc), byref(room))
        arrays: dict[str, NDArray[Any]] = {
            "positions": np.empty((room.vertex_count, 3), np.float32),
            "normals": np.empty((room.vertex_count, 3), np.float32),
            "uvs": np.empty((room.vertex_count, 2), np.float32),
            "indices": np.empty((room.triangle_count, 3), np.uint32),
            "paths": np.empty(room.triangle_count, np.uint32),
        }
        into = abi.WeldArrays(
            room, **{key: (array.ctypes.data, 0) for key, array in arrays.items()}
        )
        call(library.trk_meshed_weld, self._meshed, byref(desc), byref(into))
        positions, *rest = arrays.values()
        return Mesh(positions + centre, *rest)

    def write(
        self,
        file: FileName,
        *,
        format: str | None = None,
        step: float | None = None,
        z_up: bool = False,
        tile: float | None = None,
        collider: bool = False,
        keep_origin: bool = False,
        keep_channels: bool = False,
        textures_from: FileName | None = None,
        force: bool = False,
    ) -> dict[str, Any] | None:
        """Saves or exports, as `trackmesh export` does. The name's ending gives the format.

        It never replaces an input, except a track file with itself. Without `force`, it refuses
        that too if the file has changed since it was read, or would lose keys of your own.

        For a height map it returns its `side` in pixels, and its corners `min` and `max`.
        """
        grid = abi.HeightMap()
        desc = abi.WriteDesc(
            height_map=pointer(grid),
            format=None if format is None else encode(format, "format"),
            mesh=self._mesh_desc,
            z_up=z_up,
            step=positive(step, "step"),
            tile=positive(tile, "tile"),
            collider=bool(collider),
            keep_origin=bool(keep_origin),
            keep_channels=bool(keep_channels),
            textures_from=None if textures_from is None else encode(textures_from, "textures_from"),
            force=bool(force),
            keep=(c_char_p * (len(self._inputs) + 1))(*self._inputs),
        )
        name = encode(file, "file")
        is_track_file = (desc.format or name).lower().endswith(b".json")
        if is_track_file and library.trk_track_may_overwrite(self._track, name, None):
            try:
                call(library.trk_track_keeps_user_keys, self._track)
            except InputError as loss:
                warnings.warn(str(loss), Notice, stacklevel=2)
        with self._lock:
            call(library.trk_track_write, self._track, name, byref(desc))
        place = {"side": grid.side, "min": tuple(grid.min), "max": tuple(grid.max)}
        return place if grid.side else None

    def __reduce__(self) -> tuple[Any, ...]:
        """As its track file. The copy never overwrites the file that this one was read from."""
        with tempfile.TemporaryDirectory() as folder:
            place = pathlib.Path(folder, "pickled.track.json")
            self.write(place)
            text = place.read_bytes()
        mesh = {
            key: getattr(self._mesh_desc, key) for key in ("subdivisions", "max_error", "threads")
        }
        inputs = self._inputs + ((self._file,) if self._file else ())
        return _unpickle, (text, mesh, inputs)

    def __copy__(self) -> "Track":
        return self

    def __deepcopy__(self, _memo: object) -> "Track":
        return self

    def __repr__(self) -> str:
        return f"<trackmesh.Track of {self.path_count} path{'s' * (self.path_count != 1)}>"


def read(file: FileName, **options: Any) -> Track:
    """Reads any file that the program does. The keywords are its shape options.

    For reading: width, closed, curve, frame, profile, up, columns, textures_from, and origin, which
    is that of another track whose frame this one is to share. For reshaping: scale, lap, gate,
    join, flat, fit, reverse, start, junctions, junction_radius, heights, ground.
    For meshing: subdivisions, max_error, threads.
    """
    chosen = Options(**options)
    address = call(library.trk_track_read, encode(file, "file"), byref(chosen.read))
    track = Track._adopt(address, chosen.mesh, chosen.shape, chosen.inputs)
    track._file = os.path.realpath(encode(file, "file"))
    return track


def _unpickle(text: bytes, mesh: dict[str, Any], inputs: tuple[bytes, ...]) -> Track:
    with tempfile.TemporaryDirectory() as folder:
        place = pathlib.Path(folder, "pickled.track.json")
        place.write_bytes(text)
        address = call(library.trk_track_read, os.fsencode(place), None)
    return Track._adopt(address, abi.MeshDesc(**mesh), inputs=inputs)


def _points(values: ArrayLike, what: str) -> Floats:
    points = floats(values, what)
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise InputError(f"{what} must have the shape (n, 2) or (n, 3), not {points.shape}")
    return points


def _column(values: ArrayLike, what: str, count: int) -> Floats:
    array = floats(values, what)
    if array.shape not in ((), (count,)):
        raise InputError(f"{what} must be one number or {count}, not of the shape {array.shape}")
    return np.broadcast_to(array, count).copy()


def _indices(path: ArrayLike) -> NDArray[np.int64]:
    array = np.asarray(path)
    if array.dtype.kind not in "iu":
        raise TypeError(f"path must be whole numbers, not {array.dtype}")
    return array.astype(np.int64)
