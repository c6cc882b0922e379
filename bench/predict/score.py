"""Compares each case with its recorded counters, and the whole corpus with the targets."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import counters
from prepare import Prepared


@dataclass(frozen=True)
class Score:
    case: str
    card: str
    report: dict[str, Any]  # as `compare --json` prints it

    def bounds(self, total: str) -> tuple[float, float]:
        if self.report["totals"][total] is not None:
            return self.report["totals"][total], self.report["totals"][total]
        low, high = self.report["ranges"][total]
        return low, float("inf") if high is None else high


def score(lanewise: Path, cases: list[Prepared], recording: Path) -> list[Score]:
    """Leaves out the cases that the recording lacks."""
    units, launches = counters.read(recording)
    recorded = {launch["Case"]: launch for launch in launches}

    def compare(case: Prepared) -> Score:
        # Cases may share a kernel and a shape, by which `compare` finds a launch.
        own = case.launch.with_suffix(".csv")
        counters.write(own, units, [recorded[case.name]])
        card = recorded[case.name][counters.CARD]
        options = ["--counters", str(own), "--card", card, "--json"]
        output = subprocess.check_output([str(lanewise), "compare", *case.arguments(), *options])
        return Score(case.name, card, json.loads(output))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compare, [case for case in cases if case.name in recorded]))
