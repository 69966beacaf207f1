#!/usr/bin/python3
"""Times the Python module's locate beside Shapely, for s and the distance from the centre line.

Shapely gets the polyline through the track's knots, and its own vectorised functions where it has
them. It scans the whole line for each point, so it gets fewer points.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry import LineString, Point

import trackmesh

Floats = NDArray[np.float64]


def with_shapely(line: LineString, xy: Floats) -> tuple[Floats, Floats]:
    if hasattr(shapely, "line_locate_point"):  # from version 2
        points = shapely.points(xy)
        return shapely.line_locate_point(line, points), shapely.distance(line, points)
    pairs = np.array([(line.project(point), line.distance(point)) for point in map(Point, xy)])
    return pairs[:, 0], pairs[:, 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a track of one path, with a knot every few metres")
    parser.add_argument("--points", type=int, default=1000000)
    parser.add_argument("--peer-points", type=int, default=20000)
    options = parser.parse_args()
    track = trackmesh.read(options.file, flat=True)
    path = track.path()
    knots = path.points[:, :2]
    line = LineString(np.vstack([knots, knots[:1]]) if path.closed else knots)
    random = np.random.default_rng(1)
    offsets = random.uniform(-1, 1, options.points) * path.width_left.min()
    xy = track.place(random.uniform(0, track.length, options.points), offsets)[:, :2].copy()

    start = time.perf_counter()
    where = track.locate(xy)
    ours = (time.perf_counter() - start) / len(xy)
    start = time.perf_counter()
    s, distance = with_shapely(line, xy[: options.peer_points])
    theirs = (time.perf_counter() - start) / len(s)

    print(f"trackmesh      {1e9 * ours:10.0f} ns a point, over {len(xy)}")
    print(f"Shapely {shapely.__version__:<7}{1e9 * theirs:10.0f} ns a point, over {len(s)}")
    print(f"ratio          {theirs / ours:10.0f}")
    apart = np.median(abs(abs(where["d"][: len(s)]) - distance))
    print(f"the distances differ by a median of {apart:.4f} m, as a polyline is not the curve")


if __name__ == "__main__":
    main()
