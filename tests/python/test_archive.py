"""lcz.open_archive against tarfile."""

import io
import os
import pickle
import subprocess
import tarfile
from pathlib import Path

import pytest
from needs import need_modules, need_program
from samples import chunks_decoded, field, flipped

need_modules("numpy")

import lcz
import numpy as np

ODD_NAME = os.fsdecode(b"run/not utf-8 \xff\n")
LONG_NAME = "run/" + "é" * 120
FILES = {
    "run/field.f32": field().tobytes(),
    "run/empty": b"",
    ODD_NAME: b"odd",
    LONG_NAME: b"long" * 1000,
}


def tool(folder: Path, *arguments: str) -> None:
    subprocess.run([need_program("lcz"), *arguments], cwd=folder, check=True)


def tar_of(*members: tuple[str, bytes]) -> bytes:
    with tarfile.open(fileobj=(plain := io.BytesIO()), mode="w") as tar:
        for name, data in members:
            header = tarfile.TarInfo(name)
            header.size = len(data)
            tar.addfile(header, io.BytesIO(data))
    return plain.getvalue()


@pytest.fixture
def path(tmp_path: Path) -> Path:
    (run := tmp_path / "run").mkdir()
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    np.save(run / "array.npy", field(30, 40))
    os.link(run / "field.f32", run / "hard")
    for name, target in (("soft", "../run/hard"), ("loop", "loop"), ("outside", "/nowhere")):
        (run / name).symlink_to(target)
    with open(run / "holes", "wb") as file:
        for offset in (100_000, 900_000):
            os.pwrite(file.fileno(), b"data", offset)
        file.truncate(1_500_000)
    tool(tmp_path, "--tar", "-o", "run.tar.lcz", "run")
    return tmp_path / "run.tar.lcz"


@pytest.mark.parametrize("has_table", [True, False])
def test_members_are_those_that_tarfile_finds(path: Path, has_table: bool) -> None:
    plain = lcz.decompress(path.read_bytes())
    if not has_table:
        path.write_bytes(lcz.compress(plain))
    with lcz.open_archive(path) as archive, tarfile.open(fileobj=io.BytesIO(plain)) as tar:
        assert archive.names() == tar.getnames()
        assert (chunks_decoded(archive) == 0) == has_table
        for header in tar:
            own = archive.info(header.name)
            assert (own.get_info(), own.offset_data) == (header.get_info(), header.offset_data)
        for name in (*FILES, "run/hard", "./run/soft", "run/holes"):
            assert archive.read(name) == (path.parent / name).read_bytes()


def test_a_member_is_a_file_that_seeks(path: Path) -> None:
    with lcz.open_archive(path) as archive:
        assert np.array_equal(np.load(archive.open(Path("run/array.npy"))), field(30, 40))
        with archive.open("run/field.f32") as member:
            assert member.seek(-8, os.SEEK_END) == 599_992
            assert (member.read(100), member.read()) == (field().tobytes()[-8:], b"")
            assert member.pread(8, 4) == field().tobytes()[4:12]
        copy = pickle.loads(pickle.dumps(archive))
    with copy:
        assert copy.read(ODD_NAME) == b"odd"


def test_links_to_folders_are_followed_as_on_disk(tmp_path: Path) -> None:
    (tmp_path / "run/all/42").mkdir(parents=True)
    for name in ("run/notes", "run/all/notes", "run/all/42/state"):
        (tmp_path / name).write_text(name)
    for name, target in (("last", "all/42"), ("state", "last/state"), ("up", "last/../notes")):
        (tmp_path / "run" / name).symlink_to(target)
    tool(tmp_path, "--tar", "-o", "run.tar.lcz", "run")
    with lcz.open_archive(tmp_path / "run.tar.lcz") as archive:
        assert archive.read("run/last/state") == archive.read("run/state") == b"run/all/42/state"
        assert archive.read("run/up") == b"run/all/notes"


def test_a_member_keeps_its_archive_open(path: Path) -> None:
    with lcz.open_archive(path).open(ODD_NAME) as member:
        assert member.read() == b"odd"


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [
        ("run/absent", KeyError, "run/absent"),
        ("run/", IsADirectoryError, "not a regular file"),
        ("run/loop", OSError, "loop"),
        ("run/loop/inner", OSError, "loop"),
        ("run/outside", KeyError, "/nowhere"),
    ],
)
def test_what_has_no_bytes_says_why(
    path: Path, name: str, kind: type[Exception], cause: str
) -> None:
    with lcz.open_archive(path) as archive, pytest.raises(kind, match=cause):
        archive.open(name)


def test_joined_archives_give_the_last_of_a_name(path: Path) -> None:
    later = lcz.compress(tar_of(("run/hard", b"new"), ("run/field.f32", b"newer")) + tar_of())
    with lcz.open_archive(io.BytesIO(later + path.read_bytes() + later)) as archive:
        assert archive.names().count("run/hard") == 3
        assert (archive.read("run/soft"), archive.read(ODD_NAME)) == (b"new", b"odd")


def test_stray_bytes_after_the_end_marker_are_no_member() -> None:
    with lcz.open_archive(io.BytesIO(lcz.compress(tar_of(("a", b"a")) + b"signature"))) as archive:
        assert archive.names() == ["a"]


def test_a_damaged_table_is_replaced_by_the_headers(path: Path) -> None:
    with lcz.open_archive(path) as archive:
        names = archive.names()
    packed = path.read_bytes()
    with lcz.open_archive(io.BytesIO(flipped(packed, packed.rindex(b"array.npy")))) as archive:
        assert chunks_decoded(archive) > 0
        assert archive.names() == names


def test_a_member_that_a_repair_filled_with_zeros_is_refused(path: Path) -> None:
    with lcz.open(path) as reader:
        size = reader.seek(0, os.SEEK_END)
    packed = path.read_bytes()
    path.write_bytes(flipped(packed, len(packed) // 2))
    with lcz.open_archive(path) as archive, pytest.raises(lcz.CorruptError, match="payload"):
        archive.read("run/field.f32")
    command = [need_program("lcz"), "-q", "--repair", "-o", "whole.lcz", path.name]
    subprocess.run(command, cwd=path.parent, check=False)
    assert lcz.decompressed_size(path.with_name("whole.lcz").read_bytes()) == size
    with lcz.open_archive(path.with_name("whole.lcz")) as archive:
        with pytest.raises(lcz.CorruptError, match="lost bytes"):
            archive.open("run/field.f32")
        assert archive.read(ODD_NAME) == b"odd"


@pytest.mark.parametrize(
    ("original", "kind", "cause"),
    [
        (field().tobytes(), tarfile.ReadError, "no tar header at offset 0"),
        (bytes(40_000) + b"a disc image", tarfile.ReadError, "at offset 39936"),
        (tar_of(("a", b"a"))[:1024] + b"x" * 512, tarfile.ReadError, "at offset 1024"),
        (tar_of(("a", bytes(2000)))[:2000], lcz.TruncatedError, "inside the member 'a'"),
    ],
    ids=range(4),
)
def test_what_is_no_whole_tar_is_refused(
    original: bytes, kind: type[Exception], cause: str
) -> None:
    with pytest.raises(kind, match=cause):
        lcz.open_archive(io.BytesIO(lcz.compress(original)))
