"""What one member costs, by the kernel's count of the bytes that the tool reads."""

import random
import re
from pathlib import Path
from tarfile import DIRTYPE, LNKTYPE

import pytest
from shell import BUILD, messages, output
from trees import file, special, write_archive

MIB = 1 << 20


def noise(number: int, size: int = 4 * MIB) -> bytes:
    return random.Random(number).randbytes(size)


def bytes_read(command: str) -> int:
    """Beyond what starting the programs takes. A shell's count includes its finished children."""
    if not Path("/proc/self/io").exists():
        pytest.skip("this kernel does not count reads")

    def count(script: str) -> int:
        return int(re.findall(rb"rchar: (\d+)", output(f"{script}; cat /proc/$$/io"))[0])

    output("touch empty; lcz --tar -fo empty.lcz empty")
    return count(command) - count("unlcz --members empty.lcz > /dev/null")


@pytest.fixture
def archive_of_noise() -> None:
    write_archive(*(file(f"m{number}", noise(number)) for number in range(10)), file("small"))


@pytest.mark.usefixtures("archive_of_noise")
def test_with_the_table_a_member_costs_little_more_than_itself() -> None:
    index = 8 * 40 * MIB // (32 << 10)  # an entry for each chunk
    assert 4 * MIB < bytes_read("unlcz --extract x.tar.lcz m7") < 4.01 * MIB + index
    assert Path("m7").read_bytes() == noise(7)
    assert bytes_read("unlcz --extract x.tar.lcz small") < 8192 + index
    assert bytes_read("unlcz --members x.tar.lcz > list") < 8192 + index


@pytest.mark.usefixtures("archive_of_noise")
def test_without_it_only_the_chunks_with_headers_are_added() -> None:
    output("lcz --chunk-size=128K -o plain.lcz x.tar")
    assert 4 * MIB < bytes_read("unlcz --extract plain.lcz m7") < 8 * MIB
    assert Path("m7").read_bytes() == noise(7)


def test_named_hard_links_share_one_search() -> None:
    def cost(count: int) -> int:
        names = [noise(number, 20).hex() for number in range(count)]
        links = [special(LNKTYPE, f"link{number}", name) for number, name in enumerate(names)]
        write_archive(*(file(name, name.encode()) for name in names), *links)
        read = bytes_read("unlcz --extract -c --wildcards x.tar.lcz 'link*' > out")
        assert Path("out").read_text() == "".join(names)
        return read

    assert cost(1000) < 20 * cost(100)


@pytest.mark.parametrize("mode", ["--extract x.tar.lcz", "--tar -o x.lcz d"])
def test_each_level_of_a_deep_path_costs_a_few_calls(mode: str) -> None:
    depth = 300
    folders = ["d/" * level for level in range(1, depth + 1)]
    write_archive(
        *(special(DIRTYPE, name) for name in folders),
        *(file(f"{name}f") for name in reversed(folders)),
    )
    output("ulimit -n 20; unlcz --extract x.tar.lcz" if "--tar" in mode else ":")
    said = messages(f"ulimit -n 20; LCZ_FAULTS=count-opens lcz_faulty {mode}", 0)
    assert depth < int(said) < 10 * depth


def test_damage_to_the_table_is_reported_and_loses_no_member() -> None:
    write_archive(file("first-name"), file("wanted", b"bytes"))
    whole = Path("x.tar.lcz").read_bytes()
    at = whole.rindex(b"first-name")
    Path("x.tar.lcz").write_bytes(whole[:at] + b"F" + whole[at + 1 :])
    assert "skippable record" in messages("unlcz --extract x.tar.lcz wanted")
    assert Path("wanted").read_bytes() == b"bytes"


def test_a_table_from_another_archive_is_found_out() -> None:
    def archive_and_table(name: str) -> tuple[bytes, bytes]:
        write_archive(file(name))
        whole = Path("x.tar.lcz").read_bytes()
        return whole, whole[whole.rindex(b"\x8cSKP") : whole.rindex(b"\x8cIDX")]

    whole, table = archive_and_table("real")
    Path("mixed").write_bytes(whole.replace(table, archive_and_table("fake")[1]))
    assert "table disagrees" in messages("unlcz --extract -C out mixed fake")
    assert not any(Path("out").iterdir())


@pytest.mark.parametrize("archive", ["x.tar.lcz", "plain.lcz"])
def test_the_example_prints_a_member(archive: str) -> None:
    example = BUILD / "examples/archive_cat"
    if not example.exists():
        pytest.skip("the examples are not built")
    write_archive(file("a"), file("b", noise(1, MIB)))
    assert output(f"lcz -o plain.lcz x.tar; {example} {archive} b") == noise(1, MIB)
    assert "no such member" in messages(f"{example} {archive} c")
