import json
import os
import subprocess
from functools import cached_property
from pathlib import Path

import lhe
import pytest

PROGRAM = Path(os.environ.get("AMPFORGE", Path(__file__).parents[2] / "build/bin/ampforge")).resolve()


class Run:
    """One `ampforge generate` in a folder of its own. `settings` holds NAME=VALUE words."""

    def __init__(self, folder, process, *options, settings="", events=None, output="events.lhe.gz"):
        self.folder = folder
        self.path = folder / output
        command = [PROGRAM, "generate", process, *map(str, options), "-o", output, "--json", "result.json"]
        if events is not None:
            command += ["--events", str(events)]
        for setting in settings.split():
            command += ["--set", setting]
        self.process = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1200)

    @cached_property
    def result(self):
        return json.loads((self.folder / "result.json").read_text())

    @cached_property
    def sample(self):
        return lhe.read(self.path)


@pytest.fixture(scope="session")
def try_generate(tmp_path_factory):
    return lambda *arguments, **options: Run(tmp_path_factory.mktemp("run"), *arguments, **options)


@pytest.fixture(scope="session")
def generate(try_generate):
    def succeed(*arguments, **options):
        run = try_generate(*arguments, **options)
        assert run.process.returncode == 0, run.process.stderr
        return run

    return succeed


@pytest.fixture(scope="session")
def ttj(generate):
    """The README's process with default settings, which are those of the MadGraph sample."""
    return generate("p p > t t~ j", "--seed", 1, events=50000)
