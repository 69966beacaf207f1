"""What a planner and a racing engineer ask."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackmesh
from trackmesh import InputError, Track


def test_a_cursor_keeps_to_its_branch_between_calls() -> None:
    turn = np.linspace(0, 2 * np.pi, 80, endpoint=False)
    eight = Track.from_points(
        np.column_stack([200 * np.cos(turn), 100 * np.sin(2 * turn)]), width=12, closed=True
    )
    s = np.arange(1, eight.length, 0.5)
    points = eight.place(s, 3)
    assert abs(eight.locate(points)["s"] - s).max() > eight.length / 3
    assert_allclose(eight.locate(points, follow=True)["s"], s, atol=0.01)
    cursor = eight.cursor()
    found = []
    for x, y, _ in points:
        found.append(cursor.locate(x, y))
        assert np.isnan(cursor.locate(np.nan, 0).s)
        cursor = copy.copy(cursor)
    assert_allclose([at.s for at in found], s, atol=0.01)
    assert_allclose(
        [(at.d, at.margin, at.hit, at.path) for at in found], [(3, 3, 1, 0)] * len(s), atol=0.01
    )


def test_headings_and_channels_are_read_along_the_track(circle: np.ndarray) -> None:
    ring = Track.from_points(circle, width=10, closed=True, channels={"n": np.arange(200)})
    assert_allclose(ring.sample([0, 25 * np.pi])["heading"], [np.pi / 2, 3 * np.pi / 4], atol=1e-5)
    assert_allclose(
        ring.channel("n", np.pi * np.array([10.5, 199.5, np.nan])), [10.5, 99.5, np.nan], atol=0.01
    )
    with pytest.raises(InputError, match="there are: n"):
        ring.channel("speed", 0)


def test_degrees_go_both_ways(circle: np.ndarray, ring: Track) -> None:
    placed = Track.from_points(circle, width=10, closed=True, origin=(0, 30))
    # A degree along the equator is the WGS 84 radius, 6,378,137 m, times pi / 180.
    assert_allclose(placed.from_degrees([0, 30.001]), [111.31949, 0], atol=1e-4)
    assert_allclose(placed.from_degrees(placed.to_degrees(placed.path().points)), circle, atol=1e-6)
    with pytest.raises(InputError, match="no origin"):
        ring.to_degrees([0, 0])


def test_boundaries_need_not_face_each_other(circle: np.ndarray) -> None:
    with pytest.warns(trackmesh.Notice, match="67 points on the left"):
        track = Track.from_boundaries(0.96 * circle[::3], 1.04 * circle[::-2])
    assert track.length == pytest.approx(200 * np.pi, rel=0.002)
    at = track.locate([[0, 97], [-103, 0]])
    assert_allclose(at["d"], [3, -3], atol=0.1)
    assert_allclose(at["margin"], 1, atol=0.1)


def test_check_finds_a_fold(circle: np.ndarray, ring: Track) -> None:
    assert ring.check() == []
    problems = Track.from_points(np.roll(circle, 50, 0) * [1, 0.2], width=12, closed=True).check()
    assert [problem.kind for problem in problems] == ["fold", "fold"]
    assert_allclose([problem.amount for problem in problems], 20**2 / 100, rtol=0.02)


def test_a_pickled_track_is_the_same_and_spares_its_file(log: Track, tmp_path: Path) -> None:
    again = pickle.loads(pickle.dumps(log))
    assert again.length == log.length
    assert again.path().units == log.path().units
    assert_allclose(again.path().channels["time"], log.path().channels["time"], rtol=0)
    file = tmp_path / "line.csv"
    file.write_text("x,y,width\n0,0,4\n50,0,4\n")
    again = pickle.loads(pickle.dumps(trackmesh.read(file, subdivisions=7)))
    assert len(again.mesh().triangles) == 14
    with pytest.raises(InputError, match="is an input"):
        again.write(file)


def test_corners_share_out_the_gap(root: Path, tmp_path: Path) -> None:
    laps = trackmesh.laps(trackmesh.read(root / "examples/circuit-session.csv", width=2))
    corners = laps.corners("best", 1)
    assert laps.valid.all()
    assert set(corners["turn"]) == {"left", "right"}
    assert corners["delta"].sum() == pytest.approx(laps.time[0] - laps.time.min())
    laps.report(tmp_path / "page.html", "best", 1)
    assert f"{corners['delta'][0]:+.3f}" in (tmp_path / "page.html").read_text()
