"""lcz.safetensors with NumPy, against the package safetensors. test_torch.py has PyTorch."""

import io
import json
import pickle
from pathlib import Path
from typing import Any

import pytest
from needs import need_modules
from samples import chunks_decoded, field, walks

need_modules("ml_dtypes", "safetensors")

import lcz
import ml_dtypes
import numpy as np
import safetensors.numpy
from lcz.safetensors import SafetensorError, load_file, safe_open, save_file

PLAIN_TYPES = ["?", "u1", "i1", "u2", "i2", "f2", "u4", "i4", "f4", "c8", "u8", "i8", "f8"]
TENSORS = {
    **{f"layer.{name}": field(3, 5, name) for name in PLAIN_TYPES},
    "weights": field(),
    'é "\n': np.array(7.0),
    "empty": np.zeros((0, 3), "f4"),
}
METADATA = {"note": "één"}


@pytest.fixture
def path(tmp_path: Path) -> Path:
    (path := tmp_path / "model.safetensors.lcz").write_bytes(
        lcz.compress(safetensors.numpy.save(TENSORS, METADATA))
    )
    return path


def forms(tensors: dict[str, Any]) -> dict[str, object]:
    return {name: (type(a), a.dtype, a.shape, a.tobytes()) for name, a in tensors.items()}


def test_a_compressed_file_reads_as_the_plain_one_does(path: Path) -> None:
    (plain := path.with_suffix("")).write_bytes(lcz.decompress(path.read_bytes()))
    assert forms(load_file(path, framework="numpy")) == forms(TENSORS)
    real: Any = safetensors.safe_open(plain, "numpy")
    with safe_open(path, framework="np") as own:
        assert (own.keys(), own.metadata()) == (real.keys(), METADATA)
        assert own.offset_keys() == real.offset_keys()
        assert own.get_tensor("weights").flags.writeable
        ours, theirs = own.get_slice("weights"), real.get_slice("weights")
        assert (ours.get_shape(), ours.get_dtype()) == (theirs.get_shape(), theirs.get_dtype())
        for key in np.s_[:, 5, 10:20, ..., (slice(None), slice(250, None)), (3, 4)]:
            assert forms({"": ours[key]}) == forms({"": theirs[key]})
        assert np.array_equal(ours[::-2, [7, 1]], field()[::-2, [7, 1]])
        copy = pickle.loads(pickle.dumps(own))
    with copy:
        assert np.array_equal(copy.get_tensor("weights"), field())


@pytest.mark.parametrize("metadata", [None, METADATA])
def test_the_original_is_the_file_that_safetensors_writes(path: Path, metadata: Any) -> None:
    save_file(TENSORS, path, metadata, level=2)
    assert lcz.decompress(path.read_bytes()) == safetensors.numpy.save(TENSORS, metadata)


def test_bf16_and_fp8_come_from_ml_dtypes(path: Path) -> None:
    names = ["bfloat16", "float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz"]
    tensors = {name: field(3, 5, getattr(ml_dtypes, name)) for name in [*names, "float8_e8m0fnu"]}
    save_file(tensors, path)
    assert lcz.decompress(path.read_bytes()) == safetensors.numpy.save(tensors)
    assert forms(load_file(path, framework="numpy")) == forms(tensors)


def test_any_strides_and_byte_order_are_saved_by_value(path: Path) -> None:
    values = field(30, 50)
    tensors = {"a": values.T, "b": values[::-2, 3], "c": values.astype(">f4"), "d": values[1, 1]}
    save_file(tensors, path)
    loaded = safetensors.numpy.load(lcz.decompress(path.read_bytes()))
    assert {name: a.tolist() for name, a in loaded.items()} == {
        name: a.tolist() for name, a in tensors.items()
    }


def test_each_large_tensor_gives_its_hints(path: Path) -> None:
    tensors = {"a": walks((100, 200), "i2"), "b": walks((70, 300), "i4")}
    save_file(tensors, path, level=2)
    assert path.stat().st_size < 500 + sum(len(lcz.compress(a, 2)) for a in tensors.values())


def test_a_slice_decodes_only_its_chunks(path: Path) -> None:
    with safe_open(path, "numpy") as file:
        assert np.array_equal(file.get_slice("weights")[200:202], field()[200:202])
        assert chunks_decoded(file) == 2


@pytest.mark.parametrize(
    ("tensors", "metadata", "cause"),
    [
        ({"a": [1.0]}, None, "not list"),
        ({"a": np.zeros(2, "c16")}, None, "complex128"),
        ({"a": np.ma.MaskedArray([1], [True])}, None, "mask"),
        ({"__metadata__": np.zeros(2)}, None, "cannot be named"),
        ({"a": np.zeros(2)}, {"step": 1}, "str to str"),
    ],
)
def test_what_cannot_be_saved_leaves_the_old_file(
    path: Path, tensors: Any, metadata: Any, cause: str
) -> None:
    before = path.read_bytes()
    with pytest.raises((TypeError, ValueError), match=cause):
        save_file(tensors, path, metadata)
    assert path.read_bytes() == before


def file_of(header: object, data_size: int) -> io.BytesIO:
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return io.BytesIO(lcz.compress(len(text).to_bytes(8, "little") + text + bytes(data_size)))


def entry(shape: object, begin: int, end: int, code: str = "F32") -> dict[str, object]:
    return {"dtype": code, "shape": shape, "data_offsets": [begin, end]}


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (io.BytesIO(lcz.compress(b"some text that is no model")), "not a safetensors file"),
        (io.BytesIO(lcz.compress(b"")), "not a safetensors file"),
        (file_of(b"{\xff", 0), "not JSON"),
        (file_of([], 0), "not a JSON object"),
        (file_of({"__metadata__": {"a": 1}}, 0), "metadata"),
        (file_of({"a": entry([-1, -1], 0, 4)}, 4), "no valid dtype, shape"),
        (file_of({"a": entry([1 << 40], 0, 4)}, 4), "4 bytes for"),
        (file_of({"a": entry([1], 0, 4), "b": entry([1], 0, 4)}, 4), "'b' does not start"),
        (file_of({"a": entry([2], 0, 8)}, 4), "the tensors end at"),
    ],
)
def test_what_safetensors_refuses_is_refused(file: io.BytesIO, cause: str) -> None:
    with pytest.raises(Exception, match="Error while deserializing"):
        safetensors.numpy.load(lcz.decompress(file.getvalue()))
    with pytest.raises(SafetensorError, match=cause):
        safe_open(file, "numpy")


def test_a_missing_tensor_or_type_fails_alone() -> None:
    header = {"a": entry([4], 0, 3, "F6_E2M3"), "b": entry([1], 3, 7)}
    with safe_open(file_of(header, 7), "numpy") as file:
        for name, cause in (("a", "no type for F6_E2M3"), ("c", "no tensor 'c'")):
            with pytest.raises(SafetensorError, match=cause):
                file.get_tensor(name)
        assert file.get_tensor("b").tolist() == [0]


def test_other_frameworks_and_their_devices_are_refused(path: Path) -> None:
    with pytest.raises(SafetensorError, match="'pt' or 'numpy'"):
        safe_open(path, "flax")
    with pytest.raises(SafetensorError, match="NumPy has no device"):
        load_file(path, "cuda", framework="numpy")
