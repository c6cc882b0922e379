"""Each target beside its figure. The targets are those that `make reproduce` judges."""

from pathlib import Path

from rendering.results import figure_beside

from figures.recording import Figures, PaperError
from figures.typesetting import listed, shown, table_rows
from reproduce.claim import Claim, Relation
from reproduce.claims import all_claims

# The table's two halves, and their parts by the first word of a claim's name.
HALVES = {
    "left": {"heap": "The heap", "permute": "Permutation", "waitfree": "Wait-free objects"},
    "right": {"predict": "The predictor", "tune": "The tuner", "schedule": "The scheduler"},
}
SIGNS = {Relation.AT_LEAST: r"$\geq$\,", Relation.AT_MOST: r"$\leq$\,"}


def judged(claim: Claim, target: float, folder: Path) -> tuple[list[str], bool]:
    """The claim's row, and whether it misses."""
    found = claim.figure_in(folder)
    if found is None:
        raise PaperError(f"{folder} lacks the figure of {claim.name}")
    is_missed = claim.misses_target(found)
    measured = shown(figure_beside(found.value, target) + claim.unit)
    return [
        shown(claim.statement),
        SIGNS[claim.relation] + shown(f"{target:,g}{claim.unit}"),
        rf"$\triangleright$\,\textbf{{{measured}}}" if is_missed else measured,
    ], is_missed


def figures(folder: Path) -> Figures:
    claims = all_claims()
    files, misses, count = {}, {}, 0
    for half, titles in HALVES.items():
        rows: list[list[str]] = []
        for part, title in titles.items():
            verdicts = [
                judged(claim, claim.target, folder)
                for claim in claims
                if claim.target is not None and claim.name.startswith(f"{part}-")
            ]
            if not verdicts:
                raise PaperError(f"no claim named {part}-... has a target")
            rows += [[], [rf"\emph{{{title}}}"], *(row for row, _ in verdicts)]
            misses[title.lower()] = sum(is_missed for _, is_missed in verdicts)
            count += len(verdicts)
        files[f"targets-{half}.tex"] = table_rows(rows[1:])
    by_part = [f"{number} for {title}" for title, number in misses.items() if number]
    return Figures(
        {
            "targets.count": count,
            "targets.missed": sum(misses.values()),
            "targets.missed_by_part": listed(by_part or ["none"]),
        },
        files,
    )
