"""A copy of the repository, in which the checkers run as they do in the real one."""

import os
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from mutation.faults import REPOSITORY, Mutant

FOLDERS = ("cards", "include", "kernels", "mk", "models", "proofs", "src", "tests")
# The caller's make must not choose the copy's build folder or flags.
MAKE_VARIABLES = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "CHECKED")
# Only a tool that is stuck comes near this.
TOOL_SECONDS = 3600
TIMED_OUT = 124


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    seconds: float
    timed_out: bool
    log: Path


@dataclass(frozen=True)
class Tree:
    folder: Path

    @staticmethod
    def of_repository(folder: Path) -> "Tree":
        """Files keep their times, so what an earlier run built here is reused where it can be."""
        for name in FOLDERS:
            shutil.rmtree(folder / name, ignore_errors=True)
            shutil.copytree(REPOSITORY / name, folder / name, symlinks=True)
        shutil.copy2(REPOSITORY / "Makefile", folder)
        return Tree(folder)

    def mutated(self, mutant: Mutant) -> "Tree":
        """A copy with this tree's objects, so that make compiles only what sees the fault."""
        folder = self.folder.parent / mutant.name
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.folder, folder, symlinks=True, ignore=shutil.ignore_patterns("logs"))
        (folder / "src" / mutant.header).write_text(mutant.text)
        return Tree(folder)

    def run(
        self,
        name: str,
        command: list[str],
        seconds: float = TOOL_SECONDS,
        stop_at: re.Pattern[str] | None = None,
    ) -> Run:
        """Runs `command` until it ends, its time is up or it prints a line like `stop_at`."""
        log = self.folder / "logs" / f"{name}.txt"
        log.parent.mkdir(exist_ok=True)
        started = time.monotonic()
        process = subprocess.Popen(
            # Unlike a timer here, this ends a hang even if the runner is killed first.
            ["timeout", "--foreground", str(seconds), *command],
            cwd=self.folder,
            env={key: value for key, value in os.environ.items() if key not in MAKE_VARIABLES},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        lines = []
        with process:
            for line in process.stdout or []:
                lines.append(line)
                if stop_at and stop_at.match(line):
                    process.terminate()
        elapsed = time.monotonic() - started
        output = "".join(lines)
        log.write_text(output)
        return Run(process.returncode, output, elapsed, process.returncode == TIMED_OUT, log)
