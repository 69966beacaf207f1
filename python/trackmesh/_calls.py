"""Crossing between Python and C safely.

Whatever goes in is first checked, and copied unless it is already a packed array of the right type.
Whatever comes out is copied, so no array refers to the library's memory.
"""

import ctypes
import operator
import os
import weakref
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._abi import Failure
from ._errors import BY_STATUS, Error, InputError

Floats = NDArray[np.float64]
Records = NDArray[np.void]
FileName = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function that takes a trk_error last, and raises that if it fails."""
    failure = Failure()
    result = function(*arguments, ctypes.byref(failure))
    if not result:
        raise BY_STATUS.get(failure.status, Error)(decode(failure.message))
    return result


class Handle:
    """Owns an object of the library, and keeps alive whatever that object needs.

    Pass the handle itself to a call, never its address, so that it outlives the call.
    """

    def __init__(self, address: int, destroy: Callable[[int], None], *needs: object) -> None:
        self._as_parameter_ = ctypes.c_void_p(address)
        # The finalizer holds `needs`, so they go after this does, even in a cycle.
        weakref.finalize(self, _destroy, destroy, address, os.getpid(), needs).atexit = False

    def __reduce__(self) -> NoReturn:
        raise TypeError("of trackmesh's objects, only tracks can be pickled")


def _destroy(destroy: Callable[[int], None], address: int, process: int, _needs: object) -> None:
    if process == os.getpid():  # a forked child would wait for threads that it does not have
        destroy(address)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def encode(text: FileName, what: str) -> bytes:
    if not isinstance(text, str | bytes | os.PathLike):
        raise TypeError(f"{what} must be text, not {type(text).__name__}")
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{what} holds a zero byte")
    return encoded


def floats(values: ArrayLike, what: str) -> Floats:
    """Real numbers as an array of doubles, of the same shape. Masked ones become NaN."""
    array = np.asanyarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{what} must be real numbers, not {array.dtype}")
    if isinstance(array, np.ma.MaskedArray):
        return np.where(array.mask, np.nan, np.asarray(array, np.float64))
    return np.asarray(array, np.float64)


def packed(array: NDArray[Any]) -> Any:
    """An argument that points to the array's items, in order, and keeps them alive."""
    return np.require(array, requirements=["C", "ALIGNED"]).ctypes


def pair(values: ArrayLike | None, what: str) -> Any:
    if values is None:
        return None
    array = floats(values, what)
    if array.shape != (2,):
        raise InputError(f"{what} must be two numbers")
    return (ctypes.c_double * 2)(*array)


def whole(value: int, what: str, least: int, most: int) -> int:
    """ctypes would wrap a number that is out of range without a word."""
    number = operator.index(value)
    if not least <= number <= most:
        raise InputError(f"{what} must be from {least} to {most}, not {number}")
    return number


def positive(value: float | None, what: str) -> float:
    """None becomes 0, which the library takes as its default."""
    if value is not None and not 0 < value < np.inf:
        raise InputError(f"{what} must be above 0, not {value}")
    return 0 if value is None else float(value)


def choice(value: str | None, what: str, *names: str) -> Any:
    """A pointer to the value's number among the names, or None."""
    if value is not None and value not in names:
        raise InputError(f"{what} must be one of {', '.join(names)}, not {value!r}")
    return None if value is None else ctypes.pointer(ctypes.c_int(names.index(value)))


def copy_array(address: int | None, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    array = np.empty(shape, dtype)
    if address:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array


def copy_channels(channels: Any, channel_count: int, count: int) -> dict[str, Floats]:
    return {
        decode(channel.name): copy_array(channel.values, np.float64, count)
        for channel in channels[:channel_count]
    }
