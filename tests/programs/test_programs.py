"""Whole programs: the example, the README's kernel, and linking from two files."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.on_device


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_binary_trees_counts_match_the_closed_form(build, device):
    report = output_of(build / "examples/binary-trees", device)
    rows = re.findall(r"(\d+) x depth +(\d+): +(\d+) nodes", report)
    assert len(rows) == 5
    for trees, depth, nodes in rows:
        assert int(nodes) == int(trees) * (2 ** (int(depth) + 1) - 1)
    allocated, heap, where = re.search(r"(\d+) MiB .* (\d+) MiB on the (\w+)", report).groups()
    assert int(allocated) > 20 * int(heap)
    assert where.lower() == device


@pytest.mark.parametrize("language", ["c", "c++", "cuda", "cuda-rdc"])
def test_two_files_that_allocate_link(build, fast_build, device, language):
    is_cuda = language.startswith("cuda")
    program = (fast_build if is_cuda else build) / "linking" / language
    if is_cuda and not program.exists():
        pytest.skip("built without nvcc")
    assert output_of(program, device if is_cuda else "host") == "201\n"


def test_the_readme_kernel_builds_as_shown_and_runs_on_a_gpu(fast_build, device, tmp_path):
    if not shutil.which("nvcc") or not (fast_build / "linking/cuda").exists():
        pytest.skip("built without nvcc")
    readme = (REPOSITORY / "README.md").read_text()
    source = re.search(r"```cuda\n(.*?)```", readme, re.DOTALL).group(1)
    command, expected = re.search(r"\$ (nvcc .*) && \./lists\n(.*\n)", readme).groups()
    (tmp_path / "lists.cu").write_text(source)
    (tmp_path / "include").symlink_to(REPOSITORY / "include")
    (tmp_path / "build").symlink_to(fast_build)
    output_of(*command.split(), cwd=tmp_path)
    if device == "gpu":
        assert output_of(tmp_path / "lists") == expected
