"""Tunes many cases, runs what was emitted, and compares every array with the serial C's."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from contents import difference, random_bytes
from nests import arrays_of
from targets import Serial, Target
from tuner import Tuner

# After each, the program starts again with the next case, which takes seconds on a GPU.
MOST_CRASHES = 3
FINISHED = re.compile(r"^case (\d+): (-?\d+)\n", re.MULTILINE)


@dataclass
class Tuned:
    """A case, and what the tuner made of it: a report and code, or else a refusal."""

    number: int
    name: str
    path: Path
    sizes: dict
    report: dict | None = None
    code: str = ""
    refusal: str = ""

    @property
    def prefix(self):
        return f"case{self.number}"


@dataclass
class Batch:
    tuner: Tuner
    serial: Serial
    target: Target

    def file(self, case, array, suffix):
        return self.tuner.folder / f"{case.number}.{array}.{suffix}"

    def tune(self, number, case):
        file = f"source{number}.c"
        tuned = Tuned(number, case.name, case.save(self.tuner.folder / file), case.sizes)
        output = self.tuner.folder / f"{tuned.prefix}.{self.target.suffix}"
        options = ["--json", f"--name={tuned.prefix}", f"--emit={self.target.language}"]
        done = self.tuner.run(case, *options, "-o", output, file=file)
        assert done.returncode in (0, 2), f"{case.name}, in {tuned.path}: {done.stderr}"
        assert output.exists() == (done.returncode == 0), case.name
        if done.returncode != 0:
            tuned.refusal = done.stderr
            return tuned
        tuned.report, tuned.code = json.loads(done.stdout), output.read_text()
        random = np.random.default_rng(number)
        for place, array in enumerate(arrays_of(tuned.report)):
            given = case.data.get(array["name"])
            raw = random_bytes(array, random) if given is None else given.tobytes()
            self.file(tuned, place, "in").write_bytes(raw)
        return tuned

    def run(self, way, suffix):
        """Each case's status; or what was printed, if the program ended in it or complained."""
        outcomes = {}
        while left := [str(case.number) for case in way.cases if case.number not in outcomes]:
            if sum(status is None for status, _ in outcomes.values()) == MOST_CRASHES:
                return outcomes | {int(number): (None, "not run") for number in left}
            done = subprocess.run(
                [*way.command, suffix, *left],
                cwd=self.tuner.folder,
                env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"} | way.environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                timeout=900,
            )
            *parts, rest = FINISHED.split(done.stdout)
            for printed, number, status in zip(*[iter(parts)] * 3, strict=True):
                outcomes[int(number)] = (int(status), printed[:1500])
            if done.returncode != 0 and len(parts) == 3 * len(left):
                # compute-sanitizer goes on after most errors, and only ends with a failure.
                outcomes[int(left[-1])] = (None, f"it, or a case before it:\n{done.stdout[:5000]}")
            elif done.returncode != 0:
                outcomes[int(left[len(parts) // 3])] = (None, f"{done.returncode}: {rest[:1500]}")
        return outcomes

    def faults_of(self, way, suffix):
        outcomes = self.run(way, suffix)
        faults = []
        for case in way.cases:
            status, printed = outcomes[case.number]
            found = [f"status {status}, {printed}"] if status != 0 else []
            for place, array in enumerate(arrays_of(case.report) if status == 0 else []):
                files = (self.file(case, place, end) for end in ("in", "serial", suffix))
                found.append(difference(array, *(file.read_bytes() for file in files)))
            where = f"{case.name} ({case.prefix}) on {way.name}"
            faults += [f"{where}: {fault}" for fault in found if fault]
        return faults

    def __call__(self, cases, may_refuse=False, call_text=None):
        """Fails unless the emitted code of each case does what its C does. `call_text` gives the
        C that launches a case, in place of the target's."""
        tuned = [self.tune(number, case) for number, case in enumerate(cases)]
        refusals = [f"{case.name}: {case.refusal}" for case in tuned if case.refusal]
        assert may_refuse or not refusals, "".join(refusals)
        accepted = [case for case in tuned if case.report]
        (reference,) = self.serial.build(self.tuner.folder, accepted)
        faults = self.faults_of(reference, "serial")
        if not faults:
            ways = self.target.build(self.tuner.folder, accepted, call_text)
            with ThreadPoolExecutor() as pool:
                suffixes = [f"out{place}" for place in range(len(ways))]
                faults = sum(pool.map(self.faults_of, ways, suffixes), [])
        assert not faults, "\n".join([f"in {self.tuner.folder}:", *faults])
        return tuned
