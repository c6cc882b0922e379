"""Builds a model's verifier: SPIN's pan.c, the harness, the model, and its instrumented lanes."""

import re
import shutil
import subprocess
from concurrent.futures import Future
from pathlib import Path

from runner.plan import MODELS, Model, Twin

REPOSITORY = MODELS.parent
LANES = "lanes.c"
INCLUDES = [f"-I{MODELS}", f"-I{REPOSITORY / 'include'}"]
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
# The sanitizer's calls, and the shape of a lane's stack, are GCC's.
COMPILER = "gcc"
COMMON_FLAGS = ["-fno-pie", "-fno-stack-protector", "-fcf-protection=none", "-U_FORTIFY_SOURCE"]
C_FLAGS = [
    *("-std=c11", "-g", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-D_DEFAULT_SOURCE"),
    '-DLW_PORT_HEADER="harness/port.h"',
]
LANE_FLAGS = [
    # Higher levels keep more dead values in registers, and so tell more equal states apart.
    *("-Og", "-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0"),
    # A function that has returned leaves nothing in the state, unless it was inlined.
    "-fno-inline",
    # Counterexamples need only line numbers, and tracking variables doubles the time to compile.
    "-fno-var-tracking",
    *("-fno-builtin", "-Dmemcpy=plain_memmove", "-Dmemmove=plain_memmove", "-Dmemset=plain_memset"),
]
# SPIN's own reduction cannot see what C code touches.
PAN_FLAGS = ["-O1", "-w", "-DSAFETY", "-DNOREDUCE", "-DNOFAIR"]


class BuildError(Exception):
    """A tool failed, or a fault does not apply."""


def run_tool(command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    except OSError as error:
        raise BuildError(f"{command[0]}: {error.strerror}; `make setup` installs it") from error
    if done.returncode != 0:
        raise BuildError(f"{' '.join(command)}\n{done.stdout}{done.stderr}")


def empty_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def apply_fault(twin: Twin, path: Path) -> None:
    """Comments do not count: contracts often repeat the code that they describe."""
    text = path.read_text() if path.is_file() else ""
    code = COMMENT.sub(lambda comment: "\0" * len(comment[0]), text)
    if code.count(twin.old) != 1:
        raise BuildError(f"{twin.file} has {twin.old!r} {code.count(twin.old)} times, not once")
    start = code.index(twin.old)
    path.write_text(text[:start] + twin.new + text[start + len(twin.old) :])


def object_of(source: Path, folder: Path) -> Path:
    return folder / f"{source.parent.name}-{source.stem}.o"


def compile_source(source: Path, folder: Path, flags: list[str]) -> Path:
    target = object_of(source, folder)
    options = [*COMMON_FLAGS, *C_FLAGS, *flags, *INCLUDES]
    run_tool([COMPILER, *options, "-c", str(source), "-o", str(target)], folder)
    return target


def compile_harness(folder: Path) -> list[Path]:
    """Compiles what the folder lacks."""
    sources = sorted((MODELS / "harness").glob("*.c"))
    for source in sources:
        if not object_of(source, folder).exists():
            compile_source(source, folder, ["-O2"])
    return [object_of(source, folder) for source in sources]


class Builder:
    """Compiles afresh on every run, so that no verdict is about an older core."""

    def __init__(
        self, model: Model, build: Path, megabytes: int, harness: Future[list[Path]]
    ) -> None:
        self.model = model
        self.folder = build / model.name
        objects = empty_folder(self.folder / "objects")
        self.objects = [self.compile_pan(objects, megabytes)]
        for source in sorted({*model.folder.glob("*.c"), *model.support} - {model.folder / LANES}):
            self.objects.append(self.compile(source, objects, ["-O2"]))
        self.lanes = self.compile(model.folder / LANES, objects, LANE_FLAGS)
        self.objects += harness.result()

    def compile(self, source: Path, folder: Path, flags: list[str]) -> Path:
        return compile_source(source, folder, [*flags, f"-I{self.model.folder}"])

    def compile_pan(self, folder: Path, megabytes: int) -> Path:
        shutil.copy(self.model.folder / "driver.pml", folder)
        run_tool(["spin", f"-E-I{MODELS}", "-a", "driver.pml"], folder)
        options = [*COMMON_FLAGS, *PAN_FLAGS, f"-DMEMLIM={megabytes}", *INCLUDES]
        run_tool([COMPILER, *options, f"-I{self.model.folder}", "-c", "pan.c"], folder)
        return folder / "pan.o"

    def link(self, folder: Path, lanes: Path) -> None:
        # Binding a symbol lazily would overflow a lane's small stack.
        objects = [str(path) for path in (*self.objects, lanes)]
        run_tool([COMPILER, "-no-pie", "-Wl,-z,now", *objects, "-o", "pan"], folder)

    def verifier(self, name: str) -> Path:
        """Returns a new folder that holds `pan`."""
        folder = empty_folder(self.folder / name)
        self.link(folder, self.lanes)
        return folder

    def broken_verifier(self, twin: Twin) -> Path:
        """Only the lanes get the fault: the set-up and the properties keep the real core."""
        folder = empty_folder(self.folder / twin.name)
        core = shutil.copytree(REPOSITORY / "src/core", folder / "lanewise/core")
        model = empty_folder(folder / "model")
        for source in (self.model.folder / LANES, *self.model.folder.glob("*.h")):
            shutil.copy(source, model)
        in_core = twin.file.startswith("core/")
        apply_fault(twin, (core.parent if in_core else model) / twin.file)
        flags = [*LANE_FLAGS, "-Wno-error", f"-I{folder}"]
        self.link(folder, self.compile(model / LANES, folder, flags))
        return folder
