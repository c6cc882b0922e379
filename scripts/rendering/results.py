"""Reading paper/results/, and writing figures and tables."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
RECORDED = REPOSITORY / "paper/results"
NOT_RECORDED = "`make bench` has not recorded these.\n"


def rows_of(name: str, folder: Path = RECORDED) -> list[dict[str, str]]:
    """No rows, if the file has not been recorded."""
    path = folder / name
    if not path.exists():
        return []
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def figure_beside(value: float, target: float | None) -> str:
    """With more digits, if three would not show on which side of its target it lies."""
    is_hidden = target is not None and value != target and figure(value) == figure(target)
    return f"{value:,.5g}" if is_hidden else figure(value)


def table(header: list[str], rows: list[list[str]], rule: str = "---:") -> str:
    if not rows:
        return NOT_RECORDED
    lines = [header, ["---"] + [rule] * (len(header) - 1), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


@dataclass
class Results:
    card: str
    medians: dict[tuple[str, str], float]
    metrics: dict[tuple[str, str, str], float]

    def recorded(self, cases: Iterable[str]) -> list[str]:
        return [case for case in cases if (case, "lanewise") in self.medians]

    def time(self, case: str, variant: str) -> str:
        if (case, variant) not in self.medians:
            return ""
        bounded = any(
            (case, variant, f"extrapolated_from_{unit}") in self.metrics
            for unit in ("objects", "allocations")
        )
        return figure(self.medians[case, variant]) + ("†" if bounded else "")

    def times(self, case: str, *variants: str) -> list[str]:
        return [self.time(case, variant) for variant in variants]

    def ratio(self, case: str, slower: str, faster: str) -> str:
        return figure(self.medians[case, slower] / self.medians[case, faster])

    def metric(self, case: str, name: str) -> float:
        return self.metrics[case, "lanewise", name]

    def count(self, case: str, name: str) -> str:
        return f"{self.metric(case, name):,.0f}"

    def measured_on(self) -> str:
        return (
            f"The figures below were measured on an {self.card}.\n" if self.card else NOT_RECORDED
        )


def results_of(part: str, folder: Path = RECORDED) -> Results:
    times = rows_of(f"{part}.csv", folder)
    return Results(
        times[0]["card"] if times else "",
        {(row["case"], row["variant"]): float(row["median_ms"]) for row in times},
        {
            (row["case"], row["variant"], row["metric"]): float(row["value"])
            for row in rows_of(f"{part}-metrics.csv", folder)
        },
    )
