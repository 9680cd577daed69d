"""Scripts against what MadGraph5_aMC@NLO 3.5.7 makes of the same settings."""

import pytest
import ttbar_observables
from script_runs import outliers, pull, succeed


@pytest.mark.parametrize(
    ("process", "settings", "expected"),
    [
        (
            "import model sm-no_b_mass; generate p p > z j",
            "dynamical_scale_choice 3; ptj 40",
            (4784.7, 6.99),
        ),
        (
            "generate p p > t t~",
            "ebeam 6800; dynamical_scale_choice 4; scalefact 0.5; "
            "pt_min_pdg {6: 120}; eta_max_pdg {6: 2}; mt 170; wt 1.4",
            (190.34, 0.17),
        ),
        (
            "import model sm-ckm; define x = d s d~ s~ g; generate x x > w- c; add process x x > w+ c~",
            "lhc 8; fixed_scale 80.4; ptj 25; etaj 2.5",
            (1033.77, 0.947),
        ),
        ("generate p p > l+ l- $ z", "no_parton_cut; bwcutoff 4; mmll 60; ptl 15", (244.636, 0.431)),
        ("generate p p > w+ j j", "use_syst False", (8796, 42)),
        ("generate p p > h j j $$ w+ w- z QCD=0", "deltaeta 2; mmjj 300; ptj1min 50", (1.699, 0.011)),
        ("generate p p > t t~ j", "lpp2 -1; ebeam 980; scalefact 2", (0.9907, 0.0048)),
        (
            "generate p p > a a j",
            "ptgmin 25; r0gamma 0.3; epsgamma 0.5; xn 2; mmaa 80; dynamical_scale_choice 2",
            (10.42, 0.076),
        ),
        (
            "generate p p > w+{0} z{T}, w+ > e+ ve, z > mu+ mu-",
            "me_frame [3, 4]; cut_decays True; ptl 20; dynamical_scale_choice 1",
            (0.002772, 0.000014),
        ),
    ],
    ids=[
        "five flavours",
        "cuts by code",
        "Cabibbo mixing",
        "off the Z peak",
        "scales that depend on the diagram",
        "tagging jets",
        "antiprotons",
        "isolated photons",
        "polarised bosons",
    ],
)
def test_cross_section(tmp_path, process, settings, expected):
    lines = "; set ".join(["launch", "iseed 1", "nevents 5000", *settings.split("; ")])
    result = succeed(tmp_path, f"{process}; output; {lines}").result
    assert abs(pull((result["cross_section_pb"], result["error_pb"]), expected)) < 4


@pytest.mark.parametrize("events", [10_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_top_pairs_with_decays(tmp_path, events):
    script = succeed(
        tmp_path,
        f"""
        define vl = ve vm
        generate p p > t t~, (t > b w+, w+ > l+ vl), (t~ > b~ w-, w- > j j)
        launch
        set nevents {events}; set iseed 1; set ebeam 6800; set dynamical_scale_choice 3
        set pdlabel lhapdf; set lhaid 247000
        set mt 172.5; set ymt 172.5; set wt auto
        """,
    )
    ours = ttbar_observables.means(tmp_path / script.result["file"])
    ours["cross_section_pb"] = (script.result["cross_section_pb"], script.result["error_pb"])
    assert outliers(ours, "ttbar_semileptonic.tsv") == {}
