"""Running `lanewise collect` in a folder of the test's own."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import lwheap
import pytest


@dataclass
class Collect:
    """A source is a path, or the text or bytes of a file, which is then named `input`."""

    program: Path
    device: str
    folder: Path

    def run(self, source, *options, environment=None, **keywords):
        if not isinstance(source, Path):
            content = source.encode() if isinstance(source, str) else source
            (self.folder / "input").write_bytes(content)
            source = "input"
        command = [self.program, "collect", source, "--device", self.device, *map(str, options)]
        # Threads that spin while they wait are slow on a busy machine.
        variables = {"OMP_WAIT_POLICY": "passive", **os.environ, **(environment or {})}
        keywords = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **keywords}
        return subprocess.run(
            command, cwd=self.folder, env=variables, encoding="utf-8", timeout=300, **keywords
        )

    def __call__(self, source, *options):
        """The JSON report of a run that must succeed."""
        done = self.run(source, "--json", *options)
        assert (done.returncode, done.stderr) == (0, "")
        report = json.loads(done.stdout)
        assert report["device"] == self.device
        return report

    def refuse(self, source, *options):
        """The one line of a run that must end with status 2."""
        done = self.run(source, "--json", *options)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
        return done.stderr.removeprefix("lanewise: ").rstrip()

    def heap(self, source, *options):
        """The file's objects as the command read them. The report must agree with them."""
        report = self(source, "--keep-garbage", "--save", "all.lwheap", *options)
        heap = lwheap.decode((self.folder / "all.lwheap").read_bytes())
        assert heap.figures().items() <= report.items()
        return heap


@pytest.fixture
def collect(build, device, tmp_path):
    return Collect(build / "lanewise", device, tmp_path)


@pytest.fixture
def fast_collect(fast_build, device, tmp_path):
    return Collect(fast_build / "lanewise", device, tmp_path)
