"""The harness's memory model, against known litmus tests and against the axioms."""

import random
import re
import shutil

import axioms
import pytest
from checking import HERE, check

ACTIONS = {"swap": "COMPARE_SWAP", "await": "AWAIT_CHANGE"}
# A program, the start of an outcome, and whether weak memory has it. No other memory has any.
KNOWN = {
    "message passing": ("store x 1; store y 1 | load y; load x", (1, 0), True),
    "with a release alone": ("store x 1; store.release y 1 | load y; load x", (1, 0), True),
    "with an acquire alone": ("store x 1; store y 1 | load.acquire y; load x", (1, 0), True),
    "with both": ("store x 1; store.release y 1 | load.acquire y; load x", (1, 0), False),
    "to an atomic": ("store x 1; store y 1 | load y; add x 2", (1, 0), True),
    "store buffering": ("store x 1; load y | store y 1; load x", (0, 0), True),
    "store buffering, fenced": (
        "store.release x 1; load.acquire y | store.release y 1; load.acquire x",
        (0, 0),
        True,
    ),
    "stores overtake": ("store x 1; store y 2 | store y 1; store x 2", (1, 1), True),
    "reads are coherent": ("store x 1 | load x; load x", (1, 0), False),
    "writes are coherent": ("store x 1; store x 2", (1,), False),
    "a lane sees its own store": ("store x 1; load x | store y 1", (0,), False),
    "atomics are atomic": ("add x 1 | add x 1", (0, 0), False),
    "an atomic hands a release on": (
        "store x 1; store.release y 1 | add y 2 | load.acquire y; load x",
        (1, 3, 0),
        False,
    ),
    "a store cuts it off": (
        "store x 1; store.release y 1 | load y; store y 2 | load.acquire y; load x",
        (1, 2, 0),
        True,
    ),
    "releases are cumulative": (
        "store x 1 | load x; store.release y 1 | load.acquire y; load x",
        (1, 1, 0),
        False,
    ),
    "readers disagree on an order": (
        "store x 1 | store y 1 | load.acquire x; load y | load.acquire y; load x",
        (1, 0, 1, 0),
        True,
    ),
    "a fence on both sides": ("store x 1; fence; store y 1 | load y; fence; load x", (1, 0), False),
    "a fence on one side": ("store x 1; fence; store y 1 | load y; load x", (1, 0), True),
    "fences drain stores": ("store x 1; fence; load y | store y 1; fence; load x", (0, 0), False),
    "one fence does not": ("store x 1; fence; load y | store y 1; load x", (0, 0), True),
    "fences make readers agree": (
        "store x 1 | store y 1 | load x; fence; load y | load y; fence; load x",
        (1, 0, 1, 0),
        False,
    ),
    # PTX allows this one. The manual lists it as not modelled.
    "load buffering": ("load x; store y 1 | load y; store x 1", (1, 1), False),
}
PLAIN = "store.plain x 1; store.{} y 1 | await.{} y 0 0; load.plain x"


def initialiser(step):
    plain = step.order == "plain"
    action = ACTIONS.get(step.action, step.action.upper())
    order = "RELAXED" if plain else step.order.upper()
    numbers = (int(plain), axioms.WORDS.index(step.word), step.operand, step.expected)
    return f"{{LANE_{action}, LANE_{order}, {', '.join(map(str, numbers))}}}"


def write_model(folder, programs, lanes, weak):
    shutil.copytree(HERE / "litmus", folder)
    rows = []
    for program in programs:
        steps = axioms.parse(program)
        by_lane = [
            [initialiser(s) for s in steps if s.lane == n] for n in range(steps[-1].lane + 1)
        ]
        rows.append(", ".join(f"{{{len(own)}, {{{', '.join(own)}}}}}" for own in by_lane))
    table = ",\n".join(f"{{{row}}}" for row in rows)
    (folder / "programs.c").write_text(
        f'#include "litmus.h"\nconst litmus_lane litmus_programs[][MODEL_MAX_LANES] = {{{table}}};'
    )
    bounds = f"LANES={lanes} PROGRAMS=0-{len(programs) - 1}"
    (folder / "checks.toml").write_text(
        "".join(f'[[search]]\nname = "weak{n}"\nbounds = "{bounds} WEAK={n}"\n' for n in weak)
    )
    return folder


def explore(tmp_path, programs, lanes, *arguments):
    """Each program's outcomes, by whether memory is weak."""
    done = check(write_model(tmp_path / "litmus", programs, lanes, (0, 1)), *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    found = {weak: {program: set() for program in programs} for weak in (False, True)}
    for weak, outcomes in found.items():
        log = (tmp_path / f"build/litmus/weak{weak:d}/search.txt").read_text()
        for number, values in re.findall(r"^outcome (\d+):(.*)$", log, re.MULTILINE):
            outcomes[programs[int(number)]].add(tuple(map(int, values.split())))
    return found


def random_program(chance):
    kinds = ["load", "load.acquire", "store", "store", "store.release", "add", "add.acq_rel"]
    kinds += ["or", "swap.acq_rel"]
    lanes = []
    for length in chance.choice([(3, 3), (2, 2, 2), (2, 1, 3), (2, 4), (1, 1, 2, 2)]):
        steps = [(chance.choice(kinds), chance.choice("xy")) for _ in range(length)]
        lanes.append(
            "; ".join(f"{k} {w} {chance.randint(1, 3)} {chance.randint(0, 1)}" for k, w in steps)
        )
    return " | ".join(lanes)


def fenced_program(chance):
    def access():
        return f"{chance.choice(['load', 'store'])} {chance.choice('xy')} {chance.randint(1, 3)}"

    return " | ".join(f"{access()}; fence; {access()}" for _ in range(chance.choice([2, 3])))


RANDOM = [random_program(random.Random(seed)) for seed in range(200)]
RANDOM += [fenced_program(random.Random(seed)) for seed in range(30)]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    programs = [program for program, _, _ in KNOWN.values()] + RANDOM
    return explore(tmp_path_factory.mktemp("known"), programs, 4)


@pytest.mark.parametrize("name", KNOWN)
def test_known_litmus_test(found, name):
    program, start, weak_has_it = KNOWN[name]
    for weak in (False, True):
        reached = any(outcome[: len(start)] == start for outcome in found[weak][program])
        assert reached == (weak and weak_has_it)
        assert found[weak][program] == axioms.outcomes(program, weak)


def test_random_programs_have_exactly_the_outcomes_of_the_axioms(found):
    for program in RANDOM:
        for weak in (False, True):
            assert found[weak][program] == axioms.outcomes(program, weak), (program, weak)
    assert sum(found[True][program] > found[False][program] for program in RANDOM) >= 30


def test_plain_data_is_stale_without_a_barrier_or_both_fences(tmp_path):
    stale = [PLAIN.format("release", "relaxed"), PLAIN.format("relaxed", "acquire")]
    fresh = [PLAIN.format("release", "acquire")]
    fresh += [f"store.{o} x 1; barrier | barrier; load.{o} x" for o in ("plain", "relaxed")]
    found = explore(tmp_path, stale + fresh, 2, "--property=no_deadlock")
    for program in stale + fresh:
        last_reads = [{o[-1 - len(axioms.WORDS)] for o in found[w][program]} for w in (False, True)]
        assert last_reads == [{1}, {0} if program in stale else {1}], program


@pytest.mark.parametrize(
    ("program", "verdict"),
    [
        ("store x 1; store x 0 | await x 0 0", "no_deadlock VIOLATED"),
        # The flag is acquired while it is still the older, unreleased value.
        (
            "store y 1; store.plain x 1; store.release y 2; store z 1"
            " | await z 0 0; await.acquire y 0 0; load.plain x",
            "no_data_race VIOLATED",
        ),
    ],
    ids=["a change that is undone may be missed", "a stale acquire orders nothing"],
)
def test_weak_memory_violation(tmp_path, program, verdict):
    assert verdict in check(write_model(tmp_path / "litmus", [program], 2, [1]), "--tap").stdout
