"""Naming a kernel, and describing its launch."""

import json
from pathlib import Path

import numpy as np
import pytest
from ptx import HEADER, USUAL, copy, counts, kernel

STRIDED = kernel(
    """ld.param.u16 %r2, [view]; ld.param.u64 %a, [view+8]; ld.const.u32 %r3, [steps+4];
    mad.lo.u32 %r2, %t, %r3, %r2; mad.wide.u32 %d0, %r2, 4, %a; st.global.u32 [%d0], %t;""",
    ".param .align 8 .b8 view[16]",
    ".const .align 4 .b8 steps[8];",
)


def save_launch(predict, launch, name="launch.json"):
    path = predict.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(launch))
    return f"--launch={name}"


def test_fields_offsets_and_constants(predict):
    view = [{"i16": 3}, {"ptr": {"buffer": "image", "offset": 20}}]
    launch = {
        "buffers": {"image": "ptr:1K"},
        "args": [view],
        "constants": {"steps": [{"i32": [9, 2]}]},
    }
    store = predict(STRIDED, save_launch(predict, launch))["lines"][0]
    assert (store["form"], store["actual"]) == ("image + 8*threadIdx.x + 32", 8)


def test_a_constant_that_is_not_given_is_unknown(predict):
    assert counts(predict(STRIDED, args=[[{"i16": 0}, {"ptr": "ptr"}]]))[3] == [1, 32]


def test_files_are_found_beside_the_launch_file_and_options_win(predict):
    launch = {
        "grid": [9],
        "shared": 64.0,
        "block": 32,
        "args": [[{"i16": 0}, {"ptr": "ptr"}]],
        "constants": {"steps": "steps.npy"},
    }
    option = save_launch(predict, launch, "inner/launch.json")
    np.save(predict.folder / "inner/steps.npy", np.array([0, 4], np.int32))
    assert counts(predict(STRIDED, option, grid=2, block=None))[2:4] == [2, 32]


def test_aliased_buffers_are_read_from_memory_once(predict):
    both = kernel(
        "".join(
            f"mad.wide.u32 %d0, %i, 4, {base}; ld.volatile.global.u32 %r2, [%d0];"
            for base in ("%a", "%b")
        )
    )
    aliased = save_launch(predict, {"buffers": {"x": "ptr"}, "args": ["x", "x", 0]})
    assert predict(both, aliased, grid=64)["totals"]["dram_read_bytes"] == 8192
    assert predict(both, args=USUAL, grid=64)["totals"]["dram_read_bytes"] == 16384


@pytest.mark.parametrize("grid", ["4,2", "(4, 2)", "4x2", "4,2,1"])
def test_shapes_as_people_type_them(predict, grid):
    assert predict(copy(), args=USUAL, grid=grid)["grid"] == [4, 2, 1]


@pytest.mark.parametrize(
    ("options", "keywords", "message"),
    [
        ([], {"args": ["ptr"]}, "takes 3 --arg, not 1; in PTX: u64 u64 u32"),
        ([], {"args": ["ptr", "ptr", "ptr"]}, 'arg2: "ptr" is a buffer, but a number of 32 bits'),
        ([], {"args": ["ptr", "ptr", 2**32]}, "is no whole number of 32 bits"),
        ([], {"args": ["ptr", "ptr", 1.5]}, "is no whole number of 32 bits"),
        ([], {"args": ["ptr:300G", "ptr", 0]}, "past the limit of 256 GiB"),
        ([], {"args": ["missing.npy", "ptr", 0]}, "missing.npy"),
        ([], {"args": [{"buffer": "x"}, "ptr", 0]}, '"x" is no buffer'),
        ([], {"grid": None}, "--grid: give one to three sizes"),
        ([], {"grid": "1,many"}, "y must be a whole number"),
        (["--work-limit=0"], {}, "a number of steps"),
        ([], {"grid": "1,65536"}, "y must be from 1 to 65535"),
        ([], {"block": "33,32"}, "may have 1024 threads, not 1056"),
        (["--shared=2M"], {}, "past the limit of 1 MiB"),
        (["--card=Z80"], {}, "NVIDIA H200"),
        (["--fail-above=0.5"], {}, "from 1 up"),
        (["-DX=1"], {}, "only a .cu file"),
        (["--counters=x.csv"], {}, "--counters"),
    ],
)
def test_a_bad_launch_is_refused_by_name(predict, options, keywords, message):
    assert message in predict.refuse(copy(), *options, **{"args": USUAL} | keywords)


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--launch", '{\n"grid": 1,\n"grid": 2}', "line 3"),
        ("--launch", '{"Grid": 1}', "the key 'Grid' is none of these"),
        ("--launch", '{"constants": {"x": 1}}', "there is no such variable"),
        ("--launch", "[" * 100000, "line 1"),
        ("--card", '{"l2": 1}', 'a card has no "l2"'),
        ("--card", '{"multiprocessors": 0}', "above 0"),
        ("--card", '{"multiprocessors": 1.5}', "whole number"),
        ("--card", '{"streamed_share_of_peak": 85}', "no percentage"),
        ("--card", '{"cycles_per_ns": 1e-320}', "at least 1e-09"),
        ("--card", '{"name": null}', '"name" must be a string'),
        ("--launch", json.dumps({"constants": dict.fromkeys(range(4097), 1)}), "limit of 4096"),
    ],
    ids=range(11),
)
def test_a_bad_description_is_refused_by_name(predict, option, text, message):
    (predict.folder / "bad.json").write_text(text)
    assert message in predict.refuse(copy(), option, "bad.json", args=USUAL)


def test_utf16_is_refused_by_name(predict):
    (predict.folder / "wide").write_text(copy(), encoding="utf-16")
    assert "UTF-16" in predict.refuse(Path("wide"), args=USUAL)
    (predict.folder / "wide").write_text("{}", encoding="utf-16")
    assert "save the file as UTF-8" in predict.refuse(copy(), "--launch=wide", args=USUAL)


def test_whole_numbers_as_scripts_write_them(predict):
    def with_numbers(offset, multiprocessors):
        (predict.folder / "card.json").write_text(json.dumps({"multiprocessors": multiprocessors}))
        args = [{"buffer": "ptr", "offset": offset}, "ptr", 0]
        return predict(copy(), "--card=card.json", args=args, grid=1000)

    wanted = with_numbers(-8, 2)
    assert wanted["totals"]["global_load_sectors"] == 5000
    assert with_numbers(-8.0, 2.0) == with_numbers("-8", 2) == wanted
    args = [{"buffer": "ptr", "offset": 0.5}, "ptr", 0]
    assert "whole bytes" in predict.refuse(copy(), args=args)


def test_a_short_launch_cannot_claim_much_memory(predict):
    source = kernel("", variables="".join(f".global .b8 v{n}[20000000];" for n in range(500)))
    constants = {f"v{n}": [{"u8": 1, "at": "16M"}] for n in range(500)}
    launch = save_launch(predict, {"constants": constants})
    assert "limit of 64 MiB" in predict.refuse(source, launch, args=USUAL)


OVERLOADS = HEADER + "".join(
    f".entry {name}() {{ ret; }}\n" for name in ("_ZN2ns1kIfLi32EEEvv", "_Z5otherv", "_Z5otheri")
)


@pytest.mark.parametrize(
    "name", ["k", "ns::k", "ns::k<float,32>", "ns::k<float, 32>", "_ZN2ns1kIfLi32EEEvv"]
)
def test_a_kernel_by_any_of_its_names(predict, name):
    assert predict(OVERLOADS, "--kernel", name)["symbol"] == "_ZN2ns1kIfLi32EEEvv"


@pytest.mark.parametrize("options", [[], ["--kernel=other"], ["--kernel=wrong"]])
def test_a_wrong_or_ambiguous_name_lists_the_kernels(predict, options):
    message = predict.refuse(OVERLOADS, *options)
    assert "other()" in message and "other(int)" in message


def doubling_name(levels, pack):
    """k(A<A<int, int>, A<int, int>>), and so on. A pack is searched before anything is printed."""
    references = "".join(f"S{'0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'[n]}_E" for n in range(levels))
    return f"_Z1k{pack}1AI{'S_I' * levels}iiE{references}"


@pytest.mark.parametrize("pack", ["", "Dp"])
def test_a_name_that_doubles_at_each_level_is_refused(predict, pack):
    def source(levels):
        return f"{HEADER}.entry {doubling_name(levels, pack)}() {{ ret; }}\n"

    assert predict(source(3))["kernel"].count("A<int, int>") == 8
    assert "over a second to demangle" in predict.refuse(source(36))


TEMPLATE = """namespace ns {
template <typename Item, int Step> __global__ void k(Item *out) {
    out[threadIdx.x * Step * SCALE] = 0;
}
}
"""


def test_a_template_is_instantiated_with_the_flags_given(predict, nvcc):
    source = Path("a b;$(touch x).cu")
    (predict.folder / source).write_text(TEMPLATE)
    store = predict(source, "--kernel=ns::k<short,2>", "-D", "SCALE=3", args=["ptr"])["lines"][0]
    assert (store["file"], store["line"], store["actual"]) == (str(source), 3, 12)
    assert list(predict.folder.iterdir()) == [predict.folder / source]


def test_nvcc_s_complaint_is_passed_on(predict, nvcc):
    (predict.folder / "k.cu").write_text(TEMPLATE)
    assert 'identifier "SCALE" is undefined' in predict.refuse(
        Path("k.cu"), "--kernel=ns::k<int,1>"
    )


def test_without_nvcc_ptx_is_suggested(predict):
    (predict.folder / "k.cu").write_text(TEMPLATE)
    assert "no nvcc on the PATH" in predict.refuse(Path("k.cu"), environment={"PATH": "/none"})
