"""Malformed PTX, and kernels past a stated limit."""

from pathlib import Path

import pytest
from ptx import FIRST_LINE, USUAL, copy, counts, kernel


@pytest.mark.parametrize(
    "fault",
    [
        "add.u32 %r2, %r3;",
        "add.u32 %r2, %r3 %r4;",
        "add.u32 %r2, %nowhere, 1;",
        "bra nowhere;",
        "ld.global.u32 %r2, %a;",
        "ld.global %r2, [%a];",
        "ld.global.v4.u32 {%r2, %r3}, [%a];",
        "ld.global.u32 %r2, [%a;",
        "mov.u32 %r2, 0xfffffffffffffffff;",
        "mov.u32 %r2, 1/0;",
        "setp.u32 %p0, %t, 1;",
        "cp.async.ca.shared.global [%s], [%a], 5;",
        '.pragma "open;',
        "\x01",
        "L: L:",
    ],
)
def test_malformed_ptx_is_refused_with_its_line(predict, fault):
    assert predict.refuse(kernel(f"\n{fault}"), args=USUAL).startswith(
        f"k.ptx: line {FIRST_LINE + 1}: "
    )


@pytest.mark.parametrize("text", ["", "hello", copy()[:-3], "/* open"], ids=range(4))
def test_a_file_without_a_whole_kernel_is_refused(predict, text):
    assert predict.refuse(text, args=USUAL).startswith("k.ptx")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + copy(),
        copy().replace("\n", "\r\n"),
        copy().replace("\n", "\r"),
        "// é\n" + copy(),
    ],
    ids=range(4),
)
def test_ptx_as_editors_save_it(predict, text):
    assert counts(predict(text, args=USUAL)) == [1, 4, 1, 4, 0, 0]


def nested_loops(depth):
    heads = "".join(f"L{level}: st.global.u32 [%a], 0;" for level in range(depth))
    return kernel(heads + "".join(f"@%p0 bra L{level};" for level in reversed(range(depth))))


def doubling_calls(depth):
    functions = ".func f0() { ret; }"
    functions += "".join(f".func f{n + 1}() {{ call f{n}; call f{n}; }}" for n in range(depth))
    return kernel(f"call f{depth};", variables=functions)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (kernel("L: bra L;"), "never ends"),
        (
            kernel(
                "L: st.global.u32 [%a], %t; add.u32 %t, %t, 2; setp.ne.u32 %p0, %t, 1; @%p0 bra L;"
            ),
            "limit",
        ),
        (
            kernel("L: mad.lo.u32 %t, %t, 5, 3; setp.ne.u32 %p0, %t, 77; @%p0 bra L;"),
            "limit of 65536 steps",
        ),
        (kernel("{" * 100000), "64"),
        (kernel(f"mov.u32 %r2, {'(' * 100000};"), "64"),
        (kernel("st.global.u32 [%a], 0;" * 65536), "memory instructions, past the limit of 65536"),
        (nested_loops(33), "limit of 32"),
        (doubling_calls(30), "limit of 1048576 instructions"),
    ],
    ids=[
        "empty loop",
        "counter",
        "irregular",
        "braces",
        "parentheses",
        "accesses",
        "loops",
        "calls",
    ],
)
def test_a_limit_is_stated(fast_predict, source, message):
    assert message in fast_predict.refuse(source, "--work-limit=64K", args=USUAL)


def test_a_file_past_64_mib_is_refused(predict):
    with (predict.folder / "large.ptx").open("wb") as file:
        file.truncate((64 << 20) + 1)
    assert "limit" in predict.refuse(Path("large.ptx"))


def test_counts_that_a_double_cannot_hold_are_refused(predict):
    assert "2^53" in predict.refuse(copy(), args=USUAL, grid="2147483647,65535,65535", block=1024)


def test_recursion_is_named_as_unsupported(predict):
    report = predict(kernel("call f;", variables=".func f() { call f; }"), args=USUAL)
    assert [note["message"][:26] for note in report["notes"]] == ["call of f is not supported"]
