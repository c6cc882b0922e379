"""Checks that includes point down the layers, and that racing accesses stay in the port."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PARTS = {"heap", "permute", "waitfree", "schedule"}
BASE = {"core", "runtime"}
MAY_INCLUDE = {
    "core": {"core"},
    "runtime": BASE,
    "formats": BASE | {"formats"},
    "cost": BASE | {"cost"},
    "predict": BASE | {"cost", "formats", "predict"},
    "tune": BASE | {"cost", "formats", "tune"},
    "metis": BASE | {"schedule", "metis"},
    "apps": BASE | {"schedule", "apps"},
    "cli": BASE | PARTS | {"cost", "formats", "predict", "tune", "metis", "apps", "cli"},
} | {part: BASE | {"cost", part} for part in PARTS}
DEVICE_HEADERS = {"warp": "core", "permute": "permute", "permute_moves": "permute"}
DEVICE_HEADERS |= {"waitfree": "waitfree", "schedule": "schedule", "team": "schedule"}
FREESTANDING = {"stdbool.h", "stdint.h"}

INCLUDE = re.compile(r'\s*#\s*include\s*[<"](.+)[>"]')
CONDITIONAL = re.compile(r"\s*#\s*(if|elif|ifdef|ifndef(?!\s+LW_CORE_\w+_H\b))\b")
RACING = re.compile(
    r"\b(volatile|_Atomic|atomic[A-Z_]\w*|__atomic_\w+|__sync_\w+|__threadfence\w*"
    r"|cuda::atomic\w*|omp\s+(atomic|flush|critical))\b"
)
STRING = re.compile(r'"(\\.|[^"\\])*"')
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)


def layer_of(name: str) -> str | None:
    """The layer of a source file or an included name; None for other people's headers."""
    name = name.removeprefix("include/").removeprefix("src/")
    if name.startswith("lanewise/device/"):
        return DEVICE_HEADERS.get(Path(name).stem, "heap")
    first = re.split(r"[/_.]", name.removeprefix("lanewise/").removeprefix("kernels/"))[0]
    return first if first in MAY_INCLUDE else None


def line_fault(name: str, layer: str, line: str) -> str | None:
    in_port = name.startswith("src/core/port")
    if included := INCLUDE.match(line):
        target = layer_of(included[1])
        if target is not None and target not in MAY_INCLUDE[layer]:
            return f"{layer} must not include {target}"
        if target is None and layer == "core" and not in_port and included[1] not in FREESTANDING:
            return "the core is freestanding"
    # The predictor's strings spell PTX. Elsewhere a string may be inline assembly.
    elif not in_port and RACING.search(STRING.sub("", line) if layer == "predict" else line):
        return "racing accesses go through core/port.h"
    elif not in_port and layer == "core" and name.startswith("src/") and CONDITIONAL.match(line):
        return "only the port tells targets apart"
    return None


def faults(root: Path) -> Iterator[str]:
    for folder in ("include", "kernels", "src"):
        for path in sorted((root / folder).rglob("*")):
            name = path.relative_to(root).as_posix()
            if path.suffix not in (".c", ".h", ".cu") or name.startswith("include/lanewise/core/"):
                continue
            layer = layer_of(name)
            if layer is None:
                yield f"{name}: belongs to no known layer"
                continue
            code = COMMENT.sub(lambda found: "\n" * found[0].count("\n"), path.read_text())
            for number, line in enumerate(code.split("\n"), start=1):
                if fault := line_fault(name, layer, line):
                    yield f"{name}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path.cwd())) or None)
