"""Holds another system's lcz against that of an x86-64 Linux build.

It must give every vector its verdict, write the same bytes at every level, and restore them. Each
command takes many files, since an emulator is slow to start.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VECTORS = ROOT / "spec/vectors"
TIMEOUT = 300
VERDICTS = {
    "not-lcz": "not in lcz format",
    "truncated": "truncated: ",
    "corrupt": "corrupt data: ",
    "unsupported": "needs a newer version",
    "wrong-base": "wrong base: ",
}


class Tool:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self.command = command
        self.environment = {**os.environ, **environment, "LCZ_DEVICE": "cpu"}

    def run(self, *words: str, status: int = 0, stdin: bytes = b"") -> tuple[bytes, str]:
        result = subprocess.run(
            [*self.command, *words],
            input=stdin,
            capture_output=True,
            env=self.environment,
            timeout=TIMEOUT,
            check=False,
        )
        said = result.stderr.decode()
        require(result.returncode == status, f"{words[:4]}: status {result.returncode}: {said}")
        return result.stdout, said


def require(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"compare: {complaint}")


def require_same_files(ours: Path, theirs: Path, complaint: str) -> None:
    names = sorted(os.listdir(ours))
    require(bool(names) and names == sorted(os.listdir(theirs)), f"{complaint}: other names")
    wrong = [name for name in names if (ours / name).read_bytes() != (theirs / name).read_bytes()]
    require(not wrong, f"{complaint}: {', '.join(wrong)}")


def check_vectors(native: Tool, other: Tool) -> int:
    """tests/spec holds the native tool's output against the manifests' hashes."""
    shutil.copytree(VECTORS, "vectors")
    rows = [
        line.split("\t")
        for manifest in sorted(VECTORS.glob("manifest*.tsv"))
        for line in manifest.read_text().splitlines()[1:]
    ]
    for row in rows:
        Path("vectors", row[0]).rename(place := Path("v", row[1], row[0].replace("/", "-")))
        row[0] = place.name
    base = "--base=vectors/base/base.bin"
    native.run("-dr", base, "--output-dir=ours", "v/good")
    other.run("-dr", base, "--output-dir=theirs", "v/good")
    require_same_files(Path("ours/good"), Path("theirs/good"), "vectors decode otherwise")
    for verdict, words in VERDICTS.items():
        lines = other.run("-tqr", base, f"v/{verdict}", status=1)[1].splitlines()
        for name in (row[0] for row in rows if row[1] == verdict):
            told = [line for line in lines if f"{name}: " in line]
            require(len(told) == 1 and words in told[0], f"{name} is not {verdict}: {told}")
    return len(rows)


def check_flags(native: Tool, other: Tool, folder: str, *flags: str) -> None:
    native.run("-r", *flags, "--output-dir=ours", folder)
    other.run("-r", *flags, "--output-dir=theirs", folder)
    require_same_files(Path("ours", folder), Path("theirs", folder), f"{flags} write other bytes")
    other.run("-dr", *flags, "--output-dir=restored", f"ours/{folder}")
    require_same_files(Path(folder), Path("restored", folder), f"{flags} restore other bytes")
    for made in ["theirs", "restored"]:
        shutil.rmtree(made)
    shutil.rmtree("ours")


def make_samples(size: int) -> list[Path]:
    source = ROOT / "tests/systems/samples.c"
    subprocess.run(["cc", "-O1", f"-I{ROOT}", source, "-lm", "-o", "make-samples"], check=True)
    os.mkdir("samples")
    subprocess.run(["../make-samples", str(size), "1"], cwd="samples", check=True)
    return sorted(Path("samples").iterdir())


def check_streams(native: Tool, other: Tool, samples: list[Path]) -> None:
    """One long input, so that threads, pipes, random access and a base have work to do."""
    whole = b"".join(path.read_bytes() for path in samples)
    packed = native.run(stdin=whole)[0]
    require(other.run("-T4", stdin=whole)[0] == packed, "a pipe gives other bytes")
    require(other.run("-d", "-T4", stdin=packed)[0] == whole, "a pipe restores other bytes")
    Path("whole.lcz").write_bytes(packed)
    start, size = len(whole) // 3, len(whole) // 2
    part = other.run(f"--range={start}:{size}", "whole.lcz")[0]
    require(part == whole[start : start + size], "a range has other bytes")
    listings = [json.loads(tool.run("-lv", "--json", "whole.lcz")[0]) for tool in (native, other)]
    require(listings[0] == listings[1], "the chunks are described otherwise")
    changed = bytearray(whole)
    changed[::97] = bytes(byte ^ 1 for byte in whole[::97])
    os.mkdir("later")
    Path("later/whole").write_bytes(changed)
    check_flags(native, other, "later", "--base=whole.lcz", "-T4")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bytes", type=int, default=70_001, help="of each kind of data")
    parser.add_argument(
        "--zstd",
        type=Path,
        help="a libzstd.so for the native tool, of the version that the other one has",
    )
    parser.add_argument("build", type=Path, help="the folder of the native lcz")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="with absolute paths")
    chosen = parser.parse_args()
    preload = {"LD_PRELOAD": str(chosen.zstd.resolve())} if chosen.zstd else {}
    native, other = Tool([str(chosen.build.resolve() / "lcz")], preload), Tool(chosen.command, {})
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for verdict in ["good", *VERDICTS]:
            Path("v", verdict).mkdir(parents=True)
        count = check_vectors(native, other)
        samples = make_samples(chosen.bytes)
        for level in range(1, 10):
            check_flags(native, other, "samples", f"-{level}")
        check_streams(native, other, samples)
    print(f"{count} vectors, and the same bytes for {len(samples)} kinds of data at 9 levels")


if __name__ == "__main__":
    main()
