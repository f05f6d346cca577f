"""The exception for each status of the library. Those for bad input are also what gzip raises."""

from enum import IntEnum

from ._library import library


class Error(Exception):
    """The base of all failures that lcz does not report as one of Python's own."""


class NotLczError(Error, OSError):
    """The input is in another format."""


class CorruptError(Error, OSError):
    """The input is damaged."""


class TruncatedError(Error, EOFError):
    """The input ends too early."""


class UnsupportedError(Error, OSError):
    """The input is valid, but needs a newer version of lcz."""


class HostOnlyError(UnsupportedError):
    """`lcz.cuda` met a zstd chunk in device memory. `gpu_decodable=True` writes none."""


class MissingBaseError(Error, OSError):
    """The input was compressed with a base, and none is given."""


class WrongBaseError(Error, OSError):
    """The input was compressed with another base, or the base is damaged."""


class OutputFullError(Error):
    """The original bytes pass `max_size` or the buffer given."""


class GpuError(Error):
    """A GPU was demanded, and none can be used or it failed."""


class Status(IntEnum):
    """The values of lcz_status that have an exception of their own."""

    NOT_LCZ = 1
    CORRUPT = 2
    TRUNCATED = 3
    UNSUPPORTED = 4
    ARGUMENT = 5
    MEMORY = 6
    READ = 7
    WRITE = 8
    OUTPUT_FULL = 9
    NO_GPU = 10
    GPU = 11
    HOST_ONLY = 12
    NO_BASE = 16
    WRONG_BASE = 17


_EXCEPTIONS: dict[int, type[Exception]] = {
    Status.NOT_LCZ: NotLczError,
    Status.CORRUPT: CorruptError,
    Status.TRUNCATED: TruncatedError,
    Status.UNSUPPORTED: UnsupportedError,
    Status.ARGUMENT: ValueError,
    Status.MEMORY: MemoryError,
    Status.READ: OSError,
    Status.WRITE: OSError,
    Status.OUTPUT_FULL: OutputFullError,
    Status.NO_GPU: GpuError,
    Status.GPU: GpuError,
    Status.HOST_ONLY: HostOnlyError,
    Status.NO_BASE: MissingBaseError,
    Status.WRONG_BASE: WrongBaseError,
}


def status_text(status: int) -> str:
    text: bytes = library.lcz_strerror(status)
    return text.decode()


def exception_for(status: int, message: str = "") -> Exception:
    return _EXCEPTIONS.get(status, Error)(message or status_text(status))


def check_fits(size: int, limit: int | None, which: str = "") -> None:
    if limit is not None and size > limit:
        raise OutputFullError(f"{which}the original has {size} bytes, and the limit is {limit}")
