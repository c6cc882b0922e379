"""Recorded counters: a file for each card, laid out as `ncu --csv --page raw` prints them."""

import csv
from pathlib import Path

from launch import HERE

FOLDER = HERE / "counters"
CARD = "device__attribute_display_name"
Row = dict[str, str]


def read(path: Path) -> tuple[Row, list[Row]]:
    """The units, and the launches."""
    with path.open(newline="") as file:
        units, *launches = csv.DictReader(file)
    return units, launches


def write(path: Path, units: Row, launches: list[Row]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, units, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows([units, *launches])
