"""The flags that GNU tar also has, judged by GNU tar."""

import json
import os
from tarfile import DIRTYPE, FIFOTYPE, LNKTYPE, SYMTYPE

import pytest
from shell import BUILD, STRANGER, messages, needs_root, output
from trees import file, snapshot, special, write_archive


@pytest.fixture(autouse=True)
def tree() -> None:
    output("""mkdir -p t/sub/deep t/tmp; cd t
        touch a.dat b.tmp \u00e9.x tmp/c 'sp ace' sub/deep/e.dat
        echo text > sub/d.dat; ln sub/d.dat sub/hard
        ln -s sub/deep to-folder; ln -s a.dat to-file""")


def kinds_and_names(listing: str) -> list[bytes]:
    lines = output(f"{listing} | LC_ALL=C.UTF-8 tar tvf -").splitlines()
    return [line[:1] + line.split(maxsplit=5)[5] for line in lines]


@pytest.mark.parametrize(
    "arguments",
    [
        "--exclude='*.tmp' --exclude=tmp t",
        "--exclude=sub/deep --exclude='?.x' t/",
        "--exclude='t/*/d*' ./t",
        "--exclude='sub/*' --exclude=./a.dat -C t .",
        "--exclude=t t",
        "--dereference t",
        "--files-from=<(printf 't/sp ace\\n\\nt/sub')",
        "--null --files-from=<(find t -name '*.dat' -print0)",
        "--files-from=/dev/null",
    ],
)
def test_the_archive_holds_what_gnu_tar_takes(arguments: str) -> None:
    expected = kinds_and_names(f"LC_ALL=C.UTF-8 tar c --sort=name {arguments}")
    assert kinds_and_names(f"lcz --tar {arguments} | unlcz") == expected


@pytest.mark.parametrize(
    "arguments",
    [
        "--wildcards '*.dat'",
        "--wildcards 't/s[tu]b' 't/*.tmp' t/a.dat",
        "--wildcards 't/sub/*'",
        "--strip-components=1",
        "--strip-components=2 t/sub",
        "--exclude='*.tmp' --exclude=deep",
        "--exclude=deep t/sub",
        "--files-from=<(printf 't/tmp\\nt/a.dat\\n')",
    ],
)
def test_extraction_gives_what_gnu_tar_gives(arguments: str) -> None:
    output(f"""lcz --tar -o x.lcz t; mkdir gnu; tar -I lcz -xf x.lcz -C gnu {arguments}
        unlcz --extract -C ours x.lcz {arguments}""")
    assert snapshot("ours", times=False) == snapshot("gnu", times=False)


@pytest.mark.parametrize("names", [b"\xef\xbb\xbfdata\r\nt/sp ace\r\n", b"data\0t/sp ace\0"])
def test_a_list_is_read_as_editors_and_find_write_it(names: bytes) -> None:
    assert output("lcz --tar --files-from=- | lcz --members", names) == b"data\nt/sp ace\n"


def test_an_empty_list_and_a_pattern_without_the_flag_select_nothing() -> None:
    assert output("lcz --tar -o x.lcz t; lcz --members --files-from=/dev/null x.lcz") == b""
    assert "needs --wildcards" in messages("lcz --members x.lcz '*.dat'")
    assert "*.no: no such member" in messages("lcz --members --wildcards x.lcz '*.no'")


def test_a_link_that_leads_nowhere_or_back_is_left_out() -> None:
    said = messages("ln -s .. t/tmp/up; ln -s absent t/tmp/no; lcz --tar --dereference -o x.lcz t")
    assert "t/tmp/up: cannot open: Too many levels" in said
    assert "t/tmp/no: cannot open: No such file" in said
    assert output("lcz --members x.lcz t/tmp") == b"t/tmp/\nt/tmp/c\n"


def test_source_date_epoch_makes_equal_trees_equal_archives() -> None:
    output("""mkdir a b; touch -d @5.5 {a,b}/old; touch a/{1,2,3}; touch -d @100.5 b/{3,2,1}""")
    first, second = (output(f"SOURCE_DATE_EPOCH=100 lcz --tar -C {top} .") for top in "ab")
    assert first == second
    members = map(json.loads, output("lcz --members --json", first).splitlines())
    assert [(m["mtime"], m["mtime_nsec"]) for m in members] == [(100, 0)] * 4 + [(5, 500_000_000)]
    assert "SOURCE_DATE_EPOCH: " in messages("SOURCE_DATE_EPOCH=1e9 lcz --tar t", status=2)


def test_members_come_as_json() -> None:
    info, data = file('"\n' + os.fsdecode(b"\xff"))
    info.uid, info.gid, info.uname, info.mtime = 7, 8, "\x1b", 9
    others = [special(SYMTYPE, "s", "\u00e9"), special(LNKTYPE, "h", "s"), special(DIRTYPE, "d")]
    write_archive((info, data), *others)
    first, *rest = map(json.loads, output("lcz --members --json x.tar.lcz").splitlines())
    assert first == {
        **{"name": '"\n\ufffd', "name_hex": "220aff", "type": "file", "size": 3, "mode": 0o644},
        **{"uid": 7, "gid": 8, "user": "\x1b", "group": "", "mtime": 9, "mtime_nsec": 0},
    }
    assert [(m["type"], m.get("target")) for m in rest] == [
        ("symlink", "\u00e9"),
        ("hardlink", "s"),
        ("directory", None),
    ]


@needs_root
@pytest.mark.parametrize("user", ["", STRANGER], ids=["root", "stranger"])
def test_modes_are_those_that_gnu_tar_gives(user: str) -> None:
    modes = [0o640, 0o6755, 0o1777, 0o2750, 0o555, 0o004]
    members = [
        special(DIRTYPE, "./", mode=0o710),
        file("late/file"),
        special(DIRTYPE, "late", mode=0o700),
    ]
    for kind in [b"0", DIRTYPE, FIFOTYPE]:
        members += [special(kind, f"{kind.decode()}-{mode:o}", mode=mode) for mode in modes]
    for number, (info, _) in enumerate(members):
        info.uid = info.gid = 54321 + number % 2
    write_archive(*members)
    # The stranger can reach neither folder by its path.
    output(f"""umask 023; mkdir -m 2777 gnu ours; chown 54321 gnu ours; chmod 755 .
        cp {BUILD}/lcz-archive .
        {user} tar xC gnu < x.tar; {user} ./lcz-archive --extract -fC ours < x.tar.lcz""")
    listing = "cd {}; find . -printf '%p %m %U %G\\n' | sort"
    assert output(listing.format("ours")).splitlines() == output(listing.format("gnu")).splitlines()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--exclude=a data", "--exclude: goes only with"),
        ("--from-archive --wildcards data", "--wildcards: goes only with"),
        ("--tar --strip-components=1 data", "--strip-components: goes only with"),
        ("--extract --strip-components=-1 data", "not a whole number"),
        ("--extract --dereference data", "--dereference: goes only with"),
        ("--extract --files-from=-", "cannot share standard input"),
        ("--tar --null data", "--null: goes only with"),
        ("--tar --append data", "needs the archive's name"),
    ],
)
def test_wrong_usage_gives_status_2(arguments: str, cause: str) -> None:
    assert cause in messages(f"lcz {arguments}", status=2)
