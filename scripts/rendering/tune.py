"""The tuner's tables."""

import math
import statistics
from collections.abc import Callable

from rendering.results import (
    NOT_RECORDED,
    Results,
    figure,
    figure_beside,
    results_of,
    rows_of,
    table,
)

VARIANTS = ["lanewise", "best", "conventional", "naive"]
SETS = {"fitted": "Fitted", "held_out": "Held out", "all": "All"}
# A title, and whether the figure should be at least or at most the limit.
TARGETS = {
    "percent_within_10_percent": ("Nests within 10% of `best`, %", "at least", 80),
    "times_best": ("Time over `best`'s", "at most", 1.05),
    "times_naive": ("Speed over `naive`'s", "at least", 3),
    "times_conventional": ("Speed over `conventional`'s", "at least", 1.3),
}
# Each technique's gain is the time of the variant that lacks it over that of the one that has it.
TECHNIQUES = {
    "Mapping": ("conventional", "mapping_only"),
    "Spaces": ("without_spaces", "lanewise"),
    "Vectors and layouts": ("without_vectors", "lanewise"),
}
HEADLINE = {
    "gemm": "A matrix product, 2,048³",
    "matvec": "A matrix of 8,192² by a vector",
    "convolution": "A 5 × 5 filter over 6,000² pixels",
    "particles": "20 steps of 4 million particles, as structs",
}


def nests(results: Results, held_out: bool | None = None) -> list[str]:
    return [
        case
        for (case, _, metric), value in results.metrics.items()
        if metric == "held_out" and held_out in (None, bool(value))
    ]


def target_table(results: Results) -> str:
    def cell(name: str, metric: str) -> str:
        _, relation, limit = TARGETS[metric]
        found = results.metric(name, metric)
        is_met = found >= limit if relation == "at least" else found <= limit
        shown = figure_beside(found, limit)
        return shown if is_met else f"**{shown}, missed**"

    rows = [
        [title, f"{relation} {limit}", *(cell(name, metric) for name in SETS)]
        for metric, (title, relation, limit) in TARGETS.items()
    ]
    slowest = [
        figure(max(results.metric(case, "tuning_ms") for case in nests(results, held_out)))
        for held_out in (False, True, None)
    ]
    rows.append(["The longest tuning, ms", "at most 2,000", *slowest])
    return table(["", "Target", *SETS.values()], rows)


def time_table(results: Results, title: str, cases: list[str]) -> str:
    rows = [
        [
            f"`{case}`",
            figure(results.metric(case, "predicted_ms")),
            *results.times(case, *VARIANTS),
            f"{results.metrics[case, 'best', 'candidates']:,.0f}",
        ]
        for case in cases
    ]
    return table([title, "Predicted", *(f"`{one}`" for one in VARIANTS), "Candidates"], rows)


def technique_table(results: Results) -> str:
    rows = [
        [f"`{case}`", *(results.ratio(case, *pair) for pair in TECHNIQUES.values())]
        for case in nests(results)
    ]
    return table(["Gain", *TECHNIQUES], rows)


def accuracy(results: Results) -> str:
    candidates = rows_of("tune-candidates.csv")

    def error(held_out: bool) -> str:
        cases = nests(results, held_out)
        logs = [
            abs(math.log(float(row["predicted_ms"]) / float(row["measured_ms"])))
            for row in candidates
            if row["case"] in cases
        ]
        return figure(math.exp(statistics.median(logs)))

    return (
        f"Of {len(candidates):,} candidates, the median one's predicted time is off by a factor of "
        f"{error(False)} in the fitted\nnests, and of {error(True)} in the others.\n"
    )


def headline(results: Results) -> str:
    header = ["ms", f"Tuned, {results.card}", "Innermost loop on x", "Outermost loop on x"]
    rows = [
        [title, *results.times(case, "lanewise", "conventional", "naive")]
        for case, title in HEADLINE.items()
    ]
    over_best, over_usual = (
        figure(results.metric("held_out", metric))
        for metric in ("times_best", "times_conventional")
    )
    return table(header, rows) + (
        f"\nOn nests that the model was not fitted to, its choice is {over_usual} times as fast as "
        f"the usual mapping,\nand takes {over_best} times as long as the best that timing every "
        "candidate finds.\n"
    )


def blocks() -> dict[str, str]:
    results = results_of("tune")
    makers: dict[str, Callable[[], str]] = {
        "tune_targets": lambda: f"{results.measured_on()}\n{target_table(results)}",
        "tune_fitted": lambda: time_table(results, "Fitted, ms", nests(results, False)),
        "tune_held_out": lambda: time_table(results, "Held out, ms", nests(results, True)),
        "tune_techniques": lambda: technique_table(results),
        "tune_accuracy": lambda: accuracy(results),
        "tune_headline": lambda: headline(results),
    }
    return {name: make() if results.card else NOT_RECORDED for name, make in makers.items()}
