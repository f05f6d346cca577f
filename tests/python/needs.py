"""Skips tests whose dependencies are missing, or fails them if LCZ_TESTS_NEED_ALL is set."""

import importlib.metadata
import importlib.util
import os
import shutil
from pathlib import Path

import pytest


def need(present: object, what: str) -> None:
    if present:
        return
    if os.environ.get("LCZ_TESTS_NEED_ALL"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}", allow_module_level=True)


def need_modules(*names: str) -> None:
    for name in names:
        need(importlib.util.find_spec(name), f"the module {name}")


def need_program(name: str) -> str:
    path = shutil.which(name)
    need(path, f"the program {name}")
    return str(path)


def need_hdf5_filter() -> None:
    plugins = os.environ.get("HDF5_PLUGIN_PATH", "")
    need(plugins and Path(plugins, "libH5Zlcz.so").exists(), "the filter in HDF5_PLUGIN_PATH")


def need_installed_package() -> None:
    need(list(importlib.metadata.distributions(name="lcz")), "lcz installed, for its entry points")
