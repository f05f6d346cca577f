"""Contexts of the library, and the idle ones that calls on buffers reuse."""

import ctypes
import operator
import os
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from ctypes import c_uint64, c_void_p
from typing import Any

from ._base import Base
from ._errors import Status, exception_for
from ._hints import type_name
from ._library import STAT_ERRNO, library
from ._options import PARAMETERS

_DEFAULTS = {name: default for name, (_, default) in PARAMETERS.items()}
_UNKNOWN = object()  # an option's value if Ctrl-C strikes while it is set


class Context:
    """A lcz_context.

    Its owner destroys it. A finalizer could not: in a garbage cycle it might run before that of
    a writer which still needs the context.
    """

    def __init__(self) -> None:
        self.handle = c_void_p()
        self._options = dict(_DEFAULTS)
        self._base: Base | None = None
        self.check(library.lcz_context_create(self.handle))

    def configure(self, options: Mapping[str, object]) -> None:
        """Sets `options`, and returns all others to their defaults."""
        values: dict[str, Any] = {**_DEFAULTS, **options}
        base = values.pop("base", None)
        self.change(values)
        self.close_base()
        if base is not None:
            self._base = Base(self.handle, self.check, base)
            self.check(library.lcz_set_base(self.handle, self._base.handle))

    @property
    def base_span(self) -> tuple[int, int]:
        """The memory that the base lies in, if any."""
        return self._base.span if self._base else (0, 0)

    def take_base(self) -> Base | None:
        """Hands the base over to what was opened with it."""
        if base := self._base:
            library.lcz_set_base(self.handle, None)
            self._base = None
        return base

    def close_base(self) -> None:
        if base := self.take_base():
            base.close()

    def change(self, options: Mapping[str, Any]) -> None:
        """The library has one hint for a row or a shape, which is kept under the first name."""
        values = dict(options)
        if (shape := values.pop("shape", None)) is not None:
            if values.get("row"):
                raise ValueError("give either a row or a shape")
            values["row"] = _dimensions(shape)
        if "type" in values:
            values["type"] = type_name(values["type"])
        for name, value in values.items():
            if value is not self._options[name]:
                self._options[name] = _UNKNOWN
                self._set(name, value)
                self._options[name] = value

    def _set(self, name: str, value: object) -> None:
        parameter = PARAMETERS[name][0]
        if isinstance(value, ctypes.Array):
            self.check(library.lcz_set_shape(self.handle, value, len(value)))
        elif isinstance(parameter, int):
            self.check(library.lcz_set(self.handle, parameter, _integer(name, value)))
        elif isinstance(value, str):
            self.check(getattr(library, parameter)(self.handle, value.encode()))
        else:
            raise TypeError(f"{name} must be a str, not {type(value).__name__}")

    def failure(self, status: int) -> Exception:
        message = library.lcz_message(self.handle).decode(errors="replace")
        if status in (Status.READ, Status.WRITE):
            return OSError(library.lcz_get_stat(self.handle, STAT_ERRNO), message)
        return exception_for(status, message)

    def check(self, status: int) -> None:
        if status:
            raise self.failure(status)

    def destroy(self) -> None:
        self.close_base()
        handle, self.handle = self.handle, c_void_p()
        library.lcz_context_destroy(handle)


def _integer(name: str, value: object) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    # ctypes would drop the high bits.
    if number.bit_length() > 63:
        raise ValueError(f"{name} is out of range: {number}")
    return number


def _dimensions(shape: Any) -> object:
    sizes = [
        _integer("a dimension", size)
        for size in (shape if isinstance(shape, Iterable) else [shape])
    ]
    if min(sizes, default=0) < 0:
        raise ValueError(f"a dimension must not be negative: {shape}")
    return (c_uint64 * len(sizes))(*sizes)


# Reuse saves each call the cost of its threads and working memory.
_idle: deque[Context] = deque()

# A context that has used a GPU can be neither used nor destroyed in a child.
os.register_at_fork(after_in_child=_idle.clear)


class BorrowedContext:
    """Lends a context with `options` to a `with` block. Ctrl-C cancels its calls."""

    def __init__(self, options: Mapping[str, object]) -> None:
        self._options = options

    def __enter__(self) -> Context:
        try:
            self._context = _idle.pop()
        except IndexError:
            self._context = Context()
            library.lcz_on_progress(self._context.handle, library.lcz_python_check_signals, None)
        try:
            self._context.configure(self._options)
        except BaseException:
            _idle.append(self._context)
            raise
        return self._context

    def __exit__(self, *exception: object) -> None:
        self._context.close_base()
        _idle.append(self._context)


def release_memory() -> None:
    """Frees the threads and buffers that lcz keeps between calls."""
    with suppress(IndexError):
        while True:
            _idle.pop().destroy()
