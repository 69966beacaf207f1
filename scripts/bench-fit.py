#!/usr/bin/env python3
"""Times trk_track_fit beside SciPy's splprep, and counts the knots of both at one greatest error.

Both are called in this process, on the same points of a loop in plan. splprep takes a sum of
squares and not a greatest error, so the largest that meets the error is searched for first. Only
one call with that value is timed. Its successor, make_splprep, is slower in SciPy 1.18.
"""

import argparse
import ctypes
import statistics
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.interpolate import splev, splprep
from scipy.spatial import cKDTree

Points = NDArray[np.float64]

KNOT_DOUBLES = 16  # trk_knot: position, in, out, up, two widths, bank, and the flags
SEARCH_STEPS = 12
CHORDS_PER_POINT = 8


class Replacement(ctypes.Structure):
    """The start of trk_replacement."""

    _fields_ = (("knots", ctypes.POINTER(ctypes.c_double)), ("knot_count", ctypes.c_size_t))


class Library:
    def __init__(self, file: Path) -> None:
        pointer, size = ctypes.c_void_p, ctypes.c_size_t
        self.calls = calls = ctypes.CDLL(str(file))
        calls.trk_track_read_memory.argtypes = (
            ctypes.c_char_p,
            size,
            ctypes.c_char_p,
            pointer,
            pointer,
        )
        calls.trk_track_read_memory.restype = pointer
        calls.trk_track_destroy.argtypes = (pointer,)
        calls.trk_track_fit.argtypes = (pointer, size, size, size, ctypes.c_double, pointer)
        calls.trk_track_fit.restype = ctypes.POINTER(Replacement)
        calls.trk_replacement_destroy.argtypes = (pointer,)

    def fit(self, points: Points, max_error: float, seconds: float) -> tuple[Points, float]:
        """The fitted knots, a row each, and the time that a fit takes."""
        rows = (f"{x:.17g},{y:.17g}\n" for x, y in np.vstack([points, points[:1]]))
        text = ("x,y\n" + "".join(rows)).encode()
        track = self.calls.trk_track_read_memory(text, len(text), b"points.csv", None, None)
        arguments = (track, 0, 0, len(points), max_error, None)
        result = self.calls.trk_track_fit(*arguments) if track else None
        if not result:
            raise SystemExit("the points could not be fitted")
        shape = (result.contents.knot_count, KNOT_DOUBLES)
        knots = np.ctypeslib.as_array(result.contents.knots, shape).copy()
        self.calls.trk_replacement_destroy(result)
        taken = median_time(
            lambda: self.calls.trk_replacement_destroy(self.calls.trk_track_fit(*arguments)),
            seconds,
        )
        self.calls.trk_track_destroy(track)
        return knots, taken


def median_time(call: Callable[[], object], seconds: float) -> float:
    times: list[float] = []
    while not times or sum(times) < seconds:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def greatest_distance(points: Points, line: Points) -> float:
    """From the points to a dense polyline, of which the nearest few chords are tried."""
    starts = np.minimum(cKDTree((line[1:] + line[:-1]) / 2).query(points, k=8)[1], len(line) - 2)
    chords = line[starts + 1] - line[starts]
    offsets = points[:, None] - line[starts]
    shares = np.clip((offsets * chords).sum(2) / np.maximum((chords**2).sum(2), 1e-300), 0, 1)
    return float(np.linalg.norm(offsets - shares[..., None] * chords, axis=2).min(1).max())


def bezier_line(knots: Points, count: int) -> Points:
    following = np.roll(knots, -1, axis=0)
    start, end = knots[:, :2], following[:, :2]
    controls = np.stack([start, start + knots[:, 6:8], end + following[:, 3:5], end], axis=1)
    t = np.linspace(0, 1, 4 * count // len(knots) + 16, endpoint=False)[:, None]
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([(weights @ controls).reshape(-1, 2), start[:1]])


def fit_splprep(points: Points, max_error: float, seconds: float) -> tuple[int, float, float]:
    """The fewest knots found that meet the error, the error, and the time of that one call."""
    loop = np.vstack([points, points[:1]]).T
    along = np.linspace(0, 1, CHORDS_PER_POINT * len(points))
    low, high = 1e-4, 1.0  # the mean square, as a share of the error's
    best = (len(points), 0.0, 0.0)
    for _ in range(SEARCH_STEPS):
        share = (low * high) ** 0.5
        total = share * len(points) * max_error**2
        spline = splprep(loop, s=total, per=True, quiet=True)[0]
        error = greatest_distance(points, np.transpose(splev(along, spline)))
        if error <= max_error:
            best = min(best, (len(spline[0]) - 7, error, total))
        low, high = (share, high) if error <= max_error else (low, share)
    return best[0], best[1], median_time(lambda: splprep(loop, s=best[2], per=True), seconds)


def winding_loop(count: int) -> Points:
    """A point about every 5 m, with 5 cm of noise, and bends alike at any size."""
    turn = np.linspace(0, 2 * np.pi, count, endpoint=False)
    waves = 40 * np.sin(turn * (count // 140)) + 12 * np.sin(turn * (count // 45) + 1)
    radius = count * 5 / (2 * np.pi) + waves
    noise = np.random.default_rng(1).normal(0, 0.05, (count, 2))
    points: Points = np.column_stack([radius * np.cos(turn), radius * np.sin(turn)])
    return points + noise


def compare(library: Library, name: str, points: Points, options: argparse.Namespace) -> None:
    knots, taken = library.fit(points, options.fit, options.seconds)
    error = greatest_distance(points, bezier_line(knots, CHORDS_PER_POINT * len(points)))
    if error > 1.01 * options.fit:
        raise SystemExit(f"{name}: the fit is {error:.3f} m from a point")
    row = (
        f"{name:<20}{len(points):>9}{len(knots):>8}{error:>7.3f}{1e9 * taken / len(points):>10.0f}"
    )
    if len(points) <= options.peer_limit:
        count, error, peer = fit_splprep(points, options.fit, options.seconds)
        row += f"{count:>9}{error:>7.3f}{1e9 * peer / len(points):>10.0f}"
        row += f"{len(knots) / count:>8.2f}{peer / taken:>8.1f}"
    print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libtrackmesh-io.so, from a release build")
    parser.add_argument("files", type=Path, nargs="*", help="loops as CSV, with x and y first")
    parser.add_argument("--fit", type=float, default=0.25, help="the greatest error in metres")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1400, 14000, 140000, 1400000])
    parser.add_argument("--peer-limit", type=int, default=20000, help="the most points for splprep")
    parser.add_argument("--seconds", type=float, default=0.5, help="of timing for each figure")
    options = parser.parse_args()
    warnings.simplefilter("ignore", RuntimeWarning)  # splprep's, about sums that it cannot reach
    library = Library(options.library.resolve())
    print(f"SciPy {scipy.__version__}")
    print(f"{'':<29}{'trackmesh':>25}{'splprep':>26}{'ratios':>16}")
    print(
        f"{'':<20}{'points':>9}{'knots':>8}{'error':>7}{'ns/point':>10}"
        f"{'knots':>9}{'error':>7}{'ns/point':>10}{'knots':>8}{'speed':>8}"
    )
    for file in options.files:
        compare(library, file.stem, np.loadtxt(file, delimiter=",", usecols=(0, 1)), options)
    for size in options.sizes:
        compare(library, "winding loop", winding_loop(size), options)


if __name__ == "__main__":
    main()
