"""Finds and times built peers: cudacpp's check programs, and drivers of MadGraph's Fortran standalone."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ampforge_runs import RATE, BenchError

CUDACPP_BUILDS = {
    "avx2": ["avx2"],
    "avx512": ["512y", "512z"],
    "cuda": ["cuda"],
    "portable": ["none", "sse4"],
}

# cudacpp's processes in other models, by the name of their folder: the model and the process.
OTHER_MODELS = {
    "susy_gg_tt": ("MSSM_SLHA2", "g g > t t~"),
    "susy_gg_t1t1": ("MSSM_SLHA2", "g g > t1 t1~"),
    "heft_gg_bb": ("heft", "g g > b b~ HIW<=1"),
    "smeft_gg_tttt": ("SMEFTsim_topU3l_MwScheme_UFO-massless", "g g > t t~ t t~"),
}

# Blocks and threads, smallest first. A CPU is fastest while the batch fits its cache, a GPU when it is full.
CPU_GRIDS = [(1, 32), (8, 32), (64, 256)]
GPU_GRIDS = [(64, 256), (256, 256), (2048, 256), (8192, 256)]
LONGEST_ITERATION_SECONDS = 1.5


@dataclass(frozen=True)
class Timing:
    """A peer's rate, and how to run it again."""

    program: Path
    grid: tuple[int, int] | None  # None for Fortran.
    rate: float  # Matrix elements a second.
    overall_rate: float  # With random numbers and phase space.

    @property
    def setting(self) -> str:
        if self.grid is None:
            return "Fortran"
        build = self.program.parent.name.removeprefix("build.").split("_")[0]
        return f"{build} {self.grid[0]}x{self.grid[1]}"


def _find(roots: Sequence[Path], process: str, name: str) -> list[Path]:
    """The files `name` in the folders that MadGraph makes for a process, such as P1_gg_ttx."""
    tag = process.translate(str.maketrans("~+->", "xpm_", " "))
    own = process in OTHER_MODELS
    pattern = f"SubProcesses/P*/{name}" if own else f"SubProcesses/P*_{tag}/{name}"
    folders = (folder for root in roots for folder in root.glob("*"))
    wanted = (
        folder for folder in folders if (folder.stem == process if own else folder.stem not in OTHER_MODELS)
    )
    return sorted(path.absolute() for folder in wanted for path in folder.glob(pattern))


def find_cudacpp(roots: Sequence[Path], process: str, device: str) -> list[Path]:
    builds = (f"build.{build}_d_inl?_hrd0/check_*.exe" for build in CUDACPP_BUILDS[device])
    return [path for build in builds for path in _find(roots, process, build)]


def find_fortran(roots: Sequence[Path], process: str) -> list[Path]:
    return _find(roots, process, "time_smatrix")


def _run(program: Path, folder: Path, arguments: Sequence[object], labels: Sequence[str]) -> list[float]:
    """The first number with a decimal point that follows each label in a peer's output."""
    run = subprocess.run(
        [str(program), *map(str, arguments)],
        cwd=folder,
        env={**os.environ, "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    if run.returncode != 0:
        raise BenchError(
            f"{program} ended with {run.returncode}: {(run.stderr or run.stdout).strip()[-300:]}"
        )
    numbers = []
    for label in labels:
        found = re.search(re.escape(label) + r".*?(\d+\.\d*(?:[eE][-+]?\d+)?)", run.stdout)
        if found is None or float(found[1]) == 0:
            raise BenchError(f"{program} printed no {label}")
        numbers.append(float(found[1]))
    return numbers


def _time(program: Path, grid: tuple[int, int] | None, events: float) -> Timing:
    if grid is None:
        (rate,) = _run(program, program.parent, [max(10, round(events))], [RATE])
        return Timing(program, None, rate, rate)
    iterations = max(1, round(events / (grid[0] * grid[1])))
    labels = ["EvtsPerSec[MECalcOnly]", "EvtsPerSec[Rnd+Rmb+ME]"]
    rate, overall_rate = _run(program, program.parents[1], ["-p", *grid, iterations], labels)
    return Timing(program, grid, rate, overall_rate)


def repeat(timing: Timing, seconds: float) -> Timing:
    return _time(timing.program, timing.grid, timing.overall_rate * seconds)


def best_fortran(programs: Sequence[Path], seconds: float) -> Timing:
    return max((repeat(_time(program, None, 0), seconds) for program in programs), key=lambda t: t.rate)


def best_cudacpp(programs: Sequence[Path], device: str, seconds: float) -> Timing:
    """The fastest program and grid, each timed for about `seconds`."""
    grids = GPU_GRIDS if device == "cuda" else CPU_GRIDS
    longest = LONGEST_ITERATION_SECONDS if device == "cuda" else 2 * seconds
    timings = []
    for program in programs:
        probe = _time(program, grids[0], 0)
        # Starting a GPU takes long, so there the probe stands for its grid.
        timings.append(probe if device == "cuda" else repeat(probe, seconds))
        for grid in grids[1:]:
            pace = timings[-1].overall_rate
            if grid[0] * grid[1] <= pace * longest:
                timings.append(_time(program, grid, pace * seconds))
    return max(timings, key=lambda timing: timing.rate)
