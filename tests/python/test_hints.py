"""What arrays, writers and the codecs for Zarr pass on of a type and a shape."""

import io
from pathlib import Path
from typing import Any

import pytest
from needs import need_modules
from samples import RECORD, RECORD_NAME, field, walks

need_modules("numpy")

import lcz
import numpy as np
from lcz._hints import type_name

ROWS = walks((60, 200), "i2")  # only a row hint finds these rows at level 2


@pytest.mark.parametrize(
    ("dtype", "name"),
    [
        ("?", "u8"),
        ("i8", "u64"),
        (">f2", "u16be"),
        (">c16", "u64bex2"),
        ("M8[s]", "u64"),
        (("f4", (2, 3)), "u32x6"),
        (RECORD, "u32x3,u64be,u8x4,u16be,u8x3"),
        (np.dtype("u1,f8", align=True), "u8x8,u64"),
        ([("text", ">U2"), ("none", "f4", 0), ("raw", "V4")], "u32bex2,u8x4"),
        ({"names": ["whole", "half"], "formats": ["u4", "u2"], "offsets": [0, 2]}, "u32"),
        ([("v", "f8", 128)], "u64x128"),
        ([("v", "u1", 129)], "auto"),
        ([("v", "f8", 10**8)], "auto"),
        ([], "auto"),
    ],
)
def test_a_dtype_gives_its_fields(dtype: Any, name: str) -> None:
    assert type_name(np.dtype(dtype)) == name
    assert lcz.compress(ROWS.tobytes(), type=np.dtype(dtype)) == lcz.compress(ROWS.data, type=name)


def test_a_string_counts_bits_and_a_dtype_bytes() -> None:
    data = field(dtype="i8").tobytes()
    as_bytes, as_words = lcz.compress(data, type="u8"), lcz.compress(data, type="i64")
    assert lcz.compress(data, type="i8") == as_bytes != as_words
    assert lcz.compress(data, type=np.dtype("i8")) == lcz.compress(data, type=np.int64) == as_words
    with pytest.raises(ValueError, match="the type must be"):
        lcz.compress(data, type="<f4")


@pytest.mark.parametrize(
    ("values", "hints"),
    [
        (ROWS, {"type": "i16", "shape": (60, 200)}),
        (ROWS.astype(">i2"), {"type": "i16be", "row": 200}),
        (np.asfortranarray(ROWS), {"type": "i16", "row": 200}),
        (walks((3000,), RECORD), {"type": RECORD_NAME}),
        (np.frombuffer(field().tobytes(), "u1"), {}),
        (ROWS.astype("S4"), {}),
    ],
)
def test_an_array_gives_its_own_hints(values: Any, hints: dict[str, Any]) -> None:
    packed = lcz.compress(values, 2)
    assert packed == lcz.compress(lcz.decompress(packed), 2, **hints)


def test_options_come_before_an_arrays_hints() -> None:
    data = ROWS.tobytes()
    assert len(lcz.compress(ROWS, 2)) < 0.6 * len(lcz.compress(data, 2))
    assert lcz.compress(ROWS, 2, type=ROWS.dtype) == lcz.compress(ROWS, 2)
    assert lcz.compress(ROWS, 2, type="auto") == lcz.compress(data, 2)
    assert lcz.compress(ROWS, 2, row=7) == lcz.compress(data, 2, type="i16", row=7)
    assert lcz.compress(ROWS, 2, shape=()) == lcz.compress(data, 2, type="i16")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shape": (2, -1)}, "negative"),
        ({"shape": (2, 1.5)}, "must be an int"),
        ({"shape": (2, 3), "row": 3}, "either"),
        ({"type": float}, "numpy.dtype"),
    ],
)
def test_bad_hints_are_refused(options: dict[str, Any], cause: str) -> None:
    with pytest.raises((TypeError, ValueError), match=cause):
        lcz.compress(b"", **options)


def test_a_writer_changes_its_hints_between_arrays() -> None:
    arrays = [ROWS, walks((30, 70), ">f8"), walks((50, 30), "i4")]
    with lcz.open(sink := io.BytesIO(), "wb", level=2, type="u8", row=3) as file:
        for array in arrays:
            file.hint(array.dtype, array.shape)
            with pytest.raises(ValueError, match="the type must be"):
                file.hint("f4")
            file.write(array)
    assert lcz.decompress(sink.getvalue()) == b"".join(array.tobytes() for array in arrays)
    apart = sum(len(lcz.compress(array, 2)) for array in arrays)
    assert abs(len(sink.getvalue()) - apart) < 200
    with pytest.raises(ValueError, match="closed file"):
        file.hint()


@pytest.mark.filterwarnings("ignore:The data type")
@pytest.mark.parametrize(
    ("version", "values", "layout", "hints"),
    [
        (2, ROWS.astype(">i2"), {}, {"type": "i16be", "row": 200}),
        (2, ROWS.T, {"order": "F"}, {"type": "i16", "row": 200}),
        (2, ROWS.astype("M8[s]"), {}, {"type": "i64", "row": 200}),
        (2, walks((3000,), "f4,u1,>i2"), {}, {"type": "f32,u8,i16be"}),
        (3, walks((3000,), "f4,u1,i2"), {}, {"type": "f32,u8,i16"}),
        (3, ROWS, {}, {"row": 200}),
        (
            3,
            ROWS,
            {"serializer": {"name": "bytes", "configuration": {"endian": "big"}}},
            {"row": 200},
        ),
        (
            3,
            ROWS.T,
            {"filters": [{"name": "transpose", "configuration": {"order": [1, 0]}}]},
            {"row": 200},
        ),
    ],
)
def test_zarr_passes_on_what_it_knows(
    tmp_path: Path, version: Any, values: Any, layout: dict[str, Any], hints: dict[str, Any]
) -> None:
    need_modules("numcodecs", "zarr")
    import zarr
    from lcz.numcodecs import Lcz
    from lcz.zarr import LczCodec

    codec = Lcz(level=2) if version == 2 else LczCodec(level=2)
    layout = {"chunks": values.shape, "compressors": codec, "zarr_format": version, **layout}
    assert np.array_equal(zarr.create_array(tmp_path, data=values, **layout)[...], values)
    (chunk,) = (path.read_bytes() for path in tmp_path.rglob("*0") if path.is_file())
    assert chunk == lcz.compress(lcz.decompress(chunk), 2, **hints)


def test_a_codec_stores_a_dtype_by_its_name() -> None:
    need_modules("numcodecs")
    from lcz.numcodecs import Lcz

    assert Lcz(type=np.dtype(">f4,u1")).get_config()["type"] == "u32be,u8"
