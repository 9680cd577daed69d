#!/usr/bin/env python3
"""Runs a fixed workload, checks its results and prints one score as JSON. See docs/benchmarks.md."""

import argparse
import json
import math
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ampforge_runs import RATE, Ampforge, BenchError, add_program_option, core_count, positive


@dataclass(frozen=True)
class Workload:
    process: str
    events: int
    reference_rate: float  # Matrix elements a second that score 1: a convention, near one AVX2 core's.
    mean_matrix_element: float


# Scores compare only within one version: raise it with any change to the workloads.
WORKLOAD_VERSION = 1
SETTINGS = ["--seed", "1", "--energy", "1500", "--cuts", "--precision", "f64"]
WORKLOADS = [
    Workload("e+ e- > mu+ mu-", 2**22, 5e7, 1.362427130519e-02),
    Workload("g g > t t~", 2**22, 2e7, 2.050071063818e00),
    Workload("g g > t t~ g", 2**21, 2e6, 3.209298403884e-03),
    Workload("g g > t t~ g g", 2**17, 1e5, 2.816351692531e-06),
    Workload("g g > t t~ g g g", 2**13, 5e3, 2.851465604950e-09),
]
# All back ends see the same points, so their means differ by rounding alone.
RELATIVE_TOLERANCE = 1e-9


def run_copies(ours: Ampforge, workload: Workload, copies: int) -> list[dict[str, Any]]:
    """The checked reports of single-threaded copies that run at once."""
    with ThreadPoolExecutor(copies) as pool:
        options = ["--events", workload.events, *SETTINGS]
        reports = list(pool.map(lambda _: ours.bench(workload.process, *options), range(copies)))
    for report in reports:
        mean = report["mean_matrix_element"]
        if not math.isclose(mean, workload.mean_matrix_element, rel_tol=RELATIVE_TOLERANCE):
            raise BenchError(
                f"'{workload.process}' gave the mean {mean!r}, and {workload.mean_matrix_element!r} is right"
            )
    return reports


def score(ours: Ampforge, copies: int, repeats: int) -> dict[str, Any]:
    results = {}
    for workload in WORKLOADS:
        runs = [run_copies(ours, workload, copies) for _ in range(repeats)]
        rate = statistics.median(sum(report[RATE] for report in reports) for reports in runs)
        results[workload.process] = {RATE: rate, "score": rate / workload.reference_rate}
    return {
        "schema_version": 1,
        "valid": True,
        "score": statistics.geometric_mean(result["score"] for result in results.values()),
        "workload_version": WORKLOAD_VERSION,
        **{key: runs[0][0][key] for key in ("version", "hardware", "device")},
        "copies": copies,
        "repeats": repeats,
        "workloads": results,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--device", default="cpu", help="as for ampforge (default: cpu)")
    parser.add_argument("--copies", type=positive, help="run at once (default: one a core, or one on a GPU)")
    parser.add_argument("--repeats", type=positive, default=3, help="runs to take the median of (default: 3)")
    options = parser.parse_args()
    copies = options.copies or (1 if options.device == "cuda" else core_count())
    try:
        report = score(Ampforge(options.ampforge, options.device), copies, options.repeats)
    except (BenchError, OSError) as error:
        print(f"score.py: {error}", file=sys.stderr)
        report = {"schema_version": 1, "valid": False, "score": None, "error": str(error)}
    print(json.dumps(report, indent=2))
    return 0 if report["valid"] else 1


if __name__ == "__main__":
    sys.exit(main())
