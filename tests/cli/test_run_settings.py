"""Settings whose effect is known without MadGraph: polarised beams, signed weights and users' expressions."""

import math
import statistics

import pytest


def agree(first, *others):
    """Whether one run's cross section is the sum of the others', each with its factor."""
    terms = [(-1, first), *others]
    total = sum(factor * run.result["cross_section_pb"] for factor, run in terms)
    return abs(total) < 4 * math.hypot(*(factor * run.result["error_pb"] for factor, run in terms))


def test_polarised_beams_mix_the_helicities(generate):
    def run(beams, settings=""):
        return generate(f"{beams} > z h", "--seed", 1, settings=settings, events=2000)

    mixed = run("e+ e-", "polbeam1=30 polbeam2=-80")
    left, right = (0.65 * 0.9, run("e+{R} e-{L}")), (0.35 * 0.1, run("e+{L} e-{R}"))
    assert agree(mixed, left, right)
    share = statistics.fmean(event.incoming[1].helicity < 0 for event in mixed.sample.events)
    expected = left[0] * left[1].result["cross_section_pb"] / mixed.result["cross_section_pb"]
    assert share == pytest.approx(expected, abs=0.02)


def test_an_interference_has_weights_of_both_signs(generate):
    def run(orders):
        return generate(f"u u~ > u u~ {orders}", "--seed", 1, settings="ptj=300", events=2000)

    interference = run("QCD^2==2")
    assert agree(run("QED=2 QCD=2"), (1, interference), (1, run("QED=0")), (1, run("QCD=0")))
    assert interference.result["cross_section_pb"] < 0

    mixed = generate("define q = u u~; u q > u q QCD^2==2", "--seed", 1, settings="ptj=300", events=2000)
    weights = [event.weight for event in mixed.sample.events]
    assert min(weights) < 0 < max(weights)
    error = statistics.stdev(weights) / math.sqrt(len(weights))
    assert statistics.fmean(weights) == pytest.approx(mixed.result["cross_section_pb"], abs=4 * error)


def test_expressions_equal_the_settings_that_they_spell_out(generate):
    def run(*settings):
        options = [word for setting in settings for word in ("--set", setting)]
        return generate("u g > e+ e- u", "--seed", 1, *options, events=1000)

    own = run("custom_cut=pt(j[1]) > 50 and 80 < m(l) < 100", "custom_scale=sum_mt(all) / 4")
    assert agree(own, (1, run("ptj=50", "mmll=80", "mmllmax=100", "scalefact=0.5")))
    for event in own.sample.events:
        assert event.outgoing[2].pt > 50
        assert event.scale == pytest.approx(sum(p.pt for p in event.outgoing) / 4)


def test_a_cut_may_tell_the_beams_apart(generate):
    whole = generate("p p > w+", "--seed", 1, events=500)
    forward = generate("p p > w+", "--seed", 2, settings="custom_cut=y(all)>0", events=500)
    assert agree(whole, (2, forward))
    assert min(event.outgoing[0].pz for event in forward.sample.events) > 0
