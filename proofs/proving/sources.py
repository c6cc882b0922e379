"""What there is to prove, what is assumed, and which provers suit each file."""

import re
import subprocess
from dataclasses import dataclass, replace
from functools import cache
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
# What Frama-C reads for each part of the library. A header that two read belongs to the first.
PARTS = {
    "heap": "proofs/core.c",
    "permute": "proofs/permute.c",
    "waitfree": "proofs/waitfree.c",
    "schedule": "proofs/schedule.c",
}
# In these parts, unsigned arithmetic that wraps and a cast that loses bits are errors too.
NEVER_WRAP = {"schedule"}

# Z3 on plain goals is by far the quicker at frames and quantifiers, and cvc5 at remainders, bits
# and recursion. Each file gets the better one first, since a failed attempt costs all its steps.
ARITHMETIC = {
    "core/allocate",
    "core/bank_schedule",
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

    part: str
    name: str
    functions: list[str]

    @property
    def is_lemmas(self) -> bool:
        return self.name.endswith(LEMMAS)

    @property
    def provers(self) -> list[str]:
        if self.is_lemmas:
            # Z3 with Why3's own driver is the best at products of two variables.
            return ["cvc5", "plain", "z3"]
        return ["cvc5", "plain"] if self.name in ARITHMETIC else ["plain", "cvc5"]


def contracts(path: Path) -> list[str]:
    """The functions that have a contract in a file."""
    return CONTRACT.findall(path.read_text())


def preprocessor_flags(include: Path = ROOT / "include") -> list[str]:
    return [f"-I{include}", f"-I{ROOT}", '-DLW_PORT_HEADER="proofs/port.h"']


@cache
def headers(part: str) -> set[Path]:
    command = ["gcc", "-MM", "-H", *preprocessor_flags(), PARTS[part]]
    listing = subprocess.run(command, cwd=ROOT, text=True, capture_output=True, check=False)
    if listing.returncode != 0:
        raise ProofError(listing.stderr)
    return {(ROOT / name).resolve() for name in re.findall(r"^\.+ (.+)", listing.stderr, re.M)}


def part_of(path: Path) -> str:
    for part in PARTS:
        if path in headers(part):
            return part
    raise ProofError(f"no file of proofs/parts includes {path.relative_to(ROOT)}")


def lemmas(path: Path) -> list[str]:
    return re.findall(r"\blemma (\w+)[:{]", path.read_text())


def borrowed_lemmas(part: str) -> list[str]:
    """The lemmas that a part reads, and an earlier part proves."""
    borrowed = [path for path in PROVED if path in headers(part) and part_of(path) != part]
    return [name for path in borrowed for name in lemmas(path)]


def groups(parts: list[str], wanted: set[str]) -> list[Group]:
    """The groups of the wanted functions of these parts, or of all if none is named."""
    with_lemmas = {part_of(path) for path in filter(lemmas, PROVED)}
    everything = [
        Group(part, f"{part}/{LEMMAS}", ["lemma"]) for part in PARTS if part in with_lemmas
    ]
    for path in filter(contracts, PROVED):
        everything.append(Group(part_of(path), f"{path.parent.name}/{path.stem}", contracts(path)))
    everything = [group for group in everything if group.part in parts]
    if unknown := wanted.difference(*(group.functions for group in everything)):
        raise ProofError(f"no contract for {', '.join(sorted(unknown))}")
    chosen = (
        replace(group, functions=[name for name in group.functions if name in wanted or not wanted])
        for group in everything
    )
    return [group for group in chosen if group.functions]
