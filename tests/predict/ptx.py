"""Short kernels in PTX, and their reports' counts."""

COUNTS = [f"global_{op}_{what}" for op in ("load", "store") for what in ("requests", "sectors")]
COUNTS += ["shared_load_wavefronts", "shared_store_wavefronts"]
HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n"
# The line of a kernel's body that comes first.
FIRST_LINE = 9


def kernel(body, parameters=".param .u64 a, .param .u64 b, .param .u32 n", variables=""):
    """In the body, %a, %b and %n hold the usual parameters, %t is threadIdx.x, %i is the thread's
    place in the grid, and %s is the start of 16 KiB of shared memory."""
    loads = "ld.param.u64 %a, [a]; ld.param.u64 %b, [b]; ld.param.u32 %n, [n];"
    return f"""{HEADER}{variables} .visible .entry k({parameters}) {{
.reg .b64 %a, %b, %d<99>; .reg .b32 %n, %t, %i, %s, %r<9999>; .reg .pred %p<999>;
.shared .align 16 .b8 tile[16384]; {loads if "u32 n" in parameters else ""}
mov.u32 %t, %tid.x; mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x;
mad.lo.u32 %i, %r0, %r1, %t; mov.u32 %s, tile;
{body}
ret;
}}
"""


def copy(stride=4, offset=0):
    """Each thread reads a word of `a`, and writes its own word of `b`."""
    return kernel(
        f"mad.wide.s32 %d0, %i, {stride}, %a; ld.global.u32 %r2, [%d0+{offset}];\n"
        "mad.wide.u32 %d1, %i, 4, %b; st.global.u32 [%d1], %r2;"
    )


USUAL = ["ptr", "ptr", 0]


def counts(report):
    """Each is a number, or a range as a list."""
    return [report["ranges"].get(key, report["totals"][key]) for key in COUNTS]
