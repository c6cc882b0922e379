"""Runs the models' searches under SPIN, and their broken twins. See docs/model-checking.md."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from runner.build import Builder, BuildError
from runner.plan import Model, PlanError, find_models, parse_bounds
from runner.report import Table, Tap
from runner.search import Limits, Result, Verdict, run_search, run_twin

EXIT_FAILED = 1
EXIT_USAGE = 2


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bounds", nargs="*", metavar="BOUND=VALUES", help="such as LANES=3")
    parser.add_argument("--model", help="a folder, or the name of one in models/; default: all")
    parser.add_argument("--search", help="run only this search, or only this twin")
    parser.add_argument("--quick", action="store_true", help="only the quick searches")
    parser.add_argument("--no-twins", action="store_true", help="only the searches")
    parser.add_argument("--fail-fast", action="store_true", help="stop at the first violation")
    parser.add_argument("--tap", action="store_true", help="print TAP in place of the table")
    parser.add_argument("--build", type=Path, default=Path("build/models"))
    parser.add_argument("--seconds", type=float, default=3600, help="limit of each search")
    parser.add_argument("--megabytes", type=int, default=2500, help="limit of SPIN's own memory")
    return parser.parse_args()


def select(options: argparse.Namespace) -> list[Model]:
    bounds = parse_bounds(options.bounds)
    models = find_models(options.model)
    for name in bounds:
        if not any(name in model.bound_names() for model in models):
            raise PlanError(f"no model has a bound {name}")
    models = [model.narrowed(options.search, options.quick, bounds) for model in models]
    if options.no_twins:
        models = [replace(model, twins=[]) for model in models]
    models = [model for model in models if model.searches or model.twins]
    if not models:
        raise PlanError("no search or twin matches")
    return models


def check(models: list[Model], options: argparse.Namespace) -> Iterator[Result]:
    limits = Limits(options.seconds, options.megabytes)
    for model in models:
        builder = Builder(model, options.build.resolve(), limits.megabytes)
        for search in model.searches:
            yield run_search(builder, search, limits)
        for twin in model.twins:
            yield run_twin(builder, twin, limits)


def main() -> int:
    options = parse_arguments()
    try:
        models = select(options)
        report = Tap() if options.tap else Table()
        for result in check(models, options):
            report.add(result)
            if options.fail_fast and result.verdict is Verdict.VIOLATED:
                break
    except (PlanError, BuildError) as error:
        print(f"check: {error}", file=sys.stderr)
        return EXIT_USAGE
    return 0 if report.close() else EXIT_FAILED


if __name__ == "__main__":
    sys.exit(main())
