from pathlib import Path

import numpy as np
import pytest

import trackmesh


@pytest.fixture
def root() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def circle() -> np.ndarray:
    """200 points, anticlockwise at a radius of 100."""
    turn = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    return 100 * np.column_stack([np.cos(turn), np.sin(turn)])


@pytest.fixture
def ring(circle: np.ndarray) -> trackmesh.Track:
    return trackmesh.Track.from_points(circle, width=10, closed=True)


@pytest.fixture
def log() -> trackmesh.Track:
    """Round that circle: a run-up, a lap at 20 m/s, a lap at 25 m/s, and a run-out."""
    time = np.arange(620) / 10
    late = time - 2.5 - 10 * np.pi
    speed = np.where(late < 0, 20, 25)
    xy = 100 * np.column_stack([np.cos(late * speed / 100), np.sin(late * speed / 100)])
    channels = {"time": time, "speed (km/h)": 3.6 * speed}
    return trackmesh.Track.from_points(xy, width=8, closed=False, channels=channels)
