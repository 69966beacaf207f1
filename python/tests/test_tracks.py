"""What the module answers, against geometry."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trackmesh
from trackmesh import Track


def test_locating_and_placing_are_inverses(ring: Track) -> None:
    turn, radius = np.linspace(0.1, 6, 50), np.linspace(90.3, 110.3, 50)
    xy = np.column_stack([radius * np.cos(turn), radius * np.sin(turn)])
    where = ring.locate(xy, follow=True)
    assert ring.length == pytest.approx(200 * np.pi, abs=0.01)
    assert_allclose(where["s"], 100 * turn, atol=0.02)
    assert_allclose(where["d"], 100 - radius, atol=0.001)
    assert_allclose(where["margin"], 5 - abs(100 - radius), atol=0.001)
    assert (where["hit"] == (abs(100 - radius) < 5)).all()
    assert_allclose(ring.place(where["s"], where["d"], where["path"])[:, :2], xy, atol=1e-6)


def test_results_keep_the_shape_of_the_question(ring: Track) -> None:
    assert ring.locate([100, 0]).shape == ()
    assert ring.locate(np.zeros((0, 2))).shape == (0,)
    assert ring.locate(np.ones((4, 5, 2))).shape == (4, 5)
    assert ring.place(np.zeros((7, 1)), [1, 2]).shape == (7, 2, 3)
    assert_allclose(ring.place(0, 2), [98, 0, 0], atol=1e-9)
    assert np.isnan(ring.locate([[np.nan, 0]])["s"]).all()


def test_samples_have_the_frame_and_the_curvature(ring: Track) -> None:
    at = ring.fit(0).sample([0, 50 * np.pi])
    assert_allclose(at["tangent"], [[0, 1, 0], [-1, 0, 0]], atol=1e-4)
    assert_allclose(at["plan_curvature"], 0.01, rtol=1e-3)
    assert_allclose(at["width_left"], 5)


def test_the_mesh_covers_the_ring_even_far_away(circle: np.ndarray) -> None:
    far = np.array([5e5, 4e6])
    mesh = Track.from_points(circle + far, width=10, closed=True).mesh()
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    assert np.cross(b - a, c - a)[:, 2].sum() / 2 == pytest.approx(2000 * np.pi, rel=1e-3)
    assert_allclose(abs(np.hypot(*(mesh.positions[:, :2] - far).T) - 100), 5, atol=0.002)
    assert_allclose(mesh.normals[:, 2], 1)
    assert mesh.uvs.shape == (len(mesh.positions), 2)
    assert not mesh.paths.any()


def test_points_take_widths_heights_and_channels() -> None:
    points = [[0, 0, 0], [30, 0, 40]]
    path = Track.from_points(points, width=[2, 4], channels={"grip": 0.9}, name="ramp").path()
    assert (path.name, path.closed) == ("ramp", False)
    assert_allclose(path.points, points)
    assert_allclose(path.width_left, [1, 2])
    assert_allclose(path.channels["grip"], [0.9, 0.9])


def test_reshaping_gives_a_new_track(ring: Track) -> None:
    small = ring.shape(scale=0.1, reverse=True, fit=0.01)
    assert small.path_length() == pytest.approx(20 * np.pi, rel=1e-3)
    assert small.sample(1)["plan_curvature"] < 0
    assert len(small.path().points) < 20
    assert len(ring.path().points) == 200


def test_a_written_track_reads_back(ring: Track, tmp_path: Path) -> None:
    ring.write(tmp_path / "ring.track.json")
    ring.write(tmp_path / "ring.glb", collider=True)
    again = trackmesh.read(tmp_path / "ring.track.json", width=4, profile="road")
    assert again.length == ring.length
    assert again.mesh().positions[:, 2].min() < 0  # a road has a thickness
    assert b"-colonly" in (tmp_path / "ring.glb").read_bytes()


def test_geographic_files_share_a_frame(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text("lat,lon\n0,10\n0.001,10\n")
    (tmp_path / "b.csv").write_text("lat,lon\n0,10.001\n0.001,10.001\n")
    one = trackmesh.read(tmp_path / "a.csv", width=5)
    other = trackmesh.read(tmp_path / "b.csv", width=5, origin=one.origin)
    assert one.origin == other.origin == (0, 10)
    assert_allclose(other.path().points[0], [111.319, 0, 0], atol=0.001)


def test_notices_are_warnings_at_the_caller(circle: np.ndarray) -> None:
    with pytest.warns(trackmesh.Notice) as caught:
        track = Track.from_points(circle)
    assert [str(warning.message) for warning in caught] == track.notices
    assert "no width is given" in track.notices[0]
    assert caught[0].filename == __file__
    assert track.path().closed


def test_laps_have_times_and_a_delta(log: Track, ring: Track) -> None:
    laps = trackmesh.laps(log, log, track=ring, sectors=2)
    assert (len(laps), laps.best, laps.gate_source) == (4, 2, "track")
    assert_allclose(laps.time, [10 * np.pi, 8 * np.pi] * 2, atol=0.005)
    assert_allclose(laps.sectors, np.outer(laps.time, [0.5, 0.5]), atol=0.005)
    assert_allclose(laps.top_speed, [20, 25] * 2)
    delta = laps.delta(1, "best", step=10)
    assert_allclose(delta.delta, -delta.s / 100, atol=0.01)
    assert_allclose(delta.channels_b["speed (km/h)"][1:], 90)
    assert laps.lap(1).length == pytest.approx(200 * np.pi, abs=0.05)
    assert log.shape(lap="best", gate=(100, 0)).path().closed


def test_the_example_in_the_manual_runs(root: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    example = (root / "docs/python.md").read_text().split("```python\n")[1].split("```")[0]
    monkeypatch.chdir(root)
    names: dict[str, np.ndarray] = {}
    exec("\n".join(line for line in example.splitlines() if "plt" not in line), names)
    assert names["where"]["hit"].all()
