"""lcz --from-archive gives status 0 only if all has arrived and every check has passed."""

import bz2
import gzip
import lzma
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from zlib import crc32

import pytest
from shell import files, messages, output, run
from trees import contents_of, file, tar_of

NOISE = Random(1).randbytes(3000)


def assert_refused(archive: bytes, cause: str = "") -> None:
    Path("in").write_bytes(archive)
    assert cause in messages("lcz --from-archive -o bad.lcz in")
    assert "bad.lcz" not in files()


def converted(archive: bytes) -> list[tuple[str, bytes | str]]:
    output("lcz --from-archive -fo x.lcz", stdin=archive)
    return contents_of("x.lcz")


def flipped(archive: bytes, at: int | bytes) -> bytes:
    place = at if isinstance(at, int) else archive.index(at)
    return archive[:place] + bytes([archive[place] ^ 1]) + archive[place:][1:]


def cpio(*members: tuple[str, int, int, bytes]) -> bytes:
    """In the format "crc", from names, modes, counts of links and data. All have one inode."""
    archive = b""
    for name, mode, links, data in [*members, ("TRAILER!!!", 0, 1, b"")]:
        fields = (1, mode, 0, 0, links, 0, len(data), 0, 0, 0, 0, len(name) + 1, sum(data))
        for part in [b"070702" + b"%08X" * 13 % fields + name.encode() + b"\0", data]:
            archive += part + bytes(-len(part) % 4)
    return archive


def zstd(data: bytes) -> bytes:
    return output("zstd -q", stdin=data)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_a_compression_is_checked_to_its_end(compress: Callable[[bytes], bytes]) -> None:
    packed = compress(cpio(("a", 0o100644, 1, NOISE)) + bytes(3 << 20))
    assert converted(packed) == [("a", NOISE)]
    assert_refused(flipped(packed, len(packed) - 3))
    assert_refused(packed[:-1])
    assert_refused(packed + flipped(packed, 1))


def test_lz4_is_checked_to_its_end() -> None:
    Path("a").write_bytes(NOISE)
    output("bsdtar cf packed --format=newc --lz4 a")
    packed = Path("packed").read_bytes()
    assert converted(packed) == [("a", NOISE)]
    assert_refused(flipped(packed, NOISE[99:115]))
    assert_refused(packed + flipped(packed, 1), "may hold more")


@pytest.mark.parametrize("given", ["in", "<(cat in)"])
def test_stray_bytes_after_lz4_are_counted(given: str) -> None:
    Path("a").write_bytes(NOISE)
    packed = output("bsdtar cf packed --lz4 a; cat packed")
    empty = packed[:7] + bytes(4) + bytes.fromhex("055dcc02")  # the checksum of nothing
    literals = b"\xf0" + b"\xff" * 7 + b"\xf8" + output("echo 1 > b; tar c -b1 b")  # 2048 of them
    legacy = b"\x02\x21\x4c\x18" + struct.pack("<I", len(literals)) + literals
    for frames in [packed, packed + empty, packed + b"\x50\x2a\x4d\x18\1\0\0\0x", legacy]:
        for count in range(10):
            Path("in").write_bytes(frames + b"j" * count)
            said = messages(f"lcz --from-archive -fo x.lcz {given}", 0)
            assert f"ignored {count} stray" in said if count else not said
    for cut in range(1, 14):
        assert_refused(packed[:-cut])
        assert_refused(legacy[:-cut])


def test_gzip_is_checked_inside_another_compression() -> None:
    packed = gzip.compress(tar_of(file("a", NOISE)), compresslevel=0)
    assert converted(lzma.compress(packed)) == [("a", NOISE)]
    assert_refused(lzma.compress(flipped(packed, NOISE)), "incorrect data check")


@pytest.mark.parametrize(
    ("mode", "data"), [(0o100644, NOISE), (0o120777, b"target")], ids=["file", "link"]
)
def test_a_cpios_checksum_is_checked(mode: int, data: bytes) -> None:
    archive = cpio(("a", mode, 1, data))
    assert len(converted(archive)) == 1
    assert_refused(flipped(archive, data), "a: its data fails its checksum")


def test_files_of_a_cpio_are_links_only_with_the_same_data() -> None:
    folders = [(name, 0o40755, 2, b"") for name in "de"]
    same_inode = [
        (name, 0o100644, 3, data) for name, data in [("a", b"1"), ("b", b"1"), ("c", b"2")]
    ]
    assert converted(cpio(*folders, *same_inode)) == [
        ("d", ""),
        ("e", ""),
        ("a", b"1"),
        ("b", "a"),
        ("c", b"2"),
    ]


def test_what_cannot_be_kept_or_checked_costs_the_status() -> None:
    record = b"WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: file://a\r\n%s"
    record += b"WARC-Date: 2020-01-01T00:00:00Z\r\nContent-Length: 1\r\n\r\n1\r\n\r\n"
    resource = record % (b"resource", b"")
    assert converted(record % (b"warcinfo", b"") + resource) == [("a", b"1")]
    for archive, cause in [
        (cpio(("s", 0o140755, 1, b""), ("a", 0o100644, 1, b"1")), "socket"),
        (resource + record % (b"request", b""), "only its records"),
        (record % (b"resource", b"WARC-Block-Digest: sha1:X\r\n"), "digests"),
    ]:
        assert cause.encode() in run("lcz --from-archive -fo x.lcz", 1, archive).stderr
        assert contents_of("x.lcz") == [("a", b"1")]


def test_a_zip_is_checked_against_its_directory() -> None:
    with zipfile.ZipFile("in", "w") as archive:
        archive.writestr("first", NOISE)
        link = zipfile.ZipInfo("link")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, "target")
    packed = Path("in").read_bytes()
    directory = packed.index(b"PK\1\2")
    assert converted(packed) == [("first", NOISE), ("link", "target")]
    assert_refused(flipped(packed, NOISE), "in: first: ")
    assert_refused(flipped(packed, b"target"), "the link fails its CRC")
    assert_refused(flipped(packed, b"first"), "disagrees")
    assert_refused(flipped(packed, directory + 16))
    assert_refused(flipped(packed, len(packed) - 12), "directory is damaged")
    assert_refused(packed[:directory], "no directory")
    assert_refused(packed + packed, "stands before the zip")
    assert_refused(packed + packed[:directory], "may hold more")
    assert_refused(flipped(tar_of(file("a"), file("b", packed)), 0), "stands before the zip")


@pytest.mark.parametrize("kind", ["7zip", "xar", "iso9660", "ar"])
def test_a_second_archive_that_cannot_be_read_is_not_dropped(kind: str) -> None:
    archive = output(f"echo 1 > a; bsdtar cf one --format={kind} a; cat one")
    assert ("a", b"1\n") in converted(archive)
    assert_refused(archive + archive)


IMAGE = [(".", ""), ("a", b"1\n")]


def image() -> bytes:
    return output("echo 1 > a; bsdtar cf image --format=iso9660 a; cat image")


@pytest.mark.parametrize("kind", ["pax", "v7", "zip", "newc", "bin", "7zip", "pax --gzip"])
def test_an_archive_after_an_image_is_not_dropped(kind: str) -> None:
    both = image() + output(f"bsdtar cf second --format={kind} a; cat second")
    assert_refused(both, "may hold more")
    assert_refused(gzip.compress(both), "may hold more")
    assert "may hold more" in messages("cat in | lcz --from-archive -o bad.lcz")


def test_an_image_may_have_a_system_area_and_padding() -> None:
    assert converted(NOISE + image()[len(NOISE) :] + bytes(99_999)) == IMAGE
    Path("in").write_bytes(image() + b"junk\n")
    assert "5 stray bytes" in messages("lcz --from-archive -fo x.lcz in", 0)


def hybrid(table: str, partition: bytes, in_volume: bool) -> bytes:
    """An image with 4 KiB appended. Its table lists both, and a GPT has its backup at the end."""
    disk = bytearray(image())
    first = len(disk) // 512
    disk += partition.ljust(4096, b"\0")
    disk[510:512] = b"\x55\xaa"
    if table == "mbr":
        struct.pack_into("<4xB3xII4xB3xII", disk, 446, 0x83, 0, first, 0xEF, first, 8)
    else:
        struct.pack_into("<4xB3xII", disk, 446, 0xEE, 1, first + 40)
        header = (b"EFI PART", 1, first + 40, 64, first + 7, 2, 128, 128)
        struct.pack_into("<8s16x4Q16xQII", disk, 512, *header)
        struct.pack_into("<B31xQQ80xB31xQQ", disk, 1024, 1, 64, first - 1, 1, first, first + 7)
        disk += disk[1024 : 34 * 512] + disk[512:1024]
    if in_volume:
        blocks = first // 4 + 2
        disk[32848:32856] = struct.pack("<I", blocks) + struct.pack(">I", blocks)
    return bytes(disk)


@pytest.mark.parametrize("given", ["in", "<(cat in)"])
@pytest.mark.parametrize("table", ["mbr", "gpt"])
@pytest.mark.parametrize("in_volume", [False, True])
def test_an_appended_partition_is_named(given: str, table: str, in_volume: bool) -> None:
    Path("in").write_bytes(hybrid(table, b"PK\3\4" + NOISE, in_volume))
    said = messages(f"lcz --from-archive -o x.lcz {given}")
    assert f"left out: a partition of 4096 bytes at offset {len(image())}," in said
    assert said.count("\n") == 1
    assert contents_of("x.lcz") == IMAGE
    assert converted(hybrid(table, b"", in_volume)) == IMAGE
    assert_refused(hybrid(table, b"", in_volume) + tar_of(file("b")), "may hold more")


@pytest.mark.parametrize("flags", ["", "--label=disk"])
def test_a_part_of_a_file_in_a_volume_is_not_taken_for_the_whole(flags: str) -> None:
    Path("big").write_bytes(NOISE * 100)
    output(f"echo 1 > a; tar cM {flags} -L 200 -f v1 -f v2 big a; lcz v2")
    assert_refused(Path("v1").read_bytes())
    assert_refused(Path("v2").read_bytes(), "big: is continued from another volume")
    for given in ["v2.lcz", "v2.lcz big a", "<(cat v2.lcz)"]:
        assert "big: is continued" in messages(f"unlcz --extract -fC out {given}")
        assert output("ls out") == b"a\n"
    assert "big: is continued" in messages("unlcz --extract -c v2.lcz big")
    assert output("unlcz --extract -c v2.lcz a") == b"1\n"
    assert output("unlcz --members v2.lcz") == b"big\na\n"


def test_a_link_in_a_7z_is_checked() -> None:
    output("ln -s target a; bsdtar cf in --format=7zip --options compression=copy a")
    assert converted(Path("in").read_bytes()) == [("a", "target")]
    assert_refused(flipped(Path("in").read_bytes(), b"target"))


def test_names_that_would_become_one_are_refused() -> None:
    output("touch caf\u00e9 cafe\u0301; LC_ALL=C.UTF-8 bsdtar cf both --format=7zip caf*")
    assert_refused(Path("both").read_bytes(), "two members get this name")


def rar_4(data: bytes) -> tuple[bytes, bytes]:
    """A RAR that stores one file, and its end block."""

    def block(kind: int, flags: int, fields: bytes) -> bytes:
        header = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", crc32(header) & 0xFFFF) + header

    fields = struct.pack(
        "<IIBIIBBHI", len(data), len(data), 3, crc32(data), 0, 20, 0x30, 1, 0o100644
    )
    start = b"Rar!\x1a\7\0" + block(0x73, 0, bytes(6))
    return start + block(0x74, 0x8000, fields + b"a") + data, block(0x7B, 0, b"")


def rar_5(data: bytes) -> tuple[bytes, bytes]:
    def block(fields: bytes) -> bytes:
        header = bytes([len(fields)]) + fields
        return struct.pack("<I", crc32(header)) + header

    fields = bytes([2, 2, len(data), 4, len(data), 0]) + struct.pack("<I", crc32(data)) + b"\0\1\1a"
    return b"Rar!\x1a\7\1\0" + block(b"\1\0\0") + block(fields) + data, block(b"\5\0\0")


@pytest.mark.parametrize("make", [rar_4, rar_5])
def test_a_rar_is_checked(make: Callable[[bytes], tuple[bytes, bytes]]) -> None:
    members, end = make(NOISE[:100])
    assert converted(members + end) == [("a", NOISE[:100])]
    assert_refused(flipped(members, NOISE[:100]) + end)
    assert_refused(members + end[:5], "truncated")


def test_what_is_left_of_a_tar_is_not_stray() -> None:
    tar = tar_of(file("a", NOISE), file("b", NOISE))
    second = 3584
    for start, size in [(0, 1024), (second, 512), (second, 1024)]:
        assert_refused(tar[:start] + bytes(size) + tar[start + size :], "may hold more")
    run("lcz --from-archive", 1, bytes(1024) + b"PK\3\4")
    assert_refused(tar + b"\n" + tar, "may hold more")
    assert_refused(tar + flipped(tar, 0), "may hold more")
    assert b"no end marker" in run("lcz --from-archive", stdin=tar[:second]).stderr


def test_an_ar_that_is_cut_in_a_header_is_refused() -> None:
    archive = output("echo 1 > a; echo 2 > b; bsdtar cf in --format=ar a b; cat in")
    assert_refused(archive[:-30], "truncated")


@pytest.mark.parametrize(
    "convert", ["lcz --from-archive -o x.lcz in", "cat in | lcz --from-archive > x.lcz"]
)
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        ("tar czf in data; truncate -s -100 in", "truncated"),
        ("tar cf in data; truncate -s 100000 in", ": data: "),
        ("cp data in", "unrecognized"),
        ("tar -I lcz -cf in data", "pipe it through lczcat"),
        ("touch in", "unrecognized"),
        ("printf '#mtree\\n./data type=file size=9\\n' > in", "unrecognized"),
    ],
)
def test_bad_input_gives_no_whole_archive(make: str, cause: str, convert: str) -> None:
    assert cause in messages(f"{make}; {convert}")
    messages("lcz -t x.lcz")
