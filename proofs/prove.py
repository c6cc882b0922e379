#!/usr/bin/env python3
"""Proves the contracts of src/core with Frama-C/WP, and fails on a single open goal."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

PROOFS = Path(__file__).resolve().parent
ROOT = PROOFS.parent
CORE = ROOT / "src" / "core"
PORT = [PROOFS / "port.h", *sorted(PROOFS.glob("port/*.h"))]
LEMMAS = "lemmas"

# Thousands of prover steps, and as many seconds (see why3.conf). The hardest goal takes 242.
GOAL_STEPS = 600
# A smoke test passes by running out of steps, so it may cost them all. Reading a goal takes 20.
SMOKE_STEPS = 100
QUICK_SMOKE_STEPS = 40

CONTRACT = re.compile(r"/\*?@(?:(?![*@]/).)*[*@]/\s*(?!return)(?:\w+[\s*]+)+(\w+)\(", re.S)
GOAL = re.compile(r"^\[wp\] \[[^]]+\] Goal (?:typed_)?(\w+)(?: : (\w+))?", re.M)
SMOKE_TEST = re.compile(r"^\[wp\] \[(\w+)\] Smoke-test (?:typed_)?(\w+)", re.M)
TOTAL = re.compile(r"^\[wp\] Proved goals: +(\d+) / (\d+)", re.M)
WARNING = re.compile(r"^\[.*Warning:.*(?:\n  .*)*", re.M)
# The first says that termination is to be proved. The second is about port functions without a
# contract, and check_assumptions keeps the proofs away from those.
HARMLESS = re.compile("Missing terminates clause|Neither code nor specification|Memory model hypotheses")


class ProofError(Exception):
    """The proofs could not be attempted, or their outcome cannot be trusted."""


@dataclass(frozen=True)
class Fault:
    """A one-line change to a core header, and the goal that must then fail."""

    name: str
    header: str
    old: str
    new: str
    function: str
    goal: str


FAULTS = (
    Fault(
        "a plain store for the atomic claim",
        "claim.h",
        "lw_fetch_or_relaxed_device(&collector.marks[granule / 32], ",
        "(collector.marks[granule / 32] |= ",
        "lw_mark_set",
        "only_grows",
    ),
    Fault(
        "a sweep that frees marked cells too",
        "sweep.h",
        "= starts & ~marks;",
        "= starts;",
        "lw_sweep_word",
        "sweep_exact",
    ),
    Fault(
        "a precondition that nothing meets",
        "size_class.h",
        "1 <= granules <= LW_SMALL_GRANULES;",
        "1 <= granules <= LW_SMALL_GRANULES && class_granules(granules) < 0;",
        "lw_size_class",
        "wp_smoke_default_requires",
    ),
)


@dataclass
class Outcome:
    """The verdicts of one run of WP, by the names of its goals and smoke tests."""

    goals: dict[str, str] = field(default_factory=dict)
    smoke_tests: dict[str, str] = field(default_factory=dict)

    def failures(self) -> dict[str, str]:
        verdicts = self.goals | self.smoke_tests
        return {name: word for name, word in verdicts.items() if word not in ("Valid", "Passed")}


def contracts(path: Path) -> list[str]:
    """The functions that have a contract in a file."""
    return CONTRACT.findall(path.read_text())


def script(steps: list[list[str]]) -> list[object]:
    """The WP script for the steps of a line of a file in tactics/."""
    if not steps:
        return []
    tactic, variable, *bounds = steps[0]
    parameters: dict[str, object] = {"base": {"select": "kint", "val": "0"}}
    children = {}
    if tactic == "range":
        first, last = map(int, bounds)
        parameters = {"inf": first, "sup": last}
        children = {f"Value {value}": script(steps[1:]) for value in range(first, last + 1)}
    term = {"target": f"{variable}_0", "pattern": f"${variable}"}
    return [
        {
            "header": tactic,
            "tactic": f"Wp.{tactic}",
            "params": parameters,
            "select": {"select": "inside-goal", "occur": 0, **term},
            "children": children,
        }
    ]


class Prover:
    """Frama-C, set up afresh in a work folder. No verdict is kept from an earlier run."""

    def __init__(self, work: Path, smoke_steps: int) -> None:
        self.work = work
        self.smoke_steps = smoke_steps
        shutil.rmtree(work, ignore_errors=True)
        (work / "script").mkdir(parents=True)
        data = subprocess.check_output(["why3", "--print-datadir"], text=True).strip()
        run_z3 = f"{sys.executable} -IS {PROOFS / 'run_z3.py'}"
        for name in ("why3.conf", "cvc5.drv", "plain.drv"):
            text = (PROOFS / name).read_text()
            for key, value in {"WHY3_DATA": data, "WORK": str(work), "RUN_Z3": run_z3}.items():
                text = text.replace(f"@{key}@", value)
            (work / name).write_text(text)
        tactics = "".join(path.read_text() for path in PROOFS.glob("tactics/*.txt"))
        for line in tactics.splitlines():
            if line and not line.startswith("#"):
                goal, steps = line.split(maxsplit=1)
                tree = script([step.split() for step in steps.split(";")])
                (work / "script" / f"{goal}.json").write_text(json.dumps(tree))

    def frama_c(self, name: str, include: Path, options: list[str]) -> str:
        flags = shlex.join([f"-I{include}", f"-I{ROOT}", '-DLW_PORT_HEADER="proofs/port.h"'])
        command = ["frama-c", "-machdep", "x86_64", f"-cpp-extra-args={flags}", "proofs/core.c"]
        environment = os.environ | {"WHY3CONFIG": str(self.work / "why3.conf"), "PWD": str(ROOT)}
        log = self.work / f"{name}.log"
        with log.open("w") as output:
            status = subprocess.call(
                command + options, cwd=ROOT, env=environment, stdout=output, stderr=output
            )
        text = log.read_text()
        if status != 0:
            raise ProofError("\n".join([f"Frama-C failed; see {log}", *text.splitlines()[-8:]]))
        return text

    def prove(self, name: str, selection: list[str], include: Path = ROOT / "include") -> Outcome:
        options = f"""-wp -wp-par 1 -wp-cache none -wp-timeout {GOAL_STEPS}
            -wp-definitions-terminate -wp-declarations-terminate""".split()
        text = self.frama_c(name, include, [*options, "-wp-session", str(self.work), *selection])
        outcome = Outcome(
            {goal: verdict or "Open" for goal, verdict in GOAL.findall(text)},
            {test: verdict for verdict, test in SMOKE_TEST.findall(text)},
        )
        # Frama-C exits with 0 whatever the verdicts, so they must add up to its own total.
        count = len(outcome.goals) + len(outcome.smoke_tests)
        expected = (str(count - len(outcome.failures())), str(count))
        if count == 0 or TOTAL.findall(text) != [expected]:
            raise ProofError(f"the verdicts in {self.work / name}.log do not add up")
        for warning in WARNING.findall(text):
            if name != LEMMAS and not outcome.failures() and not HARMLESS.search(warning):
                raise ProofError(warning)
        return outcome

    def functions(self, names: list[str], smoke: bool = True) -> list[str]:
        """The options that select functions."""
        options = ["-wp-rte", "-wp-prover", "script,plain,cvc5", "-wp-fct", ",".join(names)]
        if smoke:
            options += ["-wp-smoke-tests", "-wp-smoke-timeout", str(self.smoke_steps)]
        return options

    def prove_group(self, group: str, names: list[str]) -> Outcome:
        if group == LEMMAS:
            # Z3 is the better at products of two variables.
            return self.prove(group, ["-wp-prover", "script,plain,cvc5,z3", "-wp-prop=@lemma"])
        return self.prove(group, self.functions(names))

    def catches(self, fault: Fault) -> bool:
        """Whether the fault's goal fails on a copy of the core that has the fault."""
        name = f"fault-{fault.function}"
        header = self.work / name / "lanewise" / "core" / fault.header
        shutil.copytree(CORE, header.parent)
        text = header.read_text()
        if text.count(fault.old) != 1:
            raise ProofError(f"{fault.header} must hold '{fault.old}' exactly once")
        header.write_text(text.replace(fault.old, fault.new))
        smoke = fault.goal.startswith("wp_smoke")
        selection = self.functions([fault.function], smoke)
        if not smoke:
            selection += ["-wp-prop", fault.goal]
        outcome = self.prove(name, selection, self.work / name)
        # A goal that is "Failed" crashed its prover, which shows nothing.
        caught = ("Failed",) if smoke else ("Unknown", "Timeout")
        return any(
            fault.goal in goal and verdict in caught for goal, verdict in outcome.failures().items()
        )

    def check_assumptions(self, sources: list[Path]) -> None:
        """Fails if a proof could rest on anything but proved contracts and those of the port."""
        for path in [*sources, *PORT]:
            code = re.sub(r"/\*(?!@).*?\*/", "", path.read_text(), flags=re.S)
            if word := re.search(r"\b(axiom|admit)\b", code):
                raise ProofError(f"{path.relative_to(ROOT)} uses '{word[0]}'")
        graph = self.work / "calls.dot"
        self.frama_c("calls", ROOT / "include", ["-cg", str(graph), "-cg-no-services"])
        calls = re.findall(r'^\s*"?(\w+)"? -> "?(\w+)', graph.read_text(), re.M)
        if not calls:
            raise ProofError(f"no calls in {graph}")
        proved = {name for path in sources for name in contracts(path)}
        assumed = {name for path in PORT for name in contracts(path)}
        for caller, callee in calls:
            if caller in proved and callee not in proved | assumed:
                raise ProofError(f"{caller} calls {callee}, which has no contract")


def goals_by_function(names: list[str], outcome: Outcome) -> dict[str, list[str]]:
    """A goal's name starts with its function's, which may itself start with another's."""
    goals: dict[str, list[str]] = {name: [] for name in names}
    for goal in outcome.goals:
        owner = max((name for name in names if goal.startswith(f"{name}_")), key=len)
        goals[owner].append(goal)
    return goals


class Report:
    """Prints each check as a row of a table or as TAP."""

    def __init__(self, tap: bool) -> None:
        self.tap = tap
        self.checks = self.failed = self.goals = self.proved = self.smoke_tests = 0

    def check(self, passed: bool, name: str, result: str) -> None:
        self.checks += 1
        self.failed += not passed
        if self.tap:
            print(f"{'ok' if passed else 'not ok'} {self.checks} - {name}: {result.strip()}")
        else:
            print(f"{name:<44}{result}{'' if passed else '  FAILED'}")

    def note(self, text: str) -> None:
        for line in text.splitlines():
            print(f"# {line}" if self.tap else f"    {line}")

    def group(self, group: str, names: list[str], outcome: Outcome) -> None:
        failures = outcome.failures()
        for name, goals in goals_by_function(names, outcome).items():
            proved = sum(goal not in failures for goal in goals)
            self.goals += len(goals)
            self.proved += proved
            title = group if group == LEMMAS else f"{group} {name}"
            self.check(0 < proved == len(goals), title, f"{proved:3} of {len(goals):3} goals")
        if tests := outcome.smoke_tests:
            passed = sum(test not in failures for test in tests)
            self.smoke_tests += len(tests)
            self.check(passed == len(tests), group, f"{passed:3} of {len(tests):3} smoke tests")
        for name, verdict in failures.items():
            self.note(f"{name}: {verdict}")


def run(arguments: argparse.Namespace, report: Report) -> None:
    proved = [*sorted(PROOFS.glob("theory/*.h")), *sorted(PROOFS.glob("theorems/*.h"))]
    sources = [*sorted(CORE.glob("*.h")), *proved, PROOFS / "core.c"]
    groups = {LEMMAS: ["lemma"]}
    for path in sources:
        groups.setdefault(f"{path.parent.name}-{path.stem}", []).extend(contracts(path))
    if wanted := set(arguments.functions):
        if unknown := wanted.difference(*groups.values()):
            raise ProofError(f"no contract for {', '.join(sorted(unknown))}")
        groups = {group: [n for n in names if n in wanted] for group, names in groups.items()}
    groups = {group: names for group, names in groups.items() if names}

    smoke_steps = QUICK_SMOKE_STEPS if arguments.quick else SMOKE_STEPS
    prover = Prover(arguments.build.resolve() / "wp", smoke_steps)
    prover.check_assumptions(sources)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = {
            group: pool.submit(prover.prove_group, group, groups[group]) for group in groups
        }
        faults = {fault: pool.submit(prover.catches, fault) for fault in FAULTS if not wanted}
        for group, outcome in outcomes.items():
            report.group(group, groups[group], outcome.result())
        for fault, caught in faults.items():
            verdict = "caught" if caught.result() else "not caught"
            report.check(caught.result(), f"fault: {fault.name}", f"{verdict} by {fault.goal}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("functions", nargs="*", help="prove only these; 'lemma' is the lemmas")
    parser.add_argument("--build", type=Path, default=ROOT / "build" / "proofs", help="for logs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="provers at once")
    parser.add_argument("--quick", action="store_true", help="give smoke tests fewer steps")
    parser.add_argument("--tap", action="store_true", help="print TAP in place of the table")
    arguments = parser.parse_args()
    report = Report(arguments.tap)
    started = time.monotonic()
    try:
        run(arguments, report)
    except (ProofError, OSError) as error:
        report.check(False, "set-up", "stopped")
        report.note(str(error))
    summary = (
        f"{report.proved} of {report.goals} goals proved, {report.smoke_tests} smoke tests run, "
        f"{report.failed} checks failed, {time.monotonic() - started:.0f} s"
    )
    print(f"# {summary}\n1..{report.checks}" if arguments.tap else summary)
    return 1 if report.failed else 0


if __name__ == "__main__":
    sys.exit(main())
