"""Choices that flags force: the report and the code follow them, and the results stay right."""

import re

import pytest
from nests import load_nests
from tuner import case_of

NESTS = {nest.name: case_of(nest) for nest in load_nests()}
# A nest, its flags, and patterns that both languages' code must hold.
CHOICES = {
    "mappings": [
        ("gemm", "--map i,j --block 8,4 --points 1 --rows 1", "i = .*(Idx.x|id.0)"),
        ("gemm", "--map j,i --block 32,2 --points 3 --rows 5 --vector 1", r"C_value\[5\]\[3\]"),
        ("laplace_3d", "--map j,k,i --block 5,3,2 --points 1 --rows 1", "i = .*(Idx.z|id.2)"),
        (
            "laplace_3d",
            "--map k,i --block 8,4 --points 2 --rows 3 --vector 2 --layout padded",
            "double2",
        ),
        ("rank_k_update", "--map j,i --block 16,4 --points 4 --rows 2", r"C_value\[2\]\[4\]"),
        ("transpose", "--preset naive", "i = .*(Idx.x|id.0)"),
        ("jacobi_2d", "--preset conventional", "j = .*(Idx.x|id.0)"),
    ],
    "lanes": [
        ("matvec", "--map j,i --block 256,1 --points 4 --rows 1 --vector 4", "256 lanes", "float4"),
        ("matvec", "--map j,i --block 8,4 --points 1 --rows 2", "8 lanes"),
        ("matvec_transposed", "--map j,i --block 8,16 --points 4 --vector 4", "16 lanes"),
        ("softmax", "--map j,i --block 64,2 --points 2 --rows 1", "greatest_float", "sum_float"),
        ("gemm", "--map j,i,k --block 8,2,4 --points 1 --rows 1", "4 lanes"),
        ("gravity", "--map j,i --block 32,3 --points 1 --rows 1", "32 lanes"),
        ("normal_equations", "--keep-order", "double"),
    ],
    "tiles": [
        ("gemm", "--map j,i --space shared --block 16,4 --points 4 --rows 4 --tile 16", "B_tile"),
        ("gemm", "--map j,i --space A=shared --block 8,8 --points 2 --tile 7 --tile-pad 3", "k_fi"),
        ("rank_k_update", "--map j,i --space shared --block 8,8 --points 4 --rows 2 --tile 16"),
        ("transpose", "--map i,j --space shared --block 32,4 --points 1 --rows 8 --tile-pad 1"),
        ("convolution", "--map x,y --space in=shared --block 16,4 --points 4 --rows 2", "in_tile"),
        ("fir", "--map i --space shared --block 64 --points 4 --tile 16", "weights_tile"),
        ("gravity", "--map i --space shared --block 64 --points 2 --tile 128", "mass_tile"),
        ("jacobi_2d", "--map j,i --space shared --block 32,4 --points 1 --rows 2", "A_tile"),
    ],
    "spaces and vectors": [
        ("matvec", "--map i --points 1 --turns 4 --vector 4 --space global", r"j \+= 4", "float4"),
        ("convolution", "--space filter=constant --space in=global --points 1 --rows 1"),
        ("gravity", "--map i --space bodies=constant --points 1", "__constant"),
        ("matvec_transposed", "--map j --space A=read-only --space x=constant", "const float .*A"),
        ("fir", "--map i --block 32 --points 8 --vector 4 --space global", "float4"),
        ("jacobi_2d", "--map j,i --block 8,4 --points 4 --rows 4 --vector 2", "float2"),
        ("particles", "--layout given --points 1 --vector 4", "float2"),
    ],
    "layouts": [
        ("particles", "--layout soa --points 4 --vector 4", "float4.*all_vx"),
        ("gravity", "--layout bodies=soa --layout pull=transposed", "bodies_mass", "pull_given"),
        ("row_sweeps", "--layout transposed+padded --points 2 --vector 2", "float2"),
        ("jacobi_2d", "--layout padded+shifted3 --points 4 --rows 1 --vector 4", "float4"),
        ("laplace_3d", "--layout in=transposed --layout out=shifted1 --points 1 --rows 1"),
    ],
}


def settings_of(options):
    words = options.replace("--keep-order", "--keep-order yes").split()
    return zip((word.removeprefix("--") for word in words[::2]), words[1::2], strict=True)


def check_space(case, kernels, array, space):
    spaces = [entry for kernel in kernels for entry in kernel["spaces"]]
    followed = [entry for entry in spaces if entry["space"] == space]
    assert any(array in ("", entry["array"]) for entry in followed)
    assert all(bool(entry["tiles"]) == (space == "shared") for entry in followed)
    marks = {"shared": "__shared__|__local ", "constant": "__constant"}
    assert re.search(marks.get(space, ""), case.code)


def check_setting(case, flag, value):
    kernels = case.report["kernels"]
    array, _, word = value.rpartition("=")
    if flag == "space":
        check_space(case, kernels, array, word)
    elif flag == "layout":
        layouts = [own["layout"] for own in case.report["arrays"] if array in ("", own["name"])]
        assert set(layouts) == {word}
        assert ("_given" in case.code) == (word != "given")
    elif flag == "block":
        block = [*map(int, value.split(",")), 1, 1][:3]
        assert all(kernel["block"] == block for kernel in kernels)
        assert "({}, {}, {})".format(*block) in case.code
    elif flag == "map":
        loops = value.split(",")
        assert all(kernel["map"][: len(loops)] == loops for kernel in kernels)
    elif flag == "preset":
        (kernel, *_), is_naive = kernels, value == "naive"
        assert kernel["block"] == ([256, 1, 1] if is_naive else [32, 8, 1])
        assert kernel["map"] == (["i", "j"] if is_naive else ["j", "i"])
        assert case.report[f"gain_over_{value}"] == 1
    elif flag == "keep-order":
        assert {(kernel["lanes"], kernel["reorders"]) for kernel in kernels} == {(1, False)}
    else:
        assert {kernel[flag.replace("-", "_")] for kernel in kernels} == {int(value)}
    if (flag, value) == ("vector", "1"):
        assert not re.search("float[24]", case.code)


@pytest.mark.on_device
@pytest.mark.parametrize("kind", CHOICES)
def test_a_forced_choice_is_followed_and_right(check, kind):
    tuned = check([NESTS[name].forced(options) for name, options, *_ in CHOICES[kind]])
    for case, (_, options, *patterns) in zip(tuned, CHOICES[kind], strict=True):
        print(case.name)
        for flag, value in settings_of(options):
            check_setting(case, flag, value)
        for pattern in patterns:
            assert re.search(pattern, case.code)


def test_a_number_in_front_forces_one_kernel(tune):
    options = "--preset conventional --block 1:16,2 --block 2:64,1"
    kernels = tune(NESTS["jacobi_2d"].forced(options))["kernels"]
    assert [kernel["block"] for kernel in kernels] == [[16, 2, 1], [64, 1, 1]]


@pytest.mark.parametrize("padding", [0, 1, 5])
def test_tile_pad_widens_the_rows_of_a_tile(tune, padding):
    options = "--map i,j --space shared --block 32,4 --points 1 --rows 8 --vector 1 --tile-pad"
    (kernel,) = tune(NESTS["transpose"].forced(f"{options} {padding}"))["kernels"]
    assert kernel["shared_bytes"] == 32 * (32 + padding) * 4


def test_keeping_order_forbids_lanes_for_a_real_sum(tune):
    case = NESTS["matvec"].forced("--map j,i")
    assert tune(case)["kernels"][0]["reorders"]
    assert "cannot follow --map j,i" in tune.refuse(case, "--keep-order")
