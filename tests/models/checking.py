"""What the tests of the harness share."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent


def check(model, *arguments):
    """Builds beside the model, so that nothing is left in the repository."""
    command = [sys.executable, REPOSITORY / "models/check.py", "--model", model]
    command += ["--build", model.parent / "build", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
