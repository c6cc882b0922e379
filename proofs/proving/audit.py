"""Checks that the proofs rest on nothing but the port, and are about code that the GPU runs."""

import re
import shutil
from collections import defaultdict
from pathlib import Path

from .frama_c import FramaC
from .sources import CORE, PORT, PROVED, ROOT, Group, ProofError, contracts

DEVICE_CODE = [*ROOT.glob("kernels/*"), *ROOT.glob("include/lanewise/device/*")]
DEVICE_CODE += [ROOT / f"include/lanewise/{part}.h" for part in ("heap", "waitfree", "schedule")]
# Plans are checked and costed on the host, before any kernel runs.
PLANNING = [*CORE.glob("check_*.h"), CORE / "traffic.h"]
ALIASES = ROOT / "src" / "heap" / "counted_steps.h"

Calls = dict[str, set[str]]


def code(path: Path) -> str:
    """A file without its comments, but with its annotations."""
    return re.sub(r"/\*(?!@).*?\*/", "", path.read_text(), flags=re.S)


def call_graph(frama_c: FramaC, parts: dict[str, Path]) -> Calls:
    calls: Calls = defaultdict(set)
    for part, saved in parts.items():
        graph = frama_c.work / f"{part}-calls.dot"
        options = ["-load-module", "frama-c-callgraph", "-load", str(saved)]
        frama_c.run(graph.stem, [*options, "-cg", str(graph), "-cg-no-services"])
        edges = re.findall(r'^\s*"?(\w+)"? -> "?(\w+)', graph.read_text(), re.M)
        if not edges:
            raise ProofError(f"no calls in {graph}")
        for caller, callee in edges:
            calls[caller].add(callee)
    return calls


def shipped(calls: Calls) -> set[str]:
    """The functions that device code calls, directly or not."""
    waiting = [name for path in DEVICE_CODE for name in re.findall(r"\b(lw_\w+)\(", code(path))]
    for alias, name in re.findall(r"#define (\w+)\(.*\)[\s\\]+(lw_\w+)\(", ALIASES.read_text()):
        calls[alias].add(name)
    found = set()
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += calls[name]
    return found


def audit(frama_c: FramaC, parts: dict[str, Path]) -> None:
    for path in [*PROVED, *PORT]:
        if word := re.search(r"\b(axiom|admit)\b", code(path)):
            raise ProofError(f"{path.relative_to(ROOT)} uses '{word[0]}'")
    calls = call_graph(frama_c, parts)
    proved = {name for path in PROVED for name in contracts(path)}
    assumed = {name for path in PORT for name in contracts(path)}
    for caller in sorted(proved):
        if unspecified := calls[caller] - proved - assumed:
            raise ProofError(f"{caller} calls {min(unspecified)}, which has no contract")
    core = {name for path in CORE.glob("*.h") for name in contracts(path)}
    planning = {name for path in PLANNING for name in contracts(path)}
    unshipped = core - planning - shipped(calls)
    for theorem in sorted(proved - core):
        if host_only := calls[theorem] & unshipped:
            raise ProofError(f"{theorem} rests on {min(host_only)}, which no kernel calls")


def smoke_tests_work(frama_c: FramaC) -> bool:
    """Whether a smoke test fails on a copy of the core with a precondition that nothing meets."""
    include = frama_c.work / "contradiction"
    header = shutil.copytree(CORE, include / "lanewise" / "core") / "size_class.h"
    clause = "requires small:"
    never = "class_granules(granules) < 0"
    header.write_text(header.read_text().replace(clause, f"{clause} {never} &&"))
    group = Group("heap", "contradiction", ["lw_size_class"])
    outcome = frama_c.prove(group, True, frama_c.parse(group.part, group.name, include))
    return "Failed" in outcome.smoke_tests.values()
