"""Measures the rounding errors of `ampforge me` in each precision; docs/precision.md gives the method."""

import argparse
import contextlib
import io
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Points are built in long double, so that rounding to f64 is all that takes them off their mass shells.
Array = NDArray[np.longdouble]
Momenta = Array  # By point, particle and component (E, px, py, pz), in GeV.

MASSES = {"t": 173, "b": 4.7, "ta": 1.777, "z": 91.188, "w": 80.41900244575616, "h": 125}
PROCESSES = [
    "g g > t t~",
    "g g > t t~ g g",
    "g g > g g g",
    "u u~ > e+ e- g g",
    "u d > u d h g QCD=1",
    "u d~ > e+ ve g g",
    "u d~ > w+ a g",
    "u d~ > w+ z g",
    "w+ w- > w+ w-",
]
ENERGY = 1500.0
TOLERANCE = 1e-4


def particles(process: str) -> list[str]:
    return [word.rstrip("~+-") for word in process.split() if word != ">" and "=" not in word]


def log_uniform(random: np.random.Generator, low: float, high: float, count: int) -> Array:
    return np.exp(random.uniform(np.log(low), np.log(high), count)).astype(np.longdouble)


def directions(random: np.random.Generator, *shape: int) -> Array:
    vectors = random.normal(size=(*shape, 3)).astype(np.longdouble)
    return np.asarray(vectors / sizes(vectors))


def sizes(vectors: Array) -> Array:
    return np.asarray(np.sqrt((vectors**2).sum(-1, keepdims=True)))


def rambo(random: np.random.Generator, count: int, finals: int) -> Array:
    """Three-momenta that add up to zero. Source: Kleiss, Stirling and Ellis, CPC 40 (1986) 359."""
    vectors = random.gamma(2, size=(count, finals, 1)) * directions(random, count, finals)
    energies = sizes(vectors)
    total, energy = vectors.sum(1, keepdims=True), energies.sum(1, keepdims=True)
    mass = np.sqrt(energy**2 - sizes(total) ** 2)
    along = (vectors * total).sum(-1, keepdims=True) / (energy + mass)
    return np.asarray(vectors + total * (along - energies) / mass)


def soften(random: np.random.Generator, vectors: Array) -> None:
    vectors[:, -1] *= log_uniform(random, 1e-5, 1e-1, len(vectors))[:, None]


def align(random: np.random.Generator, vectors: Array) -> None:
    """Turns the last particle towards a beam or, from three particles on, towards its neighbour."""
    count, finals, _ = vectors.shape
    axes = np.zeros((count, 3, 3), np.longdouble)
    axes[:, 0, 2], axes[:, 1, 2], axes[:, 2] = 1, -1, vectors[:, -2] / sizes(vectors[:, -2])
    axis = axes[np.arange(count), random.integers(min(finals, 3), size=count)]
    turned = axis + log_uniform(random, 1e-4, 1e-1, count)[:, None] * directions(random, count)
    vectors[:, -1] = turned / sizes(turned) * sizes(vectors[:, -1])


def complete(vectors: Array, masses: Array, energy: Array) -> Momenta:
    """Balances the three-momenta with the first, scales them to the energy and adds the beams."""
    vectors[:, 0] = -vectors[:, 1:].sum(1)
    beams = np.zeros((len(vectors), 2, 3), np.longdouble)
    beams[:, :, 2] = 1, -1
    sides = []
    for side, mass in (beams, masses[:2, None]), (vectors, masses[2:, None]):
        side = side * (energy[:, None, None] / sizes(side).sum(1, keepdims=True))
        for _ in range(12):
            energies = np.hypot(sizes(side), mass)
            slope = (sizes(side) ** 2 / energies).sum(1, keepdims=True)
            side *= 1 - (energies.sum(1, keepdims=True) - energy[:, None, None]) / slope
        sides.append(np.concatenate([np.hypot(sizes(side), mass), side], -1))
    return np.concatenate(sides, 1)


def point_classes(process: str, count: int) -> Iterator[tuple[str, Momenta]]:
    random = np.random.default_rng(1)
    names = particles(process)
    masses = np.array([MASSES.get(name, 0) for name in names], np.longdouble)
    fixed = np.full(count, ENERGY, np.longdouble)
    classes: dict[str, tuple[Callable[[np.random.Generator, Array], None] | None, Array]] = {
        "RAMBO": (None, fixed),
        "collinear": (align, fixed),
        "to 10 TeV": (None, log_uniform(random, 200 + 1.2 * float(masses.sum()), 1e4, count)),
    }
    if len(names) > 4:
        classes["soft"] = soften, fixed
    for name, (distort, energy) in classes.items():
        vectors = rambo(random, count, len(names) - 2)
        if distort:
            distort(random, vectors)
        yield name, complete(vectors, masses, energy)


def measure(program: Path, process: str, momenta: Momenta, device: str, exact: int) -> dict[str, float]:
    text = io.StringIO()
    np.savetxt(text, momenta.reshape(len(momenta), -1).astype(float), fmt="%.17g")
    lines = text.getvalue().splitlines(keepends=True)

    def evaluate(points: list[str], *options: str) -> NDArray[np.float64]:
        command = [str(program), "me", process, "--momenta", "-", *options]
        run = subprocess.run(command, input="".join(points), stdout=subprocess.PIPE, text=True, check=True)
        return np.array(run.stdout.split(), float)

    f64, mixed = (evaluate(lines, "--device", device, "--precision", kind) for kind in ("f64", "mixed"))
    errors = {
        "f64": abs(f64[:exact] / evaluate(lines[:exact], "--device", "extended") - 1),
        "mixed": abs(mixed / f64 - 1),
    }
    with contextlib.suppress(subprocess.CalledProcessError):  # `me` refuses values that are not finite.
        errors["f32"] = abs(evaluate(lines, "--device", device, "--precision", "f32") / f64 - 1)
    figures = {"redone": float(np.mean(errors["mixed"] < 1e-12))}
    for precision, error in errors.items():
        figures[f"{precision} median"] = float(np.median(error))
        figures[f"{precision} worst"] = float(error.max())
        figures[f"{precision} beyond"] = float(np.mean(error > TOLERANCE))
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("processes", nargs="*", default=PROCESSES, help="2 > n processes of the model sm")
    parser.add_argument("--ampforge", type=Path, default=Path(__file__).parents[1] / "build/bin/ampforge")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--points", type=int, default=50000, help="in each class")
    parser.add_argument("--exact-points", type=int, default=200, help="of them, compared with long double")
    parser.add_argument("--json", type=Path, help="write all figures to this file")
    given = parser.parse_args()

    columns = {"f64 median": ".0e", "f64 worst": ".0e", "mixed worst": ".0e", "mixed beyond": ".3%"}
    columns |= {"redone": ".1%", "f32 median": ".0e", "f32 beyond": ".2%"}
    print("| process | points |", " | ".join(columns), "|\n" + "|---" * (2 + len(columns)) + "|")
    rows = []
    failed = False
    for process in given.processes:
        for name, momenta in point_classes(process, given.points):
            figures = measure(given.ampforge, process, momenta, given.device, given.exact_points)
            cells = (format(figures[key], spec) if key in figures else "-" for key, spec in columns.items())
            print(f"| `{process}` | {name} |", " | ".join(cells), "|", flush=True)
            rows.append({"process": process, "points": name, **figures})
            failed |= figures["mixed beyond"] > 1e-4
    if given.json:
        given.json.write_text(json.dumps(rows, indent=2) + "\n")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
