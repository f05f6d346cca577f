"""Flags, their values, and the documents that list them."""

import json
import re
import struct
from pathlib import Path

import pytest
from shell import ROOT, files, messages, numbers, output, run

LONG_FLAGS = set(re.findall(r'\{"([a-z-]+)", \w+_argument', (ROOT / "cli/options.c").read_text()))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--nonsense", "--nonsense: unknown"),
        ("-kx", "-x: unknown"),
        ("-o", "-o: needs a value"),
        ("--rm=yes", "takes no value"),
        ("-0", "-1 to -9"),
        ("-19", "-1 to -9"),
        ("-T many", "'many' is not a whole number"),
        ("-T -1", "'-1' is not a whole number"),
        ("-T 99999999", "--threads"),
        ("--chunk-size=5000", "--chunk-size"),
        ("--chunk-size=4Q", "'4Q' is not a size"),
        ("--memory=99999999999999999999", "is not a size"),
        ("--memory=16E", "is not a size"),
        ("--device=tpu", "--device"),
        ("--type=f33", "--type"),
        ("--type=f32x3,", "such as f32x3,u8"),
        ("--type=u8x129", "at most 128 fields"),
        ("--shape=", "'' is not a shape"),
        ("--shape=4x", "'4x' is not a shape"),
        ("--shape=4x-2", "is not a shape"),
        ("--shape='(4, 2'", "is not a shape"),
        ("--range=5", "OFFSET:LENGTH"),
        ("--range=-1:5", "OFFSET:LENGTH"),
        ("--range=1.5:5", "OFFSET:LENGTH"),
        ("--flush-every=0", "seconds"),
        ("--json", "only with -l"),
        ("-S ''", "--suffix"),
        ("-S /x", "--suffix"),
        ("-t -l", "choose one"),
        ("-t -o out", "does not go with"),
        ("data -o out", "one input"),
        ("--output-dir=", "needs a directory"),
        ("--output-dir=d -c", "does not go with"),
        ("--output-dir=d -t", "goes only with"),
        ("--output-dir=d -", "needs files with names"),
    ],
)
def test_wrong_usage_gives_status_2_and_the_cause(arguments: str, cause: str) -> None:
    assert cause in messages(f"lcz data {arguments}", status=2)
    assert files() == ["data"]


def test_flags_bundle_follow_files_and_end_at_two_dashes() -> None:
    run("mv -- data -d; lcz -kf1T2 -- -d; lcz ./-d.lcz -dfoback")
    assert output("cat back") == numbers()


def test_the_abbreviations_of_release_1_0_keep_their_meaning() -> None:
    listed = """benchmark best chunk-size compress decompress device directory extract fast
        flush-every force from-archive help json keep list members memory no-name no-progress
        no-sparse output progress quiet range recover recursive repair rm row stdout suffix tar
        test threads to-stdout type uncompress verbose verify version"""
    released = listed.split()
    starts = [name[:size] for name in released for size in range(1, len(name))]
    contested = [
        start
        for start in starts
        if sum(name.startswith(start) for name in released) == 1
        and sum(name.startswith(start) for name in LONG_FLAGS) > 1
    ]
    for start in contested:
        assert "ambiguous" not in messages(f"lcz --{start}= --rm=", status=2)
    assert output("lcz --st data | unlcz --out=back; cat back") == numbers()
    assert "--directory: does not go with -c" in messages("lcz --ex -c -C d data", status=2)


def test_the_environment_gives_the_level_unless_a_flag_does() -> None:
    assert output("LCZ_LEVEL=1 lcz < data") == output("lcz -1 < data") != output("lcz < data")
    assert output("LCZ_LEVEL=1 lcz -5 < data") == output("LCZ_LEVEL= lcz < data")
    assert output("lcz < data | LCZ_LEVEL=x unlcz") == numbers()
    for wrong in ["0", "10", "fast"]:
        assert "LCZ_LEVEL: " in messages(f"LCZ_LEVEL={wrong} lcz data", status=2)


def test_the_last_level_wins() -> None:
    assert output("lcz -9 -1 -c data") == output("lcz --fast -c data")
    assert output("lcz -1 -9 -c data") == output("lcz --best -c data")


@pytest.mark.parametrize("size", ["65536", "64K", "64k", "64KB", "64KiB", "64kib", "0.0625M"])
def test_sizes_parse_as_people_type_them(size: str) -> None:
    listing = json.loads(output(f"lcz --chunk-size={size} data; lcz -lv --json data.lcz"))
    assert max(chunk["original_size"] for chunk in listing["chunks"]) == 65536


@pytest.mark.parametrize(
    "flags",
    [
        *(f"-{level}" for level in range(1, 10)),
        "--type=i32 --row=100",
        "--type=f64be",
        "--type=f32x3,u8,i24be --shape=10x20x30",
    ],
)
def test_levels_and_hints_round_trip(flags: str) -> None:
    assert output(f"lcz {flags} < data | unlcz") == numbers()


@pytest.mark.parametrize("shape", ["9x100", "9,100", "'(9, 100)'", "'(1, 9, 100,)'"])
def test_shapes_parse_as_people_type_them(shape: str) -> None:
    row = [number * number * 7919 % 65521 for number in range(100)]
    Path("image").write_bytes(struct.pack("<100i", *row) * 80)
    hinted = output(f"lcz -3 --gpu-decodable --type=i32 --shape={shape} < image")
    assert hinted == output("lcz -3 --gpu-decodable --type=i32 --row=100 < image")
    assert len(hinted) < len(output("lcz -3 --gpu-decodable --type=i32 < image"))


@pytest.mark.parametrize("command", ["lcz {} -o x.lcz text", "lcz {} --tar -o x.lcz text"])
def test_gpu_decodable_leaves_out_zstd(command: str) -> None:
    run("for i in {1..9000}; do echo a line of plain text; done > text")
    assert b"zstd" in output(command.format("") + "; lcz -lv x.lcz; rm x.lcz")
    assert b"zstd" not in output(command.format("--gpu-decodable") + "; lcz -lv x.lcz")


@pytest.mark.parametrize("flags", ["-T1", "-T7", "--memory=32M", "--verify", "--device=cpu"])
def test_resources_do_not_change_the_bytes(flags: str) -> None:
    run("cat data data data data data data data data > long")
    assert output(f"cat long | lcz {flags}") == output("lcz -c long")


def test_a_missing_gpu_is_an_error_only_when_demanded(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "cannot use gpu:0" in messages("lcz --device=gpu data")
    assert "cannot use gpu:0" in messages("LCZ_DEVICE=gpu lcz data")
    assert "LCZ_DEVICE" in messages("LCZ_DEVICE=tpu lcz data", status=2)
    assert files() == ["data"]
    assert re.search(r"on cpu \(.+\)", messages("LCZ_DEVICE=gpu lcz -v --device=auto data", 0))


def test_help_fits_one_screen() -> None:
    lines = output("lcz --help").decode().splitlines()
    assert 10 < len(lines) < 24
    assert max(map(len, lines)) <= 80


def test_version_is_printed() -> None:
    assert re.fullmatch(rb"lcz \d+\.\d+\.\d+\n", output("unlcz -V"))


@pytest.mark.parametrize("document", ["lcz.1", "completions/lcz", "completions/_lcz"])
def test_documents_name_exactly_the_flags_that_exist(document: str) -> None:
    text = (ROOT / "cli" / document).read_text().replace("\\-", "-").split(".SH EXAMPLES")[0]
    assert set(re.findall(r"--([a-z][a-z-]+)", text)) == LONG_FLAGS


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        ("lcz --ver", "--verbose --verify --version"),
        ("lcz --device = g", "gpu"),
        ("lcz --output-dir = da", ""),
        ("lcz da", "data data.lcz"),
        ("unlcz da", "data.lcz"),
        ("lcz -dc da", "data.lcz"),
    ],
)
def test_bash_completes(words: str, offers: str) -> None:
    script = f"""lcz data; set +e; source {ROOT}/cli/completions/lcz
        COMP_WORDS=({words}); COMP_CWORD={words.count(" ")}; _lcz {words.split()[0]}
        echo "${{COMPREPLY[@]}}" """
    assert sorted(output(script).decode().split()) == offers.split()


def test_start_up_loads_no_heavy_library() -> None:
    """With libarchive and what it loads in turn, a small file would take three times as long."""
    needed = output('objdump -p "$(command -v lcz)" | grep NEEDED').decode()
    assert "libc.so" in needed
    assert not re.search(r"libarchive|libcuda|libstdc\+\+", needed)
