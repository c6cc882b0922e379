"""Prints results as they come: a table for people, or TAP for tests/run.sh."""

from abc import ABC, abstractmethod
from textwrap import indent

from runner.search import Result


def bounds_of(result: Result) -> list[str]:
    return [f"{name}={values}" for name, values in result.bounds.items()]


class Report(ABC):
    def __init__(self) -> None:
        self.count = 0
        self.failures = 0

    def add(self, result: Result) -> None:
        self.count += 1
        self.failures += not result.passed
        print(self.entry(result), flush=True)

    def close(self) -> bool:
        """Returns whether everything passed."""
        print(self.summary())
        return self.failures == 0

    @abstractmethod
    def entry(self, result: Result) -> str: ...

    @abstractmethod
    def summary(self) -> str: ...


class Table(Report):
    """One search checks all of its properties, so they share its bounds, states and time."""

    def __init__(self, show_caught: bool) -> None:
        super().__init__()
        self.show_caught = show_caught
        print(f"{'search, bounds / property':<68}{'states':>12}{'time':>9}  verdict")

    def entry(self, result: Result) -> str:
        states = f"{result.states:,}" if result.states else "-"
        figures = f"{states:>12}{result.seconds:>7.1f} s  {result.verdict.value}"
        lines = [f"{result.name}  {' '.join(bounds_of(result))}"]
        lines += [f"    {name:<64}{figures}" for name in result.properties or ["all"]]
        if result.detail and (self.show_caught or not result.passed):
            lines.append(indent(result.detail, "        "))
        return "\n".join(lines)

    def summary(self) -> str:
        return f"{self.count - self.failures} passed, {self.failures} failed"


class Tap(Report):
    def entry(self, result: Result) -> str:
        line = (
            f"{self.count} - {result.name} {' '.join(bounds_of(result))}: "
            f"{', '.join(result.properties)} {result.verdict.value} ({result.states} states)"
        )
        return f"ok {line}" if result.passed else f"not ok {line}\n{indent(result.detail, '# ')}"

    def summary(self) -> str:
        return f"1..{self.count}"
