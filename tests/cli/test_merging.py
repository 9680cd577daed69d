"""Merged samples of t t~ and jets, through Pythia 8."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest
from script_runs import outliers, succeed

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pythia8mc"), reason="needs pythia8mc")

PROCESSES = "generate p p > t t~ @0; add process p p > t t~ j @1; add process p p > t t~ j j @2"


def showered_means(folder, settings):
    script = succeed(folder, "; set ".join([f"{PROCESSES}; launch", "iseed 1", "use_syst False", *settings]))
    # Importing Pythia runs the files in ./python, so it must not start in the checkout.
    command = [
        sys.executable,
        Path(__file__).with_name("merged_sample.py"),
        script.result["file"],
        "means.tsv",
    ]
    subprocess.run(command, cwd=folder, check=True)
    rows = (line.split() for line in (folder / "means.tsv").read_text().splitlines())
    return {name: (float(mean), float(error)) for name, mean, error in rows}


@pytest.mark.parametrize("events", [2000, pytest.param(20_000, marks=pytest.mark.slow)])
def test_mlm_matches_madgraph_before_and_after_the_shower(tmp_path, events):
    assert outliers(showered_means(tmp_path, [f"nevents {events}"]), "ttbar_mlm.tsv") == {}


@pytest.mark.slow
def test_ckkwl_matches_madgraph_before_and_after_the_shower(tmp_path):
    settings = ["nevents 3000", "ickkw 0", "xqcut 0", "ktdurham 30", "ptj 30"]
    assert outliers(showered_means(tmp_path, settings), "ttbar_ckkwl.tsv") == {}
