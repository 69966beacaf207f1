"""No wrong shape, type, stride or lifetime may crash the interpreter."""

import copy
import ctypes
import gc
import os
import pickle
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import trackmesh
from trackmesh import InputError, Track, _abi

LINE = [[0, 0], [10, 0]]


def test_every_struct_and_function_matches_its_header(root: Path) -> None:
    checks = [f'#include "{root}/python/native/native.h"']
    for struct in _abi.STRUCTS:
        name = struct.__name__
        checks.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(struct)}, "{name}");')
        checks += [
            f'_Static_assert(offsetof({name}, {key}) == {getattr(struct, key).offset}, "{key}");'
            for key, _ in struct._fields_
        ]
    for name, (result, *arguments) in _abi.FUNCTIONS.items():
        use = f"{name}({', '.join('0' * len(arguments))})"
        size = ctypes.sizeof(result) if result else 1  # as GNU C has it for void
        checks.append(f'_Static_assert(sizeof({use}) == {size}, "{name}");')
    command = [
        "cc",
        "-fsyntax-only",
        "-Werror=implicit-function-declaration",
        "-I",
        root / "src/include",
        "-x",
        "c",
        "-",
    ]
    subprocess.run(command, input="\n".join(checks), text=True, check=True)


def test_the_version_is_the_librarys(root: Path) -> None:
    assert f'\nversion = "{trackmesh.__version__}"\n' in (root / "pyproject.toml").read_text()


def test_any_layout_of_numbers_gives_the_same_answer(ring: Track) -> None:
    xy = np.array([[100.0, 1], [3, 97], [-104, 2]])
    unaligned = np.frombuffer(b"x" + xy.tobytes(), np.float64, offset=1).reshape(3, 2)
    wide = np.repeat(xy, 3, axis=1)
    for layout in (
        np.asfortranarray(xy),
        wide[:, ::3],
        xy[::-1].copy()[::-1],
        xy.astype(">f8"),
        xy.astype(np.int16),
        xy.tolist(),
        unaligned,
    ):
        assert (ring.locate(layout) == ring.locate(xy)).all()
    masked = np.ma.masked_array(xy, [[True, True], [False, False], [False, False]])
    assert np.isnan(ring.locate(masked)["s"]).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("mistake", "kind", "message"),
    [
        (lambda track: track.locate(np.zeros((5, 4))), InputError, "shape"),
        (lambda track: track.locate(1.0), InputError, "shape"),
        (lambda track: track.locate([["a", "b"]]), TypeError, "real numbers"),
        (lambda track: track.locate([[1j, 0]]), TypeError, "real numbers"),
        (lambda track: track.locate(None), TypeError, "real numbers"),
        (lambda track: track.locate(LINE, tolerance=-1), InputError, "above 0"),
        (lambda track: track.place([1, 2, 3], [1, 2]), ValueError, "broadcast"),
        (lambda track: track.place(0, path=1), InputError, "no path 1"),
        (lambda track: track.sample(0, path=[0, -1]), InputError, "no path -1"),
        (lambda track: track.sample(0, path=0.5), TypeError, "whole numbers"),
        (lambda track: track.path(2**64), InputError, "index"),
        (lambda track: track.fit(np.nan), InputError, "fit"),
        (lambda track: track.shape(lap=-1), InputError, "lap"),
        (lambda track: track.shape(gate=[1]), InputError, "two numbers"),
        (lambda track: track.shape(fitt=1), TypeError, "fitt"),
        (lambda track: track.write("a\0b.obj"), InputError, "zero byte"),
        (lambda track: track.write("ring.stl"), InputError, "must end in"),
        (lambda track: trackmesh.laps(track), InputError, "need times"),
        (lambda track: pickle.dumps(track.cursor()), TypeError, "pickle"),
        (lambda _: trackmesh.laps(), InputError, "no log"),
        (lambda _: trackmesh.laps("log.csv"), TypeError, "must be tracks"),
        (lambda _: trackmesh.read("missing.csv"), InputError, "missing.csv"),
        (lambda _: trackmesh.read(7), TypeError, "text"),
        (lambda _: trackmesh.read("a.csv", curve="arc"), InputError, "spline, polyline"),
        (lambda _: Track(), TypeError, "from_points"),
        (lambda _: Track.from_points(np.zeros((0, 2))), InputError, "points"),
        (lambda _: Track.from_points([[0, 0], [np.nan, 0]]), InputError, "point 1"),
        (lambda _: Track.from_points(LINE, width=[1, 2, 3]), InputError, "one number or 2"),
        (lambda _: Track.from_points(LINE, width=[1, -2]), InputError, "negative"),
        (lambda _: Track.from_points(LINE, channels={3: 1}), TypeError, "name"),
        (lambda _: Track.from_points(LINE, width=1, threads=9999).length, ValueError, "thread"),
    ],
)
def test_a_mistake_is_an_exception(
    ring: Track, mistake: Callable[[Track], object], kind: type[Exception], message: str
) -> None:
    with pytest.raises(kind, match=message):
        mistake(ring)


def test_results_outlive_what_they_came_from(root: Path) -> None:
    log = trackmesh.read(root / "examples/circuit-session.csv", width=8)
    laps, path, mesh = trackmesh.laps(log), log.path(), log.mesh()
    expected = path.channels["time"].sum(), mesh.positions.sum(), laps.delta(1, 2).delta[-1]
    assert copy.deepcopy(log) is log
    del log
    gc.collect()
    others = [Track.from_points(np.arange(2000).reshape(-1, 2), width=1) for _ in range(5)]
    assert expected == (
        path.channels["time"].sum(),
        mesh.positions.sum(),
        laps.delta(1, 2).delta[-1],
    )
    assert len(others) == 5
    with pytest.raises(InputError, match="no lap 9"):
        laps.lap(9)


def test_threads_may_share_a_track(ring: Track, circle: np.ndarray, tmp_path: Path) -> None:
    def work(number: int) -> float:
        ring.write(tmp_path / f"{number}.obj")
        return float(abs(ring.fit(0.1).locate(circle)["d"]).max() + ring.locate(circle)["d"].max())

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(work, range(12))) < 0.101


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_and_drop_a_track() -> None:
    along = np.arange(50000.0)
    track = Track.from_points(np.column_stack([along, np.sin(along / 50)]), width=2, threads=2)
    assert track.length > 49999
    child = os.fork()
    if child == 0:
        hit = track.locate([[0.5, 0]])["hit"].all()
        del track
        os._exit(0 if hit else 1)
    assert os.waitpid(child, 0)[1] == 0
