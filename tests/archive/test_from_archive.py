"""lcz --from-archive, on what other tools write."""

import gzip
import os
import zipfile
from pathlib import Path

import pytest
from shell import messages, numbers, output
from trees import CESU, contents_of, make_tree, snapshot

FROM_FILE_AND_PIPE = pytest.mark.parametrize(
    "convert",
    ["lcz --from-archive -o x.lcz in", "cat in | lcz --from-archive > x.lcz"],
    ids=["file", "pipe"],
)


@FROM_FILE_AND_PIPE
@pytest.mark.parametrize(
    "make",
    [
        "tar czf in tree",
        "tar cf in --format=pax --sparse tree",
        "bsdtar cf in --zstd --options hdrcharset=BINARY tree",
    ],
)
def test_tars_keep_every_kind_of_member(make: str, convert: str) -> None:
    make_tree()
    output(f"{make}; {convert}; unlcz --extract -C out x.lcz")
    assert snapshot("out/tree", times=False) == snapshot("tree", times=False)


@pytest.mark.parametrize("kind", ["newc", "odc"])
def test_cpio_keeps_the_data_of_hard_links(kind: str) -> None:
    make_tree()
    output(f"""ln tree/large tree/third; bsdtar cf in --format={kind} tree
        lcz --from-archive in | unlcz --extract -C out""")
    assert snapshot("out/tree", times=False) == snapshot("tree", times=False)


@FROM_FILE_AND_PIPE
@pytest.mark.parametrize("kind", ["zip", "7zip"])
def test_zip_and_7z_keep_modes_links_and_unicode(kind: str, convert: str) -> None:
    output(f"""mkdir -p t/empty spool; cp data t/\u6570\u636e; chmod 700 t/*; ln -s empty t/link
        head -c 3M /dev/urandom > t/noise; export TMPDIR=spool
        LC_ALL=C.UTF-8 bsdtar cf in --format={kind} --options compression=deflate t
        {convert}; unlcz --extract -C out x.lcz; rmdir spool""")
    assert snapshot("out/t", times=False) == snapshot("t", times=False)


@FROM_FILE_AND_PIPE
def test_zip64_as_numpy_writes_it(convert: str) -> None:
    with zipfile.ZipFile("in", "w") as npz, npz.open("a.npy", "w", force_zip64=True) as member:
        member.write(numbers())
    assert output(f"{convert}; unlcz --extract -c x.lcz a.npy") == numbers()


def test_a_member_whose_size_comes_after_it() -> None:
    zip_to_pipe = """python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED) as z: z.write("data")'"""
    assert output(f"{zip_to_pipe} | gzip | lcz --from-archive | unlcz --extract -c") == numbers()


def test_a_tar_from_a_pipe_needs_no_temporary_file() -> None:
    convert = "TMPDIR=missing lcz --from-archive -o x.lcz"
    assert "missing: cannot create" in messages(f"touch a; bsdtar cf - --format=zip a | {convert}")
    output(f"tar cz data | {convert}")


@pytest.mark.parametrize("compress", ["cat", "gzip", "bzip2", "zstd -q"])
def test_streams_and_archives_that_are_joined_all_arrive(compress: str) -> None:
    output(f"""echo 1 > a; echo 2 > b; tar cf plain data
        {{ head -c 1000 plain | {compress}; tail -c +1001 plain | {compress}; head -c 96 /dev/zero
          bsdtar cf - --format=newc a; tar cz b; }} > in""")
    output("lcz --from-archive -o x.lcz in")
    assert contents_of("x.lcz") == [("data", numbers()), ("a", b"1\n"), ("b", b"2\n")]


@FROM_FILE_AND_PIPE
@pytest.mark.parametrize("stray", ["echo", "seq 1000"])
@pytest.mark.parametrize(
    "make",
    [
        "{ tar c data; $stray; }",
        "{ tar cz data; $stray; }",
        "{ tar c data; $stray; } | gzip",
        "{ tar c --zstd data; $stray; }",
        "{ bsdtar cf a --format=zip data; cat a; $stray; }",
    ],
)
def test_stray_bytes_at_the_end_cost_a_warning(make: str, stray: str, convert: str) -> None:
    assert " stray byte" in messages(f"stray='{stray}'; {make} > in; {convert}", 0)
    assert contents_of("x.lcz") == [("data", numbers())]


@pytest.mark.parametrize(
    ("start", "zeros"), [(1 << 16, 5), (1 << 16, 80_000), (0, 80_000), (99_999, 0)]
)
def test_zisofs_is_undone(start: int, zeros: int) -> None:
    data = (b"some text " * 10_000)[:start] + bytes(zeros)
    Path("a").write_bytes(data)
    output("bsdtar cf in --format=iso9660 --options zisofs a; lcz --from-archive -o x.lcz in")
    assert bytes.fromhex("37e45396c9dbd607") in Path("in").read_bytes()
    assert contents_of("x.lcz") == [(".", ""), ("a", data)]


def zip_with_a_link(comment: bytes = b"") -> bytes:
    with zipfile.ZipFile("in", "w") as archive:
        for name, mode in [("tool", 0o100750), ("link", 0o120777)]:
            info = zipfile.ZipInfo(name)
            info.external_attr = mode << 16
            archive.writestr(info, "tool")
        archive.comment = comment
    return Path("in").read_bytes()


@FROM_FILE_AND_PIPE
@pytest.mark.parametrize("kind", ["long comment", "prefix", "zip64 with prefix", "gzip"])
def test_a_zips_directory_is_found(
    kind: str, convert: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    if "zip64" in kind:
        monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    packed = zip_with_a_link(b"PK\5\6 and more " * 4000 if "comment" in kind else b"")
    prefix = b"#!/bin/sh\n" * 500 if "prefix" in kind else b""
    Path("in").write_bytes(gzip.compress(packed) if kind == "gzip" else prefix + packed)
    assert ("before the zip" in messages(convert, 0)) == bool(prefix)
    assert output("unlcz --extract x.lcz; stat -c %a tool; readlink link") == b"750\ntool\n"


def test_a_zips_names_keep_their_bytes() -> None:
    names = ["caf\u00e9", "cafe\u0301", "\u00e9" * 3]
    with zipfile.ZipFile("in", "w") as archive:
        for name in names:
            archive.writestr(name, b"")
    Path("in").write_bytes(Path("in").read_bytes().replace(names[2].encode(), os.fsencode(CESU)))
    output("lcz --from-archive -o x.lcz in")
    assert [name for name, _ in contents_of("x.lcz")] == [*names[:2], CESU]


@pytest.mark.parametrize("kind", ["zip", "7zip", "xar", "iso9660", "ar", "newc"])
def test_archives_inside_an_archive_are_only_data(kind: str) -> None:
    stored = {"zip": "compression=store", "7zip": "compression=copy", "xar": "compression=none"}
    options = f"--options {stored[kind]}" if kind in stored else ""
    output(f"""tar cf a data; bsdtar cf b --format=zip data
        bsdtar cf in --format={kind} {options} a b; lcz --from-archive -o x.lcz in""")
    assert {(name, Path(name).read_bytes()) for name in "ab"} <= set(contents_of("x.lcz"))
