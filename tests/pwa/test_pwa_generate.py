import numpy as np
import pytest
import uproot
from waves import Folder, assert_same_shape, mass, mass_squared


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path, ".", "gen")


def minus_t(p):
    return -mass_squared(p[0] - p[2:].sum(axis=0))


def histogram(values, weights, edges):
    return np.histogram(values, edges, weights=weights)[0], np.histogram(values, edges, weights=weights**2)[0]


@pytest.mark.parametrize("precision", ["f64", "f32"])
def test_three_pions_follow_gen_3pi(folder, precision):
    folder.run(f"generate threepi.cfg -n 50000 --precision {precision} -o a.root")
    p, weights = folder.events("a.root")
    assert weights.tolist() == [1] * 50000
    variables = {
        "E_gamma": p[0, 0],
        "m_234": mass(p, 2, 3, 4),
        "m_23": mass(p, 2, 3),
        "m_24": mass(p, 2, 4),
        "minus_t": minus_t(p),
        "recoil_azimuth": np.arctan2(p[1, 2], p[1, 1]),
    }
    for line in folder.read("threepi.hist").splitlines()[2:]:
        name, low, high, *counts = line.split()
        theirs = np.array(counts, float)
        ours = histogram(variables[name], weights, np.linspace(float(low), float(high), 41))
        assert_same_shape(theirs, theirs, *ours)


def test_importance_sampling_agrees_with_plain_phase_space(folder):
    folder.run("generate fivepi.cfg -l 1.6 -u 2.2 -n 2000 -o a.root")
    folder.run("generate fivepi.cfg -l 1.6 -u 2.2 -n 100000 --flat -o b.root")
    intensity = np.array(folder.attempt("intensity fivepi.cfg --momenta b.root").stdout.split(), float)
    (p, weights), (flat, _) = folder.events("a.root"), folder.events("b.root")
    for particles in [(2, 3, 4, 5, 6), (4, 5, 6), (2, 4), (3, 4, 5, 6)]:
        edges = np.quantile(mass(p, *particles), np.linspace(0, 1, 9))
        assert_same_shape(
            *histogram(mass(p, *particles), weights, edges),
            *histogram(mass(flat, *particles), intensity, edges),
        )


def test_any_final_state_is_flat_in_mass_and_obeys_its_cuts(folder):
    # The two resonances make a tree that is no chain. So wide, they leave the intensity almost constant.
    folder.write(
        "eight.cfg",
        "reaction R gamma p K+ K- pi+ pi- eta pi0\nsum R S\ninitialize R::S::a cartesian 1 0\n"
        "amplitude R::S::a BreitWigner 30 0.01 0 23 45\namplitude R::S::a BreitWigner 30 0.01 0 6 7\n",
    )
    folder.run("generate -c eight.cfg -l 2.2 -u 2.6 -tmin 0.3 -tmax 0.9 -t 0 -n 20000 -f -o a.root")
    folder.run("generate -c eight.cfg -l 2.2 -u 2.6 -n 20000 --weighted -o b.root")
    (cut, _), (p, weights) = folder.events("a.root"), folder.events("b.root")
    assert 0.2999 < minus_t(cut).min() < 0.31 < 0.89 < minus_t(cut).max() < 0.9001
    assert np.abs(p[1:].sum(axis=0) - p[0] - [[0.938272], [0], [0], [0]]).max() < 1e-5
    assert mass(p, 6) == pytest.approx(0.547862, abs=1e-4)
    assert weights.mean() == pytest.approx(1, abs=0.05)
    counts = histogram(mass(p, *range(2, 8)), weights, np.linspace(2.2, 2.6, 11))
    assert_same_shape(*counts, np.ones(10), np.zeros(10))


@pytest.mark.sanitize
def test_events_depend_on_the_seed_and_not_on_the_threads(folder):
    for name, options in [("a", "--threads 1"), ("b", "--threads 3"), ("c", "--seed 2")]:
        folder.run(f"generate zlm.cfg -n 777 {options} -o {name}.root")
    a, b, c = ((folder.path / f"{name}.root").read_bytes() for name in "abc")
    assert a == b != c


@pytest.mark.sanitize
def test_gen_5pi_flags_save_proposals_and_unweight_them(folder):
    first = folder.run("generate -c threepi.cfg -N 3000 -b 200000 -i 1e6 -a all.root -o a.root")
    second = folder.run("generate -c threepi.cfg -e all.root -o b.root")
    (direct, ones), (p, weights) = folder.events("a.root"), folder.events("b.root")
    assert len(folder.events("all.root")[1]) == round(3000 / first["unweighting_efficiency"])
    assert weights.tolist() == [1] * second["events"]
    assert second["events"] > 1000
    edges = np.linspace(0.7, 2, 14)
    assert_same_shape(
        *histogram(mass(direct, 2, 3, 4), ones, edges), *histogram(mass(p, 2, 3, 4), weights, edges)
    )


def test_all_formats_hold_the_same_events(folder):
    hddm_s = pytest.importorskip("gluex.hddm_s")
    folder.run("generate threepi.cfg -n 50 -r 30274 -o a")
    folder.run("generate threepi.cfg -n 50 -fsroot -o flat.root")
    p, _ = folder.events("a.root")
    assert uproot.open(folder.path / "flat.root")["nt"]["PyP3"].array(library="np") == pytest.approx(p[3, 2])
    lines = folder.read("a.ascii").splitlines()
    assert lines[9:11] == ["9000 2 4", "1 13 0.938"]
    assert np.array(lines[13].split(), float) == pytest.approx([1, *p[2, [1, 2, 3, 0], 1]])
    count = 0
    for count, record in enumerate(hddm_s.istream(str(folder.path / "a.hddm")), 1):
        event = record.getPhysicsEvents()[0]
        assert (event.runNo, event.eventNo) == (30274, count)
        assert [product.pdgtype for product in record.getProducts()] == [2112, 211, -211, 211]
        assert [product.getMomentum().px for product in record.getProducts()] == p[1:, 1, count - 1].tolist()
        assert p[0, 0, count - 1] == record.getBeams()[0].getMomentum().E
    assert count == 50


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("zlm.cfg -l 5 -u 6", "out of reach"),
        ("zlm.cfg --particles p,eta,thing", "the mass of 'thing' is unknown"),
        ("vecps.cfg -n 20000", "is singular"),
        ("zlm.cfg -b 13", "below the electrons' 12 GeV"),
        ("zlm.cfg --weighted -o b.ascii", "has no weights"),
    ],
)
def test_a_refusal_leaves_no_file(folder, words, cause):
    before = set(folder.path.iterdir())
    process = folder.attempt(f"generate {words} -o a.root")
    assert (process.returncode, set(folder.path.iterdir())) == (2, before)
    assert cause in process.stderr
