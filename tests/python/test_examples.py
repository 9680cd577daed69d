import re
import runpy

import pytest
from built_package import ROOT, ampforge


@pytest.fixture
def numbers_from(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")

    def run(name):
        runpy.run_path(ROOT / "examples/python" / name)
        return [float(word) for word in re.findall(r"-?\d+\.\d+", capsys.readouterr().out)]

    return run


def test_cross_section(numbers_from):
    value, error = numbers_from("cross_section.py")
    no_cuts = {"ebeam1": 250, "ebeam2": 250, "ptl": 0, "etal": -1, "drll": 0}
    assert value == pytest.approx(
        ampforge.generate("e+ e- > mu+ mu-", 1000, settings=no_cuts, seed=1).value, abs=4 * error
    )


def test_top_pt(numbers_from, tmp_path):
    total, _, plotted = numbers_from("top_pt.py")
    assert 0.98 * total < plotted < total
    assert (tmp_path / "top_pt.png").read_bytes().startswith(b"\x89PNG")


def test_partial_waves(numbers_from):
    mass, error, *_ = numbers_from("partial_waves.py")
    assert mass == pytest.approx(1.318, abs=4 * error)
    assert error < 0.003


def test_ase_salt(numbers_from):
    assert numbers_from("ase_salt.py") == pytest.approx([1.747565], abs=1e-5)


def test_openmm_water(numbers_from):
    numbers = numbers_from("openmm_water.py")
    assert numbers[2:] == pytest.approx(numbers[:2], abs=1e-3)


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        exec(block, names)
    assert names["values"].shape == (1000,)
    assert (tmp_path / "events.lhe.gz").exists()
