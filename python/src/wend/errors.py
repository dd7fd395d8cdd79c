"""The exceptions. A mistake in a call is a plain ValueError or TypeError."""

import os


class Error(Exception):
    """`line` and `column` count from 1, and are 0 if they are not known."""

    def __init__(self, cause: str, file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(cause, file, line, column)
        self.cause, self.file, self.line, self.column = cause, file, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.cause}" if place else self.cause


class InputError(Error, ValueError):
    """A file, a level or a place in it was refused."""

    #: Any further faults that the same call met.
    others: tuple["InputError", ...] = ()


class Unsupported(Error):
    """This kind of level cannot do it."""


def error_of(status: int, cause: str, file: bytes, line: int, column: int) -> Exception:
    """For a status of the C interface."""
    if status == 1:
        return ValueError(cause)
    if status == 4:
        return MemoryError(cause)
    return {2: InputError, 3: Unsupported}.get(status, Error)(cause, os.fsdecode(file), line, column)
