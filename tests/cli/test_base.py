"""--base."""

import json
import random
import re
import struct
from pathlib import Path

import pytest
from shell import BUILD, files, messages, output, run

DICE = random.Random(1)
VALUES = [DICE.gauss(0, 1) for _ in range(50_000)]
OLD = struct.pack("<50000f", *VALUES)
NEW = struct.pack("<50000f", *(value + DICE.gauss(0, 0.001) for value in VALUES))


@pytest.fixture(autouse=True)
def two_checkpoints(folder_with_data: None) -> None:
    Path("data").unlink()
    Path("old").write_bytes(OLD)
    Path("new").write_bytes(NEW)


def size(name: str) -> int:
    return Path(name).stat().st_size


def test_a_plain_and_a_compressed_base_serve_for_each_other() -> None:
    run("lcz old; lcz --base=old new")
    assert size("new.lcz") < 0.7 * size("old.lcz")
    assert output("cat new | lcz --base=old.lcz") == Path("new.lcz").read_bytes()
    assert output("lczcat --base=old.lcz new.lcz") == NEW
    assert output("unlcz --base=old --range=70000:9 new.lcz") == NEW[70000:70009]
    assert output("unlcz --base=old --recover -c new.lcz") == NEW
    assert b"less the base at 32768" in output("lcz -lv new.lcz")


@pytest.mark.parametrize("mode", ["-o out", "-t", "--range=9:9", "--recover -o out"])
def test_a_missing_or_wrong_base_is_named_and_leaves_no_output(mode: str) -> None:
    run("lcz --base=old new")
    assert "name it with --base" in messages(f"unlcz {mode} new.lcz")
    said = messages(f"unlcz --base=new {mode} new.lcz")
    assert "wrong base" in said
    assert "--recover saves" not in said
    assert files() == ["new", "new.lcz", "old"]


def test_a_base_that_cannot_serve_is_named() -> None:
    run("lcz --base=old new")
    assert "absent: cannot open the base" in messages("lcz --base=absent -o out old")
    assert "a base of its own" in messages("lcz --base=new.lcz -o out old")
    assert "cannot seek" in messages("lcz --base=<(cat old) -o out new")
    assert files() == ["new", "new.lcz", "old"]


def test_a_base_that_needs_a_base_is_refused_before_any_output() -> None:
    Path("zeros").write_bytes(bytes(20 << 20))
    run("lcz -c zeros >late.lcz; lcz -c --base=old new >>late.lcz")
    result = run("cat zeros new | lcz --base=late.lcz", status=1)
    assert b"a base of its own" in result.stderr
    assert result.stdout == b""


@pytest.mark.parametrize("zeros", [1, 16, 10_000])
def test_a_base_may_end_in_padding(zeros: int) -> None:
    run(f"lcz old; lcz --base=old new; truncate -s +{zeros} old.lcz")
    assert output("lcz -c --base=old.lcz new") == Path("new.lcz").read_bytes()
    assert output("lczcat --base=old.lcz new.lcz") == NEW


@pytest.mark.parametrize("base", ["old", "old.lcz"])
@pytest.mark.parametrize("chunk", [0, 2])
def test_a_bad_byte_in_the_base_costs_a_recovery_one_chunk(base: str, chunk: int) -> None:
    run("lcz --chunk-size=32K old; lcz --chunk-size=32K --base=old new")
    place = json.loads(output("lcz -lv --json old.lcz"))["chunks"][chunk]
    damaged = bytearray(Path(base).read_bytes())
    damaged[place["offset" if base == "old" else "compressed_offset"] + 99] ^= 1
    Path(base).write_bytes(damaged)
    said = messages(f"unlcz --recover --base={base} -o out new.lcz")
    start, end = chunk << 15, chunk + 1 << 15
    assert f"lost 32768 bytes at offset {start}" in said
    assert ("wrong base" if base == "old" else "in the base") in said
    assert Path("out").read_bytes() == NEW[:start] + bytes(end - start) + NEW[end:]
    run(f"unlcz --repair --base={base} -o repaired new.lcz", status=1)
    assert not Path("repaired").exists()


def test_a_benchmark_takes_the_base_on_the_cpu_alone() -> None:
    rows = output("lcz -b -1 --base=old new").splitlines()[2:]
    assert [int(row.split()[1]) for row in rows] == [len(output("lcz -1c --base=old new"))]


def test_the_base_is_never_removed_or_replaced() -> None:
    assert "not removed: it is the base" in messages("lcz --rm --base=./old old new", status=0)
    assert files() == ["new.lcz", "old", "old.lcz"]
    assert output("lczcat old.lcz") == OLD
    assert "same file as the base" in messages("unlcz -f --base=old -o old new.lcz")
    assert "same file as the base" in messages("lcz -f --base=old.lcz old")
    run("rm old")
    said = messages("unlcz --rm --base=old.lcz old.lcz new.lcz", status=0)
    assert "not removed: it is the base" in said
    assert files() == ["new", "old", "old.lcz"]
    assert Path("new").read_bytes() == NEW


@pytest.mark.skipif(not (BUILD / "lcz-archive").exists(), reason="built without archives")
def test_an_archive_takes_an_earlier_one_as_its_base() -> None:
    run("cp old w; lcz --tar -o 1.lcz w; cp new w; lcz --tar --base=1.lcz -o 2.lcz w")
    assert size("2.lcz") < 0.7 * size("1.lcz")
    run("lcz --tar --append --base=1.lcz -o 2.lcz old")
    assert output("unlcz --base=1.lcz --extract -c 2.lcz w") == NEW
    for mode in ["--extract -c 2.lcz w", "--extract -C out 2.lcz", "--members <(cat 2.lcz)"]:
        assert re.search("missing base.*; name it with --base", messages(f"unlcz {mode}"))
    assert "replace the base" in messages("lcz --tar -o 3.lcz w; unlcz -f --base=w --extract 3.lcz")
