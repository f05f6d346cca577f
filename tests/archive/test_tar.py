"""lcz --tar, judged by GNU tar, bsdtar and unlcz."""

import mmap
import socket
import stat
from pathlib import Path

import pytest
from shell import files, held, messages, numbers, output, run
from trees import UNPRIVILEGED, make_tree, snapshot


def members(archive: str = "x.tar.lcz") -> list[str]:
    return sorted(output(f"unlcz --members {archive}").decode().split())


@pytest.mark.parametrize(
    "extract",
    [
        "unlcz < x.tar.lcz | tar x --delay-directory-restore --warning=no-unknown-keyword -C out",
        "unlcz --extract -C out x.tar.lcz",
        "unlcz --extract -C out x.tar.lcz tree",
        "cat x.tar.lcz | unlcz --extract -C out",
    ],
)
def test_every_kind_of_member_survives(extract: str) -> None:
    make_tree()
    output(f"mkdir out; lcz --tar -o x.tar.lcz tree; {extract}")
    assert snapshot("out/tree") == snapshot("tree")


def test_bsdtar_extracts_it() -> None:
    make_tree()
    Path("tree/cafe\u0301").unlink()  # bsdtar would compose the accent
    output("mkdir out; lcz --tar -c tree | unlcz | LC_ALL=C.UTF-8 bsdtar xf - -C out")
    assert snapshot("out/tree") == snapshot("tree")


def test_the_bytes_do_not_depend_on_threads_locale_or_an_earlier_read() -> None:
    make_tree()
    assert output("lcz --tar -T1 tree") == output("LC_ALL=C.UTF-8 lcz --tar -T3 --verify tree")


def test_a_sparse_member_over_8_gib_survives() -> None:
    output("truncate -s 9G huge; cat data >> huge; truncate -s 10G huge; lcz --tar -o x.lcz huge")
    assert b" 10737418240 " in run("unlcz --members -v x.lcz").stdout
    for extract in ["unlcz --extract x.lcz", "lczcat x.lcz | tar x", "lczcat x.lcz | bsdtar xf -"]:
        output(f"rm huge; {extract}")
        status = Path("huge").stat()
        assert status.st_size == 10 << 30
        assert status.st_blocks * 512 < 4 << 20
        with Path("huge").open("rb") as huge:
            huge.seek((9 << 30) - 1)
            assert huge.read(len(numbers()) + 2) == b"\0" + numbers() + b"\0"


def test_a_path_longer_than_the_system_takes_survives() -> None:
    descend = "for i in {1..20}; do mkdir -p $n; cd $n; done"
    script = f"""n={"n" * 250}; ({descend}; echo deep > file); lcz --tar -o x.lcz $n
        unlcz --extract -C out x.lcz; (cd out; {descend}; cat file); rm -r out $n"""
    assert output(script) == b"deep\n"


def test_names_lose_what_leads_out_of_a_folder() -> None:
    assert "leaving '../'" in messages("mkdir sub; lcz --tar -C sub -o x.tar.lcz ../data", 0)
    assert members() == ["data"]
    assert "leaving '/'" in messages('lcz --tar -fo x.tar.lcz "$PWD/data"', 0)
    assert members() == [str(Path("data").resolve())[1:]]


@pytest.mark.parametrize("command", ["lcz --tar . > x.tar.lcz", "lcz --tar -fo x.tar.lcz ."])
def test_the_archive_leaves_itself_and_sockets_out(command: str) -> None:
    with socket.socket(socket.AF_UNIX) as unconnected:
        unconnected.bind("socket")
    said = messages(f"touch x.tar.lcz; {command}", 0)
    assert "the archive itself" in said
    assert "a socket" in said
    assert members() == ["./", "./data"]


def test_what_cannot_be_opened_is_left_out_and_the_rest_kept() -> None:
    output("mkdir -p t/shut; echo 1 > t/secret; echo 2 > t/open; chmod 0 t/shut t/secret")
    said = messages(f"{UNPRIVILEGED} lcz --tar -o x.tar.lcz missing t data")
    assert all(word in said for word in ["missing", "shut", "secret", "Permission denied"])
    assert members() == ["data", "t/", "t/open", "t/shut/"]


def test_a_folder_that_cannot_be_entered_is_named_by_its_whole_path() -> None:
    output("mkdir -p t/a/{listed,shut} t/z; touch t/a/listed/f t/z/g")
    output("chmod 644 t/a/listed; chmod 0 t/a/shut")
    assert messages(f"{UNPRIVILEGED} lcz --tar -o x.tar.lcz t").splitlines() == [
        "lcz: t/a/listed/f: cannot open: Permission denied",
        "lcz: t/a/shut: cannot open: Permission denied",
    ]
    assert members() == ["t/", "t/a/", "t/a/listed/", "t/a/shut/", "t/z/", "t/z/g"]


def test_a_writer_through_a_mapping_is_noticed() -> None:
    with open("data", "r+b") as data, mmap.mmap(data.fileno(), 0) as mapping:
        mapping[:1] = b"a"
        with held("pause-read=300000", "lcz_faulty --tar -o x.lcz data") as process:
            mapping[:1] = b"b"
    assert b"data: changed while it was read" in process.communicate()[1]
    assert files() == ["data"]


def test_an_archive_of_nothing_replaces_nothing() -> None:
    assert "no member" in messages("cp data old; lcz --tar -fo old missing")
    assert "no member" in messages("lcz --tar -fo old old")
    assert "already exists" in messages("lcz --tar -o old data")
    assert Path("old").read_bytes() == numbers()


@pytest.mark.parametrize("change", ["truncate -s 20M big", "echo more >> big"])
def test_a_file_that_changes_gives_no_whole_archive(change: str) -> None:
    script = f"""head -c 32M /dev/urandom > big
        lcz --tar -1 -T1 big | {{ head -c 1; {change}; cat; }} > x.lcz"""
    assert "big: changed while it was read" in messages(script)
    run("lcz -t x.lcz", status=1)


def test_a_failed_write_leaves_nothing() -> None:
    assert "File too large" in messages("ulimit -f 1; lcz --tar -o x.tar.lcz data")
    assert "No space left" in messages("lcz --tar data > /dev/full")
    assert files() == ["data"]


@pytest.mark.parametrize(("mode", "expected"), [(644, 0o644), (640, 0o600), (600, 0o600)])
def test_the_archive_is_no_more_readable_than_its_members(mode: int, expected: int) -> None:
    output(f"umask 022; touch public; chmod {mode} data; lcz --tar -o x.tar.lcz data public")
    assert stat.S_IMODE(Path("x.tar.lcz").stat().st_mode) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--tar", "needs the files"),
        ("--tar --rm data", "--rm"),
        ("--tar --extract data", "choose one"),
        ("--from-archive data data", "one input"),
        ("--members -o out data", "--output"),
        ("--extract -c -C out data", "--directory"),
        ("-C out data", "--directory"),
    ],
)
def test_wrong_usage_gives_status_2(arguments: str, cause: str) -> None:
    assert cause in messages(f"lcz {arguments}", status=2)
    assert files() == ["data"]


def test_the_second_program_is_found_through_a_link_and_missed_clearly() -> None:
    assert output('ln -s "$(command -v lcz)" link; ./link --tar data | lcz --members') == b"data\n"
    assert "lcz-archive: cannot start" in messages('cp "$(command -v lcz)" lone; ./lone --tar data')
