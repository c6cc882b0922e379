"""Rewrites the figures in the docs from paper/results/. With --check, only compares them."""

import csv
import re
import sys
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PAGES = ("README.md", "docs/performance.md", "docs/mutants.md")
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


def table(header: list[str], rows: list[list[str]], rule: str = "---:") -> str:
    lines = [header, ["---"] + [rule] * (len(header) - 1), *rows]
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


def catch(row: dict[str, str]) -> str:
    if row["outcome"] != "caught":
        return {"passed": "missed"}.get(row["outcome"], row["outcome"])
    name, space, remark = row["caught_by"].partition(" ")
    return f"`{name}`{space}{remark}"


def catches(name: str) -> str:
    """The table of `make NAME RECORD=1`."""
    if not (REPOSITORY / "paper/results" / f"{name}.csv").exists():
        return f"`make {name} RECORD=1` has not been run.\n"
    rows = rows_of(f"{name}.csv")
    checkers = list(dict.fromkeys(row["checker"] for row in rows))
    lines: dict[str, list[str]] = {}
    for row in rows:
        about = [f"`{row['mutant']}`", f"{row['fault']}, in `{row['function']}`"]
        lines.setdefault(row["mutant"], about).append(catch(row))
    totals = [
        f"{checker} {sum(row['checker'] == checker and row['outcome'] == 'caught' for row in rows)}"
        for checker in checkers
    ]
    where = f", on an {rows[0]['card']}" if "card" in rows[0] else ""
    summary = f"Caught, of {len(lines)} mutants{where}: {', '.join(totals)}.\n"
    return table(["Mutant", "Fault", *checkers], list(lines.values()), "---") + "\n" + summary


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
    blocks |= {"mutants": catches("mutants"), "mutants_gpu": catches("mutants-gpu")}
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
