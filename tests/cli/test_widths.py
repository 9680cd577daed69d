import json
import math
import re

import pytest
from test_diagrams_and_check import ampforge
from test_me import POINT, model_options, values

FERMI, W_MASS = 1.16639e-5, 80.41900244575616


def widths(folder, *words):
    run = ampforge(folder, "widths", *words, "--json", "widths.json")
    assert run.returncode == 0, run.stderr
    return {one["name"]: one for one in json.loads((folder / "widths.json").read_text())["particles"]}


def partial(particle, *daughters):
    return sum(
        mode["width_gev"] for mode in particle["modes"] if sorted(mode["daughters"]) == sorted(daughters)
    )


def edited_card(folder, changes, model="sm"):
    """`changes` are by the parameter's name."""
    widths(folder, "z", "--model", model, "-o", "default.dat")
    card = (folder / "default.dat").read_text()
    for name, value in changes.items():
        card, count = re.subn(rf"\S+(?= # {name}$)", str(value), card, flags=re.MULTILINE)
        assert count == 1
    (folder / "edited.dat").write_text(card)
    return ["--model", model, "--param-card", folder / "edited.dat"]


# From compute_widths of MadGraph5_aMC@NLO 3.5.7.
@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("sm", {"t": 1.491472, "z": 2.441755, "w+": 2.047910, "h": 5.390779e-3 + 2.587480e-4}),
        (
            "MSSM_SLHA2",
            {"go": 5.236776, "n2": 2.077701e-2, "x1+": 1.704145e-2, "h2": 0.6972419}
            | {"ul": 5.304941, "t1": 1.993625, "b2": 0.6988549},
        ),
    ],
)
def test_two_body_widths_are_madgraphs(tmp_path, model, expected):
    found = widths(tmp_path, *expected, "--bodies", 2, *model_options(model))
    assert {name: one["width_gev"] for name, one in found.items()} == pytest.approx(expected, rel=1e-6)


def test_the_higgs_decays_through_a_virtual_w(tmp_path):
    higgs = widths(tmp_path, "H")["h"]
    # W.-Y. Keung and W. Marciano, Phys. Rev. D 30 (1984) 248. It neglects the W's width, which takes 0.4%.
    x = (W_MASS / 125) ** 2
    shape = 3 * (1 - 8 * x + 20 * x**2) / math.sqrt(4 * x - 1) * math.acos((3 * x - 1) / (2 * x**1.5))
    shape -= (1 - x) * (2 - 13 * x + 47 * x**2) / (2 * x) + 1.5 * (1 - 6 * x + 4 * x**2) * math.log(x)
    one_mode = 3 * FERMI**2 * W_MASS**4 * 125 / (16 * math.pi**3) * shape / 18
    assert partial(higgs, 24, 11, -12) == pytest.approx(one_mode, rel=1e-2)
    assert partial(higgs, -24, 2, -1) == pytest.approx(3 * partial(higgs, 24, 11, -12), rel=1e-4)
    assert partial(higgs, 5, -5, 21) == partial(higgs, 5, -5, 22) == 0
    assert sum(mode["branching_ratio"] for mode in higgs["modes"]) == pytest.approx(1)


@pytest.mark.sanitize
def test_the_tau_decays_as_in_fermis_theory(tmp_path):
    tau = widths(tmp_path, "15", "--model", "sm-lepton_masses")["ta-"]
    propagator = (1 + 0.6 * (1.777 / W_MASS) ** 2) / (1 + (2.0476 / W_MASS) ** 2)
    expected = FERMI**2 * 1.777**5 / (192 * math.pi**3) * propagator
    assert partial(tau, 16, 11, -12) == pytest.approx(expected, rel=1e-4)


def test_a_cascade_counts_once_on_either_side_of_its_threshold(tmp_path):
    light = widths(tmp_path, "t", *edited_card(tmp_path, {"MT": 70}))["t"]
    assert {len(mode["daughters"]) for mode in light["modes"]} == {3}
    assert len(light["modes"]) == 5
    assert [sorted(mode["daughters"]) for mode in widths(tmp_path, "t")["t"]["modes"]] == [[5, 24]]


def test_auto_in_a_card_is_the_width_that_is_written(tmp_path):
    automatic = edited_card(tmp_path, {"MZ": 499, "WZ": "Auto", "Gf": 1e-6})
    [z] = widths(tmp_path, *automatic, "-o", "computed.dat").values()
    table = re.search(
        r"DECAY +23 .*?(?=^DECAY)", (tmp_path / "computed.dat").read_text(), re.DOTALL | re.MULTILINE
    )
    ratios = re.findall(r"^ +(\S+) +[23] ", table[0], re.MULTILINE)
    assert list(map(float, ratios)) == pytest.approx(
        [mode["branching_ratio"] for mode in z["modes"]], rel=1e-6
    )
    computed = values("e+ e- > mu+ mu-", POINT, "--param-card", tmp_path / "computed.dat")
    assert values("e+ e- > mu+ mu-", POINT, *automatic) == pytest.approx(computed, rel=1e-12)


@pytest.mark.parametrize(("words", "cause"), [(["w"], "did you mean 'w+'"), (["--bodies", "4"], "--bodies")])
def test_bad_input_leaves_no_card(tmp_path, words, cause):
    run = ampforge(tmp_path, "widths", *words, "-o", "card.dat")
    assert run.returncode == 2
    assert cause in run.stderr
    assert list(tmp_path.iterdir()) == []
