"""Rewrites the figures in the docs from paper/results/. With --check, only compares them."""

import csv
import re
import sys
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PAGES = ("README.md", "docs/performance.md")
BLOCK = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)

HEAPS = ("tree", "random", "array", "lists", "list", "javac", "dom")
ALLOCATIONS = ("alloc16", "alloc_mixed", "alloc_reused", "alloc_large")
SWITCHED_OFF = (
    "no_parallel_arrays",
    "no_list_steps",
    "no_parallel_regions",
    "no_frontier_queue",
    "no_queue_no_parallel_regions",
)


def rows_of(name: str) -> list[dict[str, str]]:
    with (REPOSITORY / "paper/results" / name).open(newline="") as file:
        return list(csv.DictReader(file))


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


@dataclass
class Results:
    card: str
    medians: dict[tuple[str, str], float]
    metrics: dict[tuple[str, str, str], float]

    def time(self, case: str, variant: str) -> str:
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

    def billions_per_second(self, case: str) -> str:
        return figure(self.metric(case, "allocations") / self.medians[case, "lanewise"] / 1e6)


def headline(results: Results) -> str:
    heaps = {
        "tree": "A binary tree of 2^24 objects",
        "random": "A random graph of 2^24 objects",
        "javac": "The Java compiler's heap",
        "list": "One list of 2^24 objects",
    }
    markers = results.metrics["tree", "boehm", "markers"]
    return (
        table(
            ["Whole pause, ms", f"Lanewise, {results.card}", f"Boehm, {markers:.0f} cores"],
            [[name, *results.times(case, "lanewise", "boehm")] for case, name in heaps.items()],
        )
        + f"\nKernels allocate {results.billions_per_second('alloc16')} billion 16-byte objects a "
        + f"second, or {results.billions_per_second('alloc_mixed')} billion of 16 to 256 bytes.\n"
    )


def pauses(results: Results) -> str:
    variants = ["lanewise", "floor", "boehm", "sequential"]
    header = ["ms", "Live objects", "Rounds", *variants, "× floor", "× faster than Boehm"]
    rows = [
        [
            case,
            f"{results.metric(case, 'live_objects'):,.0f}",
            f"{results.metric(case, 'rounds'):,.0f}",
            *results.times(case, *variants),
            results.ratio(case, "lanewise", "floor"),
            results.ratio(case, "boehm", "lanewise"),
        ]
        for case in HEAPS
    ]
    return table(header, rows)


def techniques(results: Results) -> str:
    variants = ["lanewise", *SWITCHED_OFF]
    return table(["ms", *variants], [[case, *results.times(case, *variants)] for case in HEAPS])


def allocation(results: Results) -> str:
    variants = ["lanewise", "device_malloc", "collection"]
    rows = [
        [case, *results.times(case, *variants), results.billions_per_second(case)]
        for case in ALLOCATIONS
    ]
    return table(["ms", *variants, "Billions a second"], rows)


def main() -> int:
    times = rows_of("heap.csv")
    results = Results(
        times[0]["card"],
        {(row["case"], row["variant"]): float(row["median_ms"]) for row in times},
        {
            (row["case"], row["variant"], row["metric"]): float(row["value"])
            for row in rows_of("heap-metrics.csv")
        },
    )
    blocks = {part.__name__: part(results) for part in (headline, pauses, techniques, allocation)}
    blocks["card"] = f"The figures below were measured on an {results.card}.\n"
    for page in PAGES:
        old = (REPOSITORY / page).read_text()
        new = BLOCK.sub(lambda found: found[1] + blocks[found[2]] + found[3], old)
        if new != old and "--check" in sys.argv:
            print(f"{page} differs from paper/results/: run {sys.argv[0]}", file=sys.stderr)
            return 1
        if new != old:
            (REPOSITORY / page).write_text(new)
    return 0


if __name__ == "__main__":
    sys.exit(main())
