"""Resonances in event files: their records, windows, cuts and lifetimes."""

import math
import statistics

import pytest

TOPS = "p p > t t~, (t > b w+, w+ > e+ ve), t~ > b~ w-"
MASS_AND_WIDTH = {6: (173, 1.4915), 23: (91.188, 2.441404), 24: (80.419, 2.0476)}  # [GeV]


def families(event):
    """Each resonance with its daughters."""
    for number, mother in enumerate(event.particles, 1):
        if mother.status == 2:
            yield mother, [p for p in event.particles if p.mother1 == p.mother2 == number]


def widths_off_shell(particle):
    mass, width = MASS_AND_WIDTH[abs(particle.pdg)]
    return abs(particle.mass - mass) / width


@pytest.mark.sanitize
def test_records_of_a_chain(generate):
    events = generate(TOPS, settings="bwcutoff=3", events=300).sample.events
    for event in events:
        found = {mother.pdg: sorted(p.pdg for p in daughters) for mother, daughters in families(event)}
        assert found == {6: [5, 24], 24: [-11, 12], -6: [-24, -5]}
        for mother, daughters in families(event):
            for field in ("px", "py", "pz", "e"):
                total = sum(getattr(p, field) for p in daughters)
                assert total == pytest.approx(getattr(mother, field), abs=1e-5)
            assert (mother.colour, mother.anticolour) == (
                max(p.colour for p in daughters),
                max(p.anticolour for p in daughters),
            )
    offsets = [widths_off_shell(mother) for event in events for mother, _ in families(event)]
    assert 2.5 < max(offsets) < 3.001


def test_a_resonance_outside_a_chain_is_recorded_only_on_shell(generate):
    events = generate("u u~ > e+ e-", settings="bwcutoff=2", events=500).sample.events
    bosons = [mother for event in events for mother, _ in families(event)]
    assert {p.pdg for p in bosons} == {23}
    assert max(map(widths_off_shell, bosons)) < 2.001
    assert 250 < len(bosons) < 450


@pytest.mark.parametrize("cut_decays", [False, True])
def test_cut_decays(generate, cut_decays):
    events = generate(TOPS, settings=f"ptl=40 cut_decays={cut_decays}", events=100).sample.events
    assert (min(p.pt for event in events for p in event.outgoing if p.pdg == -11) >= 40) == cut_decays


def test_lifetimes_follow_the_width(generate):
    mean = 1.97327e-13 / MASS_AND_WIDTH[6][1]  # [mm]
    events = generate(
        "u u~ > t t~", "--seed", 1, settings=f"time_of_flight={mean}", events=1000
    ).sample.events
    lengths = [p.lifetime / mean for event in events for p in event.outgoing if p.lifetime > 0]
    assert len(lengths) == pytest.approx(2000 / math.e, abs=90)
    assert min(lengths) >= 1
    assert statistics.fmean(lengths) == pytest.approx(2, abs=0.15)
