"""Random nests under random flags. LANEWISE_SEED is the first seed, and LANEWISE_BATCHES says
how many batches of them each test takes."""

import json
import os
import re

import pytest
from enumeration import carried_by_loops
from random_nest import Generator
from random_options import with_random_options
from tuner import Case

FIRST_SEED = int(os.environ.get("LANEWISE_SEED", "1"))
BATCHES = int(os.environ.get("LANEWISE_BATCHES", "1"))
BATCH = 12
REFUSAL = re.compile(
    r"lanewise: \w+\.c: line \d+: (loop '(\w)' carries a dependence on '(\w+)'"
    r"|no loop is parallel here|'f' has no loop that runs)"
)


def seeds_of(batch, count=BATCH):
    return range(FIRST_SEED + batch * BATCH, FIRST_SEED + batch * BATCH + count)


@pytest.mark.on_device
@pytest.mark.parametrize("batch", range(BATCHES))
def test_a_random_nest_is_refused_with_its_line_or_runs_right(check, fast_tune, language, batch):
    cases = []
    # PoCL is slower to build a nest.
    for seed in seeds_of(batch, 3 if language == "opencl" else BATCH):
        generator = Generator(seed)
        case = Case(f"seed {seed}", generator.text, generator.sizes)
        cases.append(with_random_options(fast_tune, case, generator.random))
    tuned = check(cases, may_refuse=True)
    for case in tuned:
        assert case.report or REFUSAL.match(case.refusal), f"{case.name}: {case.refusal}"


@pytest.mark.parametrize("batch", range(BATCHES))
def test_verdicts_are_those_of_listing_every_access(tune, batch):
    verdicts = set()
    for seed in seeds_of(batch):
        generator = Generator(seed, plain=True)
        carried = carried_by_loops(generator)
        done = tune.run(Case("", generator.text, generator.sizes), "--json", "--preset=naive")
        if done.returncode != 0:
            refusal = REFUSAL.match(done.stderr)
            assert refusal, f"seed {seed}: {done.stderr}"
            blamed = {(name, array) for (name, _), arrays in carried.items() for array in arrays}
            assert refusal[2] is None or refusal.group(2, 3) in blamed, f"seed {seed}"
            continue
        for loop in json.loads(done.stdout)["loops"]:
            arrays = carried.get((loop["name"], loop["line"]), set())
            assert loop["parallel"] == (not arrays), f"seed {seed}, line {loop['line']}"
            assert loop["parallel"] or loop["dependence"]["array"] in arrays, f"seed {seed}"
            verdicts.add(loop["parallel"])
    assert verdicts == {False, True}
