"""Runs a verifier, and judges what it prints. Only a search that ran to its end can pass."""

import os
import re
import shlex
import subprocess
import time
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from runner.build import Builder, BuildError
from runner.plan import Bounds, Search, Twin

# Room for the harness's longest run. SPIN enlarges its hash table as it fills.
PAN_OPTIONS = ["-m20000", "-w22", "-n"]
STEPS = "s/^[|] //p; s/^harness: violates/violates/p"
CUT_SHORT = re.compile(
    r"max search depth too small|reached -DMEMLIM bound|out of memory|Search not completed"
)


class Verdict(Enum):
    HOLDS = "holds"
    CAUGHT = "caught"
    VIOLATED = "VIOLATED"
    INCOMPLETE = "INCOMPLETE"
    VACUOUS = "VACUOUS"
    SURVIVED = "SURVIVED"
    ERROR = "ERROR"


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: int


@dataclass
class Result:
    name: str
    bounds: Bounds
    verdict: Verdict = Verdict.ERROR
    properties: list[str] = field(default_factory=list)
    states: int = 0
    seconds: float = 0
    detail: str = ""

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.HOLDS, Verdict.CAUGHT)


def said(output: str, heading: str) -> list[str]:
    """The harness's lines under `heading`, without repeats."""
    return list(dict.fromkeys(re.findall(rf"^harness: {heading} (.*)$", output, re.MULTILINE)))


def pan_command(settings: Bounds, options: list[str]) -> list[str]:
    """No MODEL_ variable of the caller's may reach the search."""
    variables = [f"MODEL_{name}={value}" for name, value in settings.items()]
    return ["env", "-i", f"PATH={os.environ['PATH']}", *variables, "./pan", *options]


def run_pan(folder: Path, settings: Bounds, seconds: float) -> tuple[int, str]:
    done = subprocess.run(
        pan_command(settings, PAN_OPTIONS),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=seconds,
    )
    return done.returncode, done.stdout


def judge(result: Result, status: int, output: str) -> None:
    states = re.search(r"^\s*(\S+) states, stored", output, re.MULTILINE)
    result.states += int(float(states[1])) if states else 0
    result.properties = list(dict.fromkeys(result.properties + said(output, "checks")))
    reasons = said(output, "incomplete") + CUT_SHORT.findall(output)
    if violations := said(output, "violates"):
        result.verdict, result.detail = Verdict.VIOLATED, violations[0]
        result.properties = [violations[0].split(":")[0]]
    elif re.search(r"errors: [1-9]", output) is None and reasons:
        result.verdict, result.detail = Verdict.INCOMPLETE, reasons[0]
    elif status == 0 and states and "errors: 0" in output and said(output, "checks"):
        result.verdict = Verdict.HOLDS
    else:
        result.verdict = Verdict.ERROR
        result.detail = f"the verifier ended with status {status}:\n{output[-1500:]}"


def explore(result: Result, folder: Path, settings: Bounds, limits: Limits) -> str:
    """Adds one run of the verifier to `result`, and returns what it printed."""
    started = time.monotonic()
    try:
        status, output = run_pan(folder, settings, limits.seconds - result.seconds)
    except subprocess.TimeoutExpired:
        status, output = 1, f"harness: incomplete not done after {limits.seconds:g} s\n"
    result.seconds += time.monotonic() - started
    (folder / "search.txt").write_text(output)
    judge(result, status, output)
    if result.verdict is Verdict.VIOLATED:
        watched = said(output, "watch")
        replay(result, folder, settings | ({"WATCH": watched[0]} if watched else {}))
    return output


def replay(result: Result, folder: Path, settings: Bounds) -> None:
    """Turns a violation's trail into steps. One that does not replay is the harness's error."""
    command = shlex.join(pan_command(settings, ["-r", "-S"]))
    script = folder / "replay"
    script.write_text(f'#!/bin/sh\ncd "$(dirname "$0")" && {command} | sed -En {STEPS!r}\n')
    script.chmod(0o755)
    steps = subprocess.run([script], capture_output=True, text=True).stdout
    if f"violates {result.properties[0]}:" in steps:
        result.detail = f"{steps}replay: {script}"
    else:
        result.verdict = Verdict.ERROR
        result.detail += ", but its trail does not replay"


def run_search(builder: Builder, search: Search, limits: Limits) -> Result:
    result = Result(f"{builder.model.name}/{search.name}", search.bounds)
    folder = builder.verifier(search.name)
    covered = []
    for bounds in builder.model.parts(search.bounds):
        covered += said(explore(result, folder, bounds, limits), "covers")
        if result.verdict is not Verdict.HOLDS:
            return result
    if missed := [case for case in search.covers if case not in covered]:
        result.verdict, result.detail = Verdict.VACUOUS, f"never reached: {', '.join(missed)}"
    return result


def run_twin(builder: Builder, twin: Twin, limits: Limits) -> Result:
    result = Result(f"{builder.model.name}/{twin.name}", twin.bounds, properties=[twin.breaks])
    try:
        folder = builder.broken_verifier(twin)
    except BuildError as error:
        result.detail = str(error)
        return result
    explore(result, folder, twin.bounds | {"ONLY": twin.breaks}, limits)
    if result.verdict is Verdict.VIOLATED and result.properties == [twin.breaks]:
        result.verdict = Verdict.CAUGHT
    elif result.verdict is not Verdict.VIOLATED:
        result.properties = [twin.breaks]
    if result.verdict is Verdict.HOLDS:
        result.verdict = Verdict.SURVIVED
    return result
