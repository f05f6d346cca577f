"""file(1) knows lcz files by spec/lcz.magic."""

import shlex
import shutil

import pytest
from manifest import FOLDER, SPEC, VECTORS
from shell import output

pytestmark = pytest.mark.skipif(not shutil.which("file"), reason="file(1) is not installed")


def describe(*names: str, flag: str = "--no-pad") -> list[str]:
    paths = [str(FOLDER / name) for name in names]
    command = ["file", "--brief", flag, "-m", str(SPEC / "lcz.magic"), *paths]
    return output(shlex.join(command)).decode().splitlines()


def test_it_gives_the_version_and_the_promise() -> None:
    assert describe("good-example.lcz", "good-chunk-log-21.lcz", "unsupported-version-2.lcz") == [
        "lcz compressed data, version 1",
        "lcz compressed data, version 1, GPU-decodable",
        "lcz compressed data, version 2",
    ]


def test_it_knows_the_short_form() -> None:
    assert describe("good-short-zstd.lcz", "good-short-parted.lcz", "good-short-stored.lcz") == [
        "lcz compressed data, version 3, short form",
        "lcz compressed data, version 3, short form",
        "lcz compressed data, version 3, short form, GPU-decodable",
    ]


def test_every_good_vector_has_the_type_and_the_extension() -> None:
    names = [vector.file for vector in VECTORS if vector.verdict == "good"]
    assert describe(*names, flag="--mime-type") == ["application/x-lcz"] * len(names)
    assert describe(*names, flag="--extension") == ["lcz"] * len(names)


def test_other_files_are_not_taken_for_lcz() -> None:
    names = [vector.file for vector in VECTORS if vector.verdict == "not-lcz"]
    assert ["lcz" in line for line in describe(*names)] == [False] * len(names)
