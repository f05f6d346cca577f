"""The compression "lcz" for fsspec, which infers it from the suffix ".lcz"."""

from contextlib import suppress
from typing import Any

from ._reader import Reader
from ._writer import Writer


class _Owner:
    """`fs.open` hands out only the outer file, and an upload ends when the inner one is closed."""

    def __init__(self, file: Any, *arguments: Any, **options: Any) -> None:
        super().__init__(file, *arguments, **options)  # type: ignore[call-arg]
        self._inner = file

    def close(self) -> None:
        try:
            super().close()  # type: ignore[misc]
        finally:
            if hasattr(self, "_inner"):
                self._inner.close()


class _Reader(_Owner, Reader):
    pass


class _Writer(_Owner, Writer):
    pass


def _wrap(file: Any, mode: str = "r", **options: Any) -> Reader | Writer:
    return _Reader(file, **options) if "r" in mode else _Writer(file, **options)


def register() -> None:
    """fsspec has no entry points for compressions, so it is imported wherever it is installed."""
    with suppress(ImportError):
        from fsspec.compression import register_compression

        register_compression("lcz", _wrap, "lcz", force=True)
