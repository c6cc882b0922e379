"""What the table says of a claim, and when the run fails."""

import pytest

from reproduce import machine
from reproduce.claim import Claim, Figure, Relation

AT_LEAST = {"relation": Relation.AT_LEAST}


@pytest.mark.parametrize(
    "recorded, fresh, claim, verdict, remark",
    [
        (10, 10.9, {}, "PASS", ""),
        (10, 1, {}, "PASS", ""),
        (10, 11.1, {}, "FAIL", "must be at most 11"),
        (10, 9.1, AT_LEAST, "PASS", ""),
        (10, 8.9, AT_LEAST, "FAIL", "must be at least 9"),
        (10, 19, {"target": 20}, "PASS", ""),
        (10, 21, {"target": 20}, "FAIL", "must be at most 20"),
        (10, 4, AT_LEAST | {"target": 5}, "FAIL", "must be at least 5"),
        (27, 28, {"target": 14}, "PASS", "misses its target of at most 14"),
        (27, 30, {"target": 14}, "FAIL", "must be at most 29.7"),
        (10, 9, {"relation": Relation.SAME}, "FAIL", "must be the same"),
        (99, 99, {"relation": Relation.ALL}, "FAIL", "must be all"),
        ("", 100, {"relation": Relation.ALL}, "PASS", ""),
        (10, "nan", {}, "FAIL", "the fresh results lack this figure"),
        ("", 10, {}, "SKIPPED", "no figure is recorded"),
    ],
)
def test_a_figure_is_judged_by_its_bound(project, recorded, fresh, claim, verdict, remark):
    project.add("one", recorded, fresh, claim=claim)
    assert project.run() == (verdict == "FAIL")
    assert [project.table()["one"][column] for column in ("verdict", "remark")] == [verdict, remark]


def test_the_printed_table_has_both_figures(project, capsys):
    project.add("one", 10, 9.5)
    project.run()
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["of-one", "10.0", "9.50", "PASS"] in lines
    assert " ".join(lines[-1]) == "1 PASS, 0 FAIL, 0 SKIPPED, 0 DIFFERENT-HARDWARE"


@pytest.mark.parametrize(
    "then, remark",
    [
        ("exit 1", "it ended with status 1"),
        ("kill -KILL $$", "it ended with status -9"),
        ('rm "$FRESH/bad"', "it left no bad"),
        ("echo 1 >bad", "its sources changed meanwhile"),
    ],
)
def test_a_step_that_fails_has_no_figure_and_stops_no_other(project, then, remark):
    project.add("bad", then=then)
    project.add("later", after="bad")
    project.add("good")
    assert project.run() == 1 and project.ran() == ["bad", "good"]
    assert project.verdicts() == {"bad": "FAIL", "later": "FAIL", "good": "PASS"}
    assert project.table()["bad"]["fresh"] == "-" and remark in project.table()["bad"]["remark"]


def test_a_failed_step_fails_the_run_though_no_claim_rests_on_it(project):
    project.add("bad", then="exit 1")
    project.claims.clear()
    assert project.run() == 1


def test_what_cannot_be_tried_is_skipped_with_its_reason(project, install, monkeypatch):
    install("nvidia-smi", "exit 9")
    monkeypatch.setattr(machine, "INPUTS", str(project.folder))
    project.add("timed", needs=("GPU",))
    project.add("scored", after="timed")
    project.add("searched", needs=("no-such-checker",))
    project.add("profiled", then="echo ERR_NVGPUCTRPERM; exit 1")
    project.add("long", is_deep=True)
    project.add("real", claim={"needs_real_graphs": True})
    assert project.run() == 0 and project.ran() == ["profiled", "real"]
    assert {(row["fresh"], row["verdict"]) for row in project.table().values()} == {
        ("-", "SKIPPED")
    }
    assert [row["remark"] for row in project.table().values()] == [
        "no GPU",
        "no GPU",
        "no no-such-checker",
        "ncu may not read the counters",
        "left to DEEP=1",
        "the real graphs are not in ../shared/inputs",
    ]
    assert project.run("--only=timed", action="take") == 1


def test_a_time_from_another_card_is_shown_and_not_judged(project):
    def cards(folder):
        return {"H100" if folder == project.recorded else "T4"}

    project.add("other", 10, 50, claim={"cards": cards})
    assert project.run() == 0
    assert list(project.table()["other"].values())[1:4] == ["10.0", "50.0", "DIFFERENT-HARDWARE"]
    project.add("same", 10, 50, claim={"cards": lambda folder: {"H100"}})
    assert project.run() == 1 and project.verdicts()["same"] == "FAIL"


def test_a_claim_sees_only_what_its_own_steps_made(project):
    project.add("one")
    project.add("two")
    project.claims[1] = Claim(
        "of-two", "", ("two",), lambda folder: Figure(0, (folder / "one").read_text())
    )
    assert project.run() == 1
    assert list(project.table()["two"].values())[1:4] == ["10", "-", "FAIL"]


@pytest.mark.parametrize(
    "options, ran",
    [
        ([], "a-x a-y ab"),
        (["--deep"], "a-x a-y ab long"),
        (["--only=a"], "a-x a-y"),
        (["--only=a-y"], "a-x a-y"),
        (["--only=of-ab,long"], "ab long"),
    ],
)
def test_steps_are_chosen_by_their_names_or_their_claims(project, options, ran):
    project.add("a-x")
    project.add("a-y", after="a-x")
    project.add("ab")
    project.add("long", is_deep=True)
    assert project.run(*options) == 0 and project.ran() == ran.split()
    assert [name for name, word in project.verdicts().items() if word == "PASS"] == ran.split()


def test_an_unknown_name_is_refused_before_anything_runs(project, capsys):
    project.add("one")
    assert project.run("--only=one,other") == 2 and project.ran() == []
    assert "no step or claim is named other" in capsys.readouterr().err


@pytest.mark.parametrize(
    "value, text", [(1.0536, "1.0536"), (1.0463, "1.0463"), (1.05, "1.05"), (1.0912, "1.09")]
)
def test_a_figure_shows_on_which_side_of_its_target_it_lies(tmp_path, value, text):
    claim = Claim("ratio", "A ratio", (), lambda _: value, Relation.AT_MOST, target=1.05, unit="")
    assert claim.figure_in(tmp_path).text == text
