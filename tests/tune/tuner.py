"""Running `lanewise tune` on a case."""

import json
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import dedent


@dataclass(frozen=True)
class Case:
    """`source` is a path, or C. `data` has the arrays that must not be random, by their names."""

    name: str
    source: Path | str | bytes
    sizes: dict = field(default_factory=dict)
    options: str = ""
    function: str = "f"
    data: dict = field(default_factory=dict)

    def forced(self, options):
        return replace(self, name=f"{self.name} {options}", options=f"{self.options} {options}")

    def save(self, path):
        """Returns where the source is."""
        if isinstance(self.source, Path):
            return self.source
        is_text = isinstance(self.source, str)
        path.write_bytes(dedent(self.source).lstrip("\n").encode() if is_text else self.source)
        return path


def case_of(nest):
    """One of the benchmark's, at its small sizes."""
    return Case(nest.name, nest.path, nest.small, f"--runs {nest.runs}", nest.name)


@dataclass
class Tuner:
    program: Path
    folder: Path

    def command(self, *arguments):
        return subprocess.run(
            [self.program, "tune", *arguments],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )

    def run(self, case, *options, file="nest.c"):
        path = case.save(self.folder / file)
        return self.command(
            file if path.parent == self.folder else path,
            f"--function={case.function}",
            *(f"-D{name}={value}" for name, value in case.sizes.items()),
            *case.options.split(),
            *options,
        )

    def __call__(self, case, *options):
        """The JSON report of a run that must succeed."""
        done = self.run(case, "--json", *options)
        assert (done.returncode, done.stderr) == (0, ""), case.name
        return json.loads(done.stdout)

    def refuse(self, case, *options):
        """The message of a run that must be refused, and must write nothing."""
        done = self.run(case, "--emit=cuda", "-orefused.cu", *options)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        assert not list(self.folder.glob("*refused*"))
        return done.stderr.removeprefix("lanewise: ").rstrip("\n")
