"""Times a Zlm fit in ampforge and in laddu, on one core. Usage: pwa_fit.py AMPFORGE FOLDER

Run it with a Python that has laddu installed. It makes 100,000 data and 171,000 Monte Carlo events in
FOLDER, and fits 24 amplitudes with 22 parameters to them. laddu is handed each event's amplitudes as columns
in memory, so its time leaves out the files, the kinematics and the generated sample; ampforge's has them all.
"""

import importlib
import json
import subprocess
import sys
import time
import timeit
from pathlib import Path
from typing import Any

A0, A2 = "BreitWigner 0.98 0.075 0 2 3", "BreitWigner 1.318 0.107 2 2 3"
WAVES = [(0, 0, A0), (1, 1, "Uniform"), (2, -1, A2), (2, 0, A2), (2, 1, A2), (2, 2, A2)]
SUMS = {"+": [(1, 1), (-1, -1)], "-": [(1, -1), (-1, 1)]}


def configuration(start: float) -> str:
    """With `start` 0 the coefficients are the true ones; a larger one moves them away."""
    lines = ["fit bench", "reaction R gamma p eta pi0"]
    lines += [f"{kind} R ROOTDataReader {kind}.root" for kind in ("data", "genmc", "accmc")]
    for shift, (reflectivity, signs) in enumerate(SUMS.items()):
        for index, (spin, projection, shape) in enumerate(WAVES):
            names = [f"R::sum{part}{sign}::{index}{reflectivity}" for part, sign in signs]
            for name, (part, sign) in zip(names, signs, strict=True):
                lines += [f"sum R sum{part}{sign}", f"amplitude {name} {shape}"]
                lines += [f"amplitude {name} Zlm {spin} {projection} {part} {sign} 0 0.35"]
            real = 150 - 40 * ((index + 3 * shift) % 5) + start
            imaginary = f"{30 * ((2 * index + shift) % 7) - 80 - start}" if index else "0 real"
            lines += [f"constrain {' '.join(names)}", f"initialize {names[0]} cartesian {real} {imaginary}"]
    return "\n".join(lines)


def run(words: str) -> str:
    command = [str(Path(sys.argv[1]).resolve()), "pwa", *words.split(), "--threads", "1", "--device", "cpu"]
    return subprocess.run(command, cwd=sys.argv[2], check=True, stdout=subprocess.PIPE, text=True).stdout


def report_of(words: str) -> Any:
    run(f"{words} --json report.json")
    return json.loads(Path(sys.argv[2], "report.json").read_text())


def time_laddu(start: dict[str, Any], backend: str) -> None:
    laddu, numpy = importlib.import_module("laddu"), importlib.import_module("numpy")
    samples = {}
    for kind in ("data", "accmc"):
        heading, *rows = run(f"intensity start.cfg --amplitudes --momenta {kind}.root").splitlines()
        columns = numpy.ascontiguousarray(numpy.loadtxt(rows).T)
        samples[kind] = {f"c{index}": column for index, column in enumerate(columns)}

    began = time.perf_counter()
    sums: dict[str, Any] = {}
    coefficients: dict[str, Any] = {}
    for index, name in enumerate(heading.split()[1:]):
        _, coherent_sum, wave = name.split("::")
        if wave not in coefficients:
            re, im = (start[f"{name}_{part}"]["value"] for part in ("re", "im"))
            coefficients[wave] = laddu.complex(
                laddu.parameter(f"re{index}", initial=re),
                laddu.parameter(f"im{index}", initial=im) if im else 0.0,
            )
        term = coefficients[wave] * laddu.complex(
            laddu.scalar(f"c{2 * index}"), laddu.scalar(f"c{2 * index + 1}")
        )
        sums[coherent_sum] = sums[coherent_sum] + term if coherent_sum in sums else term
    first, *others = (value.norm_sqr() for value in sums.values())
    data = laddu.Dataset.from_arrays(p4s={}, scalars=samples["data"])
    weights = numpy.full(171000, 1 / 171000)
    accepted = laddu.Dataset.from_arrays(p4s={}, scalars=samples["accmc"], weights=weights)
    likelihood = laddu.Likelihood(
        [laddu.ExtendedNLL(laddu.Model(sum(others, first)), data=data, accepted_mc=accepted)],
        execution=laddu.Execution(backend, threads=1, precision="f64"),
    )
    result = likelihood.fit()
    seconds = time.perf_counter() - began
    call = min(timeit.repeat(lambda: likelihood.value_and_gradient(result.values), number=5, repeat=5)) / 5
    minimum = result.objective + 2e5 * numpy.log(1e5)
    print(f"laddu, {backend}: gradient {1e3 * call:.2f} ms, fit {seconds:.2f} s, -2 ln L {minimum:.3f}")


def main() -> None:
    Path(sys.argv[2]).mkdir(exist_ok=True)
    Path(sys.argv[2], "true.cfg").write_text(configuration(0))
    Path(sys.argv[2], "start.cfg").write_text(configuration(25))
    run("generate true.cfg -l 0.8 -u 1.8 -n 100000 -o data.root")
    run("generate true.cfg -l 0.8 -u 1.8 -n 171000 --flat --seed 2 -o genmc.root -o accmc.root")
    call = report_of("bench start.cfg")["likelihood_with_gradient_seconds"]
    fit = report_of("fit start.cfg -e 2")
    print(
        f"ampforge: gradient {1e3 * call:.2f} ms, fit {fit['seconds']:.2f} s, "
        f"-2 ln L {fit['minus_2_log_likelihood']:.3f}, {fit['calls']} calls",
        flush=True,
    )
    time_laddu(report_of("fit start.cfg -d")["parameters"], "jit")


if __name__ == "__main__":
    main()
