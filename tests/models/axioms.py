"""The outcomes of a litmus program, from axioms over whole executions and with no notion of a
step. They are PTX's for strong accesses of one scope, with load buffering ruled out."""

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import permutations, product

WORDS = "xyz"

Edges = set[tuple[int, int]]
Outcome = tuple[int, ...]


@dataclass(frozen=True)
class Step:
    lane: int
    action: str
    order: str
    word: str
    operand: int = 0
    expected: int = 0

    def result(self, before: int) -> int:
        return {"add": before + self.operand, "or": before | self.operand}.get(
            self.action, self.operand
        )


def parse(program: str) -> list[Step]:
    """Such as "store x 1; store.release y 1 | load.acquire y; load x". A swap's operands are
    the value to store and then the one expected."""
    steps = []
    for lane, text in enumerate(program.split("|")):
        for name, *operands in (step.split() for step in text.split(";")):
            action, _, order = name.partition(".")
            word, *numbers = operands or [WORDS[0]]
            steps.append(Step(lane, action, order or "relaxed", word, *map(int, numbers)))
    return steps


def closure(edges: Edges) -> Edges:
    while more := {(a, d) for a, b in edges for c, d in edges if b == c} - edges:
        edges = edges | more
    return edges


def acyclic(edges: Edges) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for first, second in edges:
        sorter.add(second, first)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


@dataclass(frozen=True)
class Execution:
    """Steps go by their index. A read whose source is None has the word's initial zero."""

    steps: list[Step]
    chains: dict[str, tuple[int, ...]]  # each word's writes, in coherence order
    sources: dict[int, int | None]

    def value(self, write: int | None) -> int:
        return 0 if write is None else self.steps[write].result(self.value(self.sources.get(write)))

    def writes(self, index: int) -> bool:
        return index in self.chains[self.steps[index].word]

    def program_order(self) -> Edges:
        pairs = permutations(range(len(self.steps)), 2)
        return {(a, b) for a, b in pairs if a < b and self.steps[a].lane == self.steps[b].lane}

    def reads_from(self) -> Edges:
        return {(write, read) for read, write in self.sources.items() if write is not None}

    def communication(self) -> Edges:
        edges = self.reads_from()
        for chain in self.chains.values():
            edges |= set(zip(chain, chain[1:], strict=False))
        for read, write in self.sources.items():
            chain = self.chains[self.steps[read].word]
            later = chain if write is None else chain[chain.index(write) + 1 :]
            edges |= {(read, other) for other in later if other != read}
        return edges

    def synchronisation(self) -> Edges:
        """Only an atomic both reads and writes, so the closure is the observation order."""
        return {
            (write, read)
            for write, read in closure(self.reads_from())
            if self.steps[write].order in ("release", "acq_rel")
            and self.steps[read].order in ("acquire", "acq_rel")
        }

    def allowed(self, weak: bool) -> bool:
        for index, step in enumerate(self.steps):
            if step.action == "swap" and self.writes(index) != (
                self.value(self.sources[index]) == step.expected
            ):
                return False
        if not weak:
            return acyclic(self.program_order() | self.communication())
        fences = [index for index, step in enumerate(self.steps) if step.action == "fence"]
        orders = (set(zip(order, order[1:], strict=False)) for order in permutations(fences))
        return any(map(self.allowed_with, orders))

    def allowed_with(self, fence_order: Edges) -> bool:
        if not acyclic(self.program_order() | self.reads_from() | fence_order):
            return False
        causality = closure(self.program_order() | self.synchronisation() | fence_order)
        return not any((b, a) in causality for a, b in closure(self.communication()))

    def outcome(self) -> Outcome:
        reads = [self.value(self.sources[read]) for read in sorted(self.sources)]
        return (*reads, *(self.value((None, *self.chains[word])[-1]) for word in WORDS))


def with_chains(steps: list[Step], chains: dict[str, tuple[int, ...]]) -> Iterator[Execution]:
    """An atomic that writes has read the write just before its own."""
    choices = {}
    for index, step in enumerate(steps):
        chain = (None, *chains[step.word])
        if step.action not in ("store", "fence"):
            choices[index] = (chain[chain.index(index) - 1],) if index in chain else chain
    for sources in product(*choices.values()):
        yield Execution(steps, chains, dict(zip(choices, sources, strict=True)))


def executions(steps: list[Step]) -> Iterator[Execution]:
    choices = {"load": [False], "fence": [False], "swap": [False, True]}
    may_write = [choices.get(step.action, [True]) for step in steps]
    for writes in product(*may_write):
        by_word = [[i for i, s in enumerate(steps) if writes[i] and s.word == w] for w in WORDS]
        for chains in product(*map(permutations, by_word)):
            yield from with_chains(steps, dict(zip(WORDS, chains, strict=True)))


def outcomes(program: str, weak: bool) -> set[Outcome]:
    """Each is what the reads return, in the program's order, and then the words' last values."""
    found: set[Outcome] = set()
    for execution in executions(parse(program)):
        if execution.outcome() not in found and execution.allowed(weak):
            found.add(execution.outcome())
    return found
