"""Cross sections and widths against exact values, and whether their errors and event weights are honest."""

import math
import statistics

import pytest

PICOBARN_GEV2 = 0.3893793721e9
ALPHA, FERMI = 1 / 132.507, 1.16639e-5
MZ, WZ, MW, WW, MT = 91.188, 2.441404, 80.41900244575616, 2.0476, 173
SINE2 = 1 - (MW / MZ) ** 2


def muon_pairs(energy, largest_rapidity):
    """e+ e- > mu+ mu- [pb]. The cut is symmetric, so each pair of chiralities gives (1 + cos^2) / 4."""
    s, cosine = energy**2, math.tanh(largest_rapidity)
    z = s / complex(s - MZ**2, MZ * WZ) / (SINE2 * (1 - SINE2))
    couplings = SINE2 - 0.5, SINE2
    summed = sum(abs(1 + a * b * z) ** 2 for a in couplings for b in couplings) / 4
    return PICOBARN_GEV2 * math.pi * ALPHA**2 / s * summed * (cosine + cosine**3 / 3)


def top_to_leptons():
    """t > b e+ ve [GeV] with a massless b: the width of t > b W* at each mass of the W*."""

    def density(x):
        return (1 - x) ** 2 * (1 + 2 * x) * MW**4 / ((x * MT**2 - MW**2) ** 2 + (MW * WW) ** 2)

    steps = 4000
    # Simpson's rule; the density vanishes at the upper end.
    integral = sum((2 + 2 * (i % 2) if i else 1) * density(i / steps) for i in range(steps)) / (3 * steps)
    return FERMI**2 * MT**5 / (96 * math.pi**3) * integral


def expect_honest_pulls(results, exact):
    pulls = [(result["cross_section_pb"] - exact) / result["error_pb"] for result in results]
    assert 0.7 < statistics.stdev(pulls) < 1.3
    assert abs(statistics.mean(pulls)) < 0.5


def test_pulls_against_an_exact_cross_section(generate):
    runs = (generate("e+ e- > mu+ mu-", "--seed", seed, events=100) for seed in range(1, 51))
    expect_honest_pulls([run.result for run in runs], muon_pairs(1000, 2.5))


@pytest.mark.slow
def test_pulls_of_a_resonance_with_parton_densities(generate):
    results = [generate("p p > e+ e-", "--seed", seed, events=1000).result for seed in range(1, 51)]
    precise = generate("p p > e+ e-", "--seed", 51, events=1000000, output="/dev/null").result
    expect_honest_pulls(results, precise["cross_section_pb"])


def test_the_z_peak_from_unequal_beams(generate):
    result = generate(
        "e+ e- > mu+ mu-", "--seed", 1, settings="ebeam1=230 ebeam2=9 ptl=0 etal=-1", events=100
    ).result
    exact = muon_pairs(2 * math.sqrt(230 * 9), math.inf)
    assert result["cross_section_pb"] == pytest.approx(exact, abs=4 * result["error_pb"])


def test_a_width_through_a_resonance(generate):
    result = generate("t > b e+ ve", "--seed", 1, "--model", "sm-no_b_mass", events=10000).result
    assert result["width_gev"] == pytest.approx(top_to_leptons(), abs=4 * result["error_gev"])


def test_the_file_has_the_overweight_share_that_is_reported(ttj):
    weights = [abs(event.weight) for event in ttj.sample.events]
    share = 1 - min(weights) * len(weights) / sum(weights)
    assert share == pytest.approx(ttj.result["overweight_share"], abs=1e-6)
    assert share <= 1e-3
    assert statistics.fmean(weights) == pytest.approx(ttj.result["cross_section_pb"], rel=1e-4)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("process", "settings", "screen"),
    [
        ("u u~ > z g", "ptj=0 fixed_ren_scale=T fixed_fac_scale=T", "xptj=20"),
        ("u u~ > a a", "pta=0 fixed_ren_scale=T fixed_fac_scale=T", "mmaa=50"),
        ("e+ e- > vm vm~ a", "pta=0", "misset=50"),
    ],
)
def test_a_soft_divergence_is_refused_unless_another_cut_screens_it(
    try_generate, generate, process, settings, screen
):
    refused = try_generate(process, settings=settings, events=10).process
    assert refused.returncode == 2
    assert "goes soft" in refused.stderr
    screened = generate(process, "--seed", 1, settings=f"{settings} {screen}", events=10).result
    assert 0 < screened["error_pb"] < 0.011 * screened["cross_section_pb"]
