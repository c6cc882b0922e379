"""The layering rules must refuse what they are there to refuse."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check_layers.py"


@pytest.mark.parametrize(
    ("name", "line", "fault"),
    [
        ("src/core/a.h", '#include "runtime/status.h"', "core must not include runtime"),
        ("src/core/a.h", "#include <stdio.h>", "freestanding"),
        ("src/core/a.h", "#ifdef __CUDACC__", "only the port"),
        ("src/runtime/a.c", "#include <lanewise/heap.h>", "runtime must not include heap"),
        ("src/formats/a.c", '#include "heap/transfer.h"', "formats must not include heap"),
        ("src/heap/a.c", '#include "cli/options.h"', "heap must not include cli"),
        ("src/heap/a.c", "#pragma omp atomic", "racing"),
        ("kernels/heap_a.cu", "atomicAdd(counter, 1);", "racing"),
        ("include/lanewise/device/a.h", "volatile int flag;", "racing"),
        ("kernels/heap_a.cu", 'asm("ld.volatile.u32");', "racing"),
        ("src/predict/a.c", 'volatile int flag = is("x");', "racing"),
        ("src/predict/a.c", 'is("volatile");', None),
        ("src/unknown/a.c", "", "no known layer"),
        ("src/core/port/a.h", "__atomic_thread_fence(5);", None),
        ("src/heap/a.c", "/* volatile */", None),
    ],
)
def test_layering_rule(tmp_path, name, line, fault):
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text(line + "\n")
    done = subprocess.run([sys.executable, SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == (fault is not None)
    assert (fault or "") in done.stderr
