"""Damage to an archive costs only the members that it touches."""

import os
from pathlib import Path
from random import Random
from tarfile import LNKTYPE

import pytest
from shell import messages, output, run
from trees import file, special, write_archive

# Members this large have chunks of their own.
CONTENTS = {name: Random(name).randbytes(300_000) for name in "abcde"}


def damage(start: bytes, end: bytes) -> None:
    """Zeros all from where one piece of data stands in x.tar.lcz to where another does."""
    packed = bytearray(Path("x.tar.lcz").read_bytes())
    first, last = packed.index(start), packed.index(end) + len(end)
    packed[first:last] = bytes(last - first)
    Path("x.tar.lcz").write_bytes(packed)


def assert_extracted(names: str) -> None:
    assert sorted(os.listdir("out")) == list(names)
    assert all(Path("out", name).read_bytes() == CONTENTS[name] for name in names)


@pytest.fixture(autouse=True)
def archive() -> None:
    write_archive(*(file(name, data) for name, data in CONTENTS.items()))


def test_the_members_behind_a_damaged_one_are_extracted() -> None:
    for name in "bd":
        damage(CONTENTS[name][1000:1016], CONTENTS[name][2000:2016])
    said = messages("unlcz --extract -C out x.tar.lcz")
    assert said.count("b: corrupt data") == said.count("d: corrupt data") == 1
    assert_extracted("ace")


def test_joined_output_ends_at_the_damage() -> None:
    damage(CONTENTS["b"][-16:], CONTENTS["c"][:16])
    joined = run("unlcz --extract -c x.tar.lcz", status=1).stdout
    assert len(joined) > 300_000 and b"".join(CONTENTS.values()).startswith(joined)


def test_damage_behind_the_last_member_is_named_once() -> None:
    damage(b"\x8cIDX", b"\x8cIDX")
    assert messages("unlcz --extract -C out x.tar.lcz").count("corrupt data") == 1
    assert_extracted("abcde")


def test_without_a_table_they_are_found_by_their_headers() -> None:
    run("lcz -f -1 --chunk-size=4K x.tar")
    for name in "bd":
        damage(CONTENTS[name][9000:9016], CONTENTS[name][9000:9016])
    said = messages("unlcz --extract -C out x.tar.lcz")
    assert said.count("b: corrupt data") == said.count("d: corrupt data") == 1
    assert_extracted("ace")


@pytest.mark.parametrize("given", ["fixed.lcz", "<(cat fixed.lcz)"])
def test_a_repaired_archive_is_read_past_a_lost_header(given: str) -> None:
    damage(CONTENTS["b"][-16:], CONTENTS["c"][:16])
    assert "lost" in messages("lcz --repair -o fixed.lcz x.tar.lcz")
    listing = run(f"unlcz --members {given}", status=1)
    assert listing.stdout == b"a\nb\nd\ne\n"
    assert listing.stderr.count(b"skipping to the next") == 1
    assert "no such member" not in messages(f"unlcz --extract -C out {given} a c d e")
    assert_extracted("ade")


EACH_WAY = pytest.mark.parametrize("given", ["fixed.lcz", "fixed.lcz .", "<(cat fixed.lcz)"])


@EACH_WAY
def test_a_member_with_lost_bytes_is_named_and_replaces_nothing(given: str) -> None:
    output("unlcz --extract -C out x.tar.lcz")
    damage(CONTENTS["b"][1000:1016], CONTENTS["b"][2000:2016])
    run("lcz --repair -o fixed.lcz x.tar.lcz", status=1)
    assert "b: damaged" in messages(f"unlcz --extract -fC out {given}")
    assert_extracted("abcde")
    assert messages(f"unlcz --extract -C new {given}").count("damaged") == 1
    assert Path("new/b").stat().st_size == len(CONTENTS["b"])
    assert "b: damaged" in messages(f"unlcz --extract -c {given}")


@EACH_WAY
@pytest.mark.parametrize("last", ["lcz --tar c d", "tar c c d | lcz"])
def test_a_cut_append_costs_only_its_own_member(given: str, last: str) -> None:
    output(f"""unlcz --extract x.tar.lcz; lcz --tar a b > x.lcz
        lcz -1 --chunk-size=4K --tar b > cut; head -c 99999 cut >> x.lcz; {last} >> x.lcz""")
    run("lcz --repair -o fixed.lcz x.lcz", status=1)
    assert "b: damaged: the rest" in messages(f"unlcz --extract -C out {given}")
    assert_extracted("abcd")


def test_small_tars_behind_a_cut_append_are_all_found() -> None:
    output("""unlcz --extract x.tar.lcz; echo 1 > f; lcz -1 --chunk-size=4K --tar a > cut
        { head -c 99999 cut; tar c f | lcz; tar c c | lcz; } > x.lcz""")
    run("lcz --repair -o fixed.lcz x.lcz", status=1)
    assert run("unlcz --members fixed.lcz", status=1).stdout == b"a\nf\nc\n"


def test_a_repair_that_lost_no_member_extracts_with_a_warning() -> None:
    run("truncate -s -9 x.tar.lcz; lcz --repair -o fixed.lcz x.tar.lcz", status=1)
    assert "may be missing" in messages("unlcz --extract -C out fixed.lcz", 0)
    assert_extracted("abcde")


@pytest.mark.parametrize(
    ("parts", "offset"),
    [("cat x.tar.lcz cut", "at offset 15"), ("cat cut x.tar.lcz", "at offset 0")],
)
def test_a_tar_that_never_arrived_costs_a_warning(parts: str, offset: str) -> None:
    run(f"head -c 30 x.tar.lcz > cut; {parts} | lcz --repair -o fixed.lcz", status=1)
    assert f"may be missing {offset}" in messages("unlcz --extract -C out fixed.lcz", 0)
    assert_extracted("abcde")


def repair_with_first_chunk_lost(command: str) -> None:
    packed = bytearray(output(command))
    packed[100] ^= 1
    Path("x.lcz").write_bytes(packed)
    assert "bytes at offset 0" in messages("lcz --repair -o fixed.lcz x.lcz")


@EACH_WAY
@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("lcz --tar s t a", "a"),
        ("lcz --tar s t", ""),
        ("tar c s t | lcz", ""),
        ("lcz --tar s; lcz --tar a", "a"),
        ("tar c --format=v7 block a | lcz --chunk-size=4K", "a"),
        ("tar c zeros a | lcz --chunk-size=4K", "a"),
        ("tar c b a | lcz --chunk-size=4K", "a"),
        ("tar cf - b > b.tar; head -c 99999 b.tar | lcz --chunk-size=4K", ""),
    ],
)
def test_members_lost_at_the_start_are_missed(given: str, command: str, left: str) -> None:
    output("""unlcz --extract x.tar.lcz; seq 2000 | tee s > t; head -c 3584 b > block
        head -c 99999 /dev/zero > zeros; mkdir out""")
    repair_with_first_chunk_lost(command)
    assert "tar header" in messages(f"unlcz --extract -C out {given}")
    assert_extracted(left)
    assert "tar header" in messages(f"unlcz --members {given}")
    run("lcz --tar --append -o fixed.lcz s", status=1)


@EACH_WAY
def test_a_member_of_a_v7_tar_with_lost_bytes_is_named(given: str) -> None:
    output("unlcz --extract x.tar.lcz; tar c --format=v7 a b | lcz -1 --chunk-size=4K > x.tar.lcz")
    damage(CONTENTS["a"][9000:9016], CONTENTS["a"][9000:9016])
    run("lcz --repair -o fixed.lcz x.tar.lcz", status=1)
    assert "a: damaged" in messages(f"unlcz --extract -C out {given}")


def test_a_link_to_a_damaged_member_gets_no_older_data() -> None:
    write_archive(file("a", CONTENTS["a"]), file("a", CONTENTS["b"]), special(LNKTYPE, "link", "a"))
    damage(CONTENTS["b"][1000:1016], CONTENTS["b"][2000:2016])
    assert "link: not extracted" in messages("unlcz --extract -C out x.tar.lcz")
    assert_extracted("a")
