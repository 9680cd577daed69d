import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM

ZOO = Path(__file__).parents[1] / "data/amplitude/zoo"
pytestmark = pytest.mark.sanitize


def ampforge(folder, *words):
    return subprocess.run(
        [PROGRAM, *map(str, words)], cwd=folder, capture_output=True, text=True, timeout=600
    )


def texts(path):
    return [
        node.text for node in ElementTree.parse(path).iter() if node.tag.split("}")[-1] in ("text", "h1", "p")
    ]


@pytest.mark.parametrize("name", ["page.svg", "page.HTML"])
def test_diagrams_are_counted_and_drawn(tmp_path, name):
    run = ampforge(tmp_path, "diagrams", "p p > t t~ QED<=2", "-o", name, "--json", "counts.json")
    assert run.stdout.splitlines()[-1] == "5 subprocesses with 15 diagrams"
    report = json.loads((tmp_path / "counts.json").read_text())
    assert [(one["subprocess"], one["mirrored"]) for one in report["subprocesses"][:2]] == [
        ("g g > t t~", False),
        ("u u~ > t t~", True),
    ]
    found = texts(tmp_path / name)
    assert "p p > t t~ QED<=2" in found
    assert [sum(text.endswith(orders) for text in found) for orders in (": QCD=2", ": QED=2")] == [7, 8]


def test_a_page_says_what_it_leaves_out(tmp_path):
    run = ampforge(tmp_path, "diagrams", "g g > 6g", "-o", "page.svg", "--most", 10)
    assert run.stdout.splitlines()[-1] == "1 subprocess with 34300 diagrams"
    found = texts(tmp_path / "page.svg")
    assert sum(text.endswith(": QCD=6") for text in found) == 10
    assert any("Only the first 10 are drawn" in text for text in found)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["diagrams", "g g > t t~", "-o", "page.pdf"], "must end in .html or .svg"),
        (["diagrams", "g g > h", "-o", "page.svg"], "no diagrams"),
        (["check", "g g > t t~", "--energy", "300", "--json", "check.json"], "below its threshold"),
    ],
)
def test_bad_input_leaves_no_file(tmp_path, words, cause):
    run = ampforge(tmp_path, *words)
    assert run.returncode == 2
    assert cause in run.stderr
    assert list(tmp_path.iterdir()) == []


def check(folder, process, *options):
    run = ampforge(folder, "check", process, "--json", "check.json", *options)
    report = json.loads((folder / "check.json").read_text())
    assert run.returncode == (0 if report["passed"] else 1)
    return report["passed"], {row.pop("subprocess"): row for row in report["subprocesses"]}


def test_check_passes_the_stages_of_a_chain_without_widths(tmp_path):
    passed, rows = check(tmp_path, "g g > t{L} t~, (t > b w+ a, w+ > t b~); u u~ > z")
    assert passed
    assert rows.pop("w+ > t b~") == {"skipped": "is below its threshold"}
    assert sorted(sorted(row) for row in rows.values()) == [
        ["gauge", "lorentz", "permutation"],
        ["gauge", "lorentz", "permutation"],
        ["lorentz", "permutation"],
    ]


def test_check_finds_a_selection_that_breaks_gauge_invariance(tmp_path):
    passed, rows = check(tmp_path, "g g > t t~ / g")
    assert not passed
    assert rows["g g > t t~"]["gauge"] > 0.01
    assert rows["g g > t t~"]["permutation"] < 1e-10


def test_check_finds_a_vertex_that_breaks_gauge_invariance(tmp_path):
    assert check(tmp_path, "g g > go go / oct", "--model", ZOO)[0]
    assert not check(tmp_path, "t t~ > g z h", "--model", ZOO)[0]
