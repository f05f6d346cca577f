"""For scripts/build-wheel: gathers the licences of conda's packages, and checks the wheel."""

import argparse
import io
import json
import re
import shutil
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

MOST_BYTES = 30_000_000
NEEDED = ("lcz/liblcz.so", "lcz/bin/lcz", "lcz/bin/lcz-archive", "lcz/plugins/libH5Zlcz.so")


def packages(prefix: Path) -> list[dict[str, Any]]:
    """Those that hold a library."""
    records = (json.loads(path.read_text()) for path in sorted(prefix.glob("conda-meta/*.json")))
    return [record for record in records if any(f.startswith("lib/lib") for f in record["files"])]


def gather_licences(prefix: Path, folder: Path) -> None:
    folder.mkdir()
    lines = ["lcz is linked against these packages of conda-forge, whose recipes name the sources."]
    for package in packages(prefix):
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
        for file in package["files"]:
            if file.startswith("share/licenses/"):
                (folder / package["name"]).mkdir(exist_ok=True)
                shutil.copy(prefix / file, folder / package["name"])
        lines.append("{name} {version} {build}: {license}".format(**package))
    (folder / "PACKAGES.txt").write_text("\n".join(lines) + "\n")


def search_paths(binary: Any) -> Iterator[str]:
    for tag in binary.get_section_by_name(".dynamic").iter_tags():
        if path := getattr(tag, "rpath", "") or getattr(tag, "runpath", ""):
            yield from path.split(":")


def faults(prefix: Path, path: Path, has_gpu: bool) -> Iterator[str]:
    if path.stat().st_size >= MOST_BYTES:
        yield f"it has {path.stat().st_size:,} bytes, and must stay under {MOST_BYTES:,}"
    with zipfile.ZipFile(path) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    yield from (f"{name} is missing" for name in NEEDED if name not in files)
    binaries: dict[str, Any] = {
        name: ELFFile(io.BytesIO(data)) for name, data in files.items() if data[:4] == b"\x7fELF"
    }
    with_gpu_code = [name for name in binaries if binaries[name].has_section(".nv_fatbin")]
    if with_gpu_code != ["lcz/liblcz.so"] * has_gpu:
        yield f"the GPU code is in {with_gpu_code}"
    owners = {file: package["name"] for package in packages(prefix) for file in package["files"]}
    for name, binary in binaries.items():
        for folder in search_paths(binary):
            if not folder.startswith("$ORIGIN"):
                yield f"{name} looks for libraries in {folder}"
        if name.startswith("lcz.libs/"):
            # auditwheel adds a hash to the name.
            owner = owners.get("lib/" + re.sub(r"-[0-9a-f]{8}\.", ".", Path(name).name))
            if not any(f".dist-info/licenses/{owner}/" in other for other in files):
                yield f"{name} has no licence"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("licences", "check"))
    parser.add_argument("prefix", type=Path, help="the environment of the libraries")
    parser.add_argument("path", type=Path, help="the folder to make, or the wheel to check")
    parser.add_argument("--without-gpu", action="store_true")
    given = parser.parse_args()
    if given.job == "licences":
        gather_licences(given.prefix, given.path)
    elif found := list(faults(given.prefix, given.path, not given.without_gpu)):
        sys.exit("\n".join(f"{given.path.name}: {fault}" for fault in found))


if __name__ == "__main__":
    main()
