#!/usr/bin/env python3
"""Times large batches through Python, C and Fortran beside `ampforge bench`, on one core."""

import argparse
import os
import subprocess
import tempfile
import timeit
from pathlib import Path

import ampforge
from ampforge_runs import RATE, Ampforge, positive

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parent / "src/interop/public"
LIBRARIES = (ampforge.PREFIX / "lib").resolve()
PROCESSES = ["e+ e- > mu+ mu-", "g g > t t~", "g g > t t~ g", "g g > t t~ g g"]
WAYS = ["Python", "Fortran", "C, rows", "C, columns", "C, AOSOA"]


def build_drivers(folder: Path) -> None:
    flags = ["-O2", f"-I{SOURCES}", f"-L{LIBRARIES}", "-lampforge", "-o"]
    commands: list[list[str | Path]] = [
        ["cc", HERE / "library.c", *flags, "library_c"],
        [
            "gfortran",
            SOURCES / "ampforge.f90",
            HERE / "library.f90",
            "-static-libgfortran",
            *flags,
            "library_f",
        ],
    ]
    for command in commands:
        if not (folder / command[-1]).exists():
            subprocess.run(command, cwd=folder, check=True)


def seconds_for_each_event(folder: Path, process: str, events: int, device: str) -> list[float]:
    """In each of WAYS, and then from C with one event a call."""
    me = ampforge.MatrixElement(process, device=device, threads=1)
    momenta = me.phase_space(events, 1500).momenta
    seconds = [min(timeit.repeat(lambda: me(momenta), number=1, repeat=5)) / events]
    environment = {
        **os.environ,
        "LD_LIBRARY_PATH": f"{LIBRARIES}:{os.environ.get('LD_LIBRARY_PATH', LIBRARIES)}",
    }
    for driver in ("library_f", "library_c"):
        printed = subprocess.check_output([folder / driver, process, str(events), device], env=environment)
        seconds += map(float, printed.split())
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", help="cpu, avx2, avx512 or portable")
    parser.add_argument("--process", action="append", help="time this process alone; may be repeated")
    parser.add_argument(
        "--repeats", type=positive, default=2, help="rounds, of which each way keeps its best"
    )
    parser.add_argument(
        "--drivers", type=Path, help="a folder in which to keep and reuse the compiled drivers"
    )
    options = parser.parse_args()
    program = Ampforge(ampforge.PREFIX / "bin/ampforge", options.device)

    print(f"| Process | Events | `bench` [1/s] | {' | '.join(WAYS)} | One event from C [ns] |")
    print("|---" * (len(WAYS) + 4) + "|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.drivers or Path(temporary)).resolve()
        build_drivers(folder)
        for process in options.process or PROCESSES:
            events = int(min(1e6, 0.1 * program.bench(process, "--events", 1024)[RATE]))
            rates, rounds = [], []
            for _ in range(options.repeats):
                rates.append(program.bench(process, "--events", events)[RATE])
                rounds.append(seconds_for_each_event(folder, process, events, options.device))
            *batches, single = map(min, zip(*rounds, strict=True))
            shares = " | ".join(f"{1 / seconds / max(rates):.0%}" for seconds in batches)
            print(f"| {process} | {events} | {max(rates):.3g} | {shares} | {single * 1e9:.0f} |", flush=True)
    print("\nTargets: 90% of `bench` in each way, and under 1000 ns for one g g > t t~ event.")


if __name__ == "__main__":
    main()
