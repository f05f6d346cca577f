#!/usr/bin/env python3
"""Writes valid lcz files that the encoder would never choose, as DIR/<seed>.lcz."""

import argparse
from pathlib import Path

from random_file import MAIN_PAYLOADS, generate, generate_damaged
from random_sections import SMALLEST_CHUNK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="that of the first file")
    parser.add_argument("--count", type=int, default=1)
    parser.add_argument(
        "--max-size",
        metavar="BYTES",
        type=int,
        default=8192,
        help="the most original bytes in a chunk; one chunk of each file comes near it",
    )
    parser.add_argument("--pipeline", type=int, choices=MAIN_PAYLOADS, help="of that chunk")
    parser.add_argument("--gpu-decodable", action="store_true", help="mark all frames so")
    parser.add_argument(
        "--damaged",
        action="store_true",
        help="write one chunk with a flipped bit under its checks, as DIR/<seed>-<verdict>.lcz",
    )
    options = parser.parse_args()
    if not SMALLEST_CHUNK <= options.max_size <= 2**21:
        parser.error(f"--max-size must be from {SMALLEST_CHUNK} to {2**21}")
    options.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(options.seed, options.seed + options.count):
        if options.damaged:
            file, verdict, _ = generate_damaged(seed, options.max_size, options.pipeline)
            (options.folder / f"{seed}-{verdict}.lcz").write_bytes(file)
        else:
            file, _ = generate(seed, options.max_size, options.gpu_decodable, options.pipeline)
            (options.folder / f"{seed}.lcz").write_bytes(file)


if __name__ == "__main__":
    main()
