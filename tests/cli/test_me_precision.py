import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM

SCRIPT = Path(__file__).parents[2] / "bench/precision.py"


@pytest.mark.parametrize(
    ("process", "most_redone"),
    [
        ("g g > t t~ g", 0.002),
        ("u u~ > t t~ g", 0.002),
        ("u d~ > w+ a g", 0.1),
        ("u d > u d h g QCD=1", 0.1),
        ("u d~ > e+ ve", 1),
        ("w+ w- > w+ w-", 1),
    ],
)
def test_each_precision_keeps_its_promise(tmp_path, process, most_redone):
    options = [
        "--ampforge",
        PROGRAM,
        "--points",
        "2000",
        "--exact-points",
        "20",
        "--json",
        tmp_path / "errors",
    ]
    run = subprocess.run([sys.executable, SCRIPT, process, *options], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    classes = {row["points"]: row for row in json.loads((tmp_path / "errors").read_text())}
    assert all(row["mixed worst"] < 1e-4 and row["f64 worst"] < 1e-6 for row in classes.values())
    assert classes["RAMBO"]["f64 worst"] < 1e-10
    assert classes["RAMBO"]["redone"] <= most_redone
    assert 1e-8 < classes["RAMBO"]["f32 median"] < 1e-4
