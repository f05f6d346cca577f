"""Each test starts in a new folder that holds one file, `data`."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("shell")

from shell import BUILD, numbers  # noqa: E402


@pytest.fixture(autouse=True)
def folder_with_data(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}:{BUILD / 'tests/faults'}", prepend=os.pathsep)
    monkeypatch.setenv("LC_ALL", "C")
    for name in ["LCZ_DEVICE", "LCZ_LEVEL", "SOURCE_DATE_EPOCH"]:
        monkeypatch.delenv(name, raising=False)
    Path("data").write_bytes(numbers())
