"""The tools on the largest sizes and names."""

import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from shell import TIMEOUT, files, messages, output

GIB = 1 << 30
CAPPED = "ulimit -v 262144;"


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
