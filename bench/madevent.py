#!/usr/bin/env python3
"""Runs two builds of one MadEvent subprocess with one seed, and compares cross sections, events and times."""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ampforge_runs import positive


@dataclass(frozen=True)
class Outcome:
    cross_section: float
    events: list[list[str]]
    seconds: float
    library_seconds: float


def run_channel(program: Path, channel: int, points: int) -> Outcome:
    """In a folder of its own within the subprocess's, as MadEvent's own jobs run."""
    answers = f"{points} 1 1\n0.000001\n0\n1\n0\n{channel}\n"
    start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with tempfile.TemporaryDirectory(dir=program.parent) as folder:
        log = subprocess.check_output([program], input=answers, cwd=folder, text=True)
        text = (Path(folder) / "events.lhe").read_text()
    return Outcome(
        float(re.findall(r"Actual xsec *(\S+)", log)[-1]),
        [event.split() for event in re.findall(r"<event>(.*?)<", text, re.DOTALL)],
        resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start,
        float(re.findall(r"CudaCpp MEs .*?: *([0-9.]+)s", log)[-1]),
    )


def is_same(first: list[str], second: list[str]) -> bool:
    """Codes, mothers, colours and helicities must be equal, and reals may differ in their last digit."""
    return len(first) == len(second) and all(
        abs(float(a) - float(b)) <= 1e-6 * abs(float(a)) + 1e-9 for a, b in zip(first, second, strict=True)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="madevent_cpp with cudacpp's library")
    parser.add_argument("drop_in", type=Path, help="madevent_cpp with ampforge's library")
    parser.add_argument("--channel", type=positive, nargs="+", default=[1])
    parser.add_argument("--points", type=positive, default=16384)
    options = parser.parse_args()
    print("| Channel | Cross section [pb] | Deviation | Equal events | Library [s] | Program [s] |")
    print("|---" * 6 + "|")
    agree = True
    for channel in options.channel:
        peer, own = (
            run_channel(path.absolute(), channel, options.points) for path in (options.peer, options.drop_in)
        )
        deviation = abs(own.cross_section / peer.cross_section - 1)
        equal = sum(map(is_same, peer.events, own.events))
        agree &= deviation < 1e-9 and 0 < equal == len(peer.events) == len(own.events)
        print(
            f"| {channel} | {own.cross_section:.10g} | {deviation:.0e} | {equal} of {len(peer.events)} "
            f"| {peer.library_seconds:.4f}, {own.library_seconds:.4f} "
            f"| {peer.seconds:.2f}, {own.seconds:.2f} |",
            flush=True,
        )
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
