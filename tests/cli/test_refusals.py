import re

import pytest


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("process", "settings", "cause"),
    [
        ("p p > t tbar", "", "tbar"),
        ("e+ e- > u u", "", "diagram"),
        ("e+ e- > t t~", "ebeam1=100 ebeam2=100", "phase space"),
        ("p p > j j", "ptj=7000", "phase space"),
        ("p p > t t~", "xptj=20", "phase space"),
        ("p p > j j", "ptj=0 etaj=-1", "diverge"),
        ("e+ e- > u u~ g", "drjj=0", "diverge"),
        ("e+ e- > e+ e-", "ptl=0 etal=-1", "diverge"),
        ("p p > t t~", "ptjj=30", "did you mean 'ptj'"),
        ("p p > t t~", "gridpack=True", "gridpack"),
        ("p p > t t~", "dynamical_scale_choice=0", "custom_scale"),
        ("p p > t t~", "pdlabel=cteq6l1", "nn23lo1"),
        ("e+ e- > t t~; mu+ mu- > t t~", "", "different beams"),
        ("p p > t t~", "pdf_set=NoSuchSet", "not installed"),
    ],
)
def test_bad_input_gets_a_message_and_no_file(try_generate, process, settings, cause):
    run = try_generate(process, settings=settings, events=100)
    assert run.process.returncode == 2, run.process.stderr
    assert re.search(cause, run.process.stderr)
    assert run.process.stdout == ""
    assert list(run.folder.iterdir()) == []


def test_a_bad_output_path_is_refused(try_generate):
    run = try_generate("p p > t t~", events=10**10, output="missing/events.lhe")
    assert run.process.returncode == 2
    assert "missing/events.lhe" in run.process.stderr
    assert list(run.folder.iterdir()) == []


def test_an_infinite_weight_ends_the_run_without_a_file(generate, try_generate, tmp_path):
    header = generate("g g > t t~ h", events=1, output="events.lhe").path.read_text()
    card = re.search("<slha>(.*)</slha>", header, re.DOTALL)[1]
    (tmp_path / "card.dat").write_text(re.sub(r"\S+ # ymt\n", "1e200\n", card))
    run = try_generate("g g > t t~ h", "--param-card", tmp_path / "card.dat", events=100)
    assert run.process.returncode == 1
    assert "is infinite" in run.process.stderr
    assert list(run.folder.iterdir()) == []
