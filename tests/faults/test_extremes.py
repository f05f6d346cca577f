"""The tools on the largest sizes and names, and on a small stack."""

import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from shell import TIMEOUT, files, messages, numbers, output, run

GIB = 1 << 30
CAPPED = "ulimit -v 262144;"
SMALL_STACK = "ulimit -s 64;"


def test_a_file_past_4_gib_round_trips_and_is_read_across_the_mark() -> None:
    marks = {at: b"%16d" % at for at in (2 * GIB - 8, 4 * GIB - 11)}
    # The holes of a file in memory are read without filling the page cache.
    with open(os.memfd_create("large"), "wb") as large:
        for at, text in marks.items():
            os.pwrite(large.fileno(), text, at)
        subprocess.run(["lcz", "-1", "-o", "in"], stdin=large, timeout=TIMEOUT, check=True)
    assert output("unlcz -l --json in").count(b'"original_size": 4294967301,') == 1
    assert output(f"unlcz --range={4 * GIB - 11}: in") == marks[4 * GIB - 11]
    output(f"{CAPPED} unlcz -o out in")
    with open("out", "rb") as restored:
        assert {at: os.pread(restored.fileno(), 16, at) for at in marks} == marks
        assert restored.seek(0, os.SEEK_END) == 4 * GIB + 5
    Path("out").unlink()


def write_cpio(name: bytes) -> None:
    with open("in", "wb") as archive:
        for text in (name, b"TRAILER!!!"):
            fields = (0, 1, 0o100644, 0, 0, 1, 0, 0, len(text) + 1, 0)
            archive.write(b"070707%06o%06o%06o%06o%06o%06o%06o%011o%06o%011o" % fields)
            archive.write(text + b"\0")


@pytest.mark.parametrize("size", [65_535, 65_536])
def test_a_long_name_is_kept_with_or_without_the_table(size: int) -> None:
    write_cpio(b"n" * size)
    assert output(f"{CAPPED} lcz --from-archive -o out in; unlcz --members out") == (
        b"n" * size + b"\n"
    )
    assert messages(f"unlcz --members out {'m' * 9000}").endswith("m: no such member\n")


def write_pax(headers: dict[str, str]) -> None:
    member = tarfile.TarInfo("name")
    member.pax_headers = headers
    with tarfile.open("in", "w", format=tarfile.PAX_FORMAT) as archive:
        archive.addfile(member)


def test_headers_that_could_not_be_read_back_are_refused() -> None:
    write_pax({"path": "n" * 998_000})
    assert len(output(f"{CAPPED} lcz --from-archive in | unlcz --members")) == 998_001
    write_pax({"path": "n" * 600_000, "SCHILY.xattr.user.note": "x" * 400_000})
    assert "limit of 1000000 bytes" in messages(f"{CAPPED} lcz --from-archive -o out in")
    assert files() == ["data", "in"]


@pytest.mark.parametrize("kind", [tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_header_that_claims_gigabytes_gets_its_own_error(kind: bytes) -> None:
    header = tarfile.TarInfo("name")
    header.type, header.size = kind, 7 * GIB
    Path("in").write_bytes(header.tobuf(tarfile.USTAR_FORMAT) + b"1" * 5120)
    for command in ("lcz --from-archive -o out in", "lcz in; unlcz --members in.lcz"):
        assert "memory" not in messages(f"{CAPPED} {command}")


@pytest.mark.parametrize("level", range(1, 10))
def test_every_level_runs_on_a_small_stack(level: int) -> None:
    Path("in").write_bytes(numbers() * 4)
    output(f"{SMALL_STACK} lcz -{level} -T2 --verify --rm in; unlcz -T2 in.lcz")
    assert Path("in").read_bytes() == numbers() * 4


def test_every_way_to_read_runs_on_a_small_stack() -> None:
    run(f"{SMALL_STACK} lcz data; lcz -t data.lcz; lcz -lv data.lcz; truncate -s +512 data.lcz")
    assert run(f"{SMALL_STACK} unlcz --range=9:9 data.lcz").stdout == numbers()[9:18]
    run(f"{SMALL_STACK} unlcz --recover -o out data.lcz", status=1)
    run(f"{SMALL_STACK} lcz --repair -o fixed.lcz data.lcz", status=1)
    assert Path("out").read_bytes() == output("lczcat fixed.lcz") == numbers()


def test_a_deep_tree_is_walked_on_a_small_stack() -> None:
    deep = "d/" * 900
    output(f"mkdir -p {deep}; cp data {deep}; ln {deep}data link")
    output(f"{SMALL_STACK} lcz --tar -o x.lcz d; lcz --tar --append -o x.lcz link")
    output(f"{SMALL_STACK} unlcz --extract -C out x.lcz; lcz -r d; unlcz --members x.lcz")
    assert Path(f"out/{deep}data").read_bytes() == output(f"lczcat {deep}data.lcz") == numbers()
    # Python removes a tree by recursion.
    output("rm -r d out")


@pytest.mark.parametrize("flags", ["--format=zip", "--format=7zip", "--format=newc", "-z", "-J"])
def test_archives_are_converted_on_a_small_stack(flags: str) -> None:
    output(f"ln data link; bsdtar {flags} -cf in data link")
    output(f"{SMALL_STACK} cat in | lcz --from-archive -o out")
    assert output("unlcz --extract -c out data") == numbers()
