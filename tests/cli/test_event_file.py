import math
import statistics
from collections import Counter

import pytest


def check_event(event):
    particles = [(-1, p) for p in event.incoming] + [(1, p) for p in event.outgoing]
    energy = sum(p.e for p in event.incoming)
    for component in ("px", "py", "pz", "e"):
        assert abs(sum(sign * getattr(p, component) for sign, p in particles)) < 1e-9 * energy
    for _, p in particles:
        assert abs(math.hypot(p.px, p.py, p.pz, p.mass) - p.e) < 1e-9 * energy
    starts = Counter(p.colour if sign > 0 else p.anticolour for sign, p in particles)
    ends = Counter(p.anticolour if sign > 0 else p.colour for sign, p in particles)
    assert {tag: 1 for tag in ends if tag} == {tag: number for tag, number in starts.items() if tag}
    for p in event.outgoing:
        assert (p.mother1, p.mother2) == (1, 2) or event.particles[p.mother1 - 1].status == 2


@pytest.mark.sanitize
@pytest.mark.parametrize(("events", "output"), [(1, "one.lhe"), (777, "some.lhe.gz")])
def test_the_file_holds_the_events_asked_for(generate, events, output):
    run = generate("p p > t t~ j", events=events, output=output)
    assert len(run.sample.events) == run.result["events"] == events
    assert run.sample.init[0] == [2212, 2212, 6500, 6500, 0, 0, 247000, 247000, -4, len(run.sample.init) - 1]
    assert sum(line[0] for line in run.sample.init[1:]) == pytest.approx(run.result["cross_section_pb"])
    assert "pb" in run.process.stdout
    assert sorted(path.name for path in run.folder.iterdir()) == sorted([output, "result.json"])
    for event in run.sample.events:
        check_event(event)


def test_weights_average_to_the_cross_section(ttj):
    weights = [event.weight for event in ttj.sample.events]
    assert statistics.fmean(weights) == pytest.approx(
        ttj.result["cross_section_pb"], abs=ttj.result["error_pb"]
    )
    common = statistics.mode(weights)
    assert sum(max(weight - common, 0) for weight in weights) / sum(weights) < 2e-3


@pytest.mark.parametrize(("norm", "common"), [("sum", lambda xsec: xsec / 500), ("unity", lambda xsec: 1)])
def test_event_norm(generate, norm, common):
    run = generate("p p > t t~", settings=f"event_norm={norm}", events=500)
    weight = statistics.mode(event.weight for event in run.sample.events)
    assert weight == pytest.approx(common(run.result["cross_section_pb"]), rel=0.01)


@pytest.mark.parametrize(
    "observable",
    [lambda event: event.outgoing[2].pdg == 21, lambda event: math.log(event.scale)],
    ids=["subprocess", "scale"],
)
def test_events_are_in_random_order(ttj, observable):
    values = [float(observable(event)) for event in ttj.sample.events]
    for block in (1, 10, 100, 1000):
        means = [statistics.fmean(values[i : i + block]) for i in range(0, len(values), block)]
        assert abs(statistics.correlation(means[1:], means[:-1])) < 4.5 / math.sqrt(len(means))
        spread = statistics.pvariance(means) * block / statistics.pvariance(values)
        assert spread == pytest.approx(1, abs=4.5 * math.sqrt(2 / len(means)))


@pytest.mark.sanitize
def test_the_seed_alone_decides_the_events(generate):
    one, three, other = (
        generate("p p > e+ e-", "--seed", seed, "--threads", threads, "--device", "cpu", events=3000)
        for seed, threads in ((7, 1), (7, 3), (8, 3))
    )
    assert one.sample.events == three.sample.events
    assert one.sample.init == three.sample.init
    assert not {event.scale for event in one.sample.events[:20]} & {
        event.scale for event in other.sample.events
    }


def test_the_header_repeats_the_run(generate, tmp_path):
    process = "p p > e+ ve j"
    settings = "ptj=35 etal=2 misset=15 ebeam2=4000 scalefact=2"
    first = generate(process, settings=settings, events=300).sample
    assert any(process in text for text in first.header.values())
    for block in ("MGRunCard", "slha"):
        (tmp_path / block).write_text(first.header[block])
    again = generate(process, "--run-card", tmp_path / "MGRunCard", "--param-card", tmp_path / "slha").sample
    assert again.events == first.events


def test_events_pass_the_cuts_in_the_laboratory(generate):
    settings = "ptj=30 ptjmax=60 etaj=1 etal=1.5 drjl=1.2 mmll=100 mmllmax=150 ebeam2=3000"
    for event in generate("p p > e+ e- j", settings=settings, events=1000).sample.events:
        check_event(event)
        plus, minus, jet = event.outgoing
        assert 30 <= jet.pt <= 60
        assert abs(jet.rapidity) <= 1
        mass = math.sqrt(
            2 * (plus.e * minus.e - plus.px * minus.px - plus.py * minus.py - plus.pz * minus.pz)
        )
        assert 100 <= mass <= 150
        for lepton in (plus, minus):
            azimuth = math.remainder(math.atan2(lepton.py, lepton.px) - math.atan2(jet.py, jet.px), math.tau)
            assert abs(lepton.rapidity) <= 1.5
            assert math.hypot(lepton.rapidity - jet.rapidity, azimuth) >= 1.2
