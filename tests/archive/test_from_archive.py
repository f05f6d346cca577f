"""lcz --from-archive, on what other tools write."""

import gzip
import zipfile
from pathlib import Path

import pytest
from shell import files, messages, numbers, output
from trees import make_tree, snapshot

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


@pytest.mark.parametrize("kind", ["pax", "newc"])
def test_gzip_is_read_across_streams_and_checked(kind: str) -> None:
    output(f"""bsdtar cf plain --format={kind} data
        {{ head -c 1000 plain | gzip; tail -c +1001 plain | gzip; head -c 99 /dev/zero; }} > in""")
    assert output("lcz --from-archive in | unlcz --extract -c") == numbers()
    damaged = bytearray(gzip.compress(Path("plain").read_bytes() + bytes(1 << 20), compresslevel=0))
    damaged[1000] ^= 1
    Path("in").write_bytes(damaged)
    assert "incorrect data check" in messages("lcz --from-archive -o x.lcz in")
    assert files() == ["data", "in", "plain"]


def test_a_wrong_crc_in_a_zip_is_refused() -> None:
    with zipfile.ZipFile("in", "w") as archive:
        archive.write("data")
    damaged = bytearray(Path("in").read_bytes())
    damaged[1000] ^= 1
    Path("in").write_bytes(damaged)
    assert "in: data: ZIP bad CRC" in messages("lcz --from-archive -o x.lcz in")
    assert files() == ["data", "in"]


@FROM_FILE_AND_PIPE
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        ("tar czf in data; truncate -s -100 in", "truncated"),
        ("tar cf in data; truncate -s 100000 in", "truncated"),
        ("cp data in", "unrecognized"),
        ("tar -I lcz -cf in data", "pipe it through lczcat"),
        ("touch in", "unrecognized"),
        ("printf '#mtree\\n./data type=file size=9\\n' > in", "unrecognized"),
    ],
)
def test_bad_input_gives_no_whole_archive(make: str, cause: str, convert: str) -> None:
    assert cause in messages(f"{make}; {convert}").lower()
    messages("lcz -t x.lcz")
