"""Runs `ampforge bench` for the scripts of this folder."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RATE = "matrix_elements_per_second"


class BenchError(Exception):
    """A program that could not be timed; the message names it and the cause."""


def add_program_option(parser: argparse.ArgumentParser) -> None:
    default = Path(__file__).resolve().parents[1] / "build/bin/ampforge"
    parser.add_argument("--ampforge", type=Path, default=default, help="the program (default: %(default)s)")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def core_count() -> int:
    return len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Ampforge:
    program: Path
    device: str

    def bench(
        self, process: str, *options: object, threads: int = 1, environment: Mapping[str, str] | None = None
    ) -> dict[str, Any]:
        """The JSON report of one untuned run, with `peak_memory_mib` added."""
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder) / "report.json"
            command = [self.program.absolute(), "bench", process, "--untuned", "--device", self.device]
            with subprocess.Popen(
                [str(word) for word in (*command, "--threads", threads, "--json", report, *options)],
                env={**os.environ, **(environment or {})},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            ) as child:
                assert child.stderr is not None
                messages = child.stderr.read().strip()
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode != 0:
                raise BenchError(f"ampforge bench '{process}' ended with {child.returncode}: {messages}")
            return {**json.loads(report.read_text()), "peak_memory_mib": usage.ru_maxrss / 1024}
