"""The library's errors as exceptions, and its notices as warnings."""


class Error(Exception):
    """Any failure that the library reports."""


class InputError(Error, ValueError):
    """A bad option or bad data, or a file that is missing."""


class LimitError(Error, ValueError):
    """Valid input that is past a stated limit."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


class SystemFailure(Error, OSError):
    """The operating system failed, as when a disk is full."""


class Notice(UserWarning):
    """Something was skipped or guessed."""


BY_STATUS = {1: InputError, 2: LimitError, 3: OutOfMemoryError, 4: SystemFailure}
