"""Records the corpus's counters on a GPU, or scores the predictions against the recorded ones."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import counters
from cases import all_cases
from prepare import Prepared, prepare
from record import compared_metrics, launcher_command, record
from results import write_results
from score import score
from speed import huge_cases, write_speeds


def act(options: argparse.Namespace, cases: list[Prepared]) -> None:
    lanewise, launcher = options.build / "lanewise", options.build / "bench/predict"
    if options.action == "record":
        metrics = compared_metrics(lanewise, cases[0])
        print("Wrote", record(launcher, cases, metrics, options.counters))
    elif options.action == "speed":
        write_speeds(lanewise, cases, options.out)
    elif options.action == "sanitize":
        sanitizer = ["compute-sanitizer", "--error-exitcode", "1"]
        subprocess.run([*sanitizer, *launcher_command(launcher, cases)], check=True)
    else:
        recordings = sorted(options.counters.glob("*.csv"))
        write_results(
            [one for path in recordings for one in score(lanewise, cases, path)], options.out
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "sanitize", "score", "speed"])
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--counters", type=Path, default=counters.FOLDER)
    parser.add_argument("--out", type=Path, default=Path("paper/results"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cases = huge_cases() if options.action == "speed" else all_cases()
        act(options, prepare(cases, Path(folder)))


if __name__ == "__main__":
    main()
