"""Tunes each nest, and compiles its variants and every candidate into the benchmark's archive."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from nests import FOLDER, Nest, Report, arguments_text, arrays_of, load_nests

NO_SPACES = ["--space", "read-only"]
NO_VECTORS = ["--vector", "1", "--turns", "1", "--layout", "given"]
VARIANTS = {
    "lanewise": [],
    "naive": ["--preset", "naive"],
    "conventional": ["--preset", "conventional"],
    "mapping_only": NO_SPACES + NO_VECTORS,
    "without_spaces": NO_SPACES,
    "without_vectors": NO_VECTORS,
}


def run(command: Sequence[str | Path]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return done.stdout


def write_variant(build: Path, nest: Nest, common: list[str], variant: str, folder: Path) -> Report:
    prefix = f"{nest.name}_{variant}"
    path = folder / f"{prefix}.inc"
    options = [*common, *VARIANTS[variant], "--json", "--name", prefix]
    started = time.monotonic()
    report: Report = json.loads(
        run([build / "lanewise", "tune", *options, "--emit", "cuda", "-o", path])
    )
    report["tuning_ms"] = 1000 * (time.monotonic() - started)
    return report


def column_texts(report: Report) -> list[str]:
    return [
        f"{{{number}, '{column['type'][0]}', {int(column['type'][1:]) // 8}, {column['offset']}, "
        f"{array['element_bytes']}, {array['elements']}}}"
        for number, array in enumerate(arrays_of(report))
        for column in array["columns"]
    ]


def write_nest(build: Path, nest: Nest, card: str, folder: Path) -> None:
    folder.mkdir(parents=True)
    common = [*nest.options(nest.sizes), "--card", card]
    reports = {variant: write_variant(build, nest, common, variant, folder) for variant in VARIANTS}
    report, name = reports["lanewise"], nest.name
    (folder / "nest.h").write_text(
        f'#include "tune/registry.h"\n#define NEST_NAME "{name}"\n'
        f"#define NEST_ARGUMENTS {arguments_text(report, 'any_pointer{{arrays[{}]}}')}\n"
    )
    (folder / f"{name}_serial.c").write_text(
        f'#include "{nest.path}"\n'
        f"void {name}_serial(void **arrays) {{ {name}({arguments_text(report, 'arrays[{}]')}); }}\n"
    )
    lines = ['#include "nest.h"', f'extern "C" void {name}_serial(void **arrays);']
    for variant, own in reports.items():
        lines.append(f'#include "{name}_{variant}.inc"')
        lines.append(
            f'ENROL_LAUNCHER({name}_{variant}, "{variant}", {own["predicted_ms"] * nest.runs})'
        )
    lines.append(
        f"static const tune_column COLUMNS[] = {{{', '.join(column_texts(report))}, {{}}}};"
    )
    lines.append(
        f"static const bool is_enrolled = enrol(tune_nest{{NEST_NAME, {int(nest.held_out)}, "
        f"{nest.runs}, {report['tuning_ms']}, {name}_serial, COLUMNS}});\n"
    )
    (folder / f"{name}_variants.cu").write_text("\n".join(lines))
    run([build / "bench/tune-sources", *common, "--emit", "cuda", "-o", folder])


def compile_source(nvcc: list[str], source: Path) -> Path:
    built = source.with_suffix(".o")
    compiler = ["cc", "-O3"] if source.suffix == ".c" else [*nvcc, f"-I{FOLDER.parent}"]
    run([*compiler, "-c", source, "-o", built])
    return built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--nvcc", default="nvcc -arch=native", help="the compiler and its options")
    parser.add_argument("--cases", default="", help="nests, with commas; by default all")
    parser.add_argument("--card", default="h100", help="as `lanewise tune` takes it")
    options = parser.parse_args()
    nests = [
        nest for nest in load_nests() if nest.name in options.cases.split(",") or not options.cases
    ]
    top = options.build / "bench/tune-nests"
    shutil.rmtree(top, ignore_errors=True)
    # One after another, since the tuner is timed.
    for nest in nests:
        write_nest(options.build, nest, options.card, top / nest.name)
    sources = sorted([*top.glob("*/*.c"), *top.glob("*/*.cu")])
    print(f"Compiling {len(sources)} files of kernels", file=sys.stderr)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(
            pool.map(lambda path: compile_source(shlex.split(options.nvcc), path), sources)
        )
    run(["ar", "qcs", top / "nests.a", *objects])


if __name__ == "__main__":
    main()
