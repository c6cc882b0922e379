"""Closed forms, enumeration and ranges, each against a reference that runs every lane."""

import os

import numpy as np
import pytest
from ptx import counts
from random_kernel import DATA_LENGTH, Generator, Writer
from simt import Run

FIRST_SEED = int(os.environ.get("LANEWISE_SEED", "1"))
BATCH = 20


def check(predict, seed):
    """Returns how the closed forms counted it."""
    generator = Generator(seed)
    statements = generator.block() + generator.block()
    grid, block = generator.shapes()
    data = np.random.RandomState(seed).randint(0, 50, DATA_LENGTH, np.uint32)
    np.save(predict.folder / "data.npy", data)
    wanted = list(Run(statements, grid, block, data).counts.values())
    text = Writer(statements).text
    shape = {"grid": ",".join(map(str, grid)), "block": ",".join(map(str, block))}

    closed = predict(text, args=["ptr", "data.npy", 0], **shape)
    assert counts(closed) == wanted, f"seed {seed}"
    listed = predict(text, "--enumerate", args=["ptr", "data.npy", 0], **shape)
    assert counts(listed) == wanted, f"seed {seed}, enumerated"
    assert listed["method"]["boxes"] == listed["method"]["leaps"] == 0
    if "%b; ld" in text:
        for found, true in zip(
            counts(predict(text, args=["ptr", "ptr", 0], **shape)), wanted, strict=True
        ):
            low, high = found if isinstance(found, list) else (found, found)
            assert low <= true and (high is None or true <= high), f"seed {seed}, unknown data"
    return closed["method"]


@pytest.mark.parametrize("batch", range(3))
def test_counts_are_those_of_running_every_lane(predict, batch):
    first = FIRST_SEED + batch * BATCH
    methods = [check(predict, seed) for seed in range(first, first + BATCH)]
    assert all(
        any(method[way] > 0 for method in methods) for way in ("boxes", "leaps", "evaluated_blocks")
    )
