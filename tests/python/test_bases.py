"""base= in each call that takes one."""

import io
import pickle
from pathlib import Path
from typing import Any

import pytest
from needs import need_modules

need_modules("ml_dtypes", "safetensors")

import lcz
import ml_dtypes
import numpy as np
import safetensors.numpy
from lcz.safetensors import SafetensorError, load_file, safe_open, save_file

RANDOM = np.random.default_rng(1)
OLD = RANDOM.normal(0, 1, (200, 300)).astype("f4")
NEW = OLD + RANDOM.normal(0, 0.001, OLD.shape).astype("f4")


@pytest.fixture(autouse=True)
def in_new_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("old").write_bytes(OLD.tobytes())
    Path("old.lcz").write_bytes(lcz.compress(OLD))


@pytest.mark.parametrize(
    "base", [OLD, OLD.tobytes(), "old", Path("old.lcz")], ids=["array", "bytes", "plain", "lcz"]
)
def test_any_form_of_the_base_gives_the_same_smaller_stream(base: Any) -> None:
    packed = lcz.compress(NEW, base=base)
    assert packed == lcz.compress(NEW, base=OLD)
    assert len(packed) < 0.7 * len(lcz.compress(NEW))
    assert lcz.decompress(packed, base=base) == NEW.tobytes()
    assert np.array_equal(lcz.decompress_array(packed, "f4", NEW.shape, base=base), NEW)


def test_a_missing_or_wrong_base_has_its_own_error() -> None:
    packed = lcz.compress(NEW, base=OLD)
    with pytest.raises(lcz.MissingBaseError, match="missing base"):
        lcz.decompress(packed)
    with pytest.raises(lcz.WrongBaseError, match="wrong base"):
        lcz.decompress(packed, base=NEW)
    with pytest.raises(lcz.MissingBaseError):
        lcz.open(io.BytesIO(packed)).read()
    with pytest.raises(FileNotFoundError, match="absent"):
        lcz.decompress(packed, base="absent")


def test_the_base_is_not_taken_for_the_output() -> None:
    state = OLD.copy()
    with pytest.raises(ValueError, match="the base and the output overlap"):
        lcz.decompress_into(lcz.compress(NEW, base=OLD), state, base=state)
    assert np.array_equal(state, OLD)


def test_the_base_is_held_only_as_long_as_it_is_needed() -> None:
    base = bytearray(OLD.tobytes())
    with lcz.open(io.BytesIO(lcz.compress(NEW, base=base)), base=base) as file:
        with pytest.raises(BufferError):
            base.clear()
        assert file.pread(8, 100_000) == NEW.tobytes()[100_000:100_008]
    base.clear()


@pytest.mark.parametrize("seekable", [True, False])
def test_files_take_a_base_and_keep_it_when_pickled(seekable: bool) -> None:
    with lcz.open("new.lcz", "wb", base="old.lcz") as out:
        out.write(b"a header")
        out.match_base(0)
        out.write(NEW)
    assert Path("new.lcz").stat().st_size < 0.7 * Path("old.lcz").stat().st_size
    with lcz.open("new.lcz", seekable=seekable, base="old") as file:
        assert file.read(8) == b"a header"
        with pickle.loads(pickle.dumps(file)) as copy:
            assert copy.read() == NEW.tobytes()


@pytest.mark.parametrize("mode", ["wb", "ab"])
def test_the_base_is_not_written_over(mode: Any) -> None:
    with pytest.raises(ValueError, match="is the base"):
        lcz.open("./old.lcz", mode, base="old.lcz")
    assert lcz.decompress(Path("old.lcz").read_bytes()) == OLD.tobytes()


@pytest.mark.parametrize("base", ["base.safetensors", "base.safetensors.lcz"])
def test_tensors_are_matched_by_name(base: str) -> None:
    def model(values: Any) -> dict[str, Any]:
        return {"b": values[:120], "d": values[120:].astype(ml_dtypes.bfloat16)}

    safetensors.numpy.save_file({**model(OLD), "c": OLD[0, :77]}, "base.safetensors")
    Path("base.safetensors.lcz").write_bytes(lcz.compress(Path("base.safetensors").read_bytes()))
    tuned = {**model(NEW), "a new head": NEW[0, :13]}
    save_file(tuned, "alone.lcz")
    save_file(tuned, "tuned.lcz", base=base)
    assert Path("tuned.lcz").stat().st_size < 0.6 * Path("alone.lcz").stat().st_size
    restored = lcz.decompress(Path("tuned.lcz").read_bytes(), base="base.safetensors")
    assert restored == lcz.decompress(Path("alone.lcz").read_bytes())
    loaded = load_file("tuned.lcz", framework="numpy", base=base)
    assert all(np.array_equal(loaded[name], tuned[name]) for name in tuned)
    with safe_open("tuned.lcz", "numpy", base=base) as file:
        assert np.array_equal(file.get_slice("b")[100:102], NEW[100:102])


def small_tensors(seed: int, least: int, most: int, count: int, dtype: Any) -> dict[str, Any]:
    chance = np.random.default_rng(seed)
    sizes = chance.integers(least, most, count)
    return {f"t{i:04}": chance.normal(0, 20, size).astype(dtype) for i, size in enumerate(sizes)}


def size_given(base: dict[str, Any], tensors: dict[str, Any]) -> float:
    """As a share of the size without a base."""
    safetensors.numpy.save_file(base, "base.safetensors")
    save_file(tensors, "alone.lcz")
    save_file(tensors, "tuned.lcz", base="base.safetensors")
    restored = lcz.decompress(Path("tuned.lcz").read_bytes(), base="base.safetensors")
    assert restored == lcz.decompress(Path("alone.lcz").read_bytes())
    return Path("tuned.lcz").stat().st_size / Path("alone.lcz").stat().st_size


@pytest.mark.parametrize(
    "form",
    [(0, 300, 4000, "f4"), (300, 3000, 400, ml_dtypes.bfloat16), (5000, 16_000, 30, "i1")],
    ids=["tiny", "small", "middling"],
)
def test_an_unrelated_base_costs_small_tensors_at_most_half_a_percent(form: Any) -> None:
    assert size_given(small_tensors(1, *form), small_tensors(2, *form)) <= 1.005


def test_small_tensors_follow_a_related_base_in_which_each_has_moved() -> None:
    tensors = small_tensors(1, 300, 3000, 400, ml_dtypes.bfloat16)
    base = {**tensors, **{f"{name} gap": values[:7] for name, values in tensors.items()}}
    assert size_given(base, tensors) < 0.1


def test_a_related_tensor_follows_the_base_among_tiny_unrelated_ones() -> None:
    base, tensors = (small_tensors(seed, 1, 30, 1000, "f4") for seed in (1, 2))
    base["t0500"] = tensors["t0500"] = OLD
    assert size_given(base, tensors) < 0.25


def test_the_base_of_tensors_must_hold_tensors() -> None:
    with pytest.raises(SafetensorError, match=r"in the base: .* not a safetensors file"):
        save_file({"a": NEW}, "tuned.lcz", base="old")
    assert not Path("tuned.lcz").exists()
