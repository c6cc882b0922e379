"""Turns cases into what the command reads: PTX, launch files and arrays."""

import json
import os
import re
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from launch import REPOSITORY, Case, Data

NVCC = ["nvcc", "-ptx", "-arch=sm_90", "-std=c++17"]
INCLUDES = [f"-I{REPOSITORY / folder}" for folder in ("include", "src", "kernels")]


@dataclass(frozen=True)
class Prepared:
    name: str
    ptx: Path
    launch: Path

    def arguments(self) -> list[str]:
        return [str(self.ptx), "--launch", str(self.launch)]


def compile_source(source: Path, kernels: list[str], folder: Path) -> tuple[Path, list[str]]:
    """One run of nvcc serves all of a file's cases. Returns the PTX and the kernels' symbols."""
    if source.suffix == ".ptx":
        return source, kernels
    wrapper, ptx = folder / source.name, folder / f"{source.stem}.ptx"
    wanted = (
        f"__device__ void *wanted_{at} = (void *){name};\n" for at, name in enumerate(kernels)
    )
    wrapper.write_text(f'#include "{source}"\n{"".join(wanted)}')
    subprocess.run([*NVCC, *INCLUDES, wrapper, "-o", ptx], check=True)
    symbols = dict(re.findall(r"\bwanted_(\d+) = (\w+)", ptx.read_text()))
    return ptx, [symbols[str(at)] for at in range(len(kernels))]


def write_launch(case: Case, symbol: str, folder: Path) -> Path:
    def save(data: Data) -> str:
        path = folder / f"{data.name}.npy"
        if not path.exists():
            np.save(path, data.make(np.random.RandomState(zlib.crc32(data.name.encode()))))
        return path.name

    launch = {
        "kernel": symbol,
        "grid": case.grid,
        "block": case.block,
        "shared": case.shared,
        "args": case.args,
        "constants": case.constants,
    }
    path = folder / f"{case.name}.json"
    path.write_text(json.dumps(launch, default=save))
    return path


def prepare(cases: list[Case], folder: Path) -> list[Prepared]:
    folder.mkdir(parents=True, exist_ok=True)

    def prepare_source(source: Path) -> dict[str, tuple[Path, str]]:
        own = [case for case in cases if case.source == source]
        ptx, symbols = compile_source(source, [case.kernel for case in own], folder)
        return {case.name: (ptx, symbol) for case, symbol in zip(own, symbols, strict=True)}

    compiled: dict[str, tuple[Path, str]] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for found in pool.map(prepare_source, {case.source for case in cases}):
            compiled |= found
    return [
        Prepared(
            case.name, compiled[case.name][0], write_launch(case, compiled[case.name][1], folder)
        )
        for case in cases
    ]
