"""`ampforge reweight`, reweighting in scripts, biased events and the HTML report."""

import gzip
import json
import math
import re
import statistics
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import lhe
import pytest
from conftest import PROGRAM
from script_runs import succeed

DATA = Path(__file__).parents[1] / "data/cli"


def reweight(folder, events, card, *options, status=0, output="new.lhe.gz"):
    (folder / "card.dat").write_bytes(card.encode())
    command = [PROGRAM, "reweight", events, "card.dat", "-o", output, "--json", "weights.json", *options]
    process = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert process.returncode == status, process.stderr
    if status != 0:
        assert not (folder / output).exists()
        return process.stderr
    return lhe.read(folder / output), json.loads((folder / "weights.json").read_text())


@pytest.fixture(scope="module")
def drell_yan(generate):
    return generate("p p > e+ e- j", "--seed", 1, events=2000, settings="use_syst=True")


@pytest.mark.sanitize
def test_the_weights_are_those_of_madgraph(tmp_path):
    """The file is MadGraph 3.5.7's own, with the weights that it gave for the same card."""
    card = "launch --rwgt_name=ours\nset mz 92\nset wz 2\nset aewm1 130\n"
    sample, _ = reweight(tmp_path, DATA / "madgraph_reweighted.lhe", card)
    assert len(sample.events) == 40
    assert statistics.stdev(event.weights["ours"] / event.weight for event in sample.events) > 0.1
    for event in sample.events:
        assert event.weights["ours"] == pytest.approx(event.weights["theirs"], rel=1e-5)


@pytest.mark.parametrize("helicity", [True, False])
def test_reweighted_events_have_the_other_cross_section(tmp_path, generate, drell_yan, helicity):
    card = f"change helicity {helicity}\nlaunch\nlaunch\nset param_card mass 23 91.7\nset wz 2.8\n"
    sample, result = reweight(tmp_path, drell_yan.path, card)
    for old, new in zip(drell_yan.sample.events, sample.events, strict=True):
        assert new.weights.pop("rwgt_1") == pytest.approx(old.weight, rel=1e-7)
        assert new.weights.pop("rwgt_2") > 0
        assert new == old
    assert sample.weights["rwgt_2"]["group"] == "mg_reweighting"
    direct = succeed(
        tmp_path,
        "generate p p > e+ e- j; output out; launch; set mz 91.7; set wz 2.8; set nevents 2000\n"
        "set dynamical_scale_choice 3; set pdlabel lhapdf; set lhaid 247000; set use_syst False",
    ).result
    weight = result["weights"][1]
    error = math.hypot(weight["error_pb"], direct["error_pb"])
    assert weight["cross_section_pb"] == pytest.approx(direct["cross_section_pb"], abs=4 * error)
    assert abs(result["cross_section_pb"] - direct["cross_section_pb"]) > 8 * error


def test_a_coupling_scales_each_weight(tmp_path, generate):
    run = generate("p p > t t~ h", "--seed", 1, events=200)
    card = "\ufeffLAUNCH --rwgt_name=y --rwgt_info=a <b>\r\n\r\n\tSET ymt scan:[1.73d2, 346]\r\n"
    sample, _ = reweight(tmp_path, run.path, card, output="new.lhe")
    assert sample.weights["y_1"]["text"].startswith("a <b>")
    for event in sample.events:
        assert (event.weights["y_1"], event.weights["y_2"]) == pytest.approx((event.weight, 4 * event.weight))


def test_another_process_and_a_decay_chain(tmp_path, generate):
    run = generate("e+ e- > mu+ mu-", "--seed", 1, events=500)
    card = "change helicity False\nchange process e+ e- > mu+ mu- / z\nlaunch\nlaunch\nset wz 20\n"
    sample, result = reweight(tmp_path, run.path, card)
    assert all(event.weights["rwgt_1"] == event.weights["rwgt_2"] for event in sample.events)
    photon = generate("e+ e- > mu+ mu- / z", events=500).result["cross_section_pb"]
    assert result["weights"][0]["cross_section_pb"] == pytest.approx(
        photon, abs=4 * result["weights"][0]["error_pb"]
    )

    run = generate("u u~ > z z, z > e+ e-", "--seed", 1, events=200)
    sample, _ = reweight(tmp_path, run.path, "launch\nset wz 3\n", output="chain.lhe")
    for event in sample.events:
        ratio = 1
        for pair in (event.outgoing[:2], event.outgoing[2:]):
            e, x, y, z = (sum(getattr(p, part) for p in pair) for part in ("e", "px", "py", "pz"))
            offset = e * e - x * x - y * y - z * z - 91.188**2
            ratio *= (offset**2 + (91.188 * 2.441404) ** 2) / (offset**2 + (91.188 * 3) ** 2)
        assert event.weights["rwgt_1"] == pytest.approx(ratio * event.weight, rel=1e-5)


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ("set mz 90", "card.dat:1: 'set mz 90' must follow a 'launch'"),
        ("launch\nset mzz 90", "card.dat:2"),
        ("launch --rwgt_name=1", "already"),
        ("change output 2.0\nlaunch", "not supported"),
        ("", "no 'launch'"),
    ],
)
def test_a_bad_card_is_refused(tmp_path, drell_yan, card, message):
    assert message in reweight(tmp_path, drell_yan.path, card, status=2)


def test_bad_events_are_refused(tmp_path, generate):
    run = generate("g g > t t~", "--seed", 1, events=100)
    assert "mass shell" in reweight(tmp_path, run.path, "launch\nset mt 170", status=2)
    packed = run.path.read_bytes()
    text = gzip.decompress(packed)
    for content, cause in [
        (packed[:-30], "cut off"),
        (text[: text.rindex(b"<event>")], "cut off"),
        (text.replace(b"\n-6 1 ", b"\n-5 1 ", 1), "event 1: its particles"),
        (text.replace(b"\n-6 1 ", b"\n-6 x ", 1), "event 1: 'x' is no number"),
        (b"events", "no Les Houches"),
    ]:
        (tmp_path / "bad.lhe").write_bytes(content)
        assert cause in reweight(tmp_path, "bad.lhe", "launch", status=2)


def test_a_script_reweights(tmp_path):
    (tmp_path / "weights.dat").write_text("launch --rwgt_name=half\nset ymt 86.5\n")
    script = succeed(
        tmp_path, "generate g g > t t~ h; output out; launch; reweight=ON; ./weights.dat; set nevents 50"
    )
    assert "half: " in script.output
    assert all(event.weights["half"] == pytest.approx(event.weight / 4) for event in script.sample().events)


def test_biased_events_fill_the_tail_and_keep_the_cross_section(generate, ttj):
    settings = "bias_module=ptj_bias bias_parameters={'ptj_bias_enhancement_power':2} event_norm=bias"
    run = generate("p p > t t~ j", "--seed", 2, settings=settings, events=10000)
    error = math.hypot(run.result["error_pb"], ttj.result["error_pb"])
    assert run.sample.init[1][0] == pytest.approx(ttj.result["cross_section_pb"], abs=4 * error)
    for low, high in [(20, 50), (50, 200), (200, 13000)]:
        biased, plain = (
            [event.weight * (low < event.outgoing[2].pt < high) for event in sample.events]
            for sample in (run.sample, ttj.sample)
        )
        error = math.sqrt(sum(statistics.variance(weights) / len(weights) for weights in (biased, plain)))
        assert statistics.fmean(biased) == pytest.approx(statistics.fmean(plain), abs=4 * error)
    assert sum(map(bool, biased)) / len(biased) > 5 * sum(map(bool, plain)) / len(plain)


@pytest.mark.sanitize
def test_the_report_stands_alone(generate):
    run = generate("p p > e+ ve j", "--report", "report.html", events=500, settings="use_syst=True")
    text = (run.folder / "report.html").read_text()
    assert not re.search(r"<script|<link|src=|href=|url\(|\bnan\b", text)
    page = ElementTree.fromstring(text)
    rows = [[cell.text for cell in row] for row in page.find("body/table")][1:]
    assert sum(float(row[2]) for row in rows) == pytest.approx(run.result["cross_section_pb"], rel=1e-5)
    captions = {caption.text for caption in page.iter("figcaption")}
    assert {"Convergence", "Weight distribution", "jet 1: pT", "lepton 1: rapidity", "Missing pT"} <= captions
