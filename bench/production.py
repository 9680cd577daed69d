"""Times `ampforge generate` beside MadEvent on one core, in CPU seconds.

A whole command is 10,000 events with an empty cache; for MadEvent it includes writing and compiling the
process. A sustained rate is that of a long run after its set-up; MadEvent's is its 10,000 events over the
time of a second launch in the same folder, which compiles part of it again.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ampforge_runs import BenchError, add_program_option, positive

EVENTS = 10_000
# With the events of the long run.
PROCESSES = {
    "p p > t t~": 2_000_000,
    "p p > t t~ j": 1_000_000,
    "p p > t t~ j j": 200_000,
    "p p > e+ e- j j": 300_000,
}


def cpu_seconds(
    command: Sequence[object], folder: Path, environment: Mapping[str, str] | None = None
) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if process.returncode != 0:
        raise BenchError(f"{command[0]} ended with {process.returncode}: {process.stderr.strip()[-1000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_ampforge(program: Path, process: str, events: int, folder: Path) -> tuple[float, float]:
    """The whole command, and events per second. A gridpack takes the set-up out of the long run."""
    common = ["--device", "cpu", "--threads", 1, "--seed", 1]
    cache = {"XDG_CACHE_HOME": str(folder / "cache")}
    whole = cpu_seconds(
        [program, "generate", process, *common, "--events", EVENTS, "-o", "short.lhe.gz"], folder, cache
    )
    cpu_seconds([program, "gridpack", process, *common, "--events", events, "-o", "pack"], folder, cache)
    job = [program, "generate", "--gridpack", "pack", *common, "--events", events, "-o", "long.lhe"]
    return whole, events / cpu_seconds(job, folder, cache)


def time_madevent(madgraph: Path, process: str, folder: Path) -> tuple[float, float]:
    """The same, with MadGraph's built-in densities, which are ours: NNPDF 2.3 at leading order."""
    options = "set automatic_html_opening False\nset run_mode 0\nset nb_core 1\n"
    launch = (
        "launch out\nset use_syst False\nset dynamical_scale_choice 3\n"
        f"set nevents {EVENTS}\nset iseed {{}}\ndone\n"
    )
    scripts = [f"{options}generate {process}\noutput out\n{launch.format(1)}", options + launch.format(2)]
    seconds = []
    for number, script in enumerate(scripts, 1):
        (folder / "script.mg5").write_text(script)
        seconds.append(cpu_seconds([madgraph, "script.mg5"], folder))
        if not (folder / f"out/Events/run_0{number}/unweighted_events.lhe.gz").exists():
            raise BenchError(f"MadEvent wrote no events for '{process}'")
    return seconds[0], EVENTS / seconds[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--madgraph", type=Path, help="bin/mg5_aMC; without it only ampforge is timed")
    parser.add_argument("--process", action="append", help="in place of the usual four; may be repeated")
    parser.add_argument("--events", type=positive, help="of the long run")
    parser.add_argument("--json", type=Path, help="write the figures here too")
    arguments = parser.parse_args()
    rows = []
    for process in arguments.process or PROCESSES:
        events = arguments.events or PROCESSES.get(process, 100_000)
        with tempfile.TemporaryDirectory() as folder:
            whole, rate = time_ampforge(arguments.ampforge.absolute(), process, events, Path(folder))
            row = {"process": process, "command_seconds": whole, "events_per_second": rate}
            line = f"{process:<18} {whole:6.2f} s {rate:9.0f} events/s"
            if arguments.madgraph:
                peer_whole, peer_rate = time_madevent(arguments.madgraph.absolute(), process, Path(folder))
                row |= {"madevent_command_seconds": peer_whole, "madevent_events_per_second": peer_rate}
                line += f"   MadEvent {peer_whole:6.1f} s {peer_rate:6.0f} events/s"
                line += f"   {peer_whole / whole:.0f}x and {rate / peer_rate:.0f}x"
        print(line, flush=True)
        rows.append(row)
    if arguments.json:
        arguments.json.write_text(json.dumps({"schema_version": 1, "processes": rows}, indent=2) + "\n")


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"production.py: {error}")
