"""g g > t t~ + gluons against a calculation that shares nothing with the engine.

It has colour-ordered currents (L. Dixon, hep-ph/9601359) and the whole colour matrix by the Fierz identity.
"""

import math
from functools import cache
from itertools import combinations, permutations

import numpy as np
import pytest
from test_me import values

TOP_MASS = 173
METRIC = np.array([1, -1, -1, -1])
PAULI = np.array([[[0, 1], [1, 0]], [[0, -1j], [1j, 0]], [[1, 0], [0, -1]]])
GAMMA = np.array([np.diag([1, 1, -1, -1]), *(np.kron([[0, 1], [-1, 0]], sigma) for sigma in PAULI)])


def dot(a, b):
    return ((a * b) @ METRIC)[..., None]


def slash(vector):
    return np.tensordot(vector * METRIC, GAMMA, 1)


def ordered_amplitudes(gluons, top, antitop):
    """By ordering, polarisations and spins. Momenta are outgoing, and tr(t^a t^b) = delta^ab."""
    count = len(gluons)
    mass = TOP_MASS * np.eye(4)

    @cache
    def momentum(order):
        return gluons[list(order)].sum(0)

    @cache
    def current(order):
        if len(order) == 1:
            transverse = np.linalg.svd(momentum(order)[None, 1:])[2][1:]
            return np.pad(transverse, [(0, 0), (1, 0)])[np.arange(2**count) >> order[0] & 1]
        total = 0
        for i in range(1, len(order)):
            a, b, p, q = current(order[:i]), current(order[i:]), momentum(order[:i]), momentum(order[i:])
            total += (dot(a, b) * (p - q) + 2 * dot(q, a) * b - 2 * dot(p, b) * a) / math.sqrt(2)
        for i, j in combinations(range(1, len(order)), 2):
            a, b, c = current(order[:i]), current(order[i:j]), current(order[j:])
            total += dot(a, c) * b - (dot(a, b) * c + dot(b, c) * a) / 2
        return total / dot(momentum(order), momentum(order))

    @cache
    def vertex(order):
        return -slash(current(order)) / math.sqrt(2)

    @cache
    def quark(order):
        if not order:
            return (slash(top) + mass)[:2] / math.sqrt(top[0] + TOP_MASS)
        total = sum(quark(order[:i]) @ vertex(order[i:]) for i in range(len(order)))
        if len(order) == count:
            return total @ (slash(antitop) - mass)[:, 2:] / math.sqrt(antitop[0] + TOP_MASS)
        p = top + momentum(order)
        return total @ (slash(p) + mass) / (dot(p, p) - TOP_MASS**2)

    return np.array([quark(order).ravel() for order in permutations(range(count))])


def colour_matrix(count):
    """tr(t^order (t^other)^dagger): each gluon either joins the two strings or is cut, at a cost of -1/3."""

    @cache
    def loops(order):
        ring = (-1, *order)
        ascending = sorted(ring)
        step = {a: ascending[ascending.index(b) - 1] for a, b in zip(ring, ring[1:] + ring[:1], strict=True)}
        found = 0
        while step:
            found += 1
            at = next(iter(step))
            while at in step:
                at = step.pop(at)
        return found

    orders = np.array(list(permutations(range(count))))
    digits = count ** np.arange(count)
    traces = np.zeros(count**count)
    for order in orders.tolist():
        traces[order @ digits] = sum(
            (-1 / 3) ** (count - size) * 3 ** loops(kept)
            for size in range(count + 1)
            for kept in combinations(order, size)
        )
    return np.array([traces[np.argsort(order)[orders] @ digits] for order in orders])


@pytest.mark.parametrize("extra", [0, 2, 3, 4])
def test_top_pairs_with_gluons_match_an_independent_colour_sum(extra):
    vectors = np.random.default_rng(extra).normal(scale=150, size=(2 + extra, 3))
    vectors -= vectors.mean(0)
    energies = np.hypot(np.linalg.norm(vectors, axis=1), [TOP_MASS] * 2 + [0] * extra)
    finals = np.column_stack([energies, vectors])
    beams = energies.sum() / 2 * np.array([[1, 0, 0, 1], [1, 0, 0, -1]])

    amplitudes = ordered_amplitudes(np.vstack([-beams, finals[2:]]), finals[0], finals[1])
    summed = np.vdot(amplitudes, colour_matrix(2 + extra) @ amplitudes).real
    expected = summed * (4 * math.pi * 0.118) ** (2 + extra) / (256 * math.factorial(extra))
    point = " ".join(map(repr, np.vstack([beams, finals]).ravel().tolist()))
    ours = values("g g > t t~" + " g" * extra, point, "--model", "sm-no_widths", "--device", "cpu")
    assert ours == pytest.approx([expected], rel=1e-9, abs=0)
