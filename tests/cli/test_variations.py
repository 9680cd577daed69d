"""Weights for other scales and PDF members, against closed forms and against runs with those settings."""

import math
import statistics

import pytest
import synthetic_pdf
from synthetic_pdf import FIRST_ID, alpha_s, xf
from test_pythia import shower_faults

MLM = "ickkw=1 xqcut=20 dynamical_scale_choice=-1"


@pytest.fixture(scope="module")
def pdf_set(tmp_path_factory):
    return f"pdf_set={synthetic_pdf.install(tmp_path_factory.mktemp('sets'))}"


def varied_cross_section(sample, name):
    values = [event.weights[name] for event in sample.events]
    return statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))


def assert_agree(varied, name, direct):
    """The weight's mean is the other run's cross section, and clearly not its own run's."""
    value, spread = varied_cross_section(varied.sample, name)
    own = varied.result["cross_section_pb"]
    error = math.hypot(spread, value * varied.result["error_pb"] / own, direct.result["error_pb"])
    assert abs(value - direct.result["cross_section_pb"]) < 4 * error < abs(value - own) / 2


def scale_choices(event):
    summed_mt = sum(math.hypot(p.pt, p.mass) for p in event.outgoing)
    summed_et = sum(p.e * p.pt / math.hypot(p.pt, p.pz) for p in event.outgoing)
    return {
        "1": summed_et,
        "2": summed_mt,
        "3": summed_mt / 2,
        "4": 2 * math.sqrt(math.prod(p.e for p in event.incoming)),
    }


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("settings", "second_beam"),
    [("", 1), ("lpp2=-1 fixed_fac_scale=True dsqrt_q2fact1=80 dsqrt_q2fact2=80", -1)],
)
def test_every_weight_has_its_closed_form(generate, pdf_set, settings, second_beam):
    sample = generate("p p > t t~ j", settings=f"{pdf_set} use_syst=True {settings}", events=60).sample
    assert list(sample.weights) == [str(number) for number in range(1, 48)]

    def product(event, member, mur, muf):
        partons = zip(event.incoming, (1, second_beam), strict=True)
        densities = (
            xf(member, p.pdg if p.pdg == 21 else sign * p.pdg, p.e / 6500, muf) for p, sign in partons
        )
        return alpha_s(member, mur) ** 3 * math.prod(densities)

    for event in sample.events:
        choices = scale_choices(event)
        for name, info in sample.weights.items():
            mur = choices[info.get("DYN_SCALE", "3")]
            muf = mur if "DYN_SCALE" in info else event.scale
            varied = product(
                event, int(info["PDF"]) - FIRST_ID, mur * float(info["MUR"]), muf * float(info["MUF"])
            )
            expected = event.weight * varied / product(event, 0, choices["3"], event.scale)
            assert event.weights[name] == pytest.approx(expected, rel=2e-6)


def test_ids_and_groups_are_those_of_madgraph(generate, pdf_set):
    arguments = "systematics_arguments=['--mur=0.5,1,2','--muf=0.5,1,2','--pdf=errorset','--alps=0.5,1,2']"
    weights = generate("p p > t t~", settings=f"{pdf_set} use_syst=T {arguments}", events=1).sample.weights
    scales = {"group": "Central scale variation", "PDF": "990000"}
    assert weights["1"] == {**scales, "MUR": "0.5", "MUF": "0.5", "text": "MUR=0.5 MUF=0.5"}
    assert weights["21"] == {
        **scales,
        "MUR": "1.0",
        "MUF": "1.0",
        "DYN_SCALE": "1",
        "text": "dyn_scale_choice=sum pt",
    }
    assert weights["40"] == {**scales, "MUR": "2.0", "MUF": "2.0", "text": "MUR=2.0 MUF=2.0"}
    assert (weights["46"]["group"], weights["46"]["ALPSFACT"]) == ("Emission scale variation", "2.0")
    assert [
        (weights[name]["group"], weights[name]["PDF"], weights[name]["text"]) for name in ("47", "49")
    ] == [
        ("Synthetic", "990000", ""),
        ("Synthetic", "990002", "PDF=990000 MemberID=2"),
    ]


def test_a_set_of_one_member_gives_scale_weights_and_a_note(generate):
    run = generate("p p > t t~", settings="use_syst=True", events=20)
    assert len(run.sample.events[0].weights) == 44
    assert "only one member" in run.process.stderr
    pytest.importorskip("pythia8mc")
    assert shower_faults(run.path, 20) == []


def test_the_weights_change_no_event(generate):
    runs = [generate("p p > j j", "--seed", 1, settings=f"use_syst={on}", events=20) for on in "TF"]
    assert [event._replace(weights={}) for event in runs[0].sample.events] == runs[1].sample.events


def test_patterns_and_chosen_members(generate, pdf_set):
    arguments = (
        f"['--mur=2','--muf=1','--dyn=-1','--pdf={pdf_set.partition('=')[2]}@2','--start_id=7',"
        "'--weight_format=R%(mur).1f_%(id)i','--weight_info=<PDF%(pdf)i>']"
    )
    sample = generate("p p > t t~", settings=f"use_syst=T systematics_arguments={arguments}", events=1).sample
    assert {name: info["text"] for name, info in sample.weights.items()} == {
        "R2.0_7": "<PDF247000>",
        "R1.0_8": "<PDF990002>",
    }


def test_a_matrix_element_of_mixed_orders_is_evaluated_again(generate):
    process, settings = "u u~ > t t~ QED=2", "lpp=0 fixed_ren_scale=True"
    arguments = "systematics_arguments=['--mur=0.1','--muf=1','--dyn=-1']"
    varied = generate(
        process, "--seed", 1, settings=f"{settings} scale=100 use_syst=T {arguments}", events=2000
    )
    assert_agree(varied, "1", generate(process, "--seed", 2, settings=f"{settings} scale=10"))
    assert len({round(event.weights["1"] / event.weight, 3) for event in varied.sample.events}) > 10


def test_under_the_clustering_scale(generate):
    settings = "dynamical_scale_choice=-1"
    varied = generate("p p > t t~ j", "--seed", 1, settings=f"{settings} use_syst=T", events=2000)
    assert_agree(
        varied, "40", generate("p p > t t~ j", "--seed", 2, settings=f"{settings} scalefact=2", events=2000)
    )


def test_under_mlm_merging(generate, pdf_set):
    process = "g u > e+ ve d g"
    arguments = "systematics_arguments=['--mur=1','--muf=1','--dyn=-1','--alps=4']"
    varied = generate(process, "--seed", 1, settings=f"{pdf_set} {MLM} use_syst=T {arguments}", events=3000)
    assert_agree(varied, "4", generate(process, "--seed", 2, settings=f"{pdf_set}/2 {MLM}", events=3000))
    # alpsfact, unlike --alps, leaves the densities alone.
    settings = f"{MLM} pdfwgt=False"
    varied = generate(process, "--seed", 3, settings=f"{settings} use_syst=T {arguments}", events=1000)
    assert_agree(varied, "1", generate(process, "--seed", 4, settings=f"{settings} alpsfact=4", events=1000))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--mur=0", "--mur takes factors"),
        ("--dyn=7", "--dyn takes"),
        ("--only_beam=1", "--only_beam is not supported"),
        ("--pdf=NoSuchSet", "not installed"),
        ("--weight_format=same", "gives two weights the id"),
        ("--weight_info=%(what)s", "is no pattern"),
    ],
)
def test_refusals(try_generate, arguments, message):
    run = try_generate("p p > t t~", settings=f"use_syst=T systematics_arguments={arguments}")
    assert run.process.returncode == 2
    assert message in run.process.stderr
