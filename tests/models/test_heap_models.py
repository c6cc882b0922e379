"""The models of the heap, as their users meet them. `make check` runs the searches themselves."""

import re
import subprocess
import tomllib

from checking import REPOSITORY

MODELS = REPOSITORY / "models"


def make_check(build, *settings):
    command = ["make", "-C", REPOSITORY, "check", f"BUILD={build}", *settings]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def test_every_property_has_a_twin_and_is_in_the_manual():
    sources = "".join(path.read_text() for path in MODELS.glob("*/*.c"))
    properties = set(re.findall(r'(?:model_require|verdict_fail)\(\s*"(\w+)"', sources))
    plans = [tomllib.loads(path.read_text()) for path in MODELS.glob("*/checks.toml")]
    assert {twin["breaks"] for plan in plans for twin in plan["twin"]} == properties
    manual = (REPOSITORY / "docs/verification.md").read_text()
    assert {name for name in properties if f"| `{name}` |" not in manual} == set()


def test_own_bounds_give_a_row_for_each_property(tmp_path):
    done = make_check(tmp_path, "MODEL=marking", "LANES=3", "OBJECTS=1")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "marking/custom  LANES=3 OBJECTS=1 " in done.stdout
    rows = re.findall(r"^    (\w+) +[\d,]+ +[\d.]+ s  holds$", done.stdout, re.MULTILINE)
    assert {"only_reachable_marked", "no_black_to_white", "claimed_once"} < set(rows)
    assert {"marking_terminates", "no_early_stop", "sweep_exact"} < set(rows)


def test_a_counterexample_names_objects_and_lines_and_replays(tmp_path):
    shown = make_check(tmp_path, "SEARCH=last_slot_skipped").stdout
    script = re.search(r"replay: (.*)", shown)[1]
    steps = subprocess.run([script], capture_output=True, text=True).stdout
    assert [line for line in steps.splitlines() if line not in shown] == []
    assert "-- has won A" in steps
    assert steps.endswith("A is black, and points to B, which is white\n")
    line = int(re.search(r"lane \d  fetch_or marks\[0\].* claim\.h:(\d+) lw_mark_set", steps)[1])
    source = (REPOSITORY / "src/core/claim.h").read_text().splitlines()
    assert "lw_fetch_or_relaxed_device" in source[line - 1]
