"""C as users write it: kernels in the manner of PolyBench, other idioms, and awkward names."""

import pytest
from tuner import Case

MACROS = """
    #include <assert.h>
    #include <math.h>
    #include <stddef.h>
    #define MATRIX(name, rows, columns) double name[rows + 0][columns + 0]
    #define FOR(counter, first, end) for (counter = first; counter < end; counter++)
    #define MIN(a, b) ((a) < (b) ? (a) : (b))
"""
# A function, and the host's loops around each of its kernels.
PROGRAMS = {
    "symm": (
        """
        static void f(int m, int n, double s, MATRIX(C, M, N), MATRIX(A, M, M), MATRIX(B, M, N)) {
            int i, j, k;
            double sum;
        #pragma scop
            FOR(i, 0, m) FOR(j, 0, n) {
                sum = 0;
                FOR(k, 0, i) {
                    C[k][j] += s * B[i][j] * A[i][k];
                    sum += B[k][j] * A[i][k];
                }
                C[i][j] = C[i][j] / 2 + s * (B[i][j] * A[i][i] + sum);
            }
        #pragma endscop
        }""",
        ["", ""],
    ),
    "lu": (
        """
        void f(int n, MATRIX(A, N, N)) {
            int i, j, k;
            FOR(i, 0, n) A[i][i] += n;
            FOR(i, 0, n) {
                FOR(j, 0, i) {
                    FOR(k, 0, j) A[i][j] -= A[i][k] * A[k][j];
                    A[i][j] /= A[j][j];
                }
                FOR(j, i, n) FOR(k, 0, i) A[i][j] -= A[i][k] * A[k][j];
            }
        }""",
        ["", "ij", "i"],
    ),
    "durbin": (
        """
        void f(int n, const double *r, double *y) {
            double z[N], alpha, beta = 1, sum;
            int i, k;
            y[0] = alpha = -r[0] / n;
            FOR(k, 1, n) {
                beta *= 1 - alpha * alpha;
                sum = 0;
                FOR(i, 0, k) sum += r[k - i - 1] * y[i];
                alpha = -(r[k] + sum) / n / beta;
                FOR(i, 0, k) z[i] = y[i] + alpha * y[k - i - 1];
                FOR(i, 0, k) y[i] = z[i];
                y[k] = alpha;
            }
        }""",
        ["", "k", "k", "k"],
    ),
    "deriche": (
        """
        void f(int n, int m, float alpha, float in[N][M], float y1[N][M]) {
            float last, decay = expf(-alpha);
            int i, j;
            FOR(i, 0, n) {
                last = 0;
                FOR(j, 0, m) last = y1[i][j] = in[i][j] + decay * last;
            }
            FOR(j, 0, m) {
                last = 0;
                for (i = n - 1; i >= 0; i--) y1[i][j] += decay * last, last = y1[i][j];
            }
        }""",
        ["", "", ""],
    ),
    "indices in variables": (
        """
        void f(size_t n, size_t m, const int *restrict in, int *restrict out) {
            size_t i, j, row, at;
            assert(in != out);
            for (i = 0; i != n; ++i) {
                row = i * m;
                FOR(j, 0, m) {
                    at = row;
                    at += j;
                    out[at] = in[at];
                    if (in[at] > 0) at = j;
                    out[row + j] += in[at] + (int)at;
                }
            }
        }""",
        [""],
    ),
    "tiles by hand": (
        """
        void f(int n, float *out, const float *in) {
            #pragma omp parallel for
            for (int first = 0; first < n; first += 8) {
                const float *from = &in[first];
                for (int i = first; i < MIN(first + 8, n); i++) *(out + i) = from[i - first];
            }
        }""",
        [""],
    ),
    "axes that a loop of the body bounds": (
        """
        void f(int a[3][5]) {
            for (int t = 0; t < 3; t++)
                for (int i = 0; i <= t; i++)
                    for (int j = 0; j <= 2 * t; j++) a[i][j] += t;
        }""",
        [""],
    ),
}
FLOYD_WARSHALL = """
    void f(int n, int path[N][N]) {
        int i, j, k;
        FOR(k, 0, n) FOR(i, 0, n) FOR(j, 0, n)
            path[i][j] = MIN(path[i][j], path[i][k] + path[k][j]);
    }"""
# Keywords of C++ and OpenCL, macros of their headers, and names that emitted code has or derives.
NAMES = (
    "class new static_cast local global kernel half float4 threadIdx get_local_id barrier NULL "
    "INT_MAX size_t sqrtf cl_mem cudaSuccess data plan queue stream status stages spans workspace "
    "lane thread piece at at_0 pass row item in_tile in_1 in_given i_first i_own j_turn "
    "out_value partial_floats $_data $_check $_kernel_1 $_kernel_1_start $_launch_stages "
    f"$_table_launch _ a$b größe {'x' * 70}1 {'x' * 70}2 {'é' * 400}"
).split()
NAMED = """
    struct pair { float private, this; };
    static const float launch[2] = {1, 2};
    void f(float out[40], const float in[40][40], struct pair start[40], %s) {
        for (int i = 0; i < 40; i++)
            for (int template = 0; template < 40; template++)
                out[i] += in[i][template] * start[template].private * start[0].this +
                          launch[i & 1] * (%s);
    }"""

# Stored to an element each. They turn on C's promotions, wrapping, precedence and constants.
WHOLE = [
    "(i - 5u) / 3",
    "(i - 5) / 3 + (i - 5) % 3 + ((i - 5) >> 1)",
    "i - 7 < 3u",
    "(long)(i - 5u) + (size_t)(i - 9) / 7 % 1000",
    "(signed char)(i * 20) + (unsigned short)-i",
    "i * 3000000000L >> 8",
    "(1u << i) + (1L << (i + 20))",
    "-2147483647 - 1 + i",
    "(LONG_MIN + i) / 3 + (ULONG_MAX - i) % 11",
    "(_Bool)(i & 2) + (_Bool)x[i] + !x[i] + (x[i] && i)",
    "~c[i] - -c[i] * - -i",
    "c[i] << 3 | i & 5 ^ (c[i] > 9) == (i < 4)",
    "abs(i - 9) - 20 + labs(c[i] - 5000000000L)",
    "(int)(x[i] * 64) + 'a' + sizeof x[0] + BLUE",
    "GRID[i % 2][i % 3] - GRID[1][2]",
    "p[i].inner.pair[1] - (p + i)->tag",
]
REAL = [
    "x[i] / (x[i] * 3) - (1 - (x[i] - 2))",
    "i / 2 + i / 2.0f + 1e-3 + 0x1p-3f + (float)0.1",
    "x[i] ? fmaxf(x[i], -INFINITY) : FLT_MAX",
    "pow(fabs(x[i]), i % 3) + sqrtf(i) + fma(x[i], i, M_PI) + floorf(x[i])",
]
EXPRESSIONS = """
    #include <float.h>
    #include <limits.h>
    #include <math.h>
    #include <stdlib.h>
    enum { BLUE = -3 };
    static const short GRID[2][3] = {{-1, 2}, {3, 4, 5}};
    struct item { char tag; struct { short pair[2]; } inner; };
    void f(long whole[][24], float real[][24], const float *x, unsigned char *c, struct item *p) {
        for (int i = 0; i < 24; i++) {
            %s
            c[i] *= 0.75f, c[i] >>= 1, c[i]--;
        }
    }"""


def case_of_program(name, source):
    return Case(name, MACROS + source, {"N": 21, "M": 35}, "-DNDEBUG")


@pytest.mark.on_device
def test_programs_are_split_as_their_dependences_allow_and_run_right(check_cuda):
    tuned = check_cuda([case_of_program(name, source) for name, (source, _) in PROGRAMS.items()])
    for case, (_, loops) in zip(tuned, PROGRAMS.values(), strict=True):
        assert ["".join(own["host_loops"]) for own in case.report["kernels"]] == loops, case.name


def test_floyd_warshall_is_refused_since_its_parallelism_rests_on_its_data(tune):
    message = tune.refuse(case_of_program("", FLOYD_WARSHALL))
    assert message.startswith("nest.c: line 11: loop 'j' carries a dependence on 'path'")


@pytest.mark.on_device
def test_expressions_keep_the_meaning_that_they_have_in_c(check):
    statements = [
        f"{array}[{row}][i] = {text};"
        for array, texts in (("whole", WHOLE), ("real", REAL))
        for row, text in enumerate(texts)
    ]
    (case,) = check([Case("expressions", EXPRESSIONS % "\n".join(statements))])
    assert [own["shape"][0] for own in case.report["arrays"][:2]] == [len(WHOLE), len(REAL)]


def named_case(number, options):
    """Each name is a parameter that changes the result. Batch calls the case `case{number}`."""
    names = [name.replace("$_", f"case{number}_") for name in NAMES]
    source = NAMED % (", ".join(f"float {name}" for name in names), " + ".join(names))
    return Case("names", source, {}, options)


@pytest.mark.on_device
def test_no_name_collides_with_one_of_the_emitted_code(check):
    options = [
        "--map i --block 8 --points 3 --space in=shared --tile 8 --space start=constant",
        "--map template,i --block 64,2 --points 2 --layout in=padded --layout start=soa",
    ]
    tuned = check([named_case(*numbered) for numbered in enumerate(options)])
    assert all(case.code.isascii() for case in tuned)
