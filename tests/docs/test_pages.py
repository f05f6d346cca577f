"""The manual's own blocks run, in order, and give what their pages say."""

import functools
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest

NEED_ALL = bool(os.environ.get("LCZ_TESTS_NEED_ALL"))
if not NEED_ALL:
    pytest.importorskip("numpy")

from blocks import Block, blocks_of
from pages import PAGES
from session import Session
from store import Store

ROOT = Path(__file__).resolve().parents[2]
BLOCKS = {name: blocks_of((ROOT / name).read_text(encoding="utf-8")) for name in PAGES}
MAY_BE_MISSING = {"gpu", "torch", "cupy"}


def succeeds(*command: str) -> bool:
    return subprocess.run(command, input=b"1", capture_output=True).returncode == 0


@functools.cache
def is_present(need: str) -> bool:
    if need == "gpu":
        return succeeds("lcz", "--device=gpu")
    if need == "filter":
        return succeeds(sys.executable, "-m", "lcz.hdf5")
    if need == "liblcz":
        return "LCZ_BUILD" in os.environ
    return bool(shutil.which(need) or importlib.util.find_spec(need))


def require(needs: tuple[str, ...]) -> None:
    missing = [need for need in needs if not is_present(need)]
    if NEED_ALL and set(missing) - MAY_BE_MISSING:
        pytest.fail(f"needs {', '.join(missing)}")
    if missing:
        pytest.skip(f"needs {', '.join(missing)}")


class Reading:
    """One pass through a page. Any of its tests may run alone, and then runs the blocks before."""

    def __init__(self, name: str, folder: Path, served: Path) -> None:
        self.store = Store(served)
        self.session = Session(folder)
        self._pending = list(BLOCKS[name])

    def run_through(self, last: Block) -> None:
        while self._pending and self._pending[0].line <= last.line:
            block = self._pending.pop(0)
            if all(map(is_present, block.needs)):
                self.session.run(replace(block, code=self.store.redirect(block.code)))


@pytest.fixture(scope="module")
def reading(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Reading]:
    page = PAGES[request.param]
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HDF5_PLUGIN_PATH", "LCZ_LEVEL", "LCZ_DEVICE"):
            patch.delenv(name, raising=False)
        patch.setenv("no_proxy", "127.0.0.1")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
        require(page.needs)
        reading = Reading(request.param, *map(tmp_path_factory.mktemp, ("reader", "served")))
        try:
            page.prepare(reading.session.folder, reading.store)
            yield reading
        finally:
            reading.session.close()
            reading.store.close()


def steps() -> Iterator[object]:
    for name, blocks in BLOCKS.items():
        for block in blocks:
            yield pytest.param(
                name, name, block, id=" ".join((f"{name}:{block.line}", *block.needs))
            )
        if PAGES[name].check:
            yield pytest.param(name, name, None, id=f"{name}:outcome")


@pytest.mark.parametrize(("reading", "name", "block"), list(steps()), indirect=["reading"])
def test_the_page_is_true(reading: Reading, name: str, block: Block | None) -> None:
    if block:
        require(block.needs)
    reading.run_through(block or BLOCKS[name][-1])
    if not block and (check := PAGES[name].check):
        check(reading.session, reading.store)
