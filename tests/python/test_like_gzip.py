"""What a program sees of gzip.open, it sees of lcz.open. Each test runs on both modules."""

import csv
import gzip
import io
import os
import pickle
import random
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lcz
import pytest

DATA = b"".join(b"%d,%d\n" % (n, n * n % 1009) for n in range(30_000))
TEXT = "één\ntwee\r\ndrie\r"


@pytest.fixture(params=[gzip, lcz], ids=["gzip", "lcz"])
def module(request: pytest.FixtureRequest) -> Any:
    return request.param


@pytest.fixture
def path(module: Any, tmp_path: Path) -> Path:
    (file := tmp_path / "data").write_bytes(module.compress(DATA, 1))
    return file


@pytest.fixture
def pipe_of() -> Iterator[Callable[[bytes], Any]]:
    out, into = os.pipe()
    with open(out, "rb") as source:

        def fill(data: bytes) -> Any:
            with open(into, "wb") as sink:
                sink.write(data)
            return source

        yield fill


def read_all(module: Any, data: bytes, mode: str = "rb") -> Any:
    with module.open(io.BytesIO(data), mode) as file:
        return file.read()


@pytest.mark.parametrize("mode", ["rb", "rt"])
def test_bad_input_raises_oserror_and_a_cut_eoferror(module: Any, mode: str) -> None:
    packed = module.compress(DATA, 1)
    for data in (DATA, packed[:-2] + bytes([packed[-2] ^ 1]) + packed[-1:]):
        with pytest.raises(OSError) as failure:
            read_all(module, data, mode)
        assert not isinstance(failure.value, EOFError)
        assert type(pickle.loads(pickle.dumps(failure.value))) is failure.type
    for size in (5, len(packed) // 2, len(packed) - 1):
        with pytest.raises(EOFError) as cut:
            read_all(module, packed[:size], mode)
        assert not isinstance(cut.value, OSError)


@pytest.mark.parametrize(
    ("arguments", "options", "kind"),
    [
        (("x",), {}, FileExistsError),
        (("z",), {}, ValueError),
        (("rbt",), {}, ValueError),
        (("rw",), {}, ValueError),
        (("rb",), {"encoding": "utf-8"}, ValueError),
        (("wb",), {"errors": "ignore"}, ValueError),
        (("r",), {"newline": "\n"}, ValueError),
        (("rt",), {"newline": "x"}, ValueError),
        (("rt",), {"encoding": "none"}, LookupError),
        (("r",), {"mistake": 1}, TypeError),
    ],
)
def test_wrong_arguments(
    module: Any, path: Path, arguments: Any, options: Any, kind: type[Exception]
) -> None:
    with pytest.raises(kind):
        module.open(path, *arguments, **options)


def test_wrong_files(module: Any, tmp_path: Path) -> None:
    for file, kind in (
        (tmp_path / "absent", FileNotFoundError),
        (tmp_path, IsADirectoryError),
        (1.5, TypeError),
        (None, TypeError),
    ):
        with pytest.raises(kind):
            module.open(file)


def test_calls_that_the_mode_or_closing_forbids(module: Any, path: Path) -> None:
    with module.open(path) as reader, module.open(path, "a") as writer:
        assert (reader.readable(), reader.writable()) == (True, False)
        assert (writer.readable(), writer.writable()) == (False, True)
        for call in (lambda: reader.write(b"x"), writer.read, writer.read1, reader.truncate):
            with pytest.raises(OSError):
                call()
        with pytest.raises(TypeError):
            writer.write("text")
    assert reader.closed and writer.closed
    for call in (
        *(reader.read, reader.read1, reader.readline, reader.tell, reader.flush),
        *(writer.tell, writer.flush),
        lambda: reader.seek(0),
        lambda: reader.peek(1),
        lambda: writer.write(b"x"),
    ):
        with pytest.raises(ValueError, match="closed"):
            call()
    reader.close()
    writer.close()


def test_arguments_go_by_the_same_names_and_places(module: Any, path: Path) -> None:
    for level in (-1, 0, 1, 9):
        with module.open(filename=path, mode="w", compresslevel=level, encoding=None) as file:
            file.write(b"\xe9\r\n")
        with module.open(path, "rt", level, "ascii", "replace", "") as file:
            assert file.read() == "\ufffd\r\n"
    with pytest.raises(ValueError):
        module.open(io.BytesIO(), "w", 10)


def test_methods_take_their_arguments_by_name(module: Any, path: Path) -> None:
    with module.open(path, "w") as file:
        assert file.write(data=DATA[:9]) == 9
        assert file.write(data=DATA[9:]) == len(DATA) - 9
    with module.open(path) as file:
        assert file.read(size=3) == DATA[:3]
        assert file.seek(offset=4) == 4
        assert file.readline(size=3) == DATA[4:7]
        assert file.seek(offset=1, whence=os.SEEK_CUR) == 8
        assert file.peek(n=1)[:1] == file.read1(size=1) == DATA[8:9]


@pytest.mark.parametrize("zlib_mode", [zlib.Z_SYNC_FLUSH, zlib.Z_FULL_FLUSH])
def test_a_flush_takes_a_mode(module: Any, path: Path, zlib_mode: int) -> None:
    with module.open(path, "w") as file:
        file.write(b"line\n")
        file.flush(zlib_mode)
        first = path.stat().st_size
        file.write(b"line\n")
        file.flush(zlib_mode=zlib_mode)
        assert 0 < first < path.stat().st_size
    with module.open(path) as file:
        file.flush(zlib_mode)
        assert file.read() == b"line\n" * 2


def test_a_reader_has_no_time_at_first(module: Any, path: Path) -> None:
    with module.open(path) as file:
        assert file.mtime is None


def test_names(module: Any, path: Path) -> None:
    with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as unnamed:
        for source, name in (
            (path, str(path)),
            (bytes(path), bytes(path)),
            (named, str(path)),
            (unnamed, ""),
            (io.BytesIO(path.read_bytes()), ""),
        ):
            with module.open(source) as file:
                assert file.name == name
        assert not named.closed


def test_every_way_to_read(module: Any, path: Path) -> None:
    with module.open(path) as file:
        assert issubclass(type(file), io.BufferedIOBase)
        assert (file.read(0), file.peek(1)[:2], file.read(2)) == (b"", b"0,", b"0,")
        assert (file.readline(), file.readline(2), next(file)) == (b"0\n", b"1,", b"1\n")
        assert (file.readlines(1), file.read1(2)) == ([b"2,4\n"], b"3,")
        buffer = bytearray(2)
        assert (file.readinto(buffer), bytes(buffer)) == (2, b"9\n")
        assert (file.readinto1(buffer), bytes(buffer)) == (2, b"4,")
        assert (file.tell(), file.read(None)) == (18, DATA[18:])
        assert file.read() == file.read1() == file.peek(1) == file.readline() == b""
        file.rewind()
        assert b"".join(file) == DATA


def test_seeks_stay_within_the_data(module: Any, path: Path) -> None:
    draw = random.Random(1)
    with module.open(path) as file:
        assert file.seekable()
        for _ in range(60):
            whence = draw.randrange(3)
            target = draw.randrange(0 if whence == os.SEEK_END else -99_999, len(DATA) + 99_999)
            position = min(max(target, 0), len(DATA))
            assert file.seek(target - (0, file.tell(), len(DATA))[whence], whence) == position
            assert (file.tell(), file.read(100)) == (position, DATA[position : position + 100])
        with pytest.raises(ValueError):
            file.seek(0, 3)
        with pytest.raises(TypeError):
            file.seek(1.0)


def test_a_pipe_seeks_ahead_and_within_the_buffer(module: Any, pipe_of: Any) -> None:
    data = DATA[:1000] * 200
    with module.open(pipe_of(module.compress(data))) as file:
        assert (file.read(6), file.seek(-6, os.SEEK_CUR), file.read(6)) == (data[:6], 0, data[:6])
        assert (file.seek(150_001), file.read(9)) == (150_001, data[150_001:150_010])
        assert file.seek(0, os.SEEK_END) == file.seek(10**9) == len(data)
        with pytest.raises(OSError):
            file.seek(0)


def test_tarfile_walks_a_pipe(module: Any, pipe_of: Any) -> None:
    with tarfile.open(fileobj=(plain := io.BytesIO()), mode="w") as archive:
        for name in "abc":
            header = tarfile.TarInfo(name)
            header.size = 50_000
            archive.addfile(header, io.BytesIO(bytes(header.size)))
    with (
        module.open(pipe_of(module.compress(plain.getvalue()))) as file,
        tarfile.open(fileobj=file, mode="r:") as archive,
    ):
        assert archive.getnames() == list("abc")


def test_writes_of_any_size_and_kind(module: Any, path: Path) -> None:
    draw, done = random.Random(2), 0
    with module.open(path, "wb", 1) as file:
        while done < len(DATA):
            piece = DATA[done : done + draw.choice([0, 1, 17, 17, 17, 4000, 40_000])]
            assert file.write(draw.choice([bytes, bytearray, memoryview])(piece)) == len(piece)
            done += len(piece)
            assert file.tell() == done
        reused = bytearray(b"1234")
        assert file.write(memoryview(reused).cast("H")) == 4
        reused[:] = b"56"
        file.writelines([reused, b"7"])
    with module.open(path, "ab") as file:
        assert (file.tell(), file.write(b"8")) == (0, 1)
    assert read_all(module, path.read_bytes()) == DATA + b"12345678"


def test_an_exception_in_the_block_leaves_a_complete_file(module: Any) -> None:
    with pytest.raises(KeyError), module.open(sink := io.BytesIO(), "wb") as file:
        file.write(b"so far")
        raise KeyError
    assert read_all(module, sink.getvalue()) == b"so far"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
@pytest.mark.parametrize("mode", ["wt", "tw", "xt", "at"])
def test_text_is_encoded_as_a_whole(module: Any, tmp_path: Path, mode: str, encoding: str) -> None:
    with module.open(tmp_path / "new", mode, encoding=encoding, newline="") as file:
        assert (file.write(TEXT), file.write(TEXT)) == (len(TEXT),) * 2
        assert (file.encoding, file.tell()) == (encoding, len((TEXT * 2).encode(encoding)))
    assert read_all(module, (tmp_path / "new").read_bytes()) == (TEXT * 2).encode(encoding)
    with module.open(tmp_path / "new", "rt", encoding=encoding) as file:
        assert file.readline() == "één\n"
        place = file.tell()
        assert list(file) == ["twee\n", "drie\n", "één\n", "twee\n", "drie\n"]
        assert (file.seek(place), file.readline()) == (place, "twee\n")


def test_csv(module: Any, path: Path) -> None:
    rows = [["a\r\nb", "é"], ["1", ""]]
    with module.open(path, "wt", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    with module.open(path, "rt", encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == rows
