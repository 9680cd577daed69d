"""`ampforge run` on a script in a folder of its own, and comparisons with MadGraph's results."""

import json
import math
import subprocess
import textwrap
from pathlib import Path

import lhe
from conftest import PROGRAM


class Script:
    def __init__(self, folder, text, *options, piped=False):
        self.folder = folder
        text = textwrap.dedent(text).lstrip("\n")
        if not piped:
            (folder / "s.mg5").write_text(text)
        command = [PROGRAM, "run", *([] if piped else ["s.mg5"]), "--json", "result.json", *options]
        process = subprocess.run(
            command, cwd=folder, input=text, capture_output=True, text=True, timeout=1200
        )
        self.status, self.output, self.messages = process.returncode, process.stdout, process.stderr
        self.result = json.loads((folder / "result.json").read_text()) if self.status == 0 else None

    def sample(self, run=-1):
        return lhe.read(self.folder / self.result["runs"][run]["file"])

    def settings(self, run=-1):
        return card_values(self.sample(run).header["MGRunCard"])


def succeed(*arguments, **options):
    script = Script(*arguments, **options)
    assert script.status == 0, script.messages
    return script


def card_values(text):
    """A run card's values by name, as written."""
    lines = (line.split("!")[0].split("#")[0].rpartition("=") for line in text.splitlines())
    return {name.strip(): value.strip() for value, equals, name in lines if equals}


def pull(first, second):
    """Of two values, each with its error."""
    difference = first[0] - second[0]
    return difference / math.hypot(first[1], second[1]) if abs(difference) > 1e-9 * abs(first[0]) else 0


def outliers(ours, table):
    """The means that lie more than four combined errors from those in a table, with their pulls."""
    lines = (Path(__file__).parents[1] / "data/script" / table).read_text().splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    pulls = {name: pull(ours[name], (float(mean), float(error))) for name, mean, error in rows}
    assert pulls.keys() == ours.keys()
    return {name: value for name, value in pulls.items() if abs(value) > 4}
