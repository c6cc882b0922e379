"""What there is to prove, what is assumed, and which provers suit each file."""

import re
from dataclasses import dataclass
from pathlib import Path

PROOFS = Path(__file__).resolve().parent.parent
ROOT = PROOFS.parent
CORE = ROOT / "src" / "core"
PORT = [PROOFS / "port.h", *sorted(PROOFS.glob("port/*.h"))]
PROVED = [
    *sorted(CORE.glob("*.h")),
    *sorted(PROOFS.glob("theory/*.h")),
    *sorted(PROOFS.glob("theorems/*.h")),
]
LEMMAS = "lemmas"

# Z3 on plain goals is by far the quicker at frames and quantifiers, and cvc5 at remainders, bits
# and recursion. Each file gets the better one first, since a failed attempt costs all its steps.
ARITHMETIC = {
    "core/allocate",
    "core/bits",
    "core/cursor",
    "core/runs",
    "core/size_class",
    "theory/arithmetic",
    "theory/vacancies",
    "theorems/placement",
}

CONTRACT = re.compile(r"/\*?@(?:(?![*@]/).)*[*@]/\s*(?!return)(?:\w+[\s*]+)+(\w+)\(", re.S)


class ProofError(Exception):
    """The proofs could not be attempted, or their outcome cannot be trusted."""


@dataclass(frozen=True)
class Group:
    """Functions of one file, which one run of Frama-C proves."""

    name: str
    functions: list[str]

    @property
    def provers(self) -> list[str]:
        if self.name == LEMMAS:
            # Z3 with Why3's own driver is the best at products of two variables.
            return ["cvc5", "plain", "z3"]
        return ["cvc5", "plain"] if self.name in ARITHMETIC else ["plain", "cvc5"]


def contracts(path: Path) -> list[str]:
    """The functions that have a contract in a file."""
    return CONTRACT.findall(path.read_text())


def groups(wanted: set[str]) -> list[Group]:
    """The groups of the wanted functions, or of all if none is named."""
    everything = {LEMMAS: ["lemma"]} | {f"{p.parent.name}/{p.stem}": contracts(p) for p in PROVED}
    if unknown := wanted.difference(*everything.values()):
        raise ProofError(f"no contract for {', '.join(sorted(unknown))}")
    chosen = (
        Group(name, [function for function in functions if function in wanted or not wanted])
        for name, functions in everything.items()
    )
    return [group for group in chosen if group.functions]
