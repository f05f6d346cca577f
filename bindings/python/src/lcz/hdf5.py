"""Importing this gives h5py, h5netcdf and netCDF4 the lcz filter, beside their own.

They may be imported before or after it. `python -m lcz.hdf5` prints the filter's folder, for the
HDF5_PLUGIN_PATH of other programs.
"""

import ctypes
import operator
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from ._imports import when_imported
from ._options import DEFAULT_LEVEL

__all__ = ["FILTER_ID", "PLUGIN_PATH", "set_filter"]

FILTER_ID = 444
PLUGIN_PATH = str(Path(__file__).with_name("plugins"))

# netCDF's own words for these, NC_EINDEFINE and NC_EINVAL, do not say what is wrong.
_CAUSES = {
    -39: "it is too late once the file is written to, and always in a format other than NETCDF4",
    -36: "it must have a dimension, and be stored in chunks",
}


def _load_filter() -> ctypes.c_void_p:
    try:
        describe = ctypes.CDLL(os.path.join(PLUGIN_PATH, "libH5Zlcz.so")).H5PLget_plugin_info
    except OSError as error:
        raise ImportError(
            f"lcz cannot load its HDF5 filter, which is built only with HDF5's headers: {error}"
        ) from error
    describe.restype = ctypes.c_void_p
    return ctypes.c_void_p(describe())


def _libraries_of(extension: str) -> ctypes.PyDLL:
    """h5py and netCDF4 may each have a private HDF5. Calls hold the GIL, for it has no lock."""
    return ctypes.PyDLL(sys.modules[extension].__file__)


def _register(hdf5: ctypes.PyDLL) -> None:
    if hdf5.H5Zregister(_FILTER) < 0:
        raise ImportError("HDF5 refuses the lcz filter")


def _plugin_folders(hdf5: ctypes.PyDLL) -> list[str]:
    count, name = ctypes.c_uint(), ctypes.create_string_buffer(4096)
    hdf5.H5PLsize(ctypes.byref(count))
    return [
        os.fsdecode(name.value)
        for index in range(count.value)
        if hdf5.H5PLget(index, name, ctypes.c_size_t(len(name))) > 0
    ]


def _add_to_h5py(_: ModuleType) -> None:
    _register(_libraries_of("h5py.h5z"))


def _add_to_netcdf(netcdf: ModuleType) -> None:
    libraries = _libraries_of("netCDF4._netCDF4")
    _register(libraries)
    # In Zarr stores netCDF loads the filters itself. Its list of folders replaces that of HDF5.
    if getattr(netcdf, "__has_plugin_path__", False):
        folders = [PLUGIN_PATH, *netcdf.get_plugin_path(), *_plugin_folders(libraries)]
        netcdf.set_plugin_path(list(dict.fromkeys(folders)))


def set_filter(variable: Any, level: int = DEFAULT_LEVEL) -> None:
    """Compresses a variable of netCDF4 with lcz. Call it right after `createVariable`."""
    if not 1 <= operator.index(level) <= 9:
        raise ValueError(f"the level must be 1 to 9, not {level}")
    netcdf = sys.modules.get("netCDF4")
    if not netcdf or not isinstance(variable, netcdf.Variable):
        raise TypeError(f"the variable must be one of netCDF4, not {type(variable).__name__}")
    # A file that was opened since may have the same numbers.
    if not _root(variable.group()).isopen():
        raise ValueError("the variable's file is closed")
    libraries = _libraries_of("netCDF4._netCDF4")
    values = (ctypes.c_size_t(1), ctypes.byref(ctypes.c_uint(level)))
    if status := libraries.nc_def_var_filter(variable._grpid, variable._varid, FILTER_ID, *values):
        libraries.nc_strerror.restype = ctypes.c_char_p
        cause = _CAUSES.get(status) or libraries.nc_strerror(status).decode()
        raise RuntimeError(f"cannot give {variable.name!r} the lcz filter: {cause}")


def _root(group: Any) -> Any:
    return group if group.parent is None else _root(group.parent)


_FILTER = _load_filter()
when_imported("h5py", _add_to_h5py)
when_imported("netCDF4", _add_to_netcdf)

if __name__ == "__main__":
    print(PLUGIN_PATH)
