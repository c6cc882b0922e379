"""The harness and its runner, tried on a ticket lock in a folder outside the repository."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CHECK = HERE.parent.parent / "models" / "check.py"
SEARCH = '[[search]]\nname = "main"\nbounds = "LANES=2 ROUNDS=1"\n'


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(HERE / "ticket_lock", tmp_path / "lock")


def check(model, *arguments):
    command = [sys.executable, CHECK, "--model", model, "--build", model.parent / "build"]
    return subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=300)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def twin(name, old, new, breaks="no_lost_update"):
    return (
        f'[[twin]]\nname = "{name}"\nbreaks = "{breaks}"\nbounds = "LANES=2 ROUNDS=1"\n'
        f'file = "lanes.c"\nold = "{old}"\nnew = "{new}"\n'
    )


def test_the_lock_holds_and_every_twin_is_caught(model):
    done = check(model, "--tap")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(" holds ") == 1
    assert done.stdout.count(" caught ") == (model / "checks.toml").read_text().count("[[twin]]")


def test_a_race_prints_both_accesses_with_their_lines_and_replays(model):
    edit(model / "lanes.c", "lw_store_release_device", "lw_store_relaxed_device")
    lines = (model / "lanes.c").read_text().splitlines()
    line = 1 + next(index for index, text in enumerate(lines) if "counter++" in text)
    done = check(model, "LANES=2")
    assert done.returncode == 1
    assert re.search(r"no_data_race .* VIOLATED", done.stdout)
    script = re.search(r"replay: (.*)", done.stdout)[1]
    replayed = subprocess.run([script], capture_output=True, text=True).stdout
    for text in (done.stdout, replayed):
        lanes = re.findall(rf"lane (\d) +(?:reads|writes) counter +lanes\.c:{line} ", text)
        assert set(lanes) == {"0", "1"}


def test_every_interleaving_is_explored(model):
    """Three lanes append their numbers twice each: 6! / 2^3 orders, each a case of its own."""
    (model / "lanes.c").write_text(
        '#include "ticket_lock.h"\n'
        "void ticket_lock_lane(uint32_t number) {\n"
        "    for (int turn = 0; turn < 2; turn++) {\n"
        "        ((char *)&lock->serving)[lw_fetch_add_relaxed_device(&lock->next, 1)] =\n"
        "            (char)('a' + number);\n"
        "    }\n"
        "}\n"
    )
    edit(model / "set_up.c", "ticket_lock *lock;", "#include <stdio.h>\nticket_lock *lock;")
    edit(
        model / "set_up.c",
        "static void check_counter(void) {",
        'static void check_counter(void) { printf("order %s\\n", (char *)lock + 4); return;',
    )
    (model / "checks.toml").write_text(SEARCH.replace("LANES=2", "LANES=3"))
    assert check(model).returncode == 0
    output = (model.parent / "build/lock/main/search.txt").read_text()
    assert len(set(re.findall(r"order (\w{6})\n", output))) == 90


@pytest.mark.parametrize(
    "arguments",
    [
        ("LANES=4", "ROUNDS=6", "--megabytes=48"),
        ("LANES=4", "ROUNDS=6", "--seconds=0.3"),
    ],
    ids=["memory", "time"],
)
def test_a_search_that_is_cut_short_fails(model, arguments):
    done = check(model, *arguments)
    assert done.returncode == 1
    assert "INCOMPLETE" in done.stdout
    assert "holds" not in done.stdout


def test_nothing_else_passes_for_a_verdict(model):
    statement = "lock->counter++;"
    count_for_ever = "for (;;) { lw_fetch_add_relaxed_device(&lock->next, 1); }"
    twins = {
        "harmless": ("SURVIVED", statement, "lock->counter += 1;"),
        "stale": ("ERROR", "no such text", ""),
        "ambiguous": ("ERROR", "ticket", "token"),
        "in_a_comment": ("ERROR", "lets other lanes run", ""),
        "not_c": ("ERROR", statement, "lock->;"),
        "crashes": ("ERROR", statement, "__builtin_trap();"),
        "too_deep": ("INCOMPLETE", statement, count_for_ever),
        "never_yields": ("INCOMPLETE", statement, "for (;;) { memset(&lock->counter, 0, 4); }"),
        "breaks_another": ("VIOLATED", statement, "rounds++;"),
    }
    edit(model / "lanes.c", '"ticket_lock.h"', '"ticket_lock.h"\n#include <string.h>')
    plan = SEARCH + 'covers = ["unheard_of"]\n'
    plan += "".join(twin(name, old, new) for name, (_, old, new) in twins.items())
    (model / "checks.toml").write_text(plan)
    done = check(model, "--tap")
    assert done.returncode == 1
    verdicts = dict(re.findall(r"^not ok \d+ - lock/(\w+) .* ([A-Z]+) \(", done.stdout, re.M))
    assert verdicts == {"main": "VACUOUS"} | {name: each[0] for name, each in twins.items()}


@pytest.mark.parametrize("argument", ["LANES=two", "COLOURS=3", "--search=none", "--model=none"])
def test_bad_usage_exits_2(model, argument):
    done = check(model, argument)
    assert done.returncode == 2
    assert done.stderr.startswith("check: ")
