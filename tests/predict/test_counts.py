"""Counts whose right values can be worked out by hand."""

import numpy as np
import pytest
from ptx import USUAL, copy, counts, kernel

LOAD_OWN = "mad.wide.u32 %d0, %i, 4, %a; ld.volatile.global.u32 %r2, [%d0];"


def test_a_grid_of_2_to_the_30_threads_is_counted_in_a_few_boxes(predict):
    guarded = kernel(f"setp.ge.u32 %p0, %i, %n; @%p0 ret; {LOAD_OWN}")
    report = predict(guarded, args=["ptr", "ptr", 2**30 - 41], grid=2**22, block=256)
    assert counts(report) == [2**25 - 1, 2**27 - 5, 0, 0, 0, 0]
    assert report["method"]["boxes"] + report["method"]["evaluated_blocks"] < 5


def test_a_grid_stride_loop_is_leapt_over(predict):
    loop = f"""L: {LOAD_OWN} mov.u32 %r3, %nctaid.x; mad.lo.u32 %i, %r3, %r1, %i;
        setp.lt.u32 %p0, %i, %n; @%p0 bra L;"""
    report = predict(
        kernel(loop), "--work-limit=100K", args=["ptr", "ptr", 2**31], grid=4, block=64
    )
    assert (counts(report)[:2], report["sampled"]) == ([2**26, 2**28], False)


def test_a_border_test_on_two_indices_at_once_has_a_closed_form(predict):
    body = f"""mov.u32 %r3, %ctaid.y; sub.s32 %r3, %r3, 2; sub.s32 %r4, %i, 32;
        or.b32 %r5, %r3, %r4; setp.lt.s32 %p0, %r5, 0; @%p0 ret; {LOAD_OWN}"""
    report = predict(kernel(body), "--work-limit=100K", args=USUAL, grid="9001,9002")
    assert (counts(report)[0], report["sampled"]) == (9000 * 9000, False)


def test_past_the_work_limit_blocks_are_sampled(predict):
    hashed = kernel(f"mul.lo.u32 %i, %i, %i; shr.u32 %i, %i, 24; {LOAD_OWN}")
    whole = predict(hashed, args=USUAL, grid=4000)
    sample = predict(hashed, "--work-limit=16K", args=USUAL, grid=4000)
    assert (whole["sampled"], sample["sampled"]) == (False, True)
    assert "sampled" in [note["kind"] for note in sample["notes"]]
    error = abs(counts(sample)[1] / counts(whole)[1] - 1)
    assert 0 < error < 4 * sample["method"]["sampling_error"] < 0.2


def counted_loop(pragma="", step=1):
    """Lane t goes round t % 8 + 1 times."""
    return kernel(f"""and.b32 %r3, %t, 7; mov.u32 %r4, 0; mad.wide.u32 %d0, %t, 4, %a;
        L: {pragma} ld.volatile.global.u32 %r2, [%d0]; add.u32 %r4, %r4, {step};
        setp.le.s32 %p0, %r4, %r3; @%p0 bra L;""")


@pytest.mark.parametrize(
    ("source", "requests"),
    [
        (counted_loop(), 8 + 2 + 1),
        (counted_loop('.pragma "nounroll";'), 8),
        (counted_loop("bar.warp.sync -1;"), 8),
        (counted_loop("fma.rn.f32 %r5, %r5, %r5, %r5;" * 50), 8),
        (counted_loop(step="%n"), 8),
    ],
    ids=["unrolled", "forbidden", "barrier", "large", "unknown step"],
)
def test_lanes_run_different_copies_of_a_loop_that_ptxas_unrolls(predict, source, requests):
    assert counts(predict(source, args=["ptr", "ptr", 1]))[0] == requests


def summed(*offsets, between=""):
    loads = (f"ld.shared.u32 %r2, [%s+{at}]; add.u32 %r3, %r3, %r2; {between}" for at in offsets)
    return kernel(f"{''.join(loads)} st.global.u32 [%b], %r3;")


@pytest.mark.parametrize(
    ("source", "widths"),
    [
        (summed(0, 4, 8, 12), [16]),
        (summed(0, 4, 12), [16]),
        (summed(4, 8), [4, 4]),
        (summed(8, 12, 16), [8, 4]),
        (summed(0, 4, between="bar.sync 0;"), [4, 4]),
        (kernel("ld.shared.u32 %r2, [%s];"), []),
        (
            kernel("""mov.u32 %r4, 0; L: add.u32 %r5, %s, %r4; ld.shared.u32 %r2, [%r5];
                add.u32 %r3, %r3, %r2; add.u32 %r4, %r4, 4; setp.ne.s32 %p0, %r4, 32; @%p0 bra L;
                st.global.u32 [%b], %r3;"""),
            [16, 16],
        ),
    ],
    ids=["four", "three", "straddling", "pair", "parted", "dead", "unrolled"],
)
def test_shared_loads_merge_as_in_ptxas(predict, source, widths):
    accesses = predict(source, args=USUAL)["accesses"]
    assert [access["bytes"] for access in accesses if access["space"] == "shared"] == widths


def test_a_generic_address_is_counted_in_its_own_space(predict):
    body = """cvt.u64.u32 %d0, %s; cvta.shared.u64 %d0, %d0; setp.lt.u32 %p0, %t, 8;
        selp.b64 %d0, %d0, %a, %p0; mad.wide.u32 %d0, %t, 128, %d0; st.u32 [%d0], %t;"""
    assert counts(predict(kernel(body), args=USUAL)) == [0, 0, 1, 24, 0, 8]


def test_atomics_and_local_memory_are_listed_but_in_no_total(predict):
    body = """.local .align 4 .b8 own[256]; mov.u32 %r3, own; mad.lo.u32 %r3, %t, 4, %r3;
        st.volatile.local.u32 [%r3], %t; mad.wide.u32 %d0, %t, 8, %a;
        red.global.add.u32 [%d0], 1;"""
    report = predict(kernel(body), args=USUAL)
    assert counts(report) == [0] * 6
    found = [(line["space"], line["operation"], line["actual"]) for line in report["lines"]]
    assert sorted(found) == [("global", "atomic", 8), ("local", "store", 32)]


def test_indices_pass_through_shuffles_shared_memory_and_barriers(predict):
    body = """shfl.sync.bfly.b32 %r3, %t, 1, 31, -1; mul.lo.u32 %r3, %r3, %r3;
        mad.lo.u32 %r4, %t, 4, %s; st.shared.u32 [%r4], %r3; bar.sync 0;
        xor.b32 %r4, %t, 32; mad.lo.u32 %r4, %r4, 4, %s; ld.shared.u32 %r5, [%r4];
        mad.wide.u32 %d0, %r5, 4, %b; st.global.u32 [%d0], %t;"""
    sectors = sum(len({t * t // 8 for t in range(first, first + 32)}) for first in (0, 32))
    assert counts(predict(kernel(body), args=USUAL, block=64)) == [0, 0, 2, sectors, 2, 2]


GATHER = kernel("""mad.wide.u32 %d0, %i, 4, %b; ld.global.u32 %r2, [%d0];
    mad.wide.u32 %d1, %r2, 4, %a; st.global.u32 [%d1], %t;""")


def test_an_unknown_index_gives_a_range_and_names_its_load(predict):
    report = predict(GATHER, args=USUAL, grid=10)
    assert counts(report) == [10, 40, 10, [10, 320], 0, 0]
    assert report["totals"]["global_store_sectors"] is None
    store = report["lines"][1]
    assert (store["class"], store["form"], store["actual"]) == ("data-dependent", None, None)
    assert store["depends_on"] == "the result of ld.global.u32 at k.ptx:9"


@pytest.mark.parametrize("dtype", ["<u4", ">u4"])
def test_given_indices_are_followed(predict, dtype):
    np.save(predict.folder / "places.npy", (np.arange(64) * 4).astype(dtype))
    assert counts(predict(GATHER, args=["ptr", "places.npy", 0], grid=2))[3] == 32


def test_an_unknown_trip_count_has_no_upper_bound(predict):
    body = "L: ld.volatile.global.u32 %r2, [%a]; setp.eq.u32 %p0, %r2, 0; @%p0 bra L;"
    assert counts(predict(kernel(body), args=USUAL))[0] == [1, None]


def test_an_unsupported_instruction_is_named_if_a_lane_reaches_it(predict):
    body = "setp.eq.u32 %p0, %n, 1; @%p0 suld.b.1d.b32.trap {%r2}, [%a, {%t}];" + LOAD_OWN
    assert counts(predict(kernel(body), args=USUAL))[0] == 1
    report = predict(kernel(body), args=["ptr", "ptr", 1])
    assert set(report["totals"].values()) == {None}
    assert "suld.b.1d.b32.trap is not supported" in report["notes"][0]["message"]


@pytest.mark.parametrize(
    ("source", "args", "kind"),
    [
        (copy(), ["ptr:124", "ptr", 0], "out-of-bounds"),
        (copy(offset=2), USUAL, "misaligned"),
        (kernel("st.shared.v4.u32 [%s+4], {%t, %t, %t, %t};"), USUAL, "misaligned"),
        (kernel("st.shared.u32 [%s+16384], %t;"), USUAL, "out-of-bounds"),
        (kernel("trap;"), USUAL, "trap"),
    ],
    ids=["global", "misaligned", "vector", "shared", "trap"],
)
def test_what_would_end_a_real_launch_is_noted(predict, source, args, kind):
    assert [(note["kind"], note["line"]) for note in predict(source, args=args)["notes"]] == [
        (kind, 9)
    ]


def test_a_stream_is_read_once_and_a_faster_card_takes_less_time(predict):
    (predict.folder / "slow.json").write_text('{"name": "Slow", "peak_bytes_per_ns": 300}')
    launch = {"args": USUAL, "grid": 2**18, "block": 256}
    usual, slow = (predict(copy(), "--card", card, **launch) for card in ("h100", "slow.json"))
    assert usual["totals"]["dram_read_bytes"] == 32 * usual["totals"]["l2_read_sectors"] == 2**28
    assert (slow["card"], slow["bound"]) == ("Slow", "memory")
    assert slow["totals"]["time_ns"] > 2**29 / 300 > usual["totals"]["time_ns"]
