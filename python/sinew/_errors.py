"""What the library's failures and warnings become."""

import enum


class Code(enum.IntEnum):
    """The SINEW_ERROR_ constants of the C API."""

    INVALID_ARGUMENT = 1
    OUT_OF_MEMORY = 2
    BAD_DATA = 3
    UNSUPPORTED = 4
    NOT_FOUND = 5
    MISMATCH = 6
    LIMIT = 7
    IO = 8
    CANCELLED = 9
    BUSY = 10


class Error(Exception):
    """A failure, with the library's `message` for people and its `code` for programs."""

    code: Code
    message: str

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} [SINEW_ERROR_{self.code.name}]"


class DataWarning(UserWarning):
    """Something was left out or repaired, such as a missing image or a track with no bone."""
