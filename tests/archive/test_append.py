"""lcz --tar --append leaves one tar, or the file as it was."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
from shell import TIMEOUT, files, held, messages, numbers, output
from trees import contents_of, file, write_archive


@pytest.fixture(autouse=True)
def small_files() -> None:
    output("echo 1 > a; echo 2 > b; echo 3 > c")


@pytest.mark.parametrize(
    "make",
    [
        "lcz --tar -o x.lcz data a",
        "lcz --tar --append -o x.lcz data; lcz --tar --append -o x.lcz a",
        ": > x.lcz; lcz --tar --append -o x.lcz data a",
        "tar -I lcz -cf x.lcz data a",
        "{ tar c data | lcz; lcz --tar a; } > x.lcz",
        "{ lcz --tar data; tar c a | lcz; head -c 999 /dev/zero; } > x.lcz",
    ],
)
def test_the_result_is_one_tar(make: str) -> None:
    output(f"{make}; lcz -q --tar --append -o x.lcz b; lcz --tar --append -o x.lcz c; lcz -t x.lcz")
    assert contents_of("x.lcz") == [
        ("data", numbers()),
        ("a", b"1\n"),
        ("b", b"2\n"),
        ("c", b"3\n"),
    ]
    assert output("tar -I lcz -tf x.lcz") == output("lcz --members x.lcz") == b"data\na\nb\nc\n"
    assert output("lcz --extract -c x.lcz a c") == b"1\n3\n"


def test_old_chunks_are_copied_and_old_members_stay_in_the_table() -> None:
    names = [f"{number:0>4}{'n' * 3000}" for number in range(200)]
    write_archive(file("large", numbers()), *map(file, names))

    def chunks() -> list[tuple[str, int]]:
        listing = json.loads(output("lcz -lv --json x.lcz"))
        return [(chunk["checksum"], chunk["compressed_size"]) for chunk in listing["chunks"]]

    output("lcz -1 --from-archive -o x.lcz x.tar")
    before = chunks()
    output("lcz -6 --tar --append -o x.lcz a")
    assert chunks()[: len(before) - 1] == before[:-1]
    assert "decoded 1 of" in messages("lcz -v --extract -c x.lcz a", 0)
    output("lcz --chunk-size=4K --tar --append -o x.lcz b")
    assert output("lcz --members x.lcz").decode().split() == ["large", *names, "a", "b"]
    assert output("lcz --extract -c x.lcz large b") == numbers() + b"2\n"


def test_the_archive_keeps_its_mode_and_a_link_to_it_stays() -> None:
    output("lcz --tar -o x.lcz a; chmod 640 x.lcz; ln -s x.lcz link; lcz --tar --append -o link b")
    assert output("stat -c %a x.lcz; readlink link; lcz --members x.lcz") == b"640\nx.lcz\na\nb\n"


@pytest.mark.parametrize("fault", ["disk-full=9000", "sync-file", "close"])
def test_an_append_that_fails_changes_nothing(fault: str) -> None:
    before = output("lcz --tar -o x.lcz data; cat x.lcz")
    messages(f"LCZ_FAULTS={fault} lcz_faulty --tar --append -o x.lcz a")
    assert (Path("x.lcz").read_bytes(), files()) == (before, ["a", "b", "c", "data", "x.lcz"])


def test_an_append_that_is_killed_changes_nothing() -> None:
    before = output("lcz --tar -o x.lcz a; cat x.lcz")
    with held("pause-write=9000", "lcz_faulty --tar --append -o x.lcz data") as process:
        process.send_signal(signal.SIGKILL)
    assert Path("x.lcz").read_bytes() == before


def test_appends_take_turns() -> None:
    output("lcz --tar -o x.lcz data")
    with held("pause-write=9000", "lcz_faulty --tar --append -o x.lcz a"):
        second = subprocess.Popen(["lcz", "--tar", "--append", "-o", "x.lcz", "b"])
        output(
            f"until grep -qE -- '-> (FLOCK|POSIX).* {second.pid} ' /proc/locks; do sleep 0.01; done"
        )
    assert second.wait(TIMEOUT) == 0
    assert output("lcz --members x.lcz") == b"data\na\nb\n"


DAMAGE = "lcz --tar -o x.lcz data a; printf XXXX | dd of=x.lcz bs=1 seek=9000 conv=notrunc"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        ("tar czf x.lcz a", "gzip"),
        ("lcz < data > x.lcz", "does not hold a whole tar"),
        ("tar c data > t; head -c 9216 t | lcz > x.lcz", "does not hold a whole tar"),
        ("lcz --tar -o x.lcz data; truncate -s -1 x.lcz", "--repair"),
        (DAMAGE, "corrupt data"),
        (f"{DAMAGE}; lcz -f --repair -o y x.lcz || mv y x.lcz", "lost data"),
    ],
)
def test_only_a_whole_archive_is_added_to(make: str, cause: str) -> None:
    before = output(f"{{ {make}; }} 2> /dev/null; cat x.lcz")
    assert cause in messages("lcz --tar --append -o x.lcz b")
    assert Path("x.lcz").read_bytes() == before
