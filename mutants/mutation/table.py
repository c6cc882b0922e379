"""The verdict on each mutant, as a table for people and as a CSV file."""

import csv
from dataclasses import dataclass
from pathlib import Path

from mutation.faults import Mutant
from mutation.findings import Finding, Outcome

NAME_WIDTH = 24
# Wide enough for a property and most goals. A test's name comes last, where any length fits.
CELL_WIDTHS = {"SPIN": 23, "WP": 38}


def cell(finding: Finding) -> str:
    return finding.detail if finding.outcome is Outcome.CAUGHT else f"({finding.outcome.value})"


@dataclass(frozen=True)
class Row:
    mutant: Mutant
    findings: dict[str, Finding]

    @property
    def verdict(self) -> str:
        outcomes = {finding.outcome for finding in self.findings.values()}
        if Outcome.ERROR in outcomes:
            return "ERROR"
        return "caught" if Outcome.CAUGHT in outcomes else "SURVIVED"


def print_line(name: str, verdict: str, cells: dict[str, str]) -> None:
    padded = [text.ljust(CELL_WIDTHS.get(checker, 0)) for checker, text in cells.items()]
    print(" ".join([name.ljust(NAME_WIDTH), verdict.ljust(9), *padded]).rstrip(), flush=True)


def print_findings(name: str, verdict: str, findings: dict[str, Finding]) -> None:
    print_line(name, verdict, {checker: cell(finding) for checker, finding in findings.items()})
    errors = [finding.detail for finding in findings.values() if finding.outcome is Outcome.ERROR]
    for detail in dict.fromkeys(errors):
        print(f"    {detail}", flush=True)


def write_csv(path: Path, rows: list[Row], extra: dict[str, str]) -> None:
    """`extra` has further columns, the same in every row."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*extra, "mutant", "fault", "function", "checker", "outcome", "caught_by"])
        for row in rows:
            about = [*extra.values(), row.mutant.name, row.mutant.fault, row.mutant.function]
            for checker, finding in row.findings.items():
                writer.writerow([*about, checker, finding.outcome.value, finding.detail])
