"""The earlier data to which a stream may hold only the differences."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from ctypes import c_void_p
from typing import Any, TypeAlias, TypeGuard

from ._library import library
from ._memory import HeldBuffer, HostData

BaseData: TypeAlias = "str | os.PathLike[Any] | HostData"


def is_path(base: object) -> TypeGuard[str | os.PathLike[Any]]:
    """Bytes are data, though they could be a path."""
    return isinstance(base, (str, os.PathLike))


def check_is_not_base(file: Any, base: object) -> None:
    """Opening the base for writing would lose it, and all that depends on it."""
    with suppress(OSError, TypeError):
        if is_path(base) and os.path.samefile(file, base):
            raise ValueError("the file to be written is the base")


class Base:
    """A lcz_base, with the buffer that it reads. Its owner closes it."""

    def __init__(self, context: c_void_p, check: Callable[[int], None], base: BaseData) -> None:
        self.handle = c_void_p()
        self.span = (0, 0)
        with ExitStack() as held:
            if isinstance(base, (str, os.PathLike)):
                os.stat(base)  # for Python's own errors, which name the file
                check(library.lcz_base_open(context, os.fsencode(base), self.handle))
            else:
                self.span = held.enter_context(HeldBuffer(base))
                check(library.lcz_base_open_memory(context, *self.span, self.handle))
            self._held = held.pop_all()

    def close(self) -> None:
        handle, self.handle = self.handle, c_void_p()
        library.lcz_base_close(handle)
        self._held.close()
