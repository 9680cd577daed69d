import html
import json
import math
import subprocess

import pytest
from conftest import PROGRAM


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the program in an empty folder, with a cache in which no profile is kept."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda *words: subprocess.run(
        [PROGRAM, *map(str, words)], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )


@pytest.fixture
def report(run, tmp_path):
    def succeed(*words):
        process = run(*words, "--json", "report.json")
        assert process.returncode == 0, process.stderr
        return json.loads((tmp_path / "report.json").read_text())

    return succeed


@pytest.mark.sanitize
def test_the_mean_is_that_of_the_textbook_formula(report):
    fields = report("bench", "u u~ > d d~", "--events", 20001, "--device", "cpu")
    assert fields["events"] == 20001
    # The mean of (4 / 9) g^4 (1 + cos^2) / 2, and its spread.
    scale = 2 / 9 * (4 * math.pi * 0.118) ** 2
    error = scale * math.sqrt(4 / 45 / 20001)
    assert fields["mean_matrix_element"] == pytest.approx(4 / 3 * scale, abs=4 * error)
    assert fields["mean_matrix_element_error"] == pytest.approx(error, rel=0.05)
    assert fields["matrix_elements_per_second"] >= fields["matrix_elements_per_second_with_copies"] > 0
    assert {"schema_version", "version", "hardware", "precision", "launch_shape", "setup_seconds"} <= set(
        fields
    )


def test_every_way_of_running_sees_the_same_points(report):
    def mean(*options):
        fields = report("bench", "g g > t t~ g", "--cuts", *options)
        assert 0 < fields["events_passing_cuts"] < fields["events"] == 1155
        return fields["mean_matrix_element"]

    expected = mean("-n", 1155, "--device", "interpreter")
    for options in (["-n", 1155, "--batch", 1], ["-n", 1155, "--threads", 1, "--select"], ["-p", 3, 35, 11]):
        assert mean(*options) == pytest.approx(expected, rel=1e-10)
    assert mean("-n", 1155, "--precision", "mixed") == pytest.approx(expected, rel=1e-5)
    assert mean("-n", 1155, "--seed", 99) != pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["bench", "g g > t t~", "--energy", 300], "energy"),
        (["bench", "g g > g g", "-n", 100, "--set", "ptj=1e4"], "cuts"),
        (["bench", "p p > t t~"], "one subprocess"),
        (["bench", "g g > t t~", "--device", "abacus"], "abacus"),
        (["profile"], "needs a process"),
        (["profile", "--plot", "missing.json", "--html", "page.html"], "missing.json"),
    ],
)
def test_bad_input_gets_a_message_and_no_file(run, tmp_path, words, cause):
    process = run(*words, "--json", "report.json")
    assert process.returncode == 2
    assert cause in process.stderr
    assert [path for path in tmp_path.iterdir() if path.name != "cache"] == []


def test_a_profile_is_kept_for_later_runs(report, tmp_path):
    subject = ["g g > t t~", "--device", "cpu"]
    before = report("bench", *subject, "-n", 1000)
    best = report("profile", *subject, "--seconds", 0, "--html", "page.html")
    after = report("bench", *subject, "-n", 1000)
    assert (before["profiled"], after["profiled"]) == (False, True)
    assert (after["schedule"], after["strategy"]) == (best["schedule"], best["strategy"])
    assert after["mean_matrix_element"] == pytest.approx(before["mean_matrix_element"], rel=1e-10)
    assert len({point["sweep"] for point in best["sweeps"]}) > 1
    assert "g g > t t~" in html.unescape((tmp_path / "page.html").read_text())


def test_the_page_draws_other_peoples_files_as_text(run, tmp_path):
    entries = [
        {"Process": "<script>old</script>", "MatrixElemEventsPerSec": "1.25e+06 sec^-1", "Unknown": [1]},
        {"Process": "new", "EvtsPerSec[MECalcOnly] (3)": "7.5e+08 sec^-1"},
    ]
    (tmp_path / "peer.json").write_text(json.dumps(entries))
    process = run("profile", "--plot", "peer.json", "--html", "page.html")
    assert process.returncode == 0, process.stderr
    page = (tmp_path / "page.html").read_text()
    assert all(text in page for text in ("&lt;script", "1.25e+06", "7.5e+08"))
    assert "<script" not in page
