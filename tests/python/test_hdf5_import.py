"""`import lcz.hdf5`, in new processes that have no HDF5_PLUGIN_PATH."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from needs import need_hdf5_filter, need_modules, need_program
from samples import field, run_python

need_hdf5_filter()
need_modules("h5netcdf", "h5py", "hdf5plugin", "netCDF4", "xarray")

import h5py
import lcz.hdf5
import netCDF4
import numpy as np
import xarray

DEFLATE, SHUFFLE, LCZ, BZIP2, BLOSC, ZSTD = 1, 2, 444, 307, 32001, 32015

WRITE_AND_READ = """
import os
import numpy as np
values = np.arange(20_000, dtype="f4")

def in_netcdf(place, compression=None):
    with netCDF4.Dataset(place, "w") as file:
        file.createDimension("x", len(values))
        variable = file.createVariable("data", "f4", "x", compression=compression, shuffle=False)
        if not compression:
            lcz.hdf5.set_filter(variable)
        variable[:] = values
    with netCDF4.Dataset(place) as file:
        assert np.array_equal(file["data"][:], values)

for compression in (None, "zstd", "bzip2", "blosc_lz4"):
    in_netcdf(f"{compression}.nc", compression)
for compression in (None, "zstd"):
    in_netcdf(f"file://{os.getcwd()}/{compression}.zarr#mode=nczarr,file", compression)

for name, options in (("lcz", {"compression": 444}), ("zstd", hdf5plugin.Zstd())):
    with h5py.File(f"{name}.h5", "w") as file:
        file.create_dataset("data", data=values, **options)
    with h5py.File(f"{name}.h5") as file:
        assert np.array_equal(file["data"], values)
with h5netcdf.File("None.nc") as file:
    assert np.array_equal(file["data"], values)
"""


@pytest.fixture(autouse=True)
def as_a_new_user(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HDF5_PLUGIN_PATH")


def filters_used(path: str, name: str = "data") -> list[int]:
    """Those of the first chunk, which must have skipped none."""
    with h5py.File(path) as file:
        data = file[name].id
        assert data.get_chunk_info(0).filter_mask == 0
        properties = data.get_create_plist()
        return [properties.get_filter(i)[0] for i in range(properties.get_nfilters())]


@pytest.mark.parametrize(
    "order",
    [
        "lcz.hdf5, h5py, hdf5plugin, h5netcdf, netCDF4",
        "lcz.hdf5, netCDF4, h5netcdf, hdf5plugin, h5py",
        "netCDF4, lcz.hdf5, hdf5plugin, h5netcdf, h5py",
        "h5netcdf, h5py, hdf5plugin, netCDF4, lcz.hdf5",
    ],
)
def test_each_package_has_lcz_and_its_own_filters(order: str) -> None:
    run_python(f"import {order}\n{WRITE_AND_READ}")
    files = ("None.nc", "zstd.nc", "bzip2.nc", "blosc_lz4.nc", "lcz.h5", "zstd.h5")
    assert [filters_used(name)[-1] for name in files] == [LCZ, ZSTD, BZIP2, BLOSC, LCZ, ZSTD]
    stored = Path("None.zarr/data/0").read_bytes()
    assert lcz.decompress(stored) == np.arange(20_000, dtype="f4").tobytes()
    assert Path("zstd.zarr/data/0").read_bytes().startswith(b"\x28\xb5\x2f\xfd")


def test_the_import_alone_gives_the_filter_and_loads_no_package() -> None:
    assert run_python("import h5py; print(h5py.h5z.filter_avail(444))") == "False"
    code = """
import importlib.util, os, sys, lcz.hdf5
assert importlib.util.find_spec("h5py") and not {"h5py", "netCDF4", "numpy"} & set(sys.modules)
import h5py
print(h5py.h5z.filter_avail(444), "HDF5_PLUGIN_PATH" in os.environ, type(h5py.__loader__).__name__)
"""
    assert run_python(code) == "True False SourceFileLoader"


def test_the_users_folders_are_kept(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("HDF5_PLUGIN_PATH", str(tmp_path))
    code = "import lcz.hdf5, h5py, netCDF4; print(h5py.h5pl.get(0), netCDF4.get_plugin_path()[1])"
    assert run_python(code) == f"{bytes(tmp_path)!r} {tmp_path}"


def test_xarray_writes_through_h5netcdf_and_reads_through_both() -> None:
    encoding = {"data": {"compression": lcz.hdf5.FILTER_ID, "compression_opts": (3,)}}
    data = xarray.Dataset({"data": (("y", "x"), field())})
    data.to_netcdf("data.nc", engine="h5netcdf", encoding=encoding)
    assert filters_used("data.nc") == [LCZ]
    for engine in ("h5netcdf", "netcdf4"):
        assert xarray.load_dataset("data.nc", engine=engine).equals(data)


def new_variable(file: Any, name: str = "data", **options: Any) -> Any:
    for dimension, size in zip("yx", field().shape, strict=True):
        if dimension not in file.dimensions:
            file.createDimension(dimension, size)
    return file.createVariable(name, "f4", ("y", "x"), chunksizes=(100, 200), **options)


def test_set_filter_passes_on_the_level() -> None:
    with netCDF4.Dataset("data.nc", "w") as file:
        lcz.hdf5.set_filter(variable := new_variable(file, "group/data"), level=1)
        variable[:] = field()
    with h5py.File("data.nc") as file:
        stored = file["group/data"].id.read_direct_chunk((0, 0))[1]
    assert stored == lcz.compress(field()[:100, :200], 1)


def test_set_filter_names_what_is_wrong() -> None:
    with netCDF4.Dataset("data.nc", "w") as file:
        variable = new_variable(file, "group/data")
        with pytest.raises(ValueError, match="level must be 1 to 9"):
            lcz.hdf5.set_filter(variable, 10)
        with pytest.raises(TypeError, match="not Dataset"):
            lcz.hdf5.set_filter(file)
        with pytest.raises(RuntimeError, match="must have a dimension"):
            lcz.hdf5.set_filter(file.createVariable("scalar", "f4"))
        variable[:] = field()
        with pytest.raises(RuntimeError, match=r"cannot give 'data' the lcz filter: .*too late"):
            lcz.hdf5.set_filter(variable)
    with netCDF4.Dataset("other.nc", "w") as file:
        new_variable(file, "group/data")
        with pytest.raises(ValueError, match="file is closed"):
            lcz.hdf5.set_filter(variable)


@pytest.mark.parametrize(
    ("commands", "wanted"),
    [
        (["nccopy -F data,444,5 deflated.nc copy.nc"], [SHUFFLE, DEFLATE]),
        (["nccopy -F none -F data,444,5 deflated.nc copy.nc"], []),
        (["nccopy -F none deflated.nc plain.nc", "nccopy -F data,444,5 plain.nc copy.nc"], [LCZ]),
        (["h5repack -f UD=444,0,1,5 deflated.nc copy.nc"], [LCZ]),
    ],
)
def test_a_deflated_variable_is_converted_as_the_manual_says(
    commands: list[str], wanted: list[int]
) -> None:
    with netCDF4.Dataset("deflated.nc", "w") as file:
        new_variable(file, compression="zlib")[:] = field()
    environment = {"HDF5_PLUGIN_PATH": lcz.hdf5.PLUGIN_PATH}
    for program, *arguments in map(str.split, commands):
        subprocess.run([need_program(program), *arguments], env=environment, check=True)
    assert filters_used("copy.nc") == wanted
    with netCDF4.Dataset("copy.nc") as file:
        assert file["data"].dimensions == ("y", "x")
        assert np.array_equal(file["data"][:], field())


def test_the_module_prints_the_filters_folder() -> None:
    printed = subprocess.check_output([sys.executable, "-m", "lcz.hdf5"], text=True)
    assert printed == f"{lcz.hdf5.PLUGIN_PATH}\n"
