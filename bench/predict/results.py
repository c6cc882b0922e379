"""Writes scores in the form that every benchmark's results have."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from score import Score

Row = tuple[object, ...]
TIME_TITLES = "card case variant median_ms min_ms max_ms"


def time_rows(score: Score) -> Iterator[Row]:
    low, high = (bound / 1e6 for bound in score.bounds("time_ns"))
    yield score.card, score.case, "lanewise", low, low, high
    yield score.card, score.case, "measured", *[score.report["measured"]["time_ns"] / 1e6] * 3


def metric_rows(score: Score) -> Iterator[Row]:
    """A total that is 0 on both sides is left out. Only a range has an `_at_most`."""
    own = score.card, score.case
    for total, measured in score.report["measured"].items():
        low, high = score.bounds(total)
        if total != "time_ns" and measured is not None and measured + high > 0:
            yield *own, "measured", total, measured
            yield *own, "lanewise", total, low
            if high != low:
                yield *own, "lanewise", f"{total}_at_most", high
    if score.report["bound"] in ("memory", "l2", "latency"):
        yield *own, "lanewise", "memory_bound", 1


def write_table(path: Path, titles: str, rows: Iterable[Row]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([titles.split(), *rows])


def write_results(scores: list[Score], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    times = (row for score in scores for row in time_rows(score))
    write_table(folder / "predict.csv", TIME_TITLES, times)
    metrics = (row for score in scores for row in metric_rows(score))
    write_table(folder / "predict-metrics.csv", "card case variant metric value", metrics)
