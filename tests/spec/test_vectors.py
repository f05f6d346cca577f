"""Both decoders give each test vector its verdict, and the vectors cover the specification."""

import ast
import shlex
import traceback
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from decoder import features
from decoder.from_end import read_from_end
from decoder.from_front import read_from_front
from decoder.members import list_members
from decoder.pipelines import decode_chunks
from decoder.verdicts import Refusal
from decoder.xxh3 import xxh3
from manifest import BASE, BASED_VECTORS, FOLDER, HEADER, SPEC, VECTORS, Vector
from shell import BUILD, messages, output, run
from wanted_features import WANTED

ALL = VECTORS + BASED_VECTORS
UNLCZ = f"unlcz --device=cpu --base={shlex.quote(str(BASE))}"
GOOD = [vector for vector in ALL if vector.verdict == "good"]
REFUSED = [vector for vector in ALL if vector.verdict != "good"]
WITH_MEMBERS = [v for v in GOOD if v.file.startswith(("good-members", "good-corrupt-piece"))]
MESSAGES = {
    "not-lcz": "not in lcz format",
    "truncated": "truncated: ",
    "corrupt": "corrupt data: ",
    "unsupported": "needs a newer version",
    "wrong-base": "wrong base: ",
}
# The faults that a reader from the end need not look for.
UNSEEN_FROM_THE_END = {"bad-first-tag.lcz", "bad-footer-digest.lcz"}

each_good = pytest.mark.parametrize("vector", GOOD, ids=lambda vector: vector.file)
each_refused = pytest.mark.parametrize("vector", REFUSED, ids=lambda vector: vector.file)


class Decoded(NamedTuple):
    original: bytes
    seen: features.Seen
    piece_refusal: Refusal | None


def refusal_of(results: Iterable[object]) -> Refusal | None:
    try:
        list(results)
    except Refusal as refusal:
        return refusal
    return None


@cache
def decode(vector: Vector) -> Decoded:
    with features.recording() as seen:
        records = list(read_from_front(vector.path.read_bytes()))
        original = b"".join(decode_chunks(records, BASE.read_bytes()))
        return Decoded(original, seen, refusal_of(list_members(records)))


@cache
def refusals(vector: Vector) -> list[Refusal | None]:
    """From the front, and from the end."""
    data = vector.path.read_bytes()
    readers = (read_from_front, read_from_end)
    return [refusal_of(decode_chunks(read(data), BASE.read_bytes())) for read in readers]


def refusal_without_base() -> Refusal | None:
    return refusal_of(decode_chunks(read_from_front(BASED_VECTORS[0].path.read_bytes())))


def test_the_vectors_are_those_of_the_manifest() -> None:
    assert tuple(HEADER) == Vector._fields
    assert sorted(vector.path for vector in ALL) == sorted(FOLDER.rglob("*.lcz"))
    for vector in ALL:
        assert f"{xxh3(vector.path.read_bytes()):016x}" == vector.file_xxh3, vector.file
        prefix = vector.verdict if vector.verdict in ("good", "unsupported") else "bad"
        assert vector.path.name.startswith(f"{prefix}-")


@each_good
def test_a_good_vector_decodes(vector: Vector) -> None:
    original, _, piece_refusal = decode(vector)
    assert len(original) == int(vector.original_size)
    assert f"{xxh3(original):016x}" == vector.original_xxh3
    assert (piece_refusal is not None) == vector.file.startswith("good-corrupt-piece-")
    data = vector.path.read_bytes()
    assert list(read_from_end(data)) == list(read_from_front(data))
    assert output(UNLCZ, stdin=data) == original


@each_refused
def test_any_other_vector_gets_its_verdict(vector: Vector) -> None:
    from_front, from_end = refusals(vector)
    assert from_front is not None
    assert from_front.verdict.replace(" ", "-") == vector.verdict
    assert (from_end is None) == (vector.file in UNSEEN_FROM_THE_END)
    Path("vector").write_bytes(vector.path.read_bytes())
    message = messages(f"{UNLCZ} -t vector", status=1)
    assert [verdict for verdict, words in MESSAGES.items() if words in message] == [vector.verdict]


def test_both_decoders_miss_a_base() -> None:
    refusal = refusal_without_base()
    assert refusal is not None
    assert refusal.verdict == "no base"
    Path("vector").write_bytes(BASED_VECTORS[0].path.read_bytes())
    assert "missing base: " in messages("unlcz --device=cpu -t vector", status=1)


@pytest.mark.skipif(not (BUILD / "lcz-archive").exists(), reason="built without archives")
@pytest.mark.parametrize("vector", WITH_MEMBERS, ids=lambda vector: vector.file)
def test_lcz_finds_the_same_pieces_corrupt(vector: Vector) -> None:
    corrupt = decode(vector).piece_refusal is not None
    Path("vector").write_bytes(vector.path.read_bytes())
    result = run("lcz --device=cpu --members vector", status=int(corrupt))
    assert (b"bad member table" in result.stderr) == corrupt
    assert b"run/" in result.stdout


def test_the_good_vectors_use_every_feature() -> None:
    seen: dict[str, set[int]] = {}
    for vector in GOOD:
        for name, values in decode(vector).seen.items():
            seen.setdefault(name, set()).update(values)
    assert seen.keys() == WANTED.keys()
    for name, wanted in WANTED.items():
        assert set(wanted) <= seen[name], name


def test_each_rule_of_the_decoder_is_the_first_that_some_vector_breaks() -> None:
    rules = {
        (path.name, node.lineno)
        for path in (SPEC / "decoder").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "require"
    }
    found = [refusal for vector in REFUSED for refusal in refusals(vector)]
    found += [refusal_without_base(), *(decode(vector).piece_refusal for vector in GOOD)]
    callers = [traceback.extract_tb(refusal.__traceback__)[-2] for refusal in found if refusal]
    broken = {(Path(caller.filename).name, caller.lineno) for caller in callers}
    assert broken == rules
