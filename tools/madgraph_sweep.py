"""Compares ampforge with MadGraph5_aMC@NLO's standalone output on random processes of one model.

It checks each process's subprocesses and their diagram counts, and the values of up to three subprocesses at
two points. MadGraph's answers are cached, so a second run needs only ampforge. It needs gfortran and make.

    python tools/madgraph_sweep.py --madgraph MG5_aMC --model sm --count 75
"""

import argparse
import hashlib
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

BATCH = 25
TOLERANCE = 1e-9


def parse_arguments() -> argparse.Namespace:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ampforge-sweep"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--madgraph", type=Path, required=True, help="MadGraph's folder, which holds bin/mg5_aMC"
    )
    parser.add_argument("--python", default=sys.executable, help="the Python that runs MadGraph")
    parser.add_argument("--ampforge", type=Path, default=Path(__file__).parents[1] / "build/bin/ampforge")
    parser.add_argument("--model", default="sm", help="NAME or DIR, with any -RESTRICTION")
    parser.add_argument("--complex-mass-scheme", action="store_true")
    parser.add_argument("--count", type=int, default=2 * BATCH, help="how many processes to draw")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--focus", type=int, nargs="+", default=[], help="PDG codes, one of which each holds")
    parser.add_argument(
        "--processes", type=Path, help="a file of processes, one a line, in place of random ones"
    )
    parser.add_argument("--cache", type=Path, default=cache)
    parser.add_argument("--fetch-only", action="store_true", help="only fill the cache")
    return parser.parse_args()


def private_model(model: str, scratch: Path) -> str:
    """A copy of a model that is given by its folder, since MadGraph converts and caches in place."""
    if os.sep not in model:
        return model
    path = Path(model)
    folder = path if path.is_dir() else path.with_name(path.name.rpartition("-")[0])
    shutil.copytree(folder, scratch / folder.name)
    return str(scratch / path.name)


def madgraph_answers(arguments: argparse.Namespace) -> list[dict[str, Any]]:
    batches: list[dict[str, Any]] = [
        {"seed": f"{arguments.seed}-{first}", "count": min(BATCH, arguments.count - first)}
        for first in range(0, arguments.count, BATCH)
    ]
    if arguments.processes:
        lines = [line for line in arguments.processes.read_text().splitlines() if line.strip()]
        batches = [{"processes": lines[first : first + BATCH]} for first in range(0, len(lines), BATCH)]
    arguments.cache.mkdir(parents=True, exist_ok=True)
    name = Path(arguments.model).name + "-complex" * arguments.complex_mass_scheme
    for batch in batches:
        digest = hashlib.sha256(json.dumps([batch, arguments.focus]).encode()).hexdigest()[:12]
        batch["path"] = str(arguments.cache.resolve() / f"{name}-{digest}.json")

    if missing := [batch for batch in batches if not Path(batch["path"]).exists()]:
        job = {"madgraph": str(arguments.madgraph.resolve()), "focus": arguments.focus, "batches": missing}
        job["complex_mass_scheme"] = arguments.complex_mass_scheme
        command = [
            arguments.python,
            "-O",
            "-B",
            str(Path(__file__).resolve().with_name("madgraph_answers.py")),
        ]
        with tempfile.TemporaryDirectory() as scratch:
            job["model"] = private_model(arguments.model, Path(scratch))
            subprocess.run(command, input=json.dumps(job), text=True, cwd=scratch, check=True)
    return [answer for batch in batches for answer in json.loads(Path(batch["path"]).read_text())]


def content(subprocess_: dict[str, Any]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    particles, incoming = subprocess_["particles"], subprocess_["incoming"]
    return tuple(sorted(particles[:incoming])), tuple(sorted(particles[incoming:]))


class Comparison:
    def __init__(self, arguments: argparse.Namespace, answer: dict[str, Any], scratch: Path) -> None:
        self.answer = answer
        self.report = scratch / "report.json"
        self.program = str(arguments.ampforge)
        self.options = ["--model", arguments.model, "--json", str(self.report)]
        self.options += ["--complex-mass-scheme"] * arguments.complex_mass_scheme
        if "card" in answer:
            (scratch / "param_card.dat").write_text(answer["card"])
            self.options += ["--param-card", str(scratch / "param_card.dat")]
        self.values = 0
        self.worst = 0.0

    def run(self, command: str, *options: str, text: str = "") -> dict[str, Any]:
        line = [self.program, command, self.answer["process"], *self.options, *options]
        run = subprocess.run(line, input=text, capture_output=True, text=True, check=False)
        return {"error": run.stderr.strip()} if run.returncode else json.loads(self.report.read_text())

    def fault(self) -> str | None:
        theirs = self.answer["subprocesses"]
        ours = self.run("diagrams")
        if "error" in ours:
            return None if not theirs and "no diagrams" in ours["error"] else str(ours["error"])
        wanted, found = (
            Counter((content(one), one["diagrams"]) for one in side)
            for side in (theirs, ours["subprocesses"])
        )
        if wanted != found:
            return (
                f"only MadGraph has {list(wanted - found)[:4]}; only ampforge has {list(found - wanted)[:4]}"
            )
        # `me` adds up the subprocesses that have the same particles.
        alike = Counter(content(one) for one in theirs)
        faults = (self.value_fault(one) for one in theirs if one.get("points") and alike[content(one)] == 1)
        return next(filter(None, faults), None)

    def value_fault(self, theirs: dict[str, Any]) -> str | None:
        words = [str(pdg) for pdg in theirs["particles"]]
        words.insert(theirs["incoming"], ">")
        momenta = "".join(" ".join(map(repr, point)) + "\n" for point in theirs["points"])
        ours = self.run("me", f"--subprocess={' '.join(words)}", "--momenta", "-", text=momenta)
        if "error" in ours:
            closed = not all(map(math.isfinite, theirs["values"])) and "not finite" in ours["error"]
            closed |= not any(theirs["values"]) and "vanish" in ours["error"]
            return None if closed else f"{' '.join(words)}: {ours['error']}"
        for value, wanted in zip(ours["matrix_elements"], theirs["values"], strict=True):
            # What is zero in exact arithmetic comes out as rounding noise, far below the natural size.
            noise = 1e-26 * theirs["points"][0][0] ** (8 - 2 * len(theirs["particles"]))
            if abs(value) < noise and abs(wanted) < noise:
                continue
            if not math.isclose(value, wanted, rel_tol=TOLERANCE):
                return f"{' '.join(words)}: {value!r}, where MadGraph has {wanted!r}"
            self.values += 1
            self.worst = max(self.worst, abs(value / wanted - 1))
        return None


def main() -> int:
    arguments = parse_arguments()
    answers = madgraph_answers(arguments)
    if arguments.fetch_only:
        return 0
    counts: Counter[str] = Counter()
    worst = 0.0
    for answer in answers:
        if "failed" in answer:
            print(f"MadGraph fails: {answer['process']}\n    {answer['failed']}")
            counts["fail in MadGraph"] += 1
            continue
        with tempfile.TemporaryDirectory() as scratch:
            comparison = Comparison(arguments, answer, Path(scratch))
            if fault := comparison.fault():
                print(f"DIFFERS: {answer['process']}\n    {fault}", flush=True)
        counts["differ" if fault else "agree" if answer["subprocesses"] else "have no diagram in either"] += 1
        counts["non-zero values agree"] += comparison.values
        worst = max(worst, comparison.worst)
    summary = ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()))
    print(f"{arguments.model}, {len(answers)} processes: {summary} to {worst:.0e}")
    return 1 if counts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
