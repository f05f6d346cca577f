"""The build overrides or refuses what would make lcz write other bytes. No library is built: a
probe takes the place of a source, in the commands that CMake would run."""

import json
import platform
import shlex
import shutil
from pathlib import Path

import pytest
from shell import BUILD, ROOT, messages, output, run

PROBE = ROOT / "tests/package/float_probe.c"
ON_X86 = platform.machine() == "x86_64"
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]
LOOSE = "-Ofast -ffast-math -funsafe-math-optimizations -ffinite-math-only -ffp-contract=fast"
LIBRARY_ONLY = " ".join(
    f"-DLCZ_{part}=OFF" for part in ("TOOLS", "TESTS", "EXAMPLES", "BENCH", "HDF5", "INSTALL")
)
CONFIGURE = f"cmake -G 'Unix Makefiles' -B build -DLCZ_CUDA=OFF {LIBRARY_ONLY}"

needs_cuda = pytest.mark.skipif(
    "LCZ_CUDA:BOOL=ON" not in (BUILD / "CMakeCache.txt").read_text() or not shutil.which("nvcc"),
    reason="built without CUDA",
)


def compiler_for(source: str) -> str:
    """The command that compiles a source, without its files."""
    entries = json.loads(next(Path("build").rglob("compile_commands.json")).read_text())
    entry = next(entry for entry in entries if entry["file"].endswith(source))
    words = shlex.split(entry["command"])
    for flag in ("-o", "-c"):
        del words[words.index(flag) : words.index(flag) + 2]
    return f"cd {shlex.quote(entry['directory'])}; {shlex.join(words)}"


def assert_strict(library: str) -> None:
    """The codec's flags and the library's own link give a program that keeps the rules."""
    probe = Path("probe").resolve()
    output(f"{compiler_for('backend_portable.c')} -c {PROBE} -o {probe}.o")
    link = shlex.split(next(Path("build").rglob(f"{library}.dir/link.txt")).read_text())
    flags = [word for word in link[: link.index("-o")] if not word.startswith(("-shared", "-Wl"))]
    output(f"{shlex.join(flags)} probe.o -o probe; ./probe")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_loose_flags_are_overridden(compiler: str) -> None:
    flags = f"{LOOSE} -march=native" if ON_X86 else LOOSE
    if ON_X86 and compiler == "gcc":
        flags += " -mfpmath=387"
    run(f"""CC={compiler} CFLAGS='{flags}' LDFLAGS='{LOOSE}' {CONFIGURE} -S {ROOT} \
        -DLCZ_WERROR=ON -DCMAKE_C_FLAGS_RELEASE=-Ofast""")
    assert_strict("lcz_shared")


def test_they_are_overridden_where_pip_starts() -> None:
    run(f"CFLAGS='{LOOSE}' {CONFIGURE} -S {ROOT}/bindings/python -DLCZ_PYTHON=ON")
    assert_strict("lcz_python_library")


def test_a_parent_project_keeps_its_flags_to_itself() -> None:
    Path("own.c").write_text("")
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(parent LANGUAGES C)
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
        add_compile_options(-fno-fast-math -ffp-contract=off {LOOSE})
        add_link_options(-fno-fast-math {LOOSE})
        include(FetchContent)
        FetchContent_Declare(lcz SOURCE_DIR {ROOT})
        FetchContent_MakeAvailable(lcz)
        add_library(own own.c)""")
    run(f"CFLAGS=-Ofast {CONFIGURE} -S .")
    assert_strict("lcz_shared")
    assert compiler_for("own.c").count("-Ofast") == 2
    assert b"__FAST_MATH__" in output(f"{compiler_for('own.c')} -dM -E -x c /dev/null")


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_sources_refuse_a_loose_flag_that_comes_last(compiler: str) -> None:
    check = f"{compiler} -std=c11 -I{ROOT} -fsyntax-only {PROBE}"
    output(check)
    flags = ["-Ofast", "-ffast-math", "-ffinite-math-only"]
    if compiler == "gcc" or ON_X86:
        flags += ["-funsafe-math-optimizations", "-freciprocal-math", "-fno-signed-zeros"]
    if compiler == "gcc":
        flags += ["-ffp-contract=fast", *(["-mfpmath=387"] if ON_X86 else [])]
    for flag in flags:
        assert "lcz needs IEEE 754 arithmetic" in messages(f"{check} {flag}"), flag


@needs_cuda
def test_loose_flags_of_nvcc_are_overridden_or_refused() -> None:
    configure = f"{CONFIGURE} -S {ROOT} -DLCZ_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES=90-virtual"
    run(f"CUDAFLAGS='--use_fast_math -ftz=true -prec-div=false -Xcompiler=-Ofast' {configure}")
    Path("probe.cu").write_text("""#include "format/portable.h"
        __global__ void probe(float *x) { x[0] = x[1] / x[2] + x[3] * x[4] + sqrtf(x[5]); }""")
    run(f"{compiler_for('locate.cu')} -ptx {Path.cwd()}/probe.cu -o {Path.cwd()}/probe.ptx")
    code = Path("probe.ptx").read_text()
    assert all(f"{operation}.rn.f32" in code for operation in ("div", "mul", "add", "sqrt"))
    assert "take -ftz=true out" in messages(f"NVCC_APPEND_FLAGS=-ftz=true {configure}")


def test_an_old_xxhash_stops_the_configuration() -> None:
    Path("libxxhash.pc").write_text("Name: xxhash\nDescription: old\nVersion: 0.8.0\n")
    result = run(f"PKG_CONFIG_PATH=$PWD {CONFIGURE} -S {ROOT}", status=1)
    assert b"libxxhash>=0.8.1" in result.stdout + result.stderr
    Path("libxxhash.pc").write_text("Name: xxhash\nDescription: new\nVersion: 0.8.1\n")
    run(f"PKG_CONFIG_PATH=$PWD:${{PKG_CONFIG_PATH-}} {CONFIGURE} -S {ROOT}")


def test_an_old_xxhash_header_stops_the_compiler() -> None:
    check = f"cc -I. -I{ROOT} $(pkg-config --cflags libxxhash) -fsyntax-only {ROOT}/format/bytes.h"
    output(check)
    Path("xxhash.h").write_text(
        "#include_next <xxhash.h>\n#undef XXH_VERSION_NUMBER\n#define XXH_VERSION_NUMBER 800\n"
    )
    assert "lcz needs xxHash 0.8.1" in messages(check)
