"""unlcz and the Python decoder agree on files that the encoder would never write."""

import random
from pathlib import Path

import pytest
from decoder.from_end import read_from_end
from decoder.from_front import read_from_front
from decoder.structures import EXTENDED
from random_file import MAIN_PAYLOADS, generate, generate_based, generate_damaged
from shell import messages, output

SLOWER = {EXTENDED: 3}  # how many times longer its payloads take to write and decode


@pytest.mark.parametrize("pipeline", MAIN_PAYLOADS)
@pytest.mark.parametrize(
    ("seed", "max_size"),
    [(seed, 8192) for seed in range(36)] + [(seed, 200_000) for seed in range(48, 52)],
)
def test_unlcz_gives_the_same_bytes(seed: int, max_size: int, pipeline: int) -> None:
    file, original = generate(seed, max_size // SLOWER.get(pipeline, 1), pipeline=pipeline)
    Path("generated.lcz").write_bytes(file)
    assert output("unlcz --device=cpu -c generated.lcz") == original
    assert output("unlcz --device=cpu --range=0: generated.lcz") == original
    assert list(read_from_end(file)) == list(read_from_front(file))


def test_unlcz_restores_differences_of_any_form() -> None:
    Path("base").write_bytes(base := random.Random(1).randbytes(80_000))
    made = [generate_based(seed, 70_000 if seed < 4 else 2048, base) for seed in range(60)]
    joined = b"".join(file for file, _ in made)
    assert output("unlcz --device=cpu --base=base", stdin=joined) == b"".join(o for _, o in made)


@pytest.mark.parametrize("pipeline", MAIN_PAYLOADS)
def test_unlcz_gives_a_damaged_payload_the_same_verdict(pipeline: int) -> None:
    words = {"corrupt": "malformed payload", "unsupported": "needs a newer version"}
    verdicts = set()
    for seed in range(150 // SLOWER.get(pipeline, 1)):
        file, verdict, original = generate_damaged(seed, 2048, pipeline)
        verdicts.add(verdict)
        name = f"{seed}.lcz"
        Path(name).write_bytes(file)
        if verdict == "good":
            assert output(f"unlcz --device=cpu -c {name}") == original, seed
        else:
            assert words[verdict] in messages(f"unlcz --device=cpu -c {name}", status=1), seed
    assert verdicts >= {"good", "corrupt"}
