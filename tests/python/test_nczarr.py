"""The HDF5 filter under netCDF, in Zarr stores. Debian's netCDF is built without filters there."""

import ctypes
import json
import sys
from pathlib import Path
from typing import Any

import pytest
from needs import need_hdf5_filter, need_modules
from samples import field

need_hdf5_filter()
need_modules("netCDF4", "numcodecs", "zarr")

import lcz
import netCDF4
import numpy as np
import zarr
from lcz.numcodecs import Lcz

# The module has no call for a filter that it does not know, but the library behind it does.
LIBRARY = ctypes.CDLL(sys.modules["netCDF4._netCDF4"].__file__)


def in_zarr(path: Path) -> str:
    return f"file://{path}#mode=nczarr,file"


def write(
    place: str | Path,
    values: list[int],
    chunks: tuple[int, int] = (100, 200),
    order: Any = "little",
    rows: int = 300,
) -> None:
    with netCDF4.Dataset(place, "w") as file:
        file.createDimension("y", rows)
        file.createDimension("x", 500)
        dtype = np.dtype("f4").newbyteorder(order)
        data = file.createVariable("data", dtype, ("y", "x"), chunksizes=chunks, endian=order)
        array = (ctypes.c_uint * len(values))(*values)
        count = ctypes.c_size_t(len(values))
        assert LIBRARY.nc_def_var_filter(data._grpid, data._varid, 444, count, array) == 0
        data[...] = field(rows)


def read(place: str | Path) -> tuple[Any, list[int]]:
    """The data, and the filter's values."""
    with netCDF4.Dataset(place) as file:
        data, count, values = file["data"], ctypes.c_size_t(), (ctypes.c_uint * 16)()
        where = (data._grpid, data._varid, 444)
        assert LIBRARY.nc_inq_var_filter_info(*where, ctypes.byref(count), values) == 0
        return data[...], values[: count.value]


@pytest.mark.parametrize(
    ("values", "options"),
    [([0], {}), ([9, 2, 1, 7], {"level": 9, "type": "u16be", "row": 7})],
)
def test_a_copy_with_other_chunks_is_an_array_that_zarr_reads(
    tmp_path: Path, values: list[int], options: dict[str, Any]
) -> None:
    """As nccopy does, it hands on all values, with the size of the first file's chunks."""
    write(tmp_path / "first.nc", values, (30, 50))
    _, stored = read(tmp_path / "first.nc")
    write(in_zarr(store := tmp_path / "copy.zarr"), stored)
    assert (store / "data/0.0").read_bytes() == lcz.compress(field()[:100, :200], **options)
    array = zarr.open_array(store / "data")
    assert array.compressors == (Lcz(**options),)
    assert np.array_equal(array[...], field())
    assert np.array_equal(read(in_zarr(store))[0], field())


def test_the_byte_order_and_the_shape_are_passed_on(tmp_path: Path) -> None:
    write(in_zarr(store := tmp_path / "data.zarr"), [2], order="big")
    assert (store / "data/0.0").read_bytes() == lcz.compress(field(dtype=">f4")[:100, :200], 2)


def test_a_chunk_that_grows_is_a_stream_all_the_same(tmp_path: Path) -> None:
    """A Zarr store cannot note that a chunk is raw."""
    write(in_zarr(store := tmp_path / "data.zarr"), [5], (1, 2), rows=1)
    assert lcz.decompress((store / "data/0.0").read_bytes()) == field(1)[0, :2].tobytes()


def test_netcdf_takes_the_settings_of_numcodecs(tmp_path: Path) -> None:
    write(in_zarr(store := tmp_path / "data.zarr"), [5])
    metadata = json.loads((store / "data/.zarray").read_text())
    for codec, values in (
        (Lcz(), [5, 0, 0, 0]),
        (Lcz(level=2, type="f32be", row=200, gpu_decodable=True), [2, 4, 1, 200]),
        (Lcz(type="f32,u8x100,i16be,f64x2"), [5, 0, 0, 0]),
    ):
        metadata["compressor"] = codec.get_config()
        (store / "data/.zarray").write_text(json.dumps(metadata, indent=2))
        assert read(in_zarr(store))[1] == values


@pytest.mark.parametrize("size", [100, 80_001])
def test_a_stream_of_another_size_is_refused(tmp_path: Path, size: int) -> None:
    write(in_zarr(store := tmp_path / "data.zarr"), [5])
    (store / "data/0.0").write_bytes(lcz.compress(bytes(size)))
    with pytest.raises(RuntimeError, match="Filter error"):
        read(in_zarr(store))
