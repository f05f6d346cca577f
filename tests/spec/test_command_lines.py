"""The command lines of the Python decoder and of the generator."""

import shlex
import sys
from pathlib import Path

import pytest
from manifest import FOLDER, SPEC
from random_file import generate, generate_damaged
from shell import messages, output

PYTHON = shlex.quote(sys.executable)
GENERATOR = shlex.quote(str(Path(__file__).with_name("generate.py")))


def decoder(name: str, flag: str = "") -> str:
    return f"cd {shlex.quote(str(SPEC))}; {PYTHON} -m decoder {flag} vectors/{name}"


@pytest.mark.parametrize("flag", ["", "--from-end"])
def test_the_decoder_writes_the_original_bytes(flag: str) -> None:
    assert output(decoder("good-continued.lcz", flag)) == b"onetwosixten"


def test_the_decoder_names_the_verdict() -> None:
    assert ".lcz: not lcz: " in messages(decoder("bad-magic-text.lcz"))


def test_the_decoder_lists_features() -> None:
    assert b"\npipeline: 0 1 2 3\n" in output(decoder("good-frames-differ.lcz", "--features"))


def test_the_decoder_lists_the_members_that_tar_finds() -> None:
    lines = output(decoder("good-encoder-tar.lcz", "--members")).decode().splitlines()
    archive = (FOLDER / "good-encoder-tar.lcz").read_bytes()
    names = output("unlcz --device=cpu | tar -tf -", stdin=archive).decode().splitlines()
    assert [line.split()[2] for line in lines if not line.endswith("''")] == list(map(repr, names))


def test_the_generator_writes_a_file_for_each_seed() -> None:
    output(f"{PYTHON} {GENERATOR} --seed 7 --count 2 --max-size 2000 --gpu-decodable made")
    assert {path.name: path.read_bytes() for path in Path("made").iterdir()} == {
        f"{seed}.lcz": generate(seed, 2000, gpu_decodable=True).file for seed in (7, 8)
    }


def test_the_generator_names_a_damaged_file_for_its_verdict() -> None:
    output(f"{PYTHON} {GENERATOR} --seed 7 --max-size 2000 --pipeline 5 --damaged made")
    file, verdict, _ = generate_damaged(7, 2000, 5)
    assert Path(f"made/7-{verdict}.lcz").read_bytes() == file
