"""The generator, against values that are computed here from the result files alone."""

import csv
import json
import math
import re
from pathlib import Path

import pytest
import write_figures
from figures import checker_figures, heap_figures, litmus_figures, schedule_figures, target_figures
from figures.prose_macros import definitions
from figures.recording import PaperError
from figures.result_keys import Keys
from figures.typesetting import shown

REPOSITORY = Path(__file__).resolve().parents[2]


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def medians(path):
    return {(row["case"], row["variant"]): float(row["median_ms"]) for row in rows(path)}


def set_median(path, case, variant, value):
    pattern = rf"^([^,]*,{case},{variant}),[^,]*"
    text, count = re.subn(pattern, rf"\1,{value}", path.read_text(), flags=re.MULTILINE)
    assert count == 1
    path.write_text(text)


def three_digits(value):
    return pytest.approx(value, rel=0.005)


@pytest.fixture(scope="module")
def files(paper_results):
    return write_figures.generated_files(paper_results)


@pytest.fixture(scope="module")
def printed(files):
    macros = dict(re.findall(r"\\defineresult\{(.*?)\}\{(.*)\}", files["results.tex"]))
    return lambda key: float(macros[key].replace(",", ""))


def test_the_heap_s_numbers_and_plot_are_the_recorded_ones(paper_results, files, printed):
    ms = medians(paper_results / "heap.csv")
    assert printed("heap:list:lanewise") == three_digits(ms["list", "lanewise"])
    assert printed("heap:dom:boehm/lanewise") == three_digits(
        ms["dom", "boehm"] / ms["dom", "lanewise"]
    )
    header, *lines = (line.split() for line in files["pauses.dat"].splitlines())
    assert {"tree", "zigzag", "javac"} <= {line[0] for line in lines}
    for case, *times in lines:
        assert list(map(float, times)) == three_digits([ms[case, one] for one in header[1:]])


def test_only_extrapolated_times_get_a_dagger(paper_results):
    keys = Keys(paper_results, {})
    assert "dagger" in shown(keys.value("heap:tree:sequential/lanewise"))
    assert "dagger" not in shown(keys.value("heap:javac:sequential/lanewise"))


def test_the_scheduler_s_means_and_table(paper_results, files, printed):
    ms = medians(paper_results / "schedule.csv")
    large = {case for case, _ in ms if "_large_" in case and "uneven_mesh" not in case}
    logs = [math.log(ms[case, "grouped"] / ms[case, "lanewise"]) for case in large]
    assert printed("schedule.grouped_mean") == three_digits(math.exp(sum(logs) / len(logs)))
    (line,) = re.findall(r"^Mesh, shuffled & (.*) \\\\", files["scheduler.tex"], re.MULTILINE)
    pagerank = [float(re.search(r"[\d.]+", cell)[0]) for cell in line.split("&")[5:10]]
    own, *peers = (
        ms["pagerank_large_mesh_shuffled", policy]
        for policy in ("lanewise", "locality", "balance", "grouped", "round_robin")
    )
    assert pagerank[0] == three_digits(own)
    assert pagerank[1:] == pytest.approx([peer / own for peer in peers], abs=0.0051)


def test_hit_rates_are_averaged_if_they_are_recorded(results_to_change, tmp_path):
    path = results_to_change / "schedule-metrics.csv"
    others = [line for line in path.read_text().splitlines() if "_hit_percent" not in line]
    products = sorted(set(re.findall(r"spmm_large_\w+_shuffled", path.read_text())))
    rates = [
        f"card,{case},{policy},{cache}_hit_percent,{base + 10 * (2 * number + 2 - len(products))}"
        for number, case in enumerate(products)
        for policy in ("lanewise", "locality", "balance", "grouped")
        for cache, base in (("l1", 30), ("l2", 60))
    ]
    path.write_text("\n".join(others + rates))
    values = schedule_figures.figures(results_to_change).values
    assert values["schedule.has_hit_rates"] == 1
    assert (values["schedule.balance_l1_percent"], values["schedule.balance_l2_percent"]) == (
        40,
        70,
    )
    bare = results_to_change.rename(tmp_path / "bare")
    (bare / path.name).write_text("\n".join(others))
    assert schedule_figures.figures(bare).values["schedule.has_hit_rates"] == 0


def test_litmus_counts_only_the_consensus_s_own_stores(paper_results, printed):
    cases = json.loads((paper_results / "litmus.json").read_text())["cases"]
    needed = [case for case in cases if (case["role"], case["stress"]) == ("needed", "mixed")]
    phases = [case for case in needed if case["sets"] != "round"]
    assert printed("litmus.busy_torn") == sum(case["torn"] for case in phases)
    assert 1e6 * printed("litmus.busy_million_checks") == three_digits(
        sum(case["checks"] for case in phases)
    )


def test_the_predictor_s_exact_launches(paper_results, files, printed):
    card = re.search(r"\{predict\.card\}\{(.*)\}", files["results.tex"])[1]
    sides = {}
    for row in rows(paper_results / "predict-metrics.csv"):
        counts = sides.setdefault(row["case"], {}) if row["card"] == card else {}
        if row["metric"].startswith("global_") and float(row["value"]):
            counts.setdefault(row["variant"], {})[row["metric"]] = float(row["value"])
    assert printed("predict.launches") == len(sides)
    assert printed("predict.exact") == sum(
        counts.get("lanewise") == counts.get("measured") for counts in sides.values()
    )
    points = files["sectors.dat"].count("\n") + files["sectors-ranges.dat"].count("\n")
    assert points - 2 == len(sides)


def test_the_tuner_s_worst_nest(paper_results, printed):
    ms = medians(paper_results / "tune.csv")
    losses = [ms[case, "lanewise"] / ms[case, "best"] for case, variant in ms if variant == "best"]
    assert printed("tune.nests") == len(losses)
    assert printed("tune.worst_times_best") == three_digits(max(losses))


def test_the_mutants_totals(paper_results, files):
    catches = [row for row in rows(paper_results / "mutants.csv") if row["outcome"] == "caught"]
    names = [row["mutant"] for row in catches]
    cells = ["All", str(len(set(names)))]
    for checker in ("SPIN", "WP", "tests"):
        own = [row["mutant"] for row in catches if row["checker"] == checker]
        cells.append(f"{len(own)} ({sum(names.count(name) == 1 for name in own)})")
    assert files["mutants.tex"].splitlines()[-1] == " & ".join(cells) + " \\\\"


def test_twins_count_as_neither_searches_nor_states(printed):
    assert (printed("models.searches"), printed("models.twins")) == (8, 1)
    assert printed("models.million_states") == 24.3
    assert printed("models.waitfree.million_states") == 1.3
    assert (printed("proofs.goals"), printed("proofs.permute.goals")) == (1234, 200)


def test_a_slower_result_becomes_a_missed_target(results_to_change, files, printed):
    table = files["targets-left.tex"] + files["targets-right.tex"]
    assert table.count(r"\textbf") == printed("targets.missed")
    assert len(re.findall(r"\\[lg]eq", table)) == printed("targets.count")
    set_median(results_to_change / "heap.csv", "javac", "lanewise", 1000)
    slower = target_figures.figures(results_to_change)
    assert slower.values["targets.missed"] == printed("targets.missed") + 1
    assert re.search(r"\{javac\} & .* & .*textbf", "".join(slower.files.values()))


def test_the_excerpt_is_one_whole_function_of_the_core(files):
    excerpt = files["excerpt.h"]
    assert f"\n\n{excerpt}\n" in (REPOSITORY / "src/core/claim.h").read_text()
    assert excerpt.count("LW_CORE ") == 1
    assert "ensures claimed_once" in excerpt


def test_a_broken_premise_names_its_sentence(results_to_change):
    set_median(results_to_change / "heap.csv", "array", "no_frontier_queue", 1000)
    source = REPOSITORY / "paper/sections/evaluation-heap.tex"
    keys = Keys(results_to_change, heap_figures.figures(results_to_change).values)
    with pytest.raises(PaperError, match="needs heap:array:no_frontier_queue") as fault:
        definitions([source], keys)
    line = int(re.search(r"\.tex:(\d+):", str(fault.value))[1])
    assert "no_frontier_queue" in source.read_text().splitlines()[line - 1]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (r"\result{heap:tree:nobody}", "no result is named heap:tree:nobody"),
        (r"\result{heap.nothing}", "no result is named heap.nothing"),
        (r"\result{nowhere:tree:lanewise}", "nowhere.csv .* is missing"),
        (r"\premise{heap.nothing > 0}", "no result is named heap.nothing"),
        (r"\premise{two => 2}", "not a comparison"),
        (r"\premise{two < 2}", "needs two < 2"),
        (r"\premise{two == 3}", "needs two == 3"),
    ],
)
def test_a_bad_use_is_refused(paper_results, tmp_path, use, message):
    source = tmp_path / "section.tex"
    source.write_text(f"Fine.\\premise{{two > 1.5}}\n{use}\n")
    with pytest.raises(PaperError, match=rf"\A\S*section.tex:2: .*{message}"):
        definitions([source], Keys(paper_results, {"two": 2}))


@pytest.mark.parametrize(
    ("name", "lost", "module", "message"),
    [
        ("models.csv", r"rmw,.*\n", checker_figures, "no search of rmw"),
        ("proofs.csv", r"(?s).*", checker_figures, "proofs.csv is missing or empty"),
        ("litmus.json", "copies", litmus_figures, "no case with .*copies"),
        ("waitfree-metrics.csv", r".*times_lock.*\n", target_figures, "waitfree-throughput"),
    ],
)
def test_a_missing_result_is_refused(results_to_change, name, lost, module, message):
    path = results_to_change / name
    path.write_text(re.sub(lost, "", path.read_text()))
    with pytest.raises(PaperError, match=message):
        module.figures(results_to_change)
