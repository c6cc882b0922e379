"""docs/verification.md must name what the models, the contracts and the verifier really check."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs" / "verification.md").read_text()
LISTED = set(re.findall(r"^\| `(\w+)` \|", PAGE, re.M)) - {"lw_heap_verify"}


def text_of(*patterns):
    return "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def test_every_listed_invariant_is_checked_somewhere():
    checkers = text_of("models/*/*.c", "src/heap/*.[ch]")
    assert LISTED and {name for name in LISTED if name not in checkers} == set()


def test_every_cited_function_has_a_contract():
    sources = text_of("src/core/*.h", "proofs/theorems/*.h")
    rows = "\n".join(re.findall(r"^\| `.*", PAGE, re.M))
    cited = set(re.findall(r"`((?:theorem|lw)_\w+)`", rows)) - {"lw_heap_verify"}
    contracted = set(re.findall(r"; \*/\n(?:\w+ \*?)+(\w+)\(", sources))
    assert cited and cited <= contracted
