"""Names, attributes, links and folders."""

import os
import struct
from pathlib import Path

import pytest
from shell import files, messages, numbers, output, restores, run

ACCESS_LIST = "system.posix_acl_access"


def test_a_file_round_trips_and_its_source_is_kept() -> None:
    assert output("lcz data; mv data original; unlcz data.lcz; cmp data original") == b""
    assert files() == ["data", "data.lcz", "original"]


def test_an_empty_file_round_trips() -> None:
    assert output(": > empty; lcz --rm empty; unlcz --rm empty.lcz; cat empty") == b""


def test_rm_removes_the_source_each_way() -> None:
    run("lcz --rm data")
    assert files() == ["data.lcz"]
    assert output("unlcz --rm data.lcz; cat data") == numbers()
    assert files() == ["data"]


@pytest.mark.parametrize("flags", ["-c", "-t", "-l", "-k", "--range=0:9 -o part", "-o /dev/stdout"])
def test_rm_keeps_a_source_that_has_no_whole_copy(flags: str) -> None:
    run(f"lcz --rm data; unlcz --rm {flags} data.lcz > out")
    assert restores("data.lcz")


def test_dev_null_takes_output_but_does_not_count_as_a_copy() -> None:
    assert "not removed" in messages("lcz --rm -o /dev/null data", status=0)
    assert files() == ["data"]


def test_results_go_to_the_output_dir_under_their_usual_names() -> None:
    output("mkdir -p a/t/sub; cp data a/t/sub/x; cp data a/y; lcz --rm --output-dir=p/q data a/y")
    output("lcz -r --rm --output-dir=p/q/ a/t/; cd p/q; unlcz -r --rm --output-dir=../../back .")
    assert files() == ["back/data", "back/t/sub/x", "back/y"]
    assert output("cat back/data back/t/sub/x back/y") == numbers() * 3


def test_no_result_replaces_another_in_the_output_dir() -> None:
    said = messages("mkdir a; echo other > a/data; lcz -f --rm --output-dir=p data a/data")
    assert "a/data: skipped: p/data.lcz is the result of an earlier input" in said
    assert files() == ["a/data", "p/data.lcz"]
    assert restores("p/data.lcz")


def test_only_force_overwrites() -> None:
    assert "data.lcz: already exists" in messages("echo old > data.lcz; lcz --rm data")
    assert output("cat data.lcz") == b"old\n"
    run("lcz -f data")
    assert restores("data.lcz")


def test_a_failed_overwrite_keeps_the_old_file() -> None:
    run("lcz -c data | head -c 1000 > data.lcz || true; unlcz -f data.lcz", status=1)
    assert output("cat data") == numbers()


def test_output_replaces_a_link_rather_than_what_it_leads_to() -> None:
    assert "already exists" in messages("ln -s elsewhere data.lcz; lcz data")
    assert output("echo old > elsewhere; lcz -f data; cat elsewhere") == b"old\n"
    assert restores("data.lcz")


@pytest.mark.parametrize(
    "command",
    ["lcz -f --rm -o data data", "ln data twin; lcz -f -o twin data", "lcz -c data >> data"],
)
def test_the_input_is_never_the_output(command: str) -> None:
    assert "same file" in messages(command)
    assert output("cat data") == numbers()


def test_another_suffix_works_each_way() -> None:
    assert "does not end in .lcz" in messages("lcz --rm -S .z data; unlcz data.z")
    assert output("unlcz -S .z data.z; cat data") == numbers()


def test_a_named_file_restores_with_its_suffix_in_capitals() -> None:
    assert output("lcz -o DATA.LCZ data; unlcz DATA.LCZ; cat DATA") == numbers()


@pytest.mark.parametrize("name", ["n" * 251, "a b\n\udcff", "-"])
def test_odd_names_round_trip(name: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("name", name)
    run('mv data "./$name"; lcz --rm "./$name"; unlcz --rm -- "$name.lcz"')
    assert files() == [name]


def test_messages_escape_names() -> None:
    text = messages(r"lcz $'caf\xc3\xa9\e[2J\n\xff'")
    assert text == "lcz: café\\x1b[2J\\x0a\\xff: cannot open: No such file or directory\n"


def test_one_bad_file_does_not_stop_the_rest() -> None:
    text = messages("mkdir folder; lcz missing folder data")
    assert "missing: cannot open" in text
    assert "folder: is a directory; -r takes the files in it, --tar archives it" in text
    assert restores("data.lcz")


def test_quiet_twice_hides_errors() -> None:
    assert messages("lcz -q missing") != ""
    assert messages("lcz -qq missing") == ""


def test_mode_and_times_carry_over_each_way() -> None:
    run("chmod 0451 data")
    os.utime("data", ns=(10**18, 10**18 + 5))
    run("lcz --rm data; unlcz data.lcz")
    for status in map(os.stat, ["data", "data.lcz"]):
        assert (status.st_mode & 0o7777, status.st_mtime_ns) == (0o451, 10**18 + 5)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_the_owner_carries_over() -> None:
    assert output("chown 123:456 data; lcz data; stat -c %u:%g data.lcz") == b"123:456\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize(("mode", "expected"), [("640", b"600\n"), ("664", b"644\n")])
def test_a_group_that_cannot_carry_over_gains_nothing(mode: str, expected: bytes) -> None:
    run(f'cp "$(command -v lcz)" .; chown 123:456 . data; chmod {mode} data')
    outsider = "setpriv --reuid=123 --regid=789 --clear-groups"
    assert output(f"{outsider} ./lcz data; stat -c %a data.lcz") == expected


def test_output_of_standard_input_follows_the_umask_unless_the_source_is_private() -> None:
    run("umask 022; cat data | lcz -o piped; chmod 600 data; lcz -o redirected < data")
    assert output("stat -c %a piped redirected") == b"644\n600\n"


def grant_a_stranger_reading(path: str, attribute: str) -> None:
    """Sets user::rwx, user:123:r, group::-, mask::r, other::-, in the kernel's encoding."""
    entries = [(1, 7, -1), (2, 4, 123), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    encoded = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(path, attribute, encoded)
    except OSError:
        pytest.skip("this file system has no access control lists")


def test_an_access_list_carries_over() -> None:
    grant_a_stranger_reading("data", ACCESS_LIST)
    run("lcz data")
    assert os.getxattr("data.lcz", ACCESS_LIST) == os.getxattr("data", ACCESS_LIST)


def test_the_default_access_list_of_the_folder_adds_no_readers() -> None:
    grant_a_stranger_reading(".", "system.posix_acl_default")
    run("chmod 640 data; lcz data")
    assert ACCESS_LIST not in os.listxattr("data.lcz")


def test_a_symbolic_link_is_followed_only_with_force() -> None:
    assert "symbolic link" in messages("ln -s data link; lcz link")
    assert "symbolic link" in messages("lcz link data", status=0)
    run("lcz -f --rm link; ln -s link.lcz again")
    assert files() == ["again", "data", "data.lcz", "link.lcz"]
    assert restores("again")


def test_a_hard_link_is_a_file_like_any_other() -> None:
    run("ln data twin; lcz --rm twin")
    assert files() == ["data", "twin.lcz"]


def test_a_fifo_is_read_and_written_but_never_removed_or_replaced() -> None:
    run("mkfifo fifo; cat data > fifo & lcz --rm fifo")
    assert restores("fifo.lcz")
    assert output("lcz -o fifo data & unlcz < fifo; wait $!") == numbers()
    assert Path("fifo").is_fifo()


def test_a_long_fifo_ends_when_its_idle_writer_leaves() -> None:
    """Past 4 MiB, a thread of its own waits for the pipe."""
    run("mkfifo fifo; { head -c 9000000 /dev/zero; sleep 0.2; } > fifo & lcz -T4 fifo")
    assert output("lczcat fifo.lcz") == bytes(9_000_000)


def test_a_device_is_read_only_with_force() -> None:
    assert "not a regular file" in messages("lcz -c /dev/null")
    assert output("lcz -cf /dev/null | unlcz") == b""


def test_recursion_takes_the_right_files_each_way() -> None:
    run("mkdir -p tree/deep; cp data tree/.a; cp data tree/deep/b; lcz -o tree/c.lcz data")
    run("mkfifo tree/fifo; ln -s .. tree/loop; lcz -r --rm tree")
    assert files() == ["data", "tree/.a.lcz", "tree/c.lcz", "tree/deep/b.lcz", "tree/fifo"]
    run("echo plain > tree/d; lcz -tr tree; unlcz -r --rm tree/")
    assert files() == ["data", "tree/.a", "tree/c", "tree/d", "tree/deep/b", "tree/fifo"]
    assert output("cat tree/.a tree/c tree/deep/b") == numbers() * 3


def test_zero_runs_become_holes() -> None:
    run("truncate -s 16M data")
    if os.stat("data").st_blocks * 512 > 4 << 20:
        pytest.skip("this file system has no holes")
    run("lcz data; unlcz -o holes data.lcz; unlcz --no-sparse -o solid data.lcz")
    run("cmp holes data; cmp solid data")
    assert os.stat("holes").st_blocks * 512 < 4 << 20
    assert os.stat("solid").st_blocks >= os.stat("holes").st_blocks
