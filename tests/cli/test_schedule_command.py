"""`lanewise schedule`: its answers against dense arithmetic, its reports and its refusals."""

import dataclasses
import re

import numpy as np
import pytest
from test_collect_real_inputs import INPUTS

APPS = ["spmm", "pagerank", "triangles"]
POLICIES = ["round_robin", "locality", "balance", "grouped", "lanewise"]
BANNER = "%%MatrixMarket matrix coordinate pattern"
CLIQUE = "1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n"
needs_inputs = pytest.mark.skipif(not INPUTS.exists(), reason="../shared/inputs is absent")


def random_graph(seed, vertices, edges):
    """With hubs, loops, repeats and vertices without edges: a file, and its dense matrix."""
    ends = (np.random.default_rng(seed).random((edges, 2)) ** 3 * vertices).astype(int)
    dense = np.zeros((vertices, vertices))
    dense[ends[:, 0], ends[:, 1]] = 1
    rows = "".join(f"{row + 1} {column + 1}\n" for row, column in ends)
    return f"{BANNER} general\n{vertices} {vertices} {edges}\n{rows}", dense


@pytest.mark.on_device
@pytest.mark.parametrize("seed, vertices, edges", [(1, 9, 30), (2, 300, 20000), (3, 700, 3000)])
def test_triangles_are_those_of_the_simple_undirected_graph(schedule, seed, vertices, edges):
    text, dense = random_graph(seed, vertices, edges)
    simple = np.maximum(dense, dense.T) * (1 - np.eye(vertices))
    report = schedule(text, "triangles")
    assert report["triangles"] == (simple @ simple * simple).sum() / 6 > 0
    assert (report["rows"], report["entries"]) == (vertices, dense.sum())


@pytest.mark.on_device
def test_ranks_are_the_stationary_distribution(schedule):
    text, dense = random_graph(4, 400, 2500)
    assert (dense.sum(1) == 0).any() and dense.sum(0).max() > 64
    dense[dense.sum(1) == 0] = 1
    steps = (dense / dense.sum(1, keepdims=True)).T
    ranks = np.linalg.solve(np.eye(400) - 0.85 * steps, np.full(400, 0.15 / 400))
    top = schedule(text, "pagerank", "--iterations=90", "--policy=lanewise")["top_ranks"]
    highest = np.argsort(-ranks)[:5]
    assert [one["id"] for one in top] == [str(vertex + 1) for vertex in highest]
    assert [one["rank"] for one in top] == pytest.approx(ranks[highest], rel=1e-4)


@pytest.mark.on_device
@pytest.mark.parametrize("app, columns", [("spmm", 4), ("spmm", 100), ("pagerank", 32)])
def test_rows_that_need_several_stages(schedule, app, columns):
    lengths = [1, 63, 64, 65, 128, 4096, 4097, 9000]
    edges = [(row, 10 + at) for row, length in enumerate(lengths) for at in range(length)]
    text = "".join(f"{one} {other}\n{other} {one}\n" for one, other in edges)
    report = schedule(text, app, f"--columns={columns}", "--iterations=3", "--policy=balance")
    assert report["tasks"] == 9000 + sum(-(-length // 64) for length in lengths)


@pytest.mark.on_device
@pytest.mark.parametrize("app", APPS)
@pytest.mark.parametrize("sizes", ["0 0 0", "3 3 0", "1 1 1\n1 1"])
def test_matrices_with_next_to_nothing_in_them(schedule, app, sizes):
    report = schedule(f"{BANNER} general\n{sizes}\n", app)
    assert (report["rows"], report.get("triangles", 0)) == (int(sizes[0]), 0)


@pytest.mark.parametrize(
    "text, sizes",
    [
        (f"{BANNER} general\n2 5 2\n1 5\n2 1\n", [2, 5, 2]),
        (f"{BANNER} general\n5 2 1\n5 2\n", [5, 2, 1]),
        ("%%MatrixMarket matrix array real general\n2 3\n" + "1\n" * 6, [2, 3, 6]),
    ],
)
def test_only_the_product_takes_a_matrix_that_is_not_square(schedule, text, sizes):
    report = schedule(text, "spmm")
    assert [report[key] for key in ("rows", "columns", "entries")] == sizes
    assert "not square" in schedule.refuse(text, "pagerank")


@pytest.mark.parametrize(
    "text, cause",
    [
        (f"{BANNER} general\n5 2 1\n1 3\n", "line 3: the column index 3 is out of range 1 to 2"),
        (f"{BANNER} symmetric\n2 3 0\n", "not square"),
        (f"{BANNER} general\n1 900000000 0\n", "900000000 columns are too many"),
        ("1 2\n3 x\n", "line 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(schedule, text, cause):
    assert cause in schedule.refuse(text, "spmm")


@pytest.mark.on_device
def test_each_policy_reports_loads_that_add_up_to_the_tasks(schedule):
    report = schedule(random_graph(5, 500, 9000)[0], "spmm")
    assert [one["policy"] for one in report["policies"]] == POLICIES
    for one in report["policies"]:
        busy = [load["busy_ms"] for load in one["loads"]]
        assert sum(load["tasks"] for load in one["loads"]) == report["tasks"]
        assert one["measured_imbalance"] == pytest.approx(max(busy) / np.mean(busy), rel=1e-5)
        assert 0 < one["predicted_l1_reuse"] <= one["predicted_l2_reuse"] < 1


def test_the_text_shows_the_policies_that_were_asked_for(schedule):
    options = ["--policy=Grouped", "--policy=round-robin", "--policy=grouped"]
    text = schedule.run(CLIQUE, "TRIANGLES", *options).stdout
    assert "Result   4 triangles\n" in text
    assert re.findall(r"^(\w+) +\d*9\d*$", text, re.MULTILINE) == ["grouped", "round_robin"]


def test_metis_plans_or_says_that_it_is_missing(schedule):
    arguments = [random_graph(6, 900, 9000)[0], "spmm", "--planner=metis", "--policy=lanewise"]
    if "without METIS" in schedule.run(*arguments).stderr:
        pytest.skip("built without METIS")
    assert schedule(*arguments)["planner"] == "metis"


@pytest.mark.parametrize(
    "option",
    [
        "--app=bfs",
        "--policy=fifo",
        "--planner=x",
        "--columns=6",
        "--columns=1028",
        "--iterations=0",
    ],
)
def test_a_bad_option_is_named(schedule, option):
    name, value = option.split("=")
    assert re.fullmatch(f"{name} takes .*, not '{value}'", schedule.refuse(CLIQUE, "spmm", option))


def test_the_file_and_the_application_are_needed(schedule):
    assert "needs one FILE" in schedule.execute("schedule", "--app=spmm").stderr
    assert "needs --app" in schedule.execute("schedule", "file").stderr
    assert "Example:" in schedule.execute("schedule", "--help").stdout


# The counts are those that the Stanford Network Analysis Project gives for its data sets.
@needs_inputs
@pytest.mark.on_device
@pytest.mark.parametrize(
    "file, triangles",
    [("soc-Slashdot0902", 602592), ("cit-HepPh", 1276868), ("p2p-Gnutella31", 2024)],
)
def test_real_graphs_have_their_published_triangles(fast_schedule, file, triangles):
    report = fast_schedule(INPUTS / f"{file}.txt.gz", "triangles", "--policy=lanewise")
    assert report["triangles"] == triangles


@needs_inputs
@pytest.mark.on_device
@pytest.mark.parametrize("app", APPS[:2])
def test_a_real_matrix_agrees_under_every_policy(fast_schedule, app):
    report = fast_schedule(INPUTS / "bayer10.mtx.gz", app, "--iterations=5")
    assert (report["entries"], len(report["policies"])) == (94926, 5)


@pytest.fixture
def faulty(schedule, faulty_program):
    def run(fault, app):
        command = dataclasses.replace(schedule, program=faulty_program, device="host")
        environment = {"FAULT": str(fault), "OMP_NUM_THREADS": "1"}
        return command.run(CLIQUE, app, "--policy=lanewise", environment=environment)

    return run


@pytest.mark.parametrize("app", APPS)
def test_a_lost_task_fails_the_check(faulty, app):
    done = faulty("task lost", app)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.match("lanewise: lanewise: .* but the serial", done.stderr)


@pytest.mark.parametrize("app", APPS[1:])
def test_any_allocation_may_fail(faulty, app):
    failing = 1
    while (done := faulty(failing, app)).returncode != 0:
        assert (done.returncode, "memory" in done.stderr) == (2, True), done.stderr
        failing += 1
    assert failing > 25
