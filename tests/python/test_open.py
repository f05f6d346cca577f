"""lcz.open, and the libraries that read and write through it."""

import errno
import gc
import gzip
import io
import os
import random
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import pytest
from needs import need_modules
from samples import field, flipped, run_python

need_modules("numpy")

import lcz
import numpy as np

RAW = field(1500, 1000).tobytes()
COMPRESSED = lcz.compress(RAW)


@pytest.fixture
def path(tmp_path: Path) -> Path:
    (file := tmp_path / "data.lcz").write_bytes(COMPRESSED)
    return file


class Counting(io.BytesIO):
    """Counts what is read, and gives it in short pieces."""

    total = 0
    failure: BaseException | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.failure:
            raise self.failure
        data = super().read(min(size or 0, 1000))
        self.total += len(data)
        return data


def test_seeks_and_reads_agree_with_a_plain_file(path: Path) -> None:
    draw = random.Random(1)
    behind_a_header = io.BytesIO(b"header" + COMPRESSED)
    behind_a_header.seek(6)
    for source in (path, str(path), bytes(path), behind_a_header):
        plain = io.BytesIO(RAW)
        with lcz.open(source) as file:
            for _ in range(50):
                target, whence = draw.randrange(len(RAW) + 99), draw.randrange(3)
                offset = target - (0, plain.tell(), len(RAW))[whence]
                assert file.seek(offset, whence) == plain.seek(offset, whence)
                size = draw.choice([0, 1, 4096, 300_000, -1])
                assert file.read(size) == plain.read(size)
                assert file.readline(50) == plain.readline(50)
                assert file.tell() == plain.tell()
            with pytest.raises(OSError, match="before the start"):
                file.seek(-len(RAW) - 1, os.SEEK_END)
    assert not behind_a_header.closed


def test_a_small_read_touches_little_of_the_file() -> None:
    source = Counting(COMPRESSED)
    with lcz.open(source) as file:
        file.seek(4_000_000)
        assert file.read(4096) == RAW[4_000_000:4_004_096]
    assert source.total < len(COMPRESSED) / 10


@pytest.mark.parametrize("by_path", [True, False])
def test_threads_share_a_file(path: Path, by_path: bool) -> None:
    offsets = range(0, len(RAW) + 200_000, 70_001)
    with lcz.open(path if by_path else Counting(COMPRESSED)) as file, ThreadPoolExecutor(4) as pool:
        pieces = list(pool.map(lambda offset: file.pread(99_999, offset), offsets))
        assert file.tell() == 0
    assert pieces == [RAW[offset : offset + 99_999] for offset in offsets]


def test_a_borrowed_file_is_read_through_its_methods() -> None:
    with gzip.open(io.BytesIO(gzip.compress(COMPRESSED, 1))) as outer, lcz.open(outer) as file:
        assert file.read() == RAW


def test_numpy_saves_and_loads(path: Path) -> None:
    with lcz.open(path, "wb") as writer:
        np.save(writer, field())
    with lcz.open(path) as reader:
        assert np.array_equal(np.load(reader), field())
    with lcz.open(path, "wb") as writer:
        np.savez(writer, a=field(), b=field(dtype="i2"))
    with lcz.open(path) as reader, np.load(reader) as arrays:
        assert np.array_equal(arrays["b"], field(dtype="i2"))
        assert np.array_equal(arrays["a"], field())


def test_tarfile_writes_and_picks_members(path: Path) -> None:
    members = {"first": RAW, "empty": b"", "last": RAW[:999]}
    with lcz.open(path, "wb") as writer, tarfile.open(fileobj=writer, mode="w") as archive:
        for name, data in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    with lcz.open(path) as reader, tarfile.open(fileobj=reader) as archive:
        for name, data in reversed(members.items()):
            member = archive.extractfile(name)
            assert member and member.read() == data


def test_written_pieces_give_the_bytes_of_compress(path: Path) -> None:
    with lcz.open(path, "wb", level=2, type="f32") as file:
        for offset in range(0, len(RAW), 777_777):
            piece = RAW[offset : offset + 777_777]
            assert (file.tell(), file.write(piece)) == (offset, len(piece))
    assert path.read_bytes() == lcz.compress(RAW, 2, type="f32")


def test_small_writes_are_gathered(monkeypatch: pytest.MonkeyPatch) -> None:
    library = sys.modules["lcz._library"].library
    spy = Mock(wraps=library.lcz_writer_write)
    monkeypatch.setattr(library, "lcz_writer_write", spy)
    values = np.frombuffer(RAW, "f4", 20_000)
    with lcz.open(sink := io.BytesIO(), "wb") as file:
        for row in values.reshape(-1, 4, 2):
            pieces = (row[0].tobytes(), bytearray(row[1]), row[2].data, row[3])
            assert [file.write(piece) for piece in pieces] == [8] * 4
        for refused in (np.ma.MaskedArray([1], [True]), np.array([None])):
            with pytest.raises(TypeError):
                file.write(refused)
    assert spy.call_count < 10
    assert sink.getvalue() == lcz.compress(values)


@pytest.mark.parametrize("size", [0, 10, len(RAW)])
def test_an_aborted_file_reads_as_truncated(path: Path, size: int) -> None:
    sink = io.BytesIO()
    for target, contents in ((path, path.read_bytes), (sink, sink.getvalue)):
        with lcz.open(target, "wb") as file:
            file.write(RAW[:size])
            file.abort()
            assert file.closed
        with pytest.raises(lcz.TruncatedError):
            lcz.decompress(contents())


def test_an_aborted_append_is_taken_back_unless_another_followed(path: Path) -> None:
    for other in (b"", b"another's"):
        file = lcz.open(path, "ab")
        file.write(RAW)
        file.flush()
        with path.open("ab") as another:
            another.write(other)
        before = path.read_bytes()
        file.abort()
        assert path.read_bytes() == (before if other else COMPRESSED)


def test_an_append_that_found_no_room_can_be_taken_back(path: Path) -> None:
    code = """
import lcz, os, resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (os.path.getsize(sys.argv[1]) + 5000,) * 2)
file = lcz.open(sys.argv[1], "ab")
try:
    file.write(os.urandom(100_000))
    file.flush()
except OSError as error:
    file.abort()
    print(error.errno)
"""
    assert run_python(code, path) == str(errno.EFBIG)
    assert path.read_bytes() == COMPRESSED


def test_abort_after_close_changes_nothing(path: Path) -> None:
    with lcz.open(path, "ab") as file:
        file.write(b"more")
    file.abort()
    assert lcz.decompress(path.read_bytes()) == RAW + b"more"


def test_a_file_that_is_read_from_the_front_seeks_by_reading(path: Path) -> None:
    for source in (path, io.BytesIO(COMPRESSED)):
        with lcz.open(source, seekable=False) as file:
            assert file.seek(-10, os.SEEK_END) == len(RAW) - 10
            assert (file.seek(100_000), file.read(10)) == (100_000, RAW[100_000:100_010])


def test_appending_keeps_the_file_seekable(path: Path) -> None:
    with lcz.open(path, "ab") as writer:
        writer.write(b"more")
    with lcz.open(path) as reader:
        assert reader.pread(100, len(RAW) - 3) == RAW[-3:] + b"more"


def test_text_mode(path: Path) -> None:
    with lcz.open(path, "wt", encoding="utf-8", newline="\r\n") as file:
        file.write("één\ntwee\n")
    assert lcz.decompress(path.read_bytes()) == "één\r\ntwee\r\n".encode()
    with lcz.open(path, "rt", encoding="utf-8") as file:
        assert list(file) == ["één\n", "twee\n"]


def test_a_flush_reaches_the_other_end_of_a_pipe() -> None:
    out, into = os.pipe()
    with open(out, "rb") as source, open(into, "wb") as sink, lcz.open(source) as reader:
        assert not reader.seekable()
        with lcz.open(sink, "wb") as writer:
            writer.write(b"first line\n")
            writer.flush()
            assert reader.readline() == b"first line\n"
            writer.write(b"the rest")
        sink.close()
        assert reader.read() == b"the rest"


def test_short_writes_are_continued() -> None:
    class Slow(io.RawIOBase):
        def write(self, data: Any, /) -> int:
            return taken.write(data[:50_000])

    taken = io.BytesIO()
    with lcz.open(Slow(), "wb") as file:
        file.write(RAW)
    assert taken.getvalue() == COMPRESSED


@pytest.mark.parametrize(
    ("mode", "options", "kind"),
    [
        ("x", {}, FileExistsError),
        ("r+", {}, ValueError),
        ("w", {"level": 0}, ValueError),
        ("w", {"device": "gpu:1000"}, lcz.GpuError),
        ("wb", {"encoding": "utf-8"}, TypeError),
        ("wt", {"encoding": "none"}, LookupError),
        ("r", {"level": 1}, TypeError),
        ("r", {"seekable": False, "threads": -1}, ValueError),
    ],
)
def test_a_refused_open_leaves_the_file_alone(
    path: Path, mode: Any, options: dict[str, Any], kind: type[Exception]
) -> None:
    with pytest.raises(kind):
        lcz.open(path, mode, **options)
    assert path.read_bytes() == COMPRESSED


def test_damage_fails_only_the_reads_that_touch_it(path: Path) -> None:
    path.write_bytes(flipped(COMPRESSED, len(COMPRESSED) // 2))
    with lcz.open(path) as file:
        for size in (-1, len(RAW)):
            file.seek(0)
            with pytest.raises(lcz.CorruptError, match="offset"):
                file.read(size)
        with pytest.raises(lcz.CorruptError):
            file.pread(len(RAW), 0)
        file.seek(-100, os.SEEK_END)
        assert file.read() == RAW[-100:]


def test_a_cut_file_is_read_from_the_front(path: Path) -> None:
    path.write_bytes(COMPRESSED[:-100])
    with pytest.raises(lcz.TruncatedError):
        lcz.open(path)
    with lcz.open(path, seekable=False) as file:
        assert file.read(1_000_000) == RAW[:1_000_000]
        with pytest.raises(lcz.TruncatedError):
            file.read()


def test_the_exception_of_a_file_passes_through() -> None:
    source = Counting(COMPRESSED)
    with lcz.open(source) as file:
        source.failure = KeyboardInterrupt()
        with pytest.raises(KeyboardInterrupt):
            file.read(10)
        source.failure = None
        assert file.read(10) == RAW[:10]


@pytest.mark.parametrize("size", [10, len(RAW)])
def test_a_full_disk_is_reported(size: int) -> None:
    with pytest.raises(OSError) as failure, lcz.open("/dev/full", "wb") as file:
        file.write(RAW[:size])
    assert failure.value.errno == errno.ENOSPC
    assert file.closed


def test_closed_files_refuse_calls_and_hold_no_descriptor(path: Path) -> None:
    before = set(os.listdir("/proc/self/fd"))
    reader, writer = lcz.open(path), lcz.open(path, "ab")
    for file in (reader, writer, reader, writer):
        file.close()
    assert set(os.listdir("/proc/self/fd")) <= before
    for call in (reader.read, lambda: reader.pread(1, 0), writer.flush, lambda: writer.write(b"")):
        with pytest.raises(ValueError, match="closed"):
            call()


def test_a_forgotten_writer_is_finished() -> None:
    sink = io.BytesIO()
    cycle: list[object] = [writer := lcz.open(sink, "wb")]
    cycle.append(cycle)
    writer.write(RAW)
    del writer, cycle
    gc.collect()
    assert sink.getvalue() == COMPRESSED


FORK = """
import lcz, os, sys, warnings
warnings.simplefilter("ignore", DeprecationWarning)
data = lcz.decompress(open(sys.argv[1], "rb").read())
"""


@pytest.mark.parametrize("mode", ["wb", "wt"])
def test_a_forked_child_adds_nothing_to_its_parents_file(path: Path, mode: str) -> None:
    code = """
file = lcz.open(sys.argv[1], sys.argv[2], threads=2)
binary = getattr(file, "buffer", file)
binary.write(data)
if (child := os.fork()) == 0:
    try:
        binary.write(b"more")
    except ValueError:
        sys.exit(0)
    sys.exit(1)
print(os.waitpid(child, 0)[1])
file.close()
"""
    assert run_python(FORK + code, path, mode) == "0"
    assert path.read_bytes() == COMPRESSED


def test_a_forked_child_seeks_in_an_open_file_and_closes_a_stream(path: Path) -> None:
    code = """
file, stream = (lcz.open(sys.argv[1], seekable=seeks, threads=2) for seeks in (True, False))
start = b"".join(file.read(100_000) for _ in range(20))
first = stream.read(10)
if (child := os.fork()) == 0:
    stream.close()
    sys.exit(start + file.read() != data)
print(os.waitpid(child, 0)[1], start + file.read() == first + stream.read() == data)
"""
    assert run_python(FORK + code, path) == "0 True"


@pytest.mark.parametrize("seekable", [True, False])
@pytest.mark.parametrize("source", ["path", "open(path, 'rb')", "open(path, 'rb', 0)", "temporary"])
def test_forked_readers_do_not_disturb_each_other(path: Path, source: str, seekable: bool) -> None:
    code = f"""
import tempfile
path, temporary = sys.argv[1], tempfile.NamedTemporaryFile()
temporary.write(open(path, "rb").read())
temporary.seek(0)
file = lcz.open({source}, seekable={seekable}, threads=1)
start = file.read(10)
position = temporary.raw.tell()
if (child := os.fork()) == 0:
    os._exit(start + file.read() != data)
print(os.waitpid(child, 0)[1], start + file.read() == data, temporary.raw.tell() == position)
"""
    assert run_python(FORK + code, path) == "0 True True"


def test_a_position_that_a_fork_shares_is_not_taken_for_damage(path: Path) -> None:
    code = """
import io
class Wrapped(io.FileIO):
    pass
file = lcz.open(Wrapped(sys.argv[1]), seekable=False, threads=1)
if (child := os.fork()) == 0:
    os._exit(file.read(10) != data[:10])
status = os.waitpid(child, 0)[1]
try:
    file.read()
except OSError as error:
    print(status, isinstance(error, lcz.Error), "forked process" in str(error))
"""
    assert run_python(FORK + code, path) == "0 False True"


def test_a_size_that_damage_makes_false_is_not_allocated(path: Path) -> None:
    zeros = lcz.compress(bytes(100 << 20))
    assert lcz.open(io.BytesIO(zeros + COMPRESSED)).read() == bytes(100 << 20) + RAW
    path.write_bytes(flipped(zeros, 20) * 100)
    code = """
import lcz, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
path = pathlib.Path(sys.argv[1])
for read in (lambda: lcz.decompress(path.read_bytes()), lambda: lcz.open(path).read()):
    try:
        read()
    except lcz.CorruptError:
        print("corrupt")
"""
    assert run_python(code, path).split() == ["corrupt"] * 2
