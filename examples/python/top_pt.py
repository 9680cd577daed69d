"""Draws the top quark's transverse momentum at the LHC into top_pt.png, from events in batches."""

import ampforge
import matplotlib.pyplot as plt
import numpy as np

events = 20_000
edges = np.linspace(0, 500, 26)
picobarns = np.zeros(len(edges) - 1)
with ampforge.Run("p p > t t~", events, seed=1, batch_size=5_000) as run:
    for batch in run:
        top = batch.momenta[batch.pdg == 6]
        picobarns += np.histogram(np.hypot(top[:, 1], top[:, 2]), edges, weights=batch.weight / events)[0]
    result = run.result()

print(f"{result.value:.1f} +- {result.error:.1f} pb, of which {picobarns.sum():.1f} in the plot")
plt.stairs(picobarns / np.diff(edges), edges)
plt.xlabel("top quark's pT [GeV]")
plt.ylabel("pb / GeV")
plt.savefig("top_pt.png")
