#!/usr/bin/env python3
"""Times the Python module's locate beside what a planner would otherwise write, on one thread.

SciPy's cKDTree, with a projection onto the nearer of two segments, gives s and d of a polyline.
Shapely 2 gives less: its STRtree names the triangle, and its prepared polygon only says whether a
point is on the track. One call of a cursor is timed beside NumPy's search of 300 points. Indexes
and point objects are made untimed, and each figure is the best of five runs.
"""

import argparse
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy
import shapely
from numpy.typing import NDArray
from scipy.spatial import cKDTree

import trackmesh

Floats = NDArray[np.float64]


def seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=5))


def polyline_locator(knots: Floats, leaf_size: int) -> Callable[[Floats], tuple[Floats, Floats]]:
    """For a loop. What it returns gives s and d."""
    tree, steps = cKDTree(knots, leaf_size), np.roll(knots, -1, axis=0) - knots
    lengths = np.hypot(*steps.T)
    starts, ahead = np.cumsum(lengths) - lengths, steps / lengths[:, None]

    def locate(xy: Floats) -> tuple[Floats, Floats]:
        nearest = tree.query(xy)[1]
        nearest -= np.einsum("ij,ij->i", xy - knots[nearest], ahead[nearest]) < 0
        offset, along = xy - knots[nearest], ahead[nearest]
        s = starts[nearest] + np.einsum("ij,ij->i", offset, along)
        return s, along[:, 0] * offset[:, 1] - along[:, 1] * offset[:, 0]

    return locate


def compare_with_shapely(track: trackmesh.Track, xy: Floats, ours: float) -> None:
    mesh = track.mesh()
    triangles = shapely.polygons(mesh.positions[mesh.triangles][:, :, :2].astype(np.float64))
    tree, points = shapely.STRtree(triangles), shapely.points(xy)
    theirs = seconds(lambda: tree.query(points, predicate="intersects"))
    compare("batch", ours, "Shapely's STRtree", theirs, len(xy))
    outline, (x, y) = shapely.union_all(triangles), xy.T.copy()
    shapely.prepare(outline)
    if np.mean(shapely.intersects_xy(outline, x, y) == track.locate(xy)["hit"]) < 0.99:
        raise SystemExit("Shapely disagrees about which points are on the track")
    theirs = seconds(lambda: shapely.intersects_xy(outline, x, y))
    compare("batch", ours, "Shapely's prepared polygon", theirs, len(xy))


def compare(what: str, ours: float, peer: str, theirs: float, count: int) -> None:
    own, other = 1e9 * ours / count, 1e9 * theirs / count
    print(f"{what:<8}{own:7.0f} ns a point; {peer} {other:.0f} ns, {other / own:.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a loop, with a knot every few metres")
    parser.add_argument("--points", type=int, default=1000000)
    options = parser.parse_args()
    track = trackmesh.read(options.file, flat=True, closed=True, threads=1)
    path = track.path()
    random = np.random.default_rng(1)
    offsets = random.uniform(-1, 1, options.points) * path.width_left.min()
    xy = track.place(random.uniform(0, track.length, options.points), offsets)[:, :2].copy()
    print(f"SciPy {scipy.__version__}, Shapely {shapely.__version__}, NumPy {np.__version__}")
    ours = seconds(lambda: track.locate(xy))
    peers = [polyline_locator(path.points[:, :2].copy(), size) for size in (8, 16, 32, 64)]
    peer = min(peers, key=lambda each: seconds(lambda: each(xy[:50000])))
    compare("batch", ours, "cKDTree", seconds(lambda: peer(xy)), len(xy))
    compare_with_shapely(track, xy, ours)
    apart = np.median(abs(track.locate(xy)["d"] - peer(xy)[1]))
    print(f"d differs by a median of {apart:.4f} m, as a polyline is not the curve")

    drive = track.place(np.arange(0, track.length, 0.5), 1)[:, :2].tolist()
    xs, ys = track.place(np.linspace(0, track.length, 300))[:, :2].T.copy()
    cursor = track.cursor()
    ours = seconds(lambda: [cursor.locate(x, y).s for x, y in drive])
    theirs = seconds(lambda: [((xs - x) ** 2 + (ys - y) ** 2).argmin() for x, y in drive])
    compare("cursor", ours, "NumPy", theirs, len(drive))


if __name__ == "__main__":
    main()
