"""Writes a sample to compress: a map of made-up temperatures, as 32-bit floats in rows."""

import argparse
import math
import random
from array import array
from pathlib import Path

ROWS = 1024
COLUMNS = 1440


def temperature(row: int, column: int, noise: float) -> float:
    """Kelvin to two decimals, as an instrument would report it."""
    climate = 250 + 50 * math.sin(math.pi * row / ROWS)
    weather = 8 * math.sin(column / 70 + 2 * math.cos(row / 45))
    return round(climate + weather + noise, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output: Path = parser.parse_args().output
    generator = random.Random(1)
    values = (
        temperature(row, column, generator.gauss(0, 0.05))
        for row in range(ROWS)
        for column in range(COLUMNS)
    )
    output.write_bytes(array("f", values).tobytes())


if __name__ == "__main__":
    main()
