"""unlcz and the Python decoder agree on valid files that the encoder would never write."""

from pathlib import Path

import pytest
from decoder.from_end import read_from_end
from decoder.from_front import read_from_front
from random_file import generate
from shell import output


@pytest.mark.parametrize(
    ("seed", "max_size"),
    [(seed, 8192) for seed in range(36)] + [(seed, 200_000) for seed in range(48, 52)],
)
def test_unlcz_gives_the_same_bytes(seed: int, max_size: int) -> None:
    file, original = generate(seed, max_size)
    Path("generated.lcz").write_bytes(file)
    assert output("unlcz --device=cpu -c generated.lcz") == original
    assert output("unlcz --device=cpu --range=0: generated.lcz") == original
    assert list(read_from_end(file)) == list(read_from_front(file))
