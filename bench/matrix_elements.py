#!/usr/bin/env python3
"""Times ampforge's matrix elements, and prints each figure beside its target. See docs/benchmarks.md."""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matrix_element_peers as peers
from ampforge_runs import RATE, Ampforge, BenchError, add_program_option, core_count, positive

Row = dict[str, Any]

MAIN_PROCESSES = ["e+ e- > mu+ mu-", "g g > t t~", "g g > t t~ g", "g g > t t~ g g", "g g > t t~ g g g"]
MAIN_TARGETS = {"avx2": [10, 25, 15, 12, 15], "avx512": [10, 20, 12, 10, 12], "cuda": [5, 30, 10, 15, 30]}

# The rest of cudacpp's gq_ttq and pp_tt012j.
OTHER_PROCESSES = [
    "u u~ > t t~",
    "g u > t t~ u",
    "g u~ > t t~ u~",
    "u u~ > t t~ g",
    "g g > t t~ u u~",
    "g u > t t~ g u",
    "g u~ > t t~ g u~",
    "u u~ > t t~ g g",
    "u c > t t~ u c",
    "u c~ > t t~ u c~",
    "u~ c~ > t t~ u~ c~",
    "u u~ > t t~ c c~",
    "u u > t t~ u u",
    "u u~ > t t~ u u~",
    "u~ u~ > t t~ u~ u~",
]
OTHER_TARGET = 8
FORTRAN_PROCESSES = ["g g > t t~ t t~", "u u~ > e+ e- g g g", "g g > g g g g", "u u > d d w+ w+"]
FORTRAN_TARGET = 30
LARGE_PROCESSES = ["g g > t t~ g g g g", "u u~ > e+ e- g g g g g"]

SCALING_TARGET = 0.9
MIXED_TARGET = 1.7
MEMORY_TARGET_MIB = 4e9 / 2**20


@dataclass(frozen=True)
class Suite:
    ours: Ampforge
    options: argparse.Namespace

    @property
    def on_gpu(self) -> bool:
        return self.ours.device == "cuda"

    def chosen(self, processes: list[str]) -> list[str]:
        """Any process may be named with --process, listed or not."""
        return [" ".join(process.split()) for process in self.options.process] or processes

    def shares(self, processes: list[str]) -> Iterator[tuple[str, float, float]]:
        """Each process, with the seconds that one timing should last and the time to stop repeating."""
        end = time.monotonic() + self.options.seconds
        for done, process in enumerate(processes):
            share = (end - time.monotonic()) / (len(processes) - done)
            seconds = self.options.seconds / len(processes) / (40 if self.on_gpu else 25)
            yield process, min(seconds, 1.0), time.monotonic() + share

    def rounds(self, deadline: float) -> Iterator[int]:
        """The first round always runs, and the others if they would end in time."""
        for index in range(self.options.repeats):
            start = time.monotonic()
            yield index
            if 2 * time.monotonic() - start > deadline:
                return

    def rate(self, process: str, events: float, *options: str, threads: int = 1) -> float:
        # Phase space and copies cost more than a light matrix element, so its points are limited.
        fewest, most = (2**15, 2**24) if self.on_gpu else (64, 2**22)
        count = int(min(max(events, fewest), most)) // fewest * fewest * threads
        if process in peers.OTHER_MODELS:
            model, process = peers.OTHER_MODELS[process]
            options = (*options, "--model", model)
        return float(self.ours.bench(process, "--events", count, *options, threads=threads)[RATE])

    def rough_rate(self, process: str) -> float:
        return self.rate(process, 0)


def ratio_target(process: str, device: str) -> int | None:
    if process in MAIN_PROCESSES and device in MAIN_TARGETS:
        return MAIN_TARGETS[device][MAIN_PROCESSES.index(process)]
    if process in peers.OTHER_MODELS and device in MAIN_TARGETS:
        return OTHER_TARGET
    if device not in ("avx2", "avx512"):
        return None
    if process in OTHER_PROCESSES:
        return OTHER_TARGET
    return FORTRAN_TARGET if process in FORTRAN_PROCESSES else None


def ratios(suite: Suite) -> Iterator[Row]:
    device, roots = suite.ours.device, suite.options.peers
    for_cpus = [] if suite.on_gpu else OTHER_PROCESSES + FORTRAN_PROCESSES
    wanted = suite.chosen([*MAIN_PROCESSES, *for_cpus, *peers.OTHER_MODELS])
    cudacpp = {process: peers.find_cudacpp(roots, process, device) for process in wanted}
    fortran = {process: [] if suite.on_gpu else peers.find_fortran(roots, process) for process in wanted}
    found = [process for process in wanted if cudacpp[process] or fortran[process]]
    if not found:
        raise BenchError(f"found no peer built for {device}; docs/benchmarks.md says what --peers must hold")
    if missing := [process for process in wanted if process not in found]:
        print(f"Skipped for lack of a built peer: {', '.join(missing)}", file=sys.stderr)

    for process, seconds, deadline in suite.shares(found):
        target = ratio_target(process, device)
        if cudacpp[process]:
            peer = peers.best_cudacpp(cudacpp[process], device, seconds)
        else:
            peer = peers.best_fortran(fortran[process], seconds)
        summed = selecting = 0.0
        for index in suite.rounds(deadline):
            if index > 0:
                peer = max(peer, peers.repeat(peer, seconds), key=lambda timing: timing.rate)
            summed = max(summed, suite.rate(process, seconds * (summed or peer.rate * (target or 10))))
            selecting = max(selecting, suite.rate(process, seconds * (selecting or summed), "--select"))
        yield {
            "process": process,
            "peer": peer.setting,
            "peer_per_second": peer.rate,
            "per_second": summed,
            "ratio": summed / peer.rate,
            "target": target,
            "met": None if target is None else summed >= target * peer.rate,
            "selecting_per_second": selecting,
            "selecting_ratio": selecting / peer.rate,
        }


def thread_scaling(suite: Suite) -> Iterator[Row]:
    if suite.on_gpu:
        raise BenchError("thread scaling is measured on a CPU; choose another --device")
    most = suite.options.threads
    counts = sorted({most, *(2**power for power in range(most.bit_length()))})
    for process, seconds, deadline in suite.shares(suite.chosen(MAIN_PROCESSES)):
        events = suite.rough_rate(process) * seconds * 2
        rates = dict.fromkeys(counts, 0.0)
        for _ in suite.rounds(deadline):
            for threads in counts:
                rates[threads] = max(rates[threads], suite.rate(process, events, threads=threads))
        for threads, rate in rates.items():
            efficiency = rate / (threads * rates[1])
            yield {
                "process": process,
                "threads": threads,
                "per_second": rate,
                "efficiency": efficiency,
                "target": SCALING_TARGET,
                "met": efficiency >= SCALING_TARGET,
            }


def precisions(suite: Suite) -> Iterator[Row]:
    for process, seconds, deadline in suite.shares(suite.chosen(MAIN_PROCESSES)):
        events = suite.rough_rate(process) * seconds * 2
        if suite.on_gpu:  # The rough rate's one small batch may leave a GPU nearly idle.
            events *= 8
        rates = dict.fromkeys(["f64", "mixed", "f32"], 0.0)
        for _ in suite.rounds(deadline):
            for precision, best in rates.items():
                rates[precision] = max(best, suite.rate(process, events, "--precision", precision))
        yield {
            "process": process,
            **{f"{precision}_per_second": rate for precision, rate in rates.items()},
            "mixed_ratio": rates["mixed"] / rates["f64"],
            "target": MIXED_TARGET,
            "met": rates["mixed"] >= MIXED_TARGET * rates["f64"],
            "f32_ratio": rates["f32"] / rates["f64"],
        }


def setup_target_seconds(particles: int, on_gpu: bool) -> int | None:
    if particles >= 8:
        return 30 if particles == 8 else None
    if on_gpu:
        return 5
    return 3 if particles == 7 else 1


def cold_setup(suite: Suite) -> Iterator[Row]:
    for process, _, deadline in suite.shares(
        suite.chosen(MAIN_PROCESSES + FORTRAN_PROCESSES + LARGE_PROCESSES)
    ):
        reports = []
        for _ in suite.rounds(deadline):
            with tempfile.TemporaryDirectory() as cache:
                cold = {"XDG_CACHE_HOME": cache, "CUDA_CACHE_DISABLE": "1"}
                threads = suite.options.threads
                reports.append(suite.ours.bench(process, "--events", 1, threads=threads, environment=cold))
        seconds = min(report["setup_seconds"] for report in reports)
        memory = max(report["peak_memory_mib"] for report in reports)
        target = setup_target_seconds(len(process.replace(">", " ").split()), suite.on_gpu)
        yield {
            "process": process,
            "setup_seconds": seconds,
            "target": target,
            "peak_memory_mib": round(memory),
            "met": (target is None or seconds < target) and memory < MEMORY_TARGET_MIB,
        }


MODES: dict[str, Callable[[Suite], Iterator[Row]]] = {
    "ratios": ratios,
    "threads": thread_scaling,
    "setup": cold_setup,
    "precision": precisions,
}


def cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "NO"
    if isinstance(value, float):
        return f"{value:.3g}"
    return "-" if value is None else str(value)


def print_row(row: Row, with_heading: bool) -> None:
    """A line of a Markdown table."""
    widths = [{"process": 22, "peer": 13}.get(key, len(key)) for key in row]
    heading = [[key.replace("_", " ") for key in row], ["-" * width for width in widths]]
    for cells in [*(heading if with_heading else []), [cell(value) for value in row.values()]]:
        print("|", " | ".join(map(str.ljust, cells, widths)), "|", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("mode", nargs="?", choices=MODES, default="ratios", help="what to measure (default: ratios)")
    add("--peers", type=Path, action="append", default=[], help="a folder of built peers; may be repeated")
    add_program_option(parser)
    add("--device", choices=peers.CUDACPP_BUILDS, default="avx2", help="default: avx2")
    add("--process", action="append", default=[], help="time only this process; may be repeated")
    add("--seconds", type=positive, default=120, help="time budget; one round runs regardless (default: 120)")
    add("--repeats", type=positive, default=3, help="the most rounds to take the best of (default: 3)")
    add(
        "--threads",
        type=positive,
        default=core_count(),
        help="for `threads` and `setup` (default: all cores)",
    )
    add("--json", type=Path, help="also write the table to this file")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    suite = Suite(Ampforge(options.ampforge, options.device), options)
    probe = suite.ours.bench(MAIN_PROCESSES[0], "--events", 1)
    subject = {key: probe[key] for key in ("version", "hardware", "device")}
    print("ampforge {version} on {hardware}, {device}\n".format(**subject))
    rows: list[Row] = []
    try:
        for row in MODES[options.mode](suite):
            print_row(row, with_heading=not rows)
            rows.append(row)
    finally:
        if options.json and rows:
            report = {"schema_version": 1, "mode": options.mode, **subject, "rows": rows}
            options.json.write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"matrix_elements.py: {error}")
