"""The report, as JSON and as text; and what any sound constants of the model must agree on."""

import re
from dataclasses import replace

import pytest
from nests import load_nests
from tuner import Case

LARGE = {nest.name: Case(nest.name, nest.path, nest.sizes, "", nest.name) for nest in load_nests()}
CLASSES = Case(
    "classes",
    """
    void f(int n, float *out, float a[n][2 * n], const float *b, const int *to, double s) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                out[i * n + j] += s * a[j][i] + a[i][j + 3] + a[i][n - j] + a[0][i + j] + b[to[i]];
        for (int i = 0; i < n; i++)
            for (int j = 1; j < n; j++)
                a[i][0] += a[i][j];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                a[i][1] += out[i * n + j];
    }""",
    {"n": 100},
)
KEYS = {
    "parameters": "name type elements element_bytes columns",
    "loops": "name line depth parallel verdict dependence",
    "accesses": "array text line read written class loops matrix offset",
    "arrays": "name shape shape_known layout layout_gain",
    "kernels": "number line launches host_loops map block blocks lanes points rows turns vector "
    "tile tile_pad spaces shared_bytes registers occupancy limit predicted_ms candidates "
    "mapping_gain vector_gain reorders",
}
OTHER_KEYS = (
    "file function line card sizes runs predicted_ms conversion_ms gain_over_naive "
    "gain_over_conventional output"
)


def test_the_json_keeps_its_keys(tune):
    report = tune(CLASSES, "--emit=cuda", "-oout.cu", "--runs=7", "--card=h200")
    assert set(report) >= {*KEYS, *OTHER_KEYS.split()}
    for name, keys in KEYS.items():
        assert {key for member in report[name] for key in member} >= set(keys.split())
    assert set(report["kernels"][0]["spaces"][0]) >= {"array", "space", "gain", "tiles"}
    echoed = [report[key] for key in ("file", "function", "line", "sizes", "runs", "output")]
    assert echoed == ["nest.c", "f", 1, {"n": 100}, 7, "out.cu"]
    assert "H200" in report["card"]


def test_each_access_has_its_matrix_offset_and_class(tune):
    report = tune(CLASSES, "--preset=naive")
    found = [own for own in report["accesses"] if own["line"] == 4]
    assert {own["text"]: (own["matrix"], own["offset"], own["class"]) for own in found} == {
        "out[i][j]": ([[1, 0], [0, 1]], [0, 0], "linear"),
        "a[j][i]": ([[0, 1], [1, 0]], [0, 0], "strided"),
        "a[i][j + 3]": ([[1, 0], [0, 1]], [0, 3], "shifted"),
        "a[i][100 - j]": ([[1, 0], [0, -1]], [0, 100], "reversed"),
        "a[0][i + j]": ([[0, 0], [1, 1]], [0, 0], "overlapping"),
        "to[i]": ([[1, 0]], [0], "uniform"),
        "b[?]": ([None], [None], "data-dependent"),
    }
    assert [own["text"] for own in found if own["written"]] == ["out[i][j]"]
    shapes = {own["name"]: own["shape_known"] and own["shape"] for own in report["arrays"]}
    assert shapes == {"out": [100, 100], "a": [100, 200], "b": False, "to": [100]}


def test_the_text_says_what_the_json_does(tune):
    report, text = tune(CLASSES), re.sub(" +", " ", tune.run(CLASSES).stdout)
    lines = [
        "Function f, n = 100",
        " 2 i parallel",
        " 9 j reduction into 'a'",
        " 4 a[i][100 - j] read [i j] [1 0; 0 -1] [0 100] reversed",
        " 4 out[i][j] update [i j] [1 0; 0 1] [0 0] linear",
        " 4 b[?] read [i j] [?] [?] data-dependent",
    ]
    assert set(lines) <= set(text.splitlines())
    for kernel in report["kernels"]:
        block = " x ".join(map(str, kernel["block"]))
        mapping = (
            f"{kernel['mapping_gain']:.2f}x map {','.join(kernel['map'])} on blocks of {block}"
        )
        assert mapping in text
        for space in kernel["spaces"]:
            assert f"{space['gain']:.2f}x {space['array']}: {space['space']}" in text
    assert f"{report['gain_over_naive']:.2f}x as fast as naive" in text


def test_a_dependence_names_both_of_its_lines(tune):
    source = """
        void f(float a[9][9], float b[9][9]) {
            for (int i = 1; i < 9; i++)
                for (int j = 0; j < 9; j++) {
                    b[i][j] = a[i - 1][j];
                    a[i][j] = b[i][j];
                }
        }"""
    outer, inner = tune(Case("", source))["loops"]
    assert (outer["verdict"], inner["verdict"]) == ("sequential", "parallel")
    assert [outer["dependence"][key] for key in ("array", "from_line", "to_line")] == ["a", 5, 4]
    text = tune.run(Case("", source)).stdout
    assert "sequential: it carries a dependence on 'a': line 4 reads what line 5 wrote" in text


@pytest.mark.parametrize(("subscripts", "fastest"), [("[i][j]", "j"), ("[j][i]", "i")])
def test_neighbouring_threads_take_neighbouring_elements(fast_tune, subscripts, fastest):
    loops = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)"
    case = Case("", f"void f(int n, float a[n][n]) {{ {loops} a{subscripts} *= 2; }}", {"n": 4096})
    report = fast_tune(case)
    assert report["kernels"][0]["map"][0] == fastest
    other = fast_tune(case, "--map", "i,j" if fastest == "j" else "j,i", "--block=256,1")
    assert other["predicted_ms"] > report["predicted_ms"]


@pytest.mark.parametrize("name", ["gemm", "matvec", "transpose"])
def test_a_gain_is_the_ratio_to_the_presets_own_prediction(fast_tune, name):
    report = fast_tune(LARGE[name])
    for preset in ("naive", "conventional"):
        ratio = fast_tune(LARGE[name], "--preset", preset)["predicted_ms"] / report["predicted_ms"]
        assert report[f"gain_over_{preset}"] == pytest.approx(ratio, abs=0.01)
        assert ratio >= 1


def test_a_conversion_is_shared_among_the_runs(fast_tune):
    once, often = (fast_tune(LARGE["particles"], "--layout=soa", f"--runs={n}") for n in (1, 100))
    assert once["conversion_ms"] == often["conversion_ms"] > 0
    saved = once["predicted_ms"] - often["predicted_ms"]
    assert saved == pytest.approx(0.99 * once["conversion_ms"])


def test_structs_are_split_only_when_enough_runs_repay_it(fast_tune):
    source = """
        struct record { float value, others[15]; };
        void f(int n, struct record *all) { for (int i = 0; i < n; i++) all[i].value *= 2; }"""
    case = Case("", source, {"n": 1 << 24})
    layouts = [fast_tune(case, f"--runs={runs}")["arrays"][0]["layout"] for runs in (1, 1000)]
    assert layouts == ["given", "soa"]


def test_more_data_takes_longer_and_faster_memory_less(fast_tune):
    case = LARGE["matvec"]
    larger = replace(case, sizes={name: 2 * size for name, size in case.sizes.items()})
    reports = fast_tune(case, "--card=h200"), fast_tune(case), fast_tune(larger)
    assert reports[0]["predicted_ms"] < reports[1]["predicted_ms"] < reports[2]["predicted_ms"]
