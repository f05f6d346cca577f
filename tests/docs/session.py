"""Runs blocks as one reader would: in one folder, one shell and one Python interpreter."""

import contextlib
import doctest
import io
import multiprocessing
import os
import subprocess
import sys
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any

from blocks import Block

TIMEOUT_SECONDS = 200

_python_names: dict[str, object] = {"__name__": "__main__"}


def _execute(code: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, _python_names)
    return output.getvalue()


def _value(name: str) -> object:
    return _python_names[name]


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._python: Pool | None = None
        self._environment = dict(os.environ)
        if build := os.environ.get("LCZ_BUILD"):
            include = str(Path(__file__).resolve().parents[2] / "include")
            self._environment |= {"CPATH": include, "LIBRARY_PATH": build, "LD_LIBRARY_PATH": build}

    def close(self) -> None:
        if self._python:
            self._python.terminate()
            self._python.join()

    def run(self, block: Block) -> None:
        if block.file:
            (self.folder / block.file).write_text(block.code)
            return
        output = self._run_python(block) if block.language == "python" else self._run_shell(block)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        if block.output is not None:
            is_right = doctest.OutputChecker().check_output(block.output, output, flags)
            assert is_right, f"the page says\n{block.output}but the output is\n{output}"

    def value(self, name: str) -> Any:
        """A copy of what a Python block gave this name."""
        assert self._python
        return self._python.apply(_value, (name,))

    def _run_python(self, block: Block) -> str:
        if not self._python:
            self._python = multiprocessing.get_context("spawn").Pool(1, os.chdir, (self.folder,))
        return self._python.apply_async(_execute, (block.code,)).get(TIMEOUT_SECONDS)

    def _run_shell(self, block: Block) -> str:
        """Its python3 is this interpreter, and the variables that it sets reach the next block."""
        saved = self.folder / ".variables"
        script = f'python3() {{ "$0" "$@"; }}; trap \'env -0 > "$1"\' EXIT\n{block.code}'
        done = subprocess.run(
            ["bash", "-aeuo", "pipefail", "-c", script, sys.executable, saved],
            cwd=self.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
        assert done.returncode == block.status, f"exit status {done.returncode}:\n{done.stdout}"
        self._environment = dict(pair.split("=", 1) for pair in saved.read_text().split("\0")[:-1])
        return done.stdout
