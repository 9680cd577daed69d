"""Means over a merged sample of t t~ and jets, before and after Pythia 8's MLM matching or CKKW-L merging.

`merged_sample.py EVENTS TABLE` writes a table such as tests/data/script/ttbar_mlm.tsv. Process N has N jets.
"""

import math
import sys
from pathlib import Path

import lhe
import numpy as np
import pythia8mc

MATCHING_SCALE = 45  # [GeV], 1.5 times xqcut
COLLISION_ENERGY = 13000  # [GeV]; as a particle's clustering scale, it means that it is no jet.

SHOWER = """Beams:frameType = 4; 6:mayDecay = off; PartonLevel:MPI = off; PartonLevel:Remnants = off;
    HadronLevel:all = off; Check:event = off; Print:quiet = on"""
MLM = f"""Beams:setProductionScalesFromLHEF = on; JetMatching:merge = on; JetMatching:scheme = 1;
    JetMatching:setMad = off; JetMatching:nQmatch = 4; JetMatching:qCut = {MATCHING_SCALE};
    JetMatching:nJetMax = 2; JetMatching:coneRadius = 1; JetMatching:etaJetMax = 1000"""
CKKWL = """Merging:doKTMerging = on; Merging:TMS = 30; Merging:Dparameter = 0.4; Merging:nJetMax = 2;
    Merging:Process = pp>tt~; Merging:nQuarksMerge = 4; Merging:includeWeightInXsection = off"""


def mean(values, weights):
    values, weights = np.asarray(values, dtype=float), np.asarray(weights)
    average = np.average(values, weights=weights)
    return average, np.linalg.norm(weights * (values - average)) / weights.sum()


def showered(path, settings, read, hook=None):
    """What `read` makes of each event that Pythia does not veto, by the event's number from 1."""
    pythia = pythia8mc.Pythia("", False)
    if hook:
        pythia.setUserHooksPtr(hook)
    for line in f"Beams:LHEF = {path}; {SHOWER}; {settings}".split(";"):
        assert pythia.readString(line.strip())
    assert pythia.init()
    kept = {}
    while not pythia.infoPython().atEndOfFile():
        if pythia.next():
            kept[pythia.infoPython().nTried()] = read(pythia.infoPython())
    return kept


def parton_values(event):
    jets = event.process
    return {
        "jets": jets,
        f"ln_scale_{jets}j": math.log(event.scale),
        f"alpha_s_{jets}j": event.alpha_s,
        f"ln_pt_t_{jets}j": math.log(event.outgoing[0].pt),
    }


def mlm_values(event, jet_rates):
    jets = event.process
    values = {f"kept_{jets}j": jet_rates is not None}
    resolved = sorted(scale for scale in event.cluster_scales.values() if scale < COLLISION_ENERGY)
    values |= {f"ln_pt_clust_{i}_of_{jets}j": math.log(scale) for i, scale in enumerate(resolved, 1)}
    for i, rate in enumerate((jet_rates or [])[:3], 1):
        values[f"ln_jet_rate_{i}"] = math.log(rate)
        values[f"jet_rate_{i}_above_matching"] = rate > MATCHING_SCALE
    return values


def ckkwl_values(event, weight):
    return {f"merging_weight_{event.process}j": weight or 0}


def means(path):
    """Name to mean and error."""
    sample = lhe.read(path)
    if sample.events[0].cluster_scales:
        hook = pythia8mc.JetMatchingMadgraph()
        kept, values_of = showered(path, MLM, lambda _: list(hook.getDJR()), hook), mlm_values
    else:
        kept, values_of = showered(path, CKKWL, lambda info: info.mergingWeight()), ckkwl_values
    columns = {}
    for number, event in enumerate(sample.events, 1):
        for name, value in (parton_values(event) | values_of(event, kept.get(number))).items():
            columns.setdefault(name, []).append((value, event.weight))
    result = {f"cross_section_{line[3]:.0f}j_pb": (line[0], line[1]) for line in sample.init[1:]}
    return result | {name: mean(*zip(*columns[name], strict=True)) for name in sorted(columns)}


if __name__ == "__main__":
    rows = (f"{name}\t{value:.6g}\t{error:.2g}\n" for name, (value, error) in means(sys.argv[1]).items())
    Path(sys.argv[2]).write_text("".join(rows))
