"""The harness and its runner, tried on a ticket lock in a folder outside the repository."""

import re
import shutil
import subprocess

import pytest
from checking import HERE, REPOSITORY, check, edit

SEARCH = '[[search]]\nname = "main"\nbounds = "LANES=2 ROUNDS=1"\n'


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(HERE / "ticket_lock", tmp_path / "lock")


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
    done = check(model, "LANES=2", "WEAK=0")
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


def test_a_missing_fence_loses_an_update_only_under_weak_memory(model):
    edit(model / "lanes.c", "lw_load_acquire_device", "lw_load_relaxed_device")
    plan = SEARCH + SEARCH.replace("main", "weak").replace("ROUNDS=1", "ROUNDS=1 WEAK=1")
    (model / "checks.toml").write_text(plan)
    done = check(model, "--property=no_lost_update")
    assert re.findall(r"^    (\w+) .* s  (\w+)$", done.stdout, re.M) == [
        ("no_lost_update", "holds"),
        ("no_lost_update", "VIOLATED"),
    ]
    assert re.search(r"reads counter: 0, stale \(newest 0x1\) +lanes\.c:\d+", done.stdout)


def test_a_property_that_is_never_checked_does_not_hold(model):
    done = check(model, "LANES=2", "--property=no_such_thing")
    assert done.returncode == 1
    assert "VACUOUS" in done.stdout


def test_a_precondition_costs_no_states_and_is_checked(model):
    lanes = model / "lanes.c"
    (model / "checks.toml").write_text(SEARCH)
    before = check(model, "--tap").stdout
    edit(
        lanes, "    lane_observe(observe_exit", "LW_REQUIRE(ticket < 2); lane_observe(observe_exit"
    )
    (model / "checks.toml").write_text(SEARCH + SEARCH.replace("main", "more").replace("=2", "=3"))
    after = check(model, "--tap").stdout
    assert after.splitlines()[0] == before.splitlines()[0]
    assert re.search(r"violates preconditions_hold: lanes\.c:\d+: `ticket < 2` is false", after)


def test_batches_leave_out_no_scenario(model):
    """Little memory makes for several verifiers in a row. Only the last scenario is at fault."""
    edit(
        model / "set_up.c",
        "ticket_lock *lock;",
        "#include <stdio.h>\n#include <unistd.h>\nticket_lock *lock;",
    )
    log = model / "scenarios.txt"
    record = f'FILE *log = fopen("{log}", "a");'
    record += 'fprintf(log, "%u %d ", count, getpid()); fclose(log);'
    edit(model / "set_up.c", "rounds = count;", f"{record} rounds = count > 1 ? 3 : 4;")
    edit(model / "set_up.c", "rounds * model_lanes()", "3 * model_lanes()")
    done = check(model, "LANES=3", "ROUNDS=1-12", "WEAK=0", "--megabytes=24")
    assert re.search(r"no_lost_update .* VIOLATED", done.stdout), done.stdout
    entries = log.read_text().split()
    assert len(set(entries[1::2])) > 3
    assert entries[::2] == [*map(str, range(12, 0, -1)), "1"]  # the replay comes last


@pytest.mark.parametrize(
    ("limit", "reason"),
    [("--megabytes=48", "MEMLIM"), ("--seconds=1", "after 1 s"), ("--depth=30", "than 30 steps")],
)
def test_a_search_that_is_cut_short_fails(model, limit, reason):
    done = check(model, "LANES=4", "ROUNDS=6", "WEAK=0", limit)
    assert done.returncode == 1
    assert "INCOMPLETE" in done.stdout
    assert reason in done.stdout
    assert "holds" not in done.stdout


def test_searches_alone_up_to_the_first_violation(model):
    searches = [SEARCH.replace("main", f"lanes{n}").replace("=2", f"={n}") for n in (1, 2, 3)]
    (model / "checks.toml").write_text("".join(searches) + twin("stale", "no such text", ""))
    edit(model / "lanes.c", "lock->counter++;", "lock->counter = 1;")
    for flag, verdicts in [("--no-twins", 2), ("--fail-fast", 1)]:
        done = check(model, "--tap", flag)
        assert done.returncode == 1
        assert re.findall(r"(\w+) \(\d+ states", done.stdout) == ["holds"] + verdicts * ["VIOLATED"]


def test_make_passes_on_the_bounds_of_a_model_of_your_own(model):
    command = ["make", "-C", REPOSITORY, "check", f"MODEL={model}", f"BUILD={model.parent}/build"]
    done = subprocess.run(
        [*command, "LANES=2", "ROUNDS=3", "WEAK=0-1"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "lock/custom  LANES=2 ROUNDS=3 WEAK=0-1\n" in done.stdout
    assert re.search(r"^    mutual_exclusion +[\d,]+ +[\d.]+ s  holds$", done.stdout, re.M)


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


def test_a_program_may_be_given_by_position(model):
    edit(model / "set_up.c", ".lane = ticket_lock_lane, .at_end =", "ticket_lock_lane, NULL,")
    done = check(model, "LANES=2")
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"no_lost_update .* holds", done.stdout)


@pytest.mark.parametrize(
    ("start", "counted", "verdict"),
    [
        ("model_start", "counter++", "no_deadlock VIOLATED"),
        ("model_start_serving", "counter++", " holds "),
        ("model_start_serving", "counter = 1", "no_lost_update VIOLATED"),
    ],
)
def test_only_serving_lanes_may_pause_for_good(model, start, counted, verdict):
    (model / "checks.toml").write_text(SEARCH)
    edit(model / "set_up.c", "model_start(", f"{start}(")
    edit(model / "lanes.c", "counter++", counted)
    edit(model / "lanes.c", "await_change(&lock->serving, seen);", "lane_pause();")
    edit(model / "lanes.c", "leave(ticket);", "leave(ticket); await_change(&lock->next, 0);")
    edit(model / "lanes.c", "    }\n}\n", "    }\n    for (;;) lane_pause();\n}\n")
    assert verdict in check(model, "--tap").stdout


@pytest.mark.parametrize(
    ("assumed", "verdict"), [("*inside == 0", " holds "), ("true", "no_lost_update VIOLATED")]
)
def test_an_assumption_leaves_out_only_the_runs_that_break_it(model, assumed, verdict):
    """Without the lock, an update is lost only in a run that has two lanes inside."""
    (model / "checks.toml").write_text(SEARCH)
    edit(model / "lanes.c", "!= ticket;", "> 2;")
    edit(model / "lanes.c", "lock->counter++;", "uint32_t before = lock->counter;")
    edit(model / "lanes.c", "leave(ticket);", "lock->counter = before + 1; leave(ticket);")
    edit(model / "set_up.c", 'model_note("enters");', f"model_assume({assumed});")
    assert verdict in check(model, "--tap", "--property=no_lost_update").stdout
