"""What the tests of the harness share."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
# Compiling the harness takes longer than most searches here, so one run of pytest does it once.
HARNESS_OBJECTS = TemporaryDirectory()


def check(model, *arguments):
    """Builds beside the model, so that nothing is left in the repository."""
    command = [sys.executable, REPOSITORY / "models/check.py", "--model", model]
    command += ["--build", model.parent / "build", "--harness-objects", HARNESS_OBJECTS.name]
    return subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=600)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
