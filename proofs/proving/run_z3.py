#!/usr/bin/env python3
"""Runs Z3 on a goal for Why3: run_z3.py STEPS FILE.

Why3 gives definitions no trigger, so Z3 would fold every term that looks like a body. Here each
gets its own name as its trigger, and some are left out of goals that do not name them. That only
limits the instances tried: it proves nothing false.

This starts once for each goal. With re, subprocess or pathlib, it would take as long as Z3 does."""

import os
import sys

Z3 = [
    "z3",
    # Z3 reads a file more quickly than it does with -in.
    *("-smt2", "/dev/stdin"),
    "warning=false",
    "smt.mbqi=false",
    "smt.auto_config=false",
    "smt.array.extensional=false",
]
# A goal that sends one search astray is mostly easy for another.
SEARCHES = (
    [
        "smt.arith.solver=2",
        "smt.case_split=3",
        "smt.delay_units=true",
        "smt.qi.eager_threshold=100",
    ],
    ["smt.arith.solver=2", "smt.random_seed=1"],
    ["smt.case_split=3"],
)
SEARCH_STEPS = 2_000_000
# Recursive definitions that would unfold some 30 times for each use of a definition built on them.
FOLDED = ("L_columns_xor", "L_most_words", "L_agreed")


def with_trigger(declaration: str, axiom: str) -> str:
    """Leaves the axiom as it is, unless it defines the function just declared."""
    title, _, text = axiom.partition("\n")
    if not title.endswith("'def") or " " in title or "(declare-fun " not in declaration:
        return axiom
    head, forall, rest = text.partition("(forall (")
    if head.strip() != "(assert":
        return axiom
    call = [declaration.partition("(declare-fun ")[2].split(maxsplit=1)[0]]
    depth = end = 0
    while depth >= 0:
        if rest[end] == "(" and depth == 0:
            call.append(rest[end + 1 : rest.index(" ", end)])
        depth += (rest[end] == "(") - (rest[end] == ")")
        end += 1
    body, _, after = rest[end:].partition("))\n\n")
    triggered = f"(! {body} :pattern (({' '.join(call)})))"
    return f"{title}\n{head}{forall}{rest[:end]} {triggered}))\n\n{after}"


def rewritten(text: str) -> str:
    goal = text.partition(";; Goal wp_goal")[2]
    left_out = tuple(f"{name}_def\n" for name in FOLDED if name not in goal)
    # Why3 puts a comment with its name above each declaration and axiom.
    items = [item for item in text.split(";; ") if not item.startswith(left_out)]
    return ";; ".join(map(with_trigger, ["", *items], items))


def output(command: list[str], text: str) -> str:
    with open(os.memfd_create("in"), "w") as source, open(os.memfd_create("out")) as answer:
        source.write(text)
        source.seek(0)
        streams = [(os.POSIX_SPAWN_DUP2, source.fileno(), 0)]
        streams += [(os.POSIX_SPAWN_DUP2, answer.fileno(), 1)]
        os.waitpid(os.posix_spawnp(command[0], command, os.environ, file_actions=streams), 0)
        answer.seek(0)
        return answer.read()


def verdict(steps: int, goal: str) -> str:
    for search, left in zip(SEARCHES, range(steps, 0, -SEARCH_STEPS), strict=False):
        answer = output([*Z3, *search, f"rlimit={min(left, SEARCH_STEPS)}"], goal)
        if answer != "unknown\n":
            return answer
    return "unknown\n"


if __name__ == "__main__":
    with open(sys.argv[2]) as file:
        print(verdict(int(sys.argv[1]), rewritten(file.read())), end="")
