"""The predictions for the corpus, against counters recorded on a GPU."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ptx import COUNTS

REPOSITORY = Path(__file__).resolve().parents[2]
CORPUS = REPOSITORY / "bench/predict"


def rows_of(folder, name):
    with (folder / name).open(newline="") as file:
        return [row for row in csv.DictReader(file) if "H100" in row["card"]]


def test_the_published_scores_are_those_of_this_build(fast_build, nvcc, tmp_path):
    if "release 13.0" not in subprocess.check_output(["nvcc", "--version"], text=True):
        pytest.skip("the counters are of the PTX that nvcc 13.0 makes")
    shutil.copy(CORPUS / "counters/h100.csv", tmp_path)
    options = ["--build", fast_build, "--counters", tmp_path, "--out", tmp_path / "out"]
    subprocess.run([sys.executable, CORPUS / "corpus.py", "score", *options], check=True)
    for name, column in (("predict.csv", "median_ms"), ("predict-metrics.csv", "value")):
        found, published = (
            rows_of(at, name) for at in (tmp_path / "out", REPOSITORY / "paper/results")
        )
        assert len(found) == len(published) > 300, "run make score-predict"
        for new, old in zip(found, published, strict=True):
            # Estimates are rounded from reals, whose last digits depend on the maths library.
            tolerance = 0 if new.get("metric") in COUNTS else 1e-3
            assert float(new.pop(column)) == pytest.approx(float(old.pop(column)), rel=tolerance), (
                old
            )
            assert new["case"] == old["case"]
