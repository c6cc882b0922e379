"""A claim: a figure that one function computes from any folder of results, and its bound."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from rendering.results import figure_beside, rows_of


class Relation(Enum):
    AT_LEAST = "at least"
    AT_MOST = "at most"
    SAME = "the same"
    ALL = "all"  # of a share, whatever is recorded


@dataclass(frozen=True)
class Figure:
    value: float
    text: str


def share(part: int, whole: int) -> Figure:
    return Figure(100 * part / whole, f"{part:,} of {whole:,}")


def share_of(answers: Iterable[bool]) -> Figure:
    listed = list(answers)
    return share(sum(listed), len(listed))


def cards_in(name: str) -> Callable[[Path], set[str]]:
    return lambda folder: {row["card"] for row in rows_of(name, folder)}


@dataclass(frozen=True)
class Claim:
    name: str
    statement: str
    steps: tuple[str, ...]
    measure: Callable[[Path], Figure | float]
    relation: Relation = Relation.AT_LEAST
    target: float | None = None
    tolerance: float = 0  # as a share of the recorded figure
    unit: str = "%"
    # Only for a figure that depends on the card: those that a folder's results are from.
    cards: Callable[[Path], set[str]] | None = None
    needs_real_graphs: bool = False

    def figure_in(self, folder: Path) -> Figure | None:
        """None, if the results lack it."""
        try:
            found = self.measure(folder)
        except (LookupError, ValueError, ZeroDivisionError, FileNotFoundError):
            return None
        if isinstance(found, Figure):
            return found
        if not math.isfinite(found):
            return None
        return Figure(found, figure_beside(found, self.target) + self.unit)

    def is_within(self, found: Figure, bound: float) -> bool:
        return found.value >= bound if self.relation is Relation.AT_LEAST else found.value <= bound

    def misses_target(self, found: Figure) -> bool:
        return self.target is not None and not self.is_within(found, self.target)

    def bound(self, recorded: Figure) -> float:
        """The looser of the target, and the recorded figure with its tolerance."""
        sign = -1 if self.relation is Relation.AT_LEAST else 1
        near = recorded.value * (1 + sign * self.tolerance)
        return near if self.target is None else sign * max(sign * near, sign * self.target)

    def holds(self, fresh: Figure, recorded: Figure | None) -> bool:
        if self.relation is Relation.ALL:
            return fresh.value == 100
        if recorded is None or self.relation is Relation.SAME:
            return fresh == recorded
        return self.is_within(fresh, self.bound(recorded))

    def limit(self, bound: float) -> str:
        return f"{self.relation.value} {float(f'{bound:.3g}'):,g}{self.unit}"

    def passes_at(self, recorded: Figure | None) -> str:
        if recorded is None or self.relation in (Relation.SAME, Relation.ALL):
            return self.relation.value
        return self.limit(self.bound(recorded))
