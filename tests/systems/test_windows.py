"""The Windows tools under Wine, which check-windows installs in LCZ_WINDOWS. `lcz` is Linux's."""

import os
import pty
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from shell import ROOT, TIMEOUT, files, messages, numbers, output, restores, run

BIN = Path(os.environ.get("LCZ_WINDOWS", "")) / "bin"
LCZ, UNLCZ, LCZCAT = (f"wine {BIN}/{name}.exe" for name in ["lcz", "unlcz", "lczcat"])
NAME = "température 温度 🌊"


@pytest.fixture(autouse=True)
def names_in_utf8(folder_with_data: None, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


def test_the_dll_exports_the_headers_functions_and_needs_only_zstd() -> None:
    facts = output(f"x86_64-w64-mingw32-objdump -p {BIN}/liblcz.dll").decode()
    headers = "".join((ROOT / "include/lcz" / name).read_text() for name in ["lcz.h", "cuda.h"])
    exported = re.findall(r"^\t\[ *\d+\] (\w+)$", facts, re.MULTILINE)
    assert sorted(exported) == sorted(re.findall(r"\nLCZ_API [^;(]*\b(lcz_\w+)\(", headers))
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", facts)}
    assert needed == {"kernel32.dll", "msvcrt.dll", "zstd.dll"}


def test_no_wide_vector_is_spilled_as_if_the_stack_were_aligned() -> None:
    moves = f"x86_64-w64-mingw32-objdump -d {BIN}/liblcz.dll | grep -E 'vmov.*[yz]mm' | grep -F '('"
    spills = [line for line in output(moves).decode().splitlines() if re.search(r"\(%r[sb]p", line)]
    assert spills
    assert not [line for line in spills if re.search(r"vmov(ap[sd]|dqa)", line)]


def test_names_may_be_of_any_script() -> None:
    os.mkdir("папка")
    os.rename("data", f"папка/{NAME}")
    output(f"{LCZ} --rm -r --output-dir='出力\\β' папка")
    assert files() == [f"出力/β/папка/{NAME}.lcz"]
    assert f'{NAME}.lcz"' in output(f"{LCZ} -lr --json 出力").decode()
    output(f"{UNLCZ} '出力\\β\\папка\\{NAME}.lcz'")
    assert Path(f"出力/β/папка/{NAME}").read_bytes() == numbers()
    said = messages(f"{LCZ} 'папка\\{NAME}'")
    assert said == f"lcz: папка\\{NAME}: cannot open: No such file or directory\n"


def test_a_console_shows_names_and_gets_no_compressed_data() -> None:
    near, far = pty.openpty()
    command = f"{LCZ} -c données-Ω data"
    status = subprocess.call(command.split(), stdin=far, stdout=far, stderr=far, timeout=TIMEOUT)
    shown = b""
    while b"terminal" not in shown:
        shown += os.read(near, 4096)
    os.close(near)
    os.close(far)
    assert status == 1
    assert "données-Ω" in re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", shown.decode())


def test_paths_may_have_drives_wildcards_and_any_length() -> None:
    deep = "/".join(["d" * 100] * 4)
    drive = "Z:" + os.getcwd().replace("/", "\\")
    output(f"cp data date; {LCZ} --output-dir='{drive}\\{deep}' 'dat?'")
    assert files() == ["data", "date", f"{deep}/data.lcz", f"{deep}/date.lcz"]
    assert output(f"{LCZCAT} -r '{drive}\\{deep[:100]}\\'") == numbers() * 2


def test_the_name_sets_the_defaults_in_any_case() -> None:
    shutil.copy(BIN / "zstd.dll", ".")
    shutil.copy(BIN / "lcz.exe", "LCZCAT.EXE")
    assert output("lcz data; wine LCZCAT.EXE data.lcz") == numbers()


def test_standard_streams_are_binary() -> None:
    text = b"a\r\nb\n\x1a\x00c\r"
    assert output(f"{LCZ} | {UNLCZ}", stdin=text) == text
    output(f"{LCZ} <data >both.lcz; {LCZ} -c data >>both.lcz; {LCZ} -o NUL data")
    assert output("lczcat both.lcz") == numbers() * 2
    assert files() == ["both.lcz", "data"]


def test_an_output_is_replaced_only_with_force_and_only_when_complete() -> None:
    Path("data.lcz").write_bytes(b"old")
    assert "already exists" in messages(f"{LCZ} data")
    assert "same file as the input" in messages(f"{LCZ} -f -o '.\\DATA' data")
    output("lcz -c data | head -c 30000 >cut.lcz || true")
    assert "truncated" in messages(f"{UNLCZ} -f -o data.lcz cut.lcz")
    assert Path("data.lcz").read_bytes() == b"old"
    os.utime("data", ns=(10**18, 1_234_567_890_123_456_700))
    output(f"chmod a-w data data.lcz; {LCZ} -f --rm data")
    assert files() == ["cut.lcz", "data.lcz"]
    assert restores("data.lcz")
    assert os.stat("data.lcz").st_mtime_ns == 1_234_567_890_123_456_700
    assert not os.stat("data.lcz").st_mode & 0o200


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_an_interrupted_run_leaves_the_old_output_and_nothing_else(ending: int) -> None:
    Path("out").write_bytes(b"old")
    with subprocess.Popen(f"{LCZ} -f -o out".split(), stdin=subprocess.PIPE) as process:
        deadline = time.monotonic() + TIMEOUT
        while len(files()) < 3 and time.monotonic() < deadline:
            time.sleep(0.05)
        assert files()[0].startswith(".lcz-")
        output(f"{LCZ} -V")  # by when the draft has long been marked
        process.send_signal(ending)
        assert process.wait(TIMEOUT) != 0
    while len(files()) > 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert files() == ["data", "out"]
    assert Path("out").read_bytes() == b"old"


def test_files_pass_4_gib() -> None:
    far = (4 << 30) + 12345
    with open("large", "wb") as large:
        large.write(b"start")
        large.seek(far)
        large.write(numbers())
    output(f"{LCZ} -1 large")
    assert output(f"{UNLCZ} --range={far}: large.lcz") == numbers()
    assert output("unlcz --range=0:5 large.lcz") == b"start"
    assert str(far + len(numbers())) in output(f"{LCZ} -l large.lcz").decode()
    # Writing, and reading compressed bytes, at such an offset.
    output(f"{LCZ} -c data >>large")
    with open("large", "rb") as large:
        large.seek(far + len(numbers()))
        restored = subprocess.run(UNLCZ.split(), stdin=large, capture_output=True, check=True)
    assert restored.stdout == numbers()


def test_recovery_gives_what_it_does_on_linux() -> None:
    packed = bytearray(output("lcz -c --chunk-size=64K data"))
    packed[len(packed) // 2] ^= 1
    Path("bad.lcz").write_bytes(packed)
    ours, theirs = (run(f"{tool} -c --recover bad.lcz", status=1) for tool in ["unlcz", UNLCZ])
    assert (ours.stdout, ours.stderr) == (theirs.stdout, theirs.stderr)


def test_the_archive_modes_say_that_they_are_absent() -> None:
    assert "no archive modes" in messages(f"{LCZ} --tar -o all.tar.lcz data")
    assert files() == ["data"]
