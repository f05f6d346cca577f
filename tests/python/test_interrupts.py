"""Ctrl-C comes out as KeyboardInterrupt, soon, and spoils nothing that it need not."""

import io
import itertools
import mmap
import os
import random
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import lcz
import pytest

DATA = random.Random(1).randbytes(20_000)
PACKED = lcz.compress(DATA, chunk_size=4096)


@pytest.fixture(autouse=True)
def usual_handler() -> Iterator[None]:
    """A shell starts background jobs with SIGINT ignored."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@contextmanager
def interrupted_once(is_due: Callable[[], object]) -> Iterator[None]:
    """Expects the block to end by the SIGINT that another thread sends when it is due."""
    over = threading.Event()

    def watch() -> None:
        while not (is_due() or over.is_set()):
            time.sleep(0.001)
        if not over.is_set():
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        over.set()
        watcher.join()


def at_each_function_entry(job: Callable[[], object]) -> Iterator[None]:
    """Runs `job` again and again, interrupted as it enters its first Python function, its second,
    and so on. That is where a signal strikes that came while the library worked."""
    for number in itertools.count():
        entries = itertools.count()

        def trace(*_: object, number: int = number, entries: Iterator[int] = entries) -> None:
            if next(entries) == number:
                raise KeyboardInterrupt

        sys.settrace(trace)
        try:
            job()
        except KeyboardInterrupt:
            yield
        else:
            assert 20 < next(entries) <= number, "an interrupt was lost"
            return
        finally:
            sys.settrace(None)


@pytest.mark.parametrize("seekable", [True, False])
def test_no_interrupt_of_a_reader_is_lost_or_taken_for_damage(seekable: bool) -> None:
    files: list[lcz.Reader] = []
    read_whole: list[lcz.Reader] = []

    def job() -> None:
        files[-1].read()
        read_whole.append(files[-1])
        files[-1].close()

    files.append(lcz.open(io.BytesIO(PACKED), seekable=seekable))
    for _ in at_each_function_entry(job):
        if seekable and files[-1] not in read_whole:
            assert files[-1].pread(len(DATA), 0) == DATA
        files.append(lcz.open(io.BytesIO(PACKED), seekable=seekable))


@pytest.mark.parametrize("by_path", [True, False])
def test_an_interrupted_writer_leaves_a_true_start_of_its_data(
    tmp_path: Path, by_path: bool
) -> None:
    path = tmp_path / "out.lcz"
    pieces = (DATA, DATA * 3, DATA, DATA, DATA)

    def start() -> tuple[Any, lcz.Writer]:
        sink = io.BytesIO()
        return sink, lcz.open(path if by_path else sink, "wb", level=1)

    def job() -> None:
        for piece in pieces:
            file.write(piece)
        file.flush()

    sink, file = start()
    for _ in at_each_function_entry(job):
        size = file.tell()
        file.close()
        try:
            kept = lcz.decompress(path.read_bytes() if by_path else sink.getvalue())
        except lcz.TruncatedError:
            assert not by_path
        else:
            assert kept == b"".join(pieces)[:size]
        sink, file = start()
    file.close()


def test_a_wait_for_a_pipe_is_interrupted() -> None:
    out, into = os.pipe()
    waiting = threading.Event()

    class Pipe(io.FileIO):
        def read(self, size: int | None = -1, /) -> bytes:
            waiting.set()
            return super().read(size)

    with Pipe(out) as source, open(into, "wb"), lcz.open(source) as file:
        # The signal must find the thread inside its read, or it would only be noted.
        with interrupted_once(lambda: waiting.is_set() and not threading.Event().wait(0.05)):
            file.read(1)
        with pytest.raises(OSError, match="interrupted read") as failure:
            file.read(1)
        assert not isinstance(failure.value, lcz.Error)


@pytest.mark.parametrize(("through_file", "threads"), [(False, 1), (False, 2), (True, 1)])
def test_a_long_decoding_stops_before_its_end(through_file: bool, threads: int) -> None:
    size = 4 << 30
    packed = lcz.compress(b"\1" * (4 << 20), 1) * (size >> 22)
    with mmap.mmap(-1, size) as out:
        with interrupted_once(lambda: out[0]):
            if through_file:
                with lcz.open(io.BytesIO(packed)) as file:
                    file.readinto(out)
            else:
                lcz.decompress_into(packed, out, threads=threads)
        assert not out[-1]
    assert lcz.decompress(PACKED) == DATA


def test_a_long_write_stops_and_the_file_holds_what_was_taken(tmp_path: Path) -> None:
    path = tmp_path / "out.lcz"
    with mmap.mmap(-1, 4 << 30) as zeros, lcz.open(path, "wb") as file:
        with interrupted_once(file.tell):
            file.write(zeros)
        taken = file.tell()
        assert taken < len(zeros)
    assert lcz.decompressed_size(path.read_bytes()) == taken


def test_a_signal_handler_may_close_the_file_that_is_being_written(tmp_path: Path) -> None:
    def close_and_stop(*_: object) -> None:
        file.close()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, close_and_stop)
    file = lcz.open(path := tmp_path / "out.lcz", "wb")
    with mmap.mmap(-1, 4 << 30) as zeros, interrupted_once(file.tell):
        file.write(zeros)
    assert 0 < lcz.decompressed_size(path.read_bytes()) < 4 << 30
