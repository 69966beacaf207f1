"""Race tracks and roads: read, fit, locate, time laps, mesh and export, with NumPy arrays.

>>> track = trackmesh.read("circuit.csv", width=12)
>>> where = track.locate(xy, follow=True)
>>> track.place(where["s"], where["d"])

Units are metres, seconds and radians, with Z up. Tracks never change, so threads may share them.
"""

from ._abi import library
from ._cursor import Cursor, Location
from ._errors import Error, InputError, LimitError, Notice
from ._laps import Delta, Laps, laps
from ._track import Mesh, Path, Problem, Track, read

__version__: str = library.trk_version().decode()

__all__ = [
    "Cursor",
    "Delta",
    "Error",
    "InputError",
    "Laps",
    "LimitError",
    "Location",
    "Mesh",
    "Notice",
    "Path",
    "Problem",
    "Track",
    "laps",
    "read",
]
del library
