"""Counts flavours, colour flows and helicities in a sample of p p > t t~ j.

`python ttj_frequencies.py EVENTS.lhe.gz` prints the table that tests/data/cli/ttj_frequencies.tsv holds.
"""

import sys
from collections import Counter

import lhe

KINDS = ("flavour", "colour", "helicity", "colour_and_direction")


def parton_class(particle):
    return {21: "g", 6: "t", -6: "t~"}.get(particle.pdg, "q" if particle.pdg > 0 else "q~")


def keys(event):
    """One key of each kind. All but the first merge the light flavours and the two beam assignments."""
    outgoing = sorted(event.outgoing, key=lambda p: {6: 0, -6: 1}.get(p.pdg, 2))
    incoming = sorted(event.incoming, key=lambda p: (parton_class(p), -p.pz))
    particles = incoming + outgoing
    subprocess = " ".join(map(parton_class, particles))
    lines = {0: 0}
    flow = " ".join(
        "".join(str(lines.setdefault(tag, len(lines))) for tag in (p.colour, p.anticolour)) for p in particles
    )
    top, antitop, jet = (p.rapidity * incoming[0].pz for p in outgoing)
    direction = ("t" if top > antitop else "t~") + (" j" if 2 * jet > top + antitop else "")
    return (
        " ".join(str(p.pdg) for p in sorted(event.incoming, key=lambda p: -p.pz) + outgoing),
        f"{subprocess}: {flow}",
        f"{subprocess}: {''.join({-1: '-', 1: '+'}[p.helicity] for p in particles)}",
        f"{subprocess}: {flow}, forward {direction}",
    )


def count(events):
    return Counter(entry for event in events for entry in zip(KINDS, keys(event), strict=True))


if __name__ == "__main__":
    for (kind, key), number in sorted(count(lhe.read(sys.argv[1]).events).items()):
        print(kind, key, number, sep="\t")
