"""MadGraph's subprocesses, diagram counts and standalone values for batches of processes.

madgraph_sweep.py runs this with MadGraph's Python. One import of a model serves all batches, and one
standalone output all processes of a batch.
"""

import importlib
import json
import logging
import math
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from random_processes import Drawer, Particle, Vertex

MOST_DIAGRAMS = 250  # Of a drawn process, over all its subprocesses.
MOST_EVALUATED = 3  # Subprocesses of one process.
DRIVER = """
      program driver
      implicit none
      double precision zero
      parameter (zero = 0d0)
      include 'coupl.inc'
      include 'nexternal.inc'
      double precision pmass(nexternal), p(0:3, nexternal), answer
      call setpara('../../Cards/param_card.dat')
      include 'pmass.inc'
      write(*, '(a, 20es26.17e3)') 'masses', pmass
 10   read(*, *, end=20) p
      call smatrix(p, answer)
      write(*, '(a, es26.17e3)') 'value', answer
      goto 10
 20   end
"""

Vector = list[float]


def boosted(p: Vector, frame: Vector, mass: float) -> Vector:
    """From the rest frame of `frame`."""
    along = sum(a * b for a, b in zip(p[1:], frame[1:], strict=True))
    shift = (along / (frame[0] + mass) + p[0]) / mass
    return [(p[0] * frame[0] + along) / mass] + [a + shift * b for a, b in zip(p[1:], frame[1:], strict=True)]


def pair(mass: float, first: float, second: float, axis: Vector) -> list[Vector]:
    size = math.sqrt((mass**2 - (first + second) ** 2) * (mass**2 - (first - second) ** 2)) / (2 * mass)
    unit = [size * x / math.hypot(*axis) for x in axis]
    return [[math.hypot(first, size), *unit], [math.hypot(second, size)] + [-x for x in unit]]


def products(frame: Vector, mass: float, masses: Vector, source: random.Random) -> list[Vector]:
    if len(masses) == 1:
        return [frame]
    rest = sum(masses[1:]) + (len(masses) > 2) * (mass - sum(masses)) * source.uniform(0.5, 0.9)
    axis = [source.gauss(0, 1) for _ in range(3)]
    first, others = (boosted(p, frame, mass) for p in pair(mass, masses[0], rest, axis))
    return [first, *products(others, rest, masses[1:], source)]


def draw_points(masses: Vector, incoming: int, source: random.Random) -> list[Vector]:
    """One point at rest and one that moves along z; none if the process is closed."""
    before, after = masses[:incoming], masses[incoming:]
    points = []
    for rapidity in (0, 0.4):
        energy = max(sum(before), sum(after)) * 1.2 + source.uniform(100, 800)
        energy = before[0] if incoming == 1 else after[0] if len(after) == 1 else energy
        if energy <= 1.001 * sum(after if incoming == 1 else before):
            return []
        frame = [energy * math.cosh(rapidity), 0, 0, energy * math.sinh(rapidity)]
        beams = [frame]
        if incoming == 2:
            beams = [boosted(p, frame, energy) for p in pair(energy, before[0], before[1], [0, 0, 1])]
        points.append([x for p in beams + products(frame, energy, after, source) for x in p])
    return points


def evaluate(folder: Path, incoming: int, source: random.Random) -> dict[str, Any]:
    (folder / "driver.f").write_text(DRIVER)
    compiler = ["gfortran", "-O0", "-w", "-ffixed-line-length-none", "driver.f", "matrix.f", "-o", "driver"]
    subprocess.run([*compiler, "-L../../lib", "-ldhelas", "-lmodel"], cwd=folder, check=True)

    def run(text: str, key: str) -> Vector:
        output = subprocess.check_output(["./driver"], cwd=folder, input=text, text=True)
        return [float(x) for line in output.splitlines() if line.startswith(key) for x in line.split()[1:]]

    points = draw_points([abs(mass) for mass in run("", "masses")], incoming, source)
    return {"points": points, "values": run("".join(" ".join(map(repr, p)) + "\n" for p in points), "value")}


class MadGraph:
    def __init__(self, path: str, model: str, complex_masses: bool) -> None:
        sys.path.insert(0, path)
        self.shell = importlib.import_module("madgraph.interface.master_interface").MasterCmd()
        self.shell.no_notification()
        logging.disable(logging.CRITICAL)
        self.shell.options["auto_convert_model"] = True
        self.run("set zerowidth_tchannel False", *["set complex_mass_scheme True"] * complex_masses)
        self.run(f"import model {model}")
        self.model = self.shell._curr_model

    def run(self, *lines: str) -> None:
        for line in lines:
            self.shell.exec_cmd(line, errorhandling=False, printcmd=False, precmd=True, postcmd=True)

    def drawer(self, seed: str, focus: list[int]) -> Drawer:
        reader = importlib.import_module("models.model_reader").ModelReader(self.model)
        reader.set_parameters_and_couplings()
        particles = [
            Particle(
                particle.get_name(),
                pdg,
                particle.get_anti_pdg_code(),
                particle["spin"],
                particle["color"],
                abs(reader["parameter_dict"].get(particle["mass"], 0)),
            )
            for pdg, particle in sorted(self.model.get("particle_dict").items())
        ]
        vertices = [
            Vertex(tuple(particle.get_pdg_code() for particle in vertex["particles"]), dict(vertex["orders"]))
            for vertex in self.model["interactions"]
            if vertex["type"] == "base"
        ]
        return Drawer(particles, vertices, seed, focus)

    def generate(self, text: str, number: int) -> list[Any]:
        """The amplitudes of the last statement, as process `number`."""
        *defines, process = text.split(";")
        numbered = re.sub(r"@\d+", f"@{number}", process) if "@" in process else f"{process} @{number}"
        self.run(*(line.strip() for line in defines), f"generate {numbered}")
        return list(self.shell._curr_amps)

    def answer(self, texts: list[str]) -> list[dict[str, Any]]:
        """A process that MadGraph cannot write or compile is marked `failed`."""
        try:
            return self.answer_together(texts)
        except Exception as error:
            if len(texts) == 1:
                return [{"process": texts[0], "failed": repr(error)[:300]}]
            return self.answer(texts[: len(texts) // 2]) + self.answer(texts[len(texts) // 2 :])

    def answer_together(self, texts: list[str]) -> list[dict[str, Any]]:
        answers: list[dict[str, Any]] = [{"process": text, "subprocesses": []} for text in texts]
        amplitudes = []
        for number, text in enumerate(texts):
            try:
                amplitudes += self.generate(text, number + 1)
            except Exception as error:
                no_diagrams = type(error).__name__ == "NoDiagramException" or "conservation" in str(error)
                answers[number]["refused" if no_diagrams else "failed"] = repr(error)[:300]
        if not amplitudes:
            return answers
        self.shell._curr_amps[:] = amplitudes
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch) / "standalone"
            self.run(f"output standalone {output} -f -nojpeg")
            flags = "FFLAGS=-O0 -w -ffixed-line-length-none"
            subprocess.run(["make", "-s", flags], cwd=output / "Source", check=True, capture_output=True)
            card = (output / "Cards/param_card.dat").read_text()
            elements = list(self.shell._curr_matrix_elements.get_matrix_elements())
            random.Random(0).shuffle(elements)
            for element in elements:
                self.record(element, output, answers[element["processes"][0]["id"] - 1])
        return [answer | {"card": card} for answer in answers]

    def record(self, element: Any, output: Path, answer: dict[str, Any]) -> None:
        processes = element["processes"]
        incoming = processes[0].get_ninitial()
        entries = [
            {
                "incoming": incoming,
                "particles": [leg["id"] for leg in process.get_legs_with_decays()],
                "diagrams": len(element["diagrams"]),
            }
            for process in processes
        ]
        if sum("values" in entry for entry in answer["subprocesses"]) < MOST_EVALUATED:
            source = random.Random(answer["process"])
            # MadGraph reorders the legs of the others, which in a decay chain could be read in two ways.
            entry = entries[0] if processes[0]["decay_chains"] else source.choice(entries)
            entry |= evaluate(output / "SubProcesses" / f"P{processes[0].shell_string()}", incoming, source)
        answer["subprocesses"] += entries

    def draw(self, drawer: Drawer, count: int) -> list[str]:
        """Processes of a moderate size. A few of them have no diagram."""
        texts: list[str] = []
        while len(texts) < count:
            text = drawer.draw()
            try:
                if sum(amplitude.get_number_of_diagrams() for amplitude in self.generate(text, 1)) <= (
                    MOST_DIAGRAMS // 8 if "," in text else MOST_DIAGRAMS
                ):
                    texts.append(text)
            except Exception as error:
                if type(error).__name__ == "NoDiagramException" and drawer.chance(0.1):
                    texts.append(text)
        return texts


def main() -> None:
    job = json.load(sys.stdin)
    madgraph = MadGraph(job["madgraph"], job["model"], job["complex_mass_scheme"])
    for batch in job["batches"]:
        texts = batch.get("processes") or madgraph.draw(
            madgraph.drawer(batch["seed"], job["focus"]), batch["count"]
        )
        partial = Path(batch["path"] + ".partial")
        partial.write_text(json.dumps(madgraph.answer(texts)))
        partial.rename(batch["path"])


if __name__ == "__main__":
    main()
