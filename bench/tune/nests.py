"""The nests of nests.toml, and the arguments that a tuned function is called with."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
Report = dict[str, Any]


@dataclass(frozen=True)
class Nest:
    name: str
    sizes: dict[str, int]
    small: dict[str, int]
    runs: int = 1
    held_out: bool = False

    @property
    def path(self) -> Path:
        return FOLDER / "nests" / f"{self.name}.c"

    def options(self, sizes: dict[str, int]) -> list[str]:
        """Of `lanewise tune`."""
        definitions = [f"-D{name}={value}" for name, value in sizes.items()]
        return [str(self.path), "--function", self.name, "--runs", str(self.runs), *definitions]


def load_nests() -> list[Nest]:
    described = tomllib.loads((FOLDER / "nests.toml").read_text())
    return [Nest(name, **fields) for name, fields in described.items()]


def arrays_of(report: Report) -> list[Report]:
    """The parameters that are arrays."""
    return [parameter for parameter in report["parameters"] if "elements" in parameter]


def arguments_text(report: Report, array: str) -> str:
    """For C: `array` spells an array from its number, a size is itself, and a scalar is made up."""
    arrays = arrays_of(report)
    texts = []
    for place, parameter in enumerate(report["parameters"]):
        if parameter in arrays:
            texts.append(array.format(arrays.index(parameter)))
        elif parameter["type"].startswith("f"):
            texts.append(str(0.75 - place / 32))
        else:
            texts.append(str(report["sizes"].get(parameter["name"], 3)))
    return ", ".join(texts)
