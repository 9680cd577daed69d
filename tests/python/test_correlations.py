"""Correlated Born values, against the limits of matrix elements with one more particle."""

import numpy as np
import pytest
from built_package import DATA, ampforge
from numpy.testing import assert_allclose

METRIC = np.array([1, -1, -1, -1])
CASIMIR = {1: 0, 3: 4 / 3, 6: 10 / 3, 8: 3}
ZOO = DATA / "amplitude/zoo"
STABLE = "sm-no_widths"  # A width would cut off the poles of the limits.


def dot(p, q):
    return (p * METRIC * q).sum(axis=-1)


def born_at_random(process, model="sm"):
    me = ampforge.MatrixElement(process, model)
    momenta = me.phase_space(4, 3000, seed=7).momenta
    return me, momenta, me.correlations(momenta)


def balanced(born, finals):
    """With the massless beams of `born` changed to take up what the final particles have gained."""
    total = finals.sum(axis=1)
    first = born[:, 0] * (dot(total, total) / (2 * dot(total, born[:, 0])))[:, None]
    return np.concatenate([np.stack([first, total - first], axis=1), finals], axis=1)


def final_gluons(me):
    return sum(particle.pdg == 21 for particle in me.particles[2:])


@pytest.mark.parametrize(
    ("process", "model"),
    [
        ("e+ e- > mu+ mu- a", "sm"),
        ("t > b w+ g", "sm"),
        ("g g > g g g", "sm"),
        ("g g > t t~ g g", "sm"),
        ("u u~ > u u~ g QED^2==2", "sm"),
        ("g g > t t~, t > b w+", "sm"),
        ("g g > six six~", ZOO),
        ("u d > sq~ g", ZOO),
    ],
)
def test_colour_is_conserved_and_tensors_add_up_to_the_born(process, model):
    me, momenta, (values, colour, spin) = born_at_random(process, model)
    assert_allclose(values, me(momenta), rtol=1e-10)
    colour, spin = colour / values[:, None, None], spin / values[:, None, None, None]
    casimirs = [CASIMIR[abs(particle.colour)] for particle in me.particles]
    vectors = [particle.spin == 1 and particle.mass == 0 for particle in me.particles]
    assert_allclose(np.einsum("eii->ei", colour) - casimirs, 0, atol=1e-10)
    assert_allclose(colour.sum(axis=2), 0, atol=1e-9)
    assert_allclose(-np.einsum("eimm,m->ei", spin, METRIC) - vectors, 0, atol=1e-10)
    assert_allclose(np.einsum("eimn,ein->eim", spin, momenta * METRIC), 0, atol=1e-6)


@pytest.mark.parametrize(
    ("process", "orders"),
    [
        ("g g > t t~", ""),
        ("u u~ > u u~", ""),
        ("g g > g g", ""),
        ("g u > t t~ u", ""),
        ("g g > t t~ g", ""),
        ("u u > u u", " QED^2==2"),
    ],
)
def test_a_soft_gluon_gives_the_colour_correlations(process, orders):
    me, born, (_, colour, _) = born_at_random(process + orders, STABLE)
    soft = 1e-5 * np.array([7.0, 2, 3, 6])
    finals = np.concatenate([born[:, 2:], np.broadcast_to(soft, (len(born), 1, 4))], axis=1)
    real = ampforge.MatrixElement(f"{process} g{orders}", STABLE)(balanced(born, finals))
    currents = born / dot(born, soft)[..., None]
    eikonal = -4 * np.pi * me.model["aS"] * np.einsum("eim,m,ejm,eij->e", currents, METRIC, currents, colour)
    assert_allclose(real * (final_gluons(me) + 1), eikonal, rtol=1e-5)


@pytest.mark.parametrize(
    ("process", "orders"),
    [
        ("g g > g g", ""),
        ("g g > t t~ g", ""),
        ("u d~ > w+ g", ""),
        ("g u > u g g", ""),
        ("u u > u u g", " QED^2==2"),
    ],
)
def test_a_gluon_that_splits_gives_the_spin_correlations(process, orders):
    me, born, (values, _, spin) = born_at_random(process + orders, STABLE)
    gluon, z, kt = born[:, -1], 0.4, 3e-2
    across = np.cross(gluon[:, 1:], [1, 2, 3])
    unit = np.insert(across / np.linalg.norm(across, axis=1, keepdims=True), 0, 0, axis=1)
    recoil = gluon * METRIC * (kt**2 / (4 * gluon[:, :1] ** 2))
    split = ampforge.MatrixElement(f"{process[:-1]} c c~{orders}", STABLE)
    real = 0
    for kick in (kt * unit, -kt * unit):  # The terms linear in it cancel.
        pair = np.stack([z * gluon + kick + recoil / z, (1 - z) * gluon - kick + recoil / (1 - z)], axis=1)
        real += split(balanced(born, np.concatenate([born[:, 2:-1], pair], axis=1))) / 2
    splitting = (values - 4 * z * (1 - z) * np.einsum("em,emn,en->e", unit, spin[:, -1], unit)) / 2
    assert_allclose(
        real / final_gluons(me), 8 * np.pi * me.model["aS"] * z * (1 - z) / kt**2 * splitting, rtol=5e-4
    )


def test_tensors_turn_with_the_frame_also_for_beams():
    me, momenta, (_, _, spin) = born_at_random("g g > t t~ g")
    turn = [0, 2, 3, 1]
    assert_allclose(
        me.correlations(momenta[..., turn]).spin, spin[..., turn, :][..., turn], atol=1e-9 * spin.max()
    )


def test_limits_are_refused():
    for process, words in [
        ("g g > t t~ g g g g", "720 colour structures"),
        ("g{L} g > t t~", "both helicities"),
    ]:
        with pytest.raises(ampforge.InputError, match=words):
            born_at_random(process)
