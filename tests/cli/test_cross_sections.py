import csv
import math
import statistics
from pathlib import Path

import pytest

TABLE = Path(__file__).parents[1] / "data/cli/madgraph_runs.tsv"
ROWS = list(
    csv.DictReader((line for line in TABLE.read_text().splitlines() if line[0] != "#"), delimiter="\t")
)
SLOW = {"gg_ttgg", "pp_ttjj", "pp_eejj"}

OBSERVABLES = {
    "ln_sqrt_shat": lambda event: math.log(4 * event.incoming[0].e * event.incoming[1].e) / 2,
    "ln_scale": lambda event: math.log(event.scale),
    "ln_pt1": lambda event: math.log(event.outgoing[0].pt),
    "y1": lambda event: event.outgoing[0].rapidity,
    "abs_y_cm": lambda event: abs(math.log(event.incoming[0].e / event.incoming[1].e)) / 2,
    "gg_fraction": lambda event: all(p.pdg == 21 for p in event.incoming),
}


def weighted_mean(events, observable):
    total = sum(event.weight for event in events)
    pairs = [(event.weight / total, observable(event)) for event in events]
    mean = sum(weight * value for weight, value in pairs)
    return mean, math.sqrt(sum((weight * (value - mean)) ** 2 for weight, value in pairs))


@pytest.mark.parametrize(
    "row", [pytest.param(r, id=r["name"], marks=[pytest.mark.slow] * (r["name"] in SLOW)) for r in ROWS]
)
def test_matches_madgraph(generate, row):
    # The error falls with the number of events, and MadGraph's is smallest with lepton beams.
    events = 50000 if row["name"].startswith("ee_") else 20000
    run = generate(row["process"], "--seed", 2, settings=row["settings"], events=events)
    ours, error = run.result["cross_section_pb"], run.result["error_pb"]
    theirs, their_error = float(row["xsec_pb"]), float(row["error_pb"])
    assert 0 < error < their_error
    if row["quadrature_pb"] != "-":
        theirs = float(row["quadrature_pb"])
        their_error = 1e-4 * theirs
    assert ours == pytest.approx(theirs, abs=4 * math.hypot(error, their_error))

    rounding = 5e-5
    for name, observable in OBSERVABLES.items():
        mean, error = weighted_mean(run.sample.events, observable)
        tolerance = 4 * math.hypot(error, float(row[f"{name}_err"])) + rounding
        assert mean == pytest.approx(float(row[name]), abs=tolerance), name


@pytest.mark.parametrize(
    ("process", "settings", "madgraph", "madgraph_error"),
    [
        (
            "u d~ > e+ ve g",
            "misset=30 ptllmin=35 el=40 ejmax=150 "
            "etajmin=1 drjlmax=3 mmnl=70 dynamical_scale_choice=2 scalefact=2",
            10.02,
            0.052,
        ),
        (
            "u d > u d h",
            "xetamin=1 deltaeta=3 ptj1min=70 ptj2max=80 htjmin=120 mmjj=400 dynamical_scale_choice=4",
            0.115,
            0.00052,
        ),
        # The sum of two runs, below and above the excluded masses: one run of MadGraph does not converge.
        (
            "u u~ > b b~ a",
            "ptb=15 etab=2 drab=0.7 drbb=1.3 mmbb=100 mmbbmax=60 xptb=30 ihtmax=200 dynamical_scale_choice=1",
            4.2,
            0.011,
        ),
        (
            "g g > t t~",
            "pt_min_pdg={6:50} e_max_pdg={6:400} eta_min_pdg={6:0.5} ebeam2=2000 dynamical_scale_choice=1",
            29.68,
            0.098,
        ),
    ],
    ids=["leptons", "tagging jets", "b quarks", "by PDG code"],
)
def test_rarer_cuts_and_scales_match_madgraph(generate, process, settings, madgraph, madgraph_error):
    result = generate(process, "--seed", 3, settings=settings, events=2000).result
    tolerance = 4 * math.hypot(result["error_pb"], madgraph_error)
    assert result["cross_section_pb"] == pytest.approx(madgraph, abs=tolerance)


@pytest.mark.parametrize("name", ["pp_tt_ht2", pytest.param("pp_ttj", marks=pytest.mark.slow)])
def test_errors_describe_the_spread_between_seeds(generate, name):
    row = next(row for row in ROWS if row["name"] == name)
    process = row["process"]
    results = [generate(process, "--seed", seed, events=1000).result for seed in range(1, 51)]
    precise = generate(process, "--seed", 51, events=1000000, output="/dev/null").result
    # The centre must be known far better than one run knows it.
    centre = precise["cross_section_pb"] if row["quadrature_pb"] == "-" else float(row["quadrature_pb"])
    pulls = [(r["cross_section_pb"] - centre) / r["error_pb"] for r in results]
    assert 0.7 < statistics.stdev(pulls) < 1.3
    assert abs(statistics.mean(pulls)) < 0.5
    assert precise["overweight_share"] <= 1e-3


def test_swapping_unequal_beams_mirrors_the_events(generate):
    runs = [
        generate("p p > w+", settings=settings, events=5000)
        for settings in ("lpp1=1 lpp2=-1 ebeam1=2000 ebeam2=500", "lpp1=-1 lpp2=1 ebeam1=500 ebeam2=2000")
    ]
    first, second = (run.result for run in runs)
    tolerance = 4 * math.hypot(first["error_pb"], second["error_pb"])
    assert first["cross_section_pb"] == pytest.approx(second["cross_section_pb"], abs=tolerance)
    (forward, error), (backward, _) = (weighted_mean(run.sample.events, OBSERVABLES["y1"]) for run in runs)
    # The beams alone give ln 2, and the proton's up quarks are harder than the antiproton's antidown quarks.
    assert forward > math.log(2) + 4 * error
    assert forward == pytest.approx(-backward, abs=6 * error)
