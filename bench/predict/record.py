"""Runs cases on the GPU under Nsight Compute, and keeps each one's counters."""

import csv
import re
import subprocess
from pathlib import Path

from launch import HERE
from prepare import Prepared

COUNTERS = HERE / "counters"
CARD = COUNTERS / "card.txt"
NCU = ["ncu", "--csv", "--print-units", "base", "--clock-control", "none"]
# The other columns describe the machine and the process.
COLUMNS = ["ID", "Kernel Name", "Block Size", "Grid Size", "Metric Name", "Metric Unit", "Metric Value"]
# The profiler takes seconds to start, but prints nothing until its program has ended.
BATCH = 40


def compared_metrics(lanewise: Path, case: Prepared) -> str:
    """Those of the command that `compare` suggests when it has no counters to read."""
    command = [str(lanewise), "compare", *case.arguments(), "--counters", "/dev/null"]
    refusal = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    return str(re.findall(r"--metrics (\S+)", refusal)[0])


def profile(launches: Path, batch: list[Prepared], metrics: str) -> list[list[dict[str, str]]]:
    """The rows of each launch, up to the first that failed."""
    paths = [str(path) for case in batch for path in (case.ptx, case.launch)]
    command = [*NCU, "--print-kernel-base", "mangled", "--metrics", metrics, str(launches), *paths]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    found: dict[str, list[dict[str, str]]] = {}
    for row in csv.DictReader(line for line in output.splitlines() if line.startswith('"')):
        found.setdefault(row["ID"], []).append(row)
    return [rows for rows in found.values() if rows[0]["Metric Value"] not in ("nan", "n/a")]


def save(case: Prepared, rows: list[dict[str, str]]) -> None:
    with (COUNTERS / f"{case.name}.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore", quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writeheader()
        writer.writerows(row | {"ID": "0"} for row in rows)


def record(cases: list[Prepared], launches: Path, metrics: str) -> list[str]:
    """Returns the cases that could not be recorded."""
    query = ["nvidia-smi", "--id=0", "--query-gpu=name", "--format=csv,noheader"]
    CARD.write_text(subprocess.run(query, capture_output=True, text=True, check=True).stdout)
    failed = []
    while cases:
        batch = cases[:BATCH]
        profiled = profile(launches, batch, metrics)
        for case, rows in zip(batch, profiled, strict=False):
            save(case, rows)
        faulty = batch[len(profiled) :][:1]
        failed += [case.name for case in faulty]
        cases = cases[len(profiled) + len(faulty) :]
    return failed
