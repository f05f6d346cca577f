"""unlcz --extract and --members: what they select, and what they leave alone."""

import os
import stat
from pathlib import Path
from random import Random
from tarfile import DIRTYPE, FIFOTYPE, LNKTYPE, SYMTYPE

import pytest
from shell import files, messages, numbers, output, run
from trees import UNPRIVILEGED, Member, file, make_tree, snapshot, special, write_archive

EACH_WAY = pytest.mark.parametrize(
    "given",
    ["x.tar.lcz", "<(cat x.tar.lcz)", "plain.lcz"],
    ids=["table", "pipe", "no table"],
)


@pytest.mark.parametrize(
    "make",
    [
        "tar -I lcz -cSf x.lcz tree",
        "tar -I lcz --format=pax -cf x.lcz tree",
        "bsdtar cf - --options hdrcharset=BINARY tree | lcz > x.lcz",
    ],
)
def test_what_tar_made_is_extracted(make: str) -> None:
    make_tree()
    output(f"{make}; unlcz --extract -C out x.lcz tree")
    assert snapshot("out/tree", times=False) == snapshot("tree", times=False)


@EACH_WAY
def test_operands_select_a_name_and_all_below_it(given: str) -> None:
    write_archive(*(file(name, name.encode()) for name in ["./a/1", "a/b/2", "ab", "c", "d"]))
    output("lcz -o plain.lcz x.tar")
    assert output(f"unlcz --members {given} a/ ./d d") == b"./a/1\na/b/2\nd\n"
    assert output(f"unlcz --extract -c {given} c a/b") == b"a/b/2c"
    assert "x: no such member" in messages(f"unlcz --extract -C out {given} x ab")
    assert "cannot be empty" in messages(f"unlcz --extract -C out {given} ''")
    assert os.listdir("out") == ["ab"]


@EACH_WAY
def test_a_failed_member_does_not_hide_an_absent_one(given: str) -> None:
    write_archive(file("a"), file("b"))
    output("lcz -o plain.lcz x.tar; touch a")
    text = messages(f"unlcz --extract {given} a x")
    assert "a: already exists" in text
    assert "x: no such member" in text


def test_a_member_behind_damage_is_not_called_absent() -> None:
    write_archive(file("a", Random(1).randbytes(1 << 20)), file("b"))
    text = messages("lcz < x.tar > cut.lcz; truncate -s 500000 cut.lcz; unlcz --extract cut.lcz b")
    assert "truncated" in text
    assert "no such member" not in text


@EACH_WAY
def test_listings_escape_names(given: str) -> None:
    write_archive(file("a\n\x1b[2J\\" + os.fsdecode(b"\xff")), special(SYMTYPE, "\u00e9", "\r"))
    output("lcz -o plain.lcz x.tar")
    name = r"a\x0a\x1b[2J\\\xff"
    assert output(f"unlcz --members {given}").decode().splitlines() == [name, "\u00e9"]
    assert run(f"TZ=UTC unlcz --members -v {given}").stdout.decode().splitlines() == [
        f"-rw-r--r-- 0/0            3 1970-01-01 00:00 {name}",
        "lrwxr-xr-x 0/0            0 1970-01-01 00:00 \u00e9 -> \\x0d",
    ]


def test_joined_archives_are_one() -> None:
    output("touch b c; { lcz --tar data; tar c b | lcz; lcz --tar c; } > x.lcz")
    assert output("unlcz --members x.lcz") == b"data\nb\nc\n"
    assert output("cat x.lcz | unlcz --members") == b"data\nb\nc\n"


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ([file("../outside/kept")], "'..'"),
        ([file("a/../../outside/new")], "'..'"),
        ([special(DIRTYPE, "..", mode=0o777)], "'..'"),
        ([special(SYMTYPE, "s", "../outside"), file("s/kept")], "a symbolic link"),
        ([special(SYMTYPE, "s", "../outside"), special(DIRTYPE, "s/new")], "a symbolic link"),
        ([file("was-there/kept")], "a symbolic link"),
        ([special(LNKTYPE, "h", "../outside/kept"), file("h")], "hard link"),
        ([special(LNKTYPE, "h", "was-there/kept"), file("h")], "hard link"),
        ([special(SYMTYPE, "s", "../outside/kept"), file("s")], None),
        ([special(SYMTYPE, "s", "../outside/kept"), special(LNKTYPE, "h", "s"), file("h")], None),
        ([special(SYMTYPE, "s", "../outside/kept"), special(FIFOTYPE, "s", mode=0o777)], None),
        ([special(DIRTYPE, "was-there/", mode=0o777), file("was-there/kept")], None),
        ([special(DIRTYPE, "d"), special(SYMTYPE, "d", "../outside")], "a directory has its name"),
        ([special(SYMTYPE, ".", "../outside"), file("kept")], "names no file"),
    ],
)
def test_nothing_is_written_outside_the_folder(members: list[Member], cause: str | None) -> None:
    output("mkdir -p box/{in,outside}; cp data box/outside/kept; ln -s ../outside box/in/was-there")
    write_archive(*members, file("last"))

    def outside() -> dict[str, object]:
        return {name: what for name, what in snapshot("box").items() if not name.startswith("in")}

    before = outside()
    assert (cause or "") in messages("unlcz --extract -fC box/in x.tar.lcz", 1 if cause else 0)
    assert outside() == before
    assert Path("box/in/last").exists()


def test_an_absolute_name_lands_inside() -> None:
    name = str(Path("data").resolve())
    write_archive(file(name))
    assert "leaving '/'" in messages("unlcz --extract -C out x.tar.lcz", 0)
    assert Path("out" + name).read_bytes() == b"new"
    assert Path("data").read_bytes() == numbers()


def test_a_file_that_was_there_is_replaced_only_with_force() -> None:
    write_archive(file("data"), file("other"), file("x.tar.lcz"))
    assert "data: already exists" in messages("ln data twin; unlcz --extract x.tar.lcz")
    assert (Path("data").read_bytes(), Path("other").read_bytes()) == (numbers(), b"new")
    assert "the archive itself" in messages("unlcz --extract -f x.tar.lcz")
    assert (Path("data").read_bytes(), Path("twin").read_bytes()) == (b"new", numbers())


def test_a_later_member_replaces_an_earlier_one() -> None:
    names = [f"f{number}" for number in range(200)]
    write_archive(*(file(name, data) for data in [b"1", b"2"] for name in names))
    output("unlcz --extract -C out x.tar.lcz")
    assert {Path("out", name).read_bytes() for name in names} == {b"2"}
    output("tar -I lcz -cf twice.lcz data data; unlcz --extract -C out twice.lcz")
    assert Path("out/data").read_bytes() == numbers()


def test_a_named_hard_link_gets_its_data() -> None:
    link = special(LNKTYPE, "d/link", "a")
    write_archive(file("a", b"1"), file("a", b"2"), link, file("a", b"3"))
    assert output("unlcz --extract -c x.tar.lcz d/link") == b"2"
    assert output("lcz x.tar -o plain.lcz; unlcz --extract plain.lcz d/link; cat d/link") == b"2"
    assert "hard link to a" in messages("cat x.tar.lcz | unlcz --extract -c - d/link")
    assert "hard link to a" in messages("unlcz --extract -C out x.tar.lcz d")


def test_an_archive_may_end_with_stray_bytes_or_zeros() -> None:
    for make in [
        "{ tar c data; echo; } | lcz",
        "bsdtar c --use-compress-program lcz -f - data | cat",
    ]:
        for given in ["x.lcz", "x.lcz data", "< <(cat x.lcz)"]:
            result = run(f"{make} > x.lcz; unlcz --extract -c {given}")
            assert (result.stdout, result.stderr.count(b"ignored")) == (numbers(), 1)
    assert "no tar header" in messages("{ tar c data; echo; tar c data; } | lcz | lcz --members")


@pytest.mark.parametrize(
    "member", [file("data"), special(LNKTYPE, "data", "first")], ids=["file", "link"]
)
def test_force_replaces_a_file_only_with_one_that_is_on_the_disk(member: Member) -> None:
    write_archive(file("first"), member)
    assert "data: cannot sync" in messages("LCZ_FAULTS=sync-file lcz_faulty --extract -f x.tar.lcz")
    assert (Path("data").read_bytes(), Path("first").read_bytes()) == (numbers(), b"new")


def test_a_link_that_cannot_be_made_replaces_nothing() -> None:
    write_archive(special(SYMTYPE, "data", "n" * 5000))
    assert "data: cannot create" in messages("unlcz --extract -f x.tar.lcz")
    assert Path("data").read_bytes() == numbers()


def test_only_files_have_bytes_to_print() -> None:
    write_archive(special(SYMTYPE, "link", "a"), file("a"))
    assert output("unlcz --extract -c x.tar.lcz") == b"new"
    assert "not a regular file" in messages("unlcz --extract -o out x.tar.lcz link a")
    assert not Path("out").exists()


@pytest.mark.parametrize(("flag", "dense"), [("", False), ("--no-sparse", True)])
def test_zeros_become_holes(flag: str, dense: bool) -> None:
    data = b"x" + bytes(1 << 20) + b"y" + bytes(1 << 20)
    write_archive(file("zeros", data))
    assert output(f"unlcz --extract {flag} x.tar.lcz; cat zeros") == data
    assert (Path("zeros").stat().st_blocks * 512 > 1 << 20) == dense


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give files away")
def test_set_id_bits_come_only_with_the_owner() -> None:
    info, data = file("program")
    info.uid, info.gid, info.mode = 1234, 5678, 0o6755
    write_archive((info, data))
    output("unlcz --extract x.tar.lcz")
    assert output("stat -c %u:%g:%a program") == b"1234:5678:6755\n"
    run("setpriv --bounding-set=-chown unlcz --extract -f x.tar.lcz")
    assert not Path("program").stat().st_mode & (stat.S_ISUID | stat.S_ISGID)


def test_folders_that_shut_their_owner_out_are_filled_first() -> None:
    shut = [special(DIRTYPE, name, mode=0o400) for name in ["a", "a/b"]]
    write_archive(*shut, file("a/b/c"), special(DIRTYPE, "a", mode=0o500))
    output(f"{UNPRIVILEGED} unlcz --extract x.tar.lcz")
    assert output("stat -c %a:%Y a a/b; chmod 700 a a/b; cat a/b/c") == b"500:0\n400:0\nnew"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("truncate -s -20000 x.lcz; unlcz --extract -C out x.lcz", "truncated"),
        ("truncate -s -20000 x.lcz; unlcz --extract -C out x.lcz first data", "truncated"),
        (
            "printf XXXX | dd of=x.lcz bs=1 seek=9000 conv=notrunc; unlcz --extract -C out x.lcz .",
            "corrupt",
        ),
        ("ulimit -f 10; unlcz --extract -C out x.lcz", "File too large"),
    ],
)
def test_a_member_appears_whole_or_not_at_all(command: str, cause: str) -> None:
    assert cause in messages(f"echo 1 > first; lcz --tar -o x.lcz first data; {command}")
    assert os.listdir("out") == ["first"]


def test_a_cut_after_the_last_member_is_reported() -> None:
    assert "truncated" in messages("lcz --tar data > x; truncate -s -1 x; unlcz --members x")


@pytest.mark.parametrize("mode", ["--members", "--extract"])
def test_other_input_is_named(mode: str) -> None:
    assert "does not hold a tar" in messages(f"lcz data; unlcz {mode} data.lcz")
    assert "does not hold a tar" in messages(f": | lcz > empty; unlcz {mode} empty")
    assert "gzip" in messages(f"tar czf x.tgz data; unlcz {mode} x.tgz")
    assert files() == ["data", "data.lcz", "empty", "x.tgz"]
