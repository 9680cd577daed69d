"""Times the mesh part of GROMACS and OpenMM, for comparison with bench_pme; docs/pme.md has the method.

pme_peers.py water GMX EDGE_NM PREFIX         writes PREFIX.gro, .top and .pqr
pme_peers.py gromacs GMX PREFIX SET...        "PME mesh" on one core
pme_peers.py openmm PREFIX SET...             the reciprocal force on CUDA, in single precision

A SET starts like those of bench_pme: BETA,NX,NY,NZ,ORDER. The cutoff is 1 nm.
"""

import importlib
import math
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TOPOLOGY = (
    '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n[ system ]\nw\n[ molecules ]\n'
)
SPCE_CHARGES = (-0.8476, 0.4238, 0.4238)


def parse_set(text: str) -> tuple[float, list[int], int]:
    fields = text.split(",")
    return float(fields[0]), [int(field) for field in fields[1:4]], int(fields[4])


def run(command: list[str], folder: str = ".") -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)


def water(gmx: str, edge: str, prefix: str) -> None:
    Path(f"{prefix}.top").write_text(TOPOLOGY)
    run(
        [
            gmx,
            "solvate",
            "-cs",
            "spc216.gro",
            "-box",
            *[edge] * 3,
            "-o",
            f"{prefix}.gro",
            "-p",
            f"{prefix}.top",
        ]
    )
    lines = [f"CRYST1 {f'{10 * float(edge):g} ' * 3}90 90 90"]
    for index, line in enumerate(Path(f"{prefix}.gro").read_text().splitlines()[2:-1]):
        position = " ".join(f"{10 * float(line[start : start + 8]):.2f}" for start in (20, 28, 36))
        lines.append(f"ATOM {index + 1} X HOH {index // 3 + 1} {position} {SPCE_CHARGES[index % 3]} 1")
    Path(f"{prefix}.pqr").write_text("\n".join(lines) + "\n")


def gromacs(gmx: str, prefix: str, parameters: str) -> float:
    beta, grid, order = parse_set(parameters)
    system = Path(prefix).resolve()
    atoms = int(Path(f"{system}.gro").read_text().splitlines()[1])
    settings = {
        "nsteps": 10 + max(10, 2_000_000 // atoms),
        "dt": 0.0002,  # The box is not equilibrated.
        "coulombtype": "PME",
        "ewald-rtol": math.erfc(beta),
        "pme-order": order,
        **dict(zip(("fourier-nx", "fourier-ny", "fourier-nz"), grid, strict=True)),
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "w.mdp").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        run(
            [gmx, "grompp", "-f", "w.mdp", "-c", f"{system}.gro", "-p", f"{system}.top", "-o", "w.tpr"],
            folder,
        )
        options = "-deffnm w -ntmpi 1 -ntomp 1 -nb cpu -pme cpu -notunepme -pin off -noconfout -resetstep 10"
        run([gmx, "mdrun", *options.split()], folder)
        calls, seconds = re.findall(r"PME mesh +1 +1 +(\d+) +(\S+)", Path(folder, "w.log").read_text())[0]
    return float(seconds) / int(calls)


def openmm(prefix: str, parameters: str) -> float:
    """The time of a step with the reciprocal force alone, less that of a step with no force."""
    mm = importlib.import_module("openmm")
    beta, grid, order = parse_set(parameters)
    if order != 5:
        sys.exit("OpenMM has order 5 only")
    cell, *atoms = (line.split() for line in Path(f"{prefix}.pqr").read_text().splitlines())
    edge = float(cell[1]) / 10
    system = mm.System()
    system.setDefaultPeriodicBoxVectors((edge, 0, 0), (0, edge, 0), (0, 0, edge))
    force = mm.NonbondedForce()
    force.setNonbondedMethod(force.PME)
    force.setPMEParameters(beta, *grid)
    force.setReciprocalSpaceForceGroup(1)
    for atom in atoms:
        system.addParticle(1)
        force.addParticle(float(atom[8]), 1, 0)
    system.addForce(force)
    integrator = mm.VerletIntegrator(1e-9)
    context = mm.Context(system, integrator, mm.Platform.getPlatformByName("CUDA"), {"Precision": "single"})
    context.setPositions([tuple(float(word) / 10 for word in atom[5:8]) for atom in atoms])

    def step_seconds(group: int) -> float:
        integrator.setIntegrationForceGroups({group})
        timings = []
        for _ in range(7):  # The fastest run has no reordering of the atoms, which comes every 250 steps.
            start = time.perf_counter()
            integrator.step(100)
            context.getState(getEnergy=True, groups={2})
            timings.append((time.perf_counter() - start) / 100)
        return min(timings)

    with_mesh, without = step_seconds(1), step_seconds(2)
    print(f"a step takes {1e6 * with_mesh:.1f} us with the mesh and {1e6 * without:.1f} us without")
    return with_mesh - without


def main() -> None:
    match sys.argv[1:]:
        case ["water", gmx, edge, prefix]:
            water(gmx, edge, prefix)
        case ["gromacs", gmx, prefix, *sets]:
            for parameters in sets:
                print(f"GROMACS {parameters}  {1e6 * gromacs(gmx, prefix, parameters):.0f} us")
        case ["openmm", prefix, *sets]:
            for parameters in sets:
                print(f"OpenMM {parameters}  {1e6 * openmm(prefix, parameters):.1f} us")
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
