import subprocess
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from built_package import PROGRAM, ampforge, table
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture(scope="module")
def ttg():
    return ampforge.MatrixElement("g g > t t~ g")


@pytest.fixture(scope="module")
def points(ttg):
    return ttg.phase_space(1200, 900).momenta


def rotated(momenta):
    return momenta[..., [0, 2, 3, 1]]


@pytest.mark.parametrize("name", ["ee_mumu", "gg_tt", "gg_ttg"])
def test_values_are_those_of_madgraph_in_any_frame(name):
    process = next(row[2] for row in table("me/processes.tsv") if row[0] == name)
    rows = [row for row in table("me/points.tsv") if row[0] == name]
    momenta = np.array([row[2].split() for row in rows], dtype=float).reshape(len(rows), -1, 4)
    expected = [float(row[1]) for row in rows]
    me = ampforge.MatrixElement(process)
    for frame in (momenta, rotated(momenta), momenta * [1, 1, -1, -1]):
        assert_allclose(me(frame), expected, rtol=1e-9)
    assert me(momenta[0].tolist()) == pytest.approx(expected[0], rel=1e-9)


def test_any_strides_are_read_in_place(ttg, points):
    expected = ttg(points)
    columns = np.ascontiguousarray(points.transpose(1, 2, 0)).transpose(2, 0, 1)
    aosoa = np.ascontiguousarray(points.reshape(-1, 8, 5, 4).transpose(0, 2, 3, 1)).transpose(0, 3, 1, 2)
    for momenta, wanted in [
        (columns, expected),
        (np.asfortranarray(points), expected),
        (aosoa, expected.reshape(-1, 8)),
        (points[::-2], expected[::-2]),
        (points[:0], expected[:0]),
    ]:
        momenta.flags.writeable = False
        out = np.empty_like(wanted, order="C")
        tracemalloc.start()
        assert ttg(momenta, out=out) is out
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert_array_equal(out, wanted)
        assert peak < points.nbytes / 10


def test_alpha_s_is_taken_for_each_event(ttg, points):
    alpha_s = np.linspace(0.08, 0.2, len(points))
    assert_allclose(ttg(points, alpha_s), ttg(points) * (alpha_s / ttg.model["aS"]) ** 3, rtol=1e-12)
    assert_allclose(ttg(points, 0.08)[0], ttg(points, alpha_s)[0], rtol=1e-12)


def test_threads_change_nothing(ttg, points):
    many = np.tile(points, (10, 1, 1))
    expected = ampforge.MatrixElement(ttg.process, threads=1)(many)
    with ThreadPoolExecutor(3) as pool:
        for values in pool.map(ampforge.MatrixElement(ttg.process, threads=2), [many] * 3):
            assert_array_equal(values, expected)


@pytest.mark.parametrize(("precision", "tolerance"), [("mixed", 1e-4), ("f32", 1e-2)])
def test_lower_precisions(ttg, points, precision, tolerance):
    values = ampforge.MatrixElement(ttg.process, precision=precision)(points)
    assert 1e-9 < np.abs(values / ttg(points) - 1).max() < tolerance


def test_parameters_reach_the_matrix_element_as_a_card_does(tmp_path):
    model = ampforge.Model(parameters={"MT": 150, "width 6": "auto"})
    assert model["mt"] == model.particles["t"].mass == 150
    assert 0.7 < model.particles["t"].width < 1
    me = ampforge.MatrixElement("g g > t t~", model)
    momenta = me.phase_space(5, 400).momenta
    (tmp_path / "card").write_text(model.param_card)
    np.savetxt(tmp_path / "points", momenta.reshape(5, -1))
    command = [PROGRAM, "me", me.process, "--param-card", "card", "--momenta", "points"]
    assert_allclose(
        me(momenta), np.array(subprocess.check_output(command, cwd=tmp_path).split(), float), rtol=1e-6
    )


def test_a_subprocess_is_taken_in_the_order_named():
    assert "d~ g > t t~ d~" in ampforge.Model().subprocesses("p p > t t~ j")
    named = ampforge.MatrixElement("p p > t t~ j", subprocess="d~ g > d~ t~ t")
    plain = ampforge.MatrixElement("d~ g > d~ t~ t")
    assert [particle.pdg for particle in named.particles] == [-1, 21, -1, -6, 6]
    momenta = plain.phase_space(20, 800).momenta
    for ours, expected in zip(named.correlations(momenta), plain.correlations(momenta), strict=True):
        assert_allclose(ours, expected, atol=1e-10 * np.abs(expected).max())
    drawn = named.select(momenta, np.linspace(0, 1, 20), np.linspace(0, 1, 20))
    assert_array_equal(
        drawn.colours != 0, np.broadcast_to([[0, 1], [1, 1], [0, 1], [0, 1], [1, 0]], (20, 5, 2))
    )
    assert_array_equal(drawn.helicities[:, 0], drawn.helicities[:, 2])


def test_helicities_are_drawn_by_their_squares():
    me = ampforge.MatrixElement("u d~ > w+ g")
    point = me.phase_space(1, 200).momenta[0]
    uniform = (np.arange(4000) + 0.5) / 4000
    drawn = me.select(np.broadcast_to(point, (4000, 4, 4)), uniform, uniform)
    assert_allclose(drawn.values, me(point), rtol=1e-12)
    for helicity, word in ((-1, "L"), (0, "0"), (1, "R")):
        share = ampforge.MatrixElement(f"u d~ > w+{{{word}}} g")(point) / me(point)
        assert np.mean(drawn.helicities[:, 2] == helicity) == pytest.approx(share, abs=1e-3)


def test_colour_flows_are_drawn_by_their_squares():
    me = ampforge.MatrixElement("g g > u u~")
    g1, g2, quark, _ = point = me.phase_space(1, 200).momenta[0]
    uniform = (np.arange(4000) + 0.5) / 4000
    colours = me.select(np.broadcast_to(point, (4000, 4, 4)), uniform, uniform).colours
    t, u = (np.dot(gluon * [1, -1, -1, -1], quark) for gluon in (g1, g2))
    assert np.mean(colours[:, 0, 0] == colours[:, 2, 0]) == pytest.approx(u**2 / (t**2 + u**2), abs=1e-3)


def test_phase_space_weights_give_a_width():
    me = ampforge.MatrixElement("t > b w+")
    momenta, weights = me.phase_space(10)
    assert np.mean(me(momenta) * weights) / (2 * 173) == pytest.approx(1.4915, rel=1e-3)


def test_bad_input_names_its_cause(ttg, points):
    broken = points.copy()
    broken[777, 4] *= 1.01
    for call, words in [
        (lambda: ttg(points[:, :4]), r"need \(..., 5, 4\)"),
        (lambda: ttg(points[..., [1, 2, 3, 0]]), "event 0 .*give E px py pz"),
        (lambda: ttg(broken), "event 777 .*not conserved"),
        (lambda: ttg(points * np.nan), "event 0"),
        (lambda: ttg(np.broadcast_to(1.0, points.shape)), "one number"),
        (lambda: ttg(points, np.ones(3)), "alpha_s has the shape"),
        (lambda: ttg(points, out=np.empty(1200, np.float32)), "float64"),
        (lambda: ttg(points, out=np.empty(2400)[::2]), "contiguous"),
        (lambda: ttg.select(points, 1.5, 0.5), "helicity_random is 1.5"),
        (lambda: ttg.phase_space(5, 100), "no phase space"),
        (lambda: ampforge.MatrixElement("p p > t t~"), "one subprocess"),
        (lambda: ampforge.MatrixElement("g g > t t~", device="gpu"), "unknown device"),
        (lambda: ampforge.Model(parameters={"mtop": 170}), "mtop"),
    ]:
        with pytest.raises(ampforge.InputError, match=words):
            call()
    assert np.isfinite(ampforge.MatrixElement(ttg.process, checks=False)(broken)).all()
