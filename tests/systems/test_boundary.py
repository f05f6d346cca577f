"""Only os/ calls the system, and only os/linux goes beyond POSIX.

What belongs to C and to POSIX is read from glibc's headers, which hide all else when asked to.
"""

import json
import re
import shlex
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from shell import BUILD, ROOT

PRODUCT = ["bindings", "cli", "codec", "format", "include", "plugins", "stream"]
C = """assert ctype errno fenv float inttypes limits math stdarg stdatomic stdbool stddef stdint
    stdio stdlib string time"""
POSIX = f"""{C} dirent fcntl fnmatch locale poll pthread sched search signal strings sys/resource
    sys/select sys/stat sys/types unistd"""
# Functions of every C library that lcz is built with, which leave the work to the ones above.
COMPUTING = """asprintf fnmatch getopt_long localtime_r memmem optarg optind optopt strdup strndup
    strnlen tdelete tfind tsearch vasprintf"""
COMPUTING_HEADERS = "fnmatch getopt search"
OTHER_HEADERS = r"lcz/\w+|archive\w*|zlib|zstd\w*|xxhash|hdf5|H5\w+|\w*intrin|arm_neon|cuda\w*"
# The size of a terminal is asked for in the same way everywhere.
TERMINAL = "ioctl"
SYSTEM_MACROS = r"_WIN\d+|__MINGW\w+|__linux\w*|__APPLE__|__GLIBC__|__\w+BSD__|__unix\w*"


def output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


@cache
def names_in(headers: str, *flags: str) -> frozenset[str]:
    source = "".join(f"#include <{header}.h>\n" for header in headers.split())
    text = output("cc", "-std=c11", *flags, "-E", "-P", "-", stdin=source)
    return frozenset(re.findall(r"(\w+)(?= *\(|;)", text))


@cache
def of_the_c_library() -> frozenset[str]:
    """Before glibc 2.34 it had more parts."""
    parts = ["libc.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"]
    paths = [output("cc", f"-print-file-name={part}").strip() for part in parts]
    listing = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", *paths)
    return frozenset(name.split("@")[0] for name in listing.split())


def calls(path: Path) -> set[str]:
    """Names with two underscores are the compiler's, or stand for a checked form of a function."""
    listing = output("nm", "--undefined-only", "--format=just-symbols", path)
    names = {name.split("@")[0] for name in listing.split()} & of_the_c_library()
    names.discard("__fdelt_chk")  # the checked form of FD_SET
    plain = {re.sub(r"^__(\w+)_chk$", r"\1", name).removesuffix("64") for name in names}
    return {name for name in plain if not name.startswith(("__", "_GLOBAL"))}


def beyond_c(path: Path) -> set[str]:
    return calls(path) - names_in(C) - set(COMPUTING.split())


def beyond_posix(path: Path) -> set[str]:
    return beyond_c(path) - names_in(POSIX, "-D_XOPEN_SOURCE=700") - {TERMINAL}


def knowledge_of_systems(text: str) -> set[str]:
    headers = set(re.findall(r"#include <([\w/]+)\.h>", text))
    headers -= set(f"{C} {COMPUTING_HEADERS}".split())
    found = {header for header in headers if not re.fullmatch(OTHER_HEADERS, header)}
    return found | set(re.findall(rf'\b(?:{SYSTEM_MACROS})\b|#include "os/\w+/', text))


def is_in(path: Path, folders: Iterable[str]) -> bool:
    return any(path.is_relative_to(ROOT / folder) for folder in folders)


def objects(build: Path, folders: Iterable[str]) -> dict[Path, Path]:
    """Each object that was built from C in these folders, and its source."""
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source, words = Path(entry["file"]), shlex.split(entry["command"])
        made = Path(entry["directory"], words[words.index("-o") + 1])
        if source.suffix == ".c" and is_in(source, folders) and made.exists():
            found[made] = source
    return found


def strict_complaints(*sources: Path) -> str:
    flags = ["-std=c11", "-D_XOPEN_SOURCE=700", "-Werror=implicit", "-fsyntax-only", f"-I{ROOT}"]
    result = subprocess.run(["cc", *flags, *sources], capture_output=True, text=True, check=False)
    return result.stderr


def test_the_checks_see_what_is_planted() -> None:
    text = """#include <fcntl.h>
        #include <stdio.h>
        #include <unistd.h>
        #ifdef __linux__
        int planted(void) { return renameat2(0, "a", 0, "b", O_PATH) + getpid() + puts("c"); }
        #endif"""
    Path("planted.c").write_text(text)
    output("cc", "-D_GNU_SOURCE", "-c", "planted.c")
    assert knowledge_of_systems(text) == {"fcntl", "unistd", "__linux__"}
    assert beyond_c(Path("planted.o")) == {"renameat2", "getpid"}
    assert beyond_posix(Path("planted.o")) == {"renameat2"}
    assert "O_PATH" in strict_complaints(Path("planted.c"))


def test_no_other_source_knows_the_system() -> None:
    kinds = {".c", ".h", ".cu", ".cuh"}
    sources = [p for folder in PRODUCT for p in (ROOT / folder).rglob("*") if p.suffix in kinds]
    found = {str(path): knowledge_of_systems(path.read_text()) for path in sources}
    assert len(found) > 100
    assert {path: names for path, names in found.items() if names} == {}


def test_no_other_object_calls_the_system() -> None:
    found = {str(source): beyond_c(made) for made, source in objects(BUILD, PRODUCT).items()}
    assert str(ROOT / "cli/archive/unpacker.c") in found
    assert {path: names for path, names in found.items() if names} == {}


def test_the_posix_tool_calls_nothing_beyond_posix() -> None:
    """posix/lcz also holds what the CUDA runtime calls, so it is taken object by object."""
    built = {
        made: source for made, source in objects(BUILD, ["os"]).items() if "lcz_posix" in str(made)
    }
    assert set(built.values()) == set(objects(BUILD / "musl", ["os"]).values())
    assert ROOT / "os/posix/draft.c" in built.values()
    assert {name for made in built for name in beyond_posix(made)} == set()
    assert strict_complaints(*built.values()) == ""
    assert not re.search(rb"/proc/self/(exe|cgroup)|/sys/fs/", (BUILD / "musl/lcz").read_bytes())


def test_a_build_without_archives_says_so() -> None:
    command = [str(BUILD / "musl/lcz"), "--tar", "-o", "all.tar.lcz", "data"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "no archive modes" in result.stderr
