"""Means over a sample of t t~ > (b l+ v) (b~ q q~): resonance masses, decay angles and spin correlations.

Run on event files, it prints the table that tests/data/script/ttbar_semileptonic.tsv holds.
"""

import gzip
import sys

import numpy as np

TOP = (172.5, 1.4764)  # Mass and width [GeV]
W = (80.419, 2.0476)


def read(path):
    """Weights, and (E, px, py, pz) of b, l+, v, b~, the down-type quark and the up-type antiquark."""
    slots = {5: 0, -11: 1, -13: 1, 12: 2, 14: 2, -5: 3, 1: 4, 3: 4, -2: 5, -4: 5}
    weights, events = [], []
    with gzip.open(path, "rt") as file:
        for line in file:
            if not line.startswith("<event"):
                continue
            count, _, weight, *_ = next(file).split()
            event = [None] * 6
            for _ in range(int(count)):
                words = next(file).split()
                if words[1] == "1":
                    event[slots[int(words[0])]] = [float(words[i]) for i in (9, 6, 7, 8)]
            weights.append(float(weight))
            events.append(event)
    return np.array(weights) / np.median(weights), np.array(events)


def dot(a, b):
    return (a * b).sum(axis=1)


def mass(p):
    return np.sqrt(p[:, 0] ** 2 - dot(p[:, 1:], p[:, 1:]))


def unit(v):
    return v / np.sqrt(dot(v, v))[:, None]


def at_rest(p, *frames):
    """`p` after boosts to the rest frame of each of `frames` in turn."""
    if not frames:
        return p
    frame, *later = frames

    def boost(q):
        energy = (q[:, 0] * frame[:, 0] - dot(q[:, 1:], frame[:, 1:])) / mass(frame)
        shift = (q[:, 0] + energy) / (frame[:, 0] + mass(frame))
        return np.column_stack([energy, q[:, 1:] - shift[:, None] * frame[:, 1:]])

    return at_rest(boost(p), *map(boost, later))


def direction(p, *frames):
    return unit(at_rest(p, *frames)[:, 1:])


def observables(events):
    b, lepton, neutrino, antib, down, antiup = events.transpose(1, 0, 2)
    w_plus, w_minus = lepton + neutrino, down + antiup
    top, antitop = b + w_plus, antib + w_minus
    pair = top + antitop
    values = {"ln_m_tt": np.log(mass(pair)), "ln_pt_t": np.log(np.hypot(top[:, 1], top[:, 2]))}
    for name, p, (pole, width) in [
        ("t", top, TOP),
        ("t~", antitop, TOP),
        ("w+", w_plus, W),
        ("w-", w_minus, W),
    ]:
        offset = (mass(p) - pole) / width
        values[f"m_{name}"] = mass(p)
        values[f"{name}_within_half_a_width"] = abs(offset) < 0.5
        values[f"{name}_5_widths_below"] = offset < -5
        values[f"{name}_5_widths_above"] = offset > 5
    for name, fermion, w, parent in [("l", lepton, w_plus, top), ("d", down, w_minus, antitop)]:
        cosine = dot(direction(fermion, parent, w), direction(w, parent))
        values[f"cos_{name}_in_w"], values[f"cos2_{name}_in_w"] = cosine, cosine**2
    # The helicity basis of Bernreuther, Heisler and Si, arXiv:1508.05271.
    k = direction(top, pair)
    n = unit(np.cross([0, 0, 1], k))
    first, second = direction(lepton, pair, top), direction(down, pair, antitop)
    for name, axis in [("k", k), ("n", n), ("r", np.cross(k, n))]:
        values[f"cos_l_{name}"] = dot(first, axis)
        values[f"cos_l_cos_d_{name}"] = dot(first, axis) * dot(second, axis)
    values["cos_opening"] = dot(first, second)
    values["cos_opening_near_threshold"] = dot(first, second) * (mass(pair) < 400)
    values["cos_delta_phi"] = dot(unit(lepton[:, 1:3]), unit(down[:, 1:3]))
    return values


def means(*paths):
    """Name to mean and error."""
    weights, events = map(np.concatenate, zip(*map(read, paths), strict=True))
    result = {}
    for name, values in observables(events).items():
        mean = np.average(values, weights=weights)
        result[name] = (mean, np.linalg.norm(weights * (values - mean)) / weights.sum())
    return result


if __name__ == "__main__":
    for name, (mean, error) in means(*sys.argv[1:]).items():
        print(f"{name}\t{mean:.7g}\t{error:.2g}")
