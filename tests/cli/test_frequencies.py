import math
from collections import Counter
from pathlib import Path

import pytest
import ttj_frequencies

DATA = Path(__file__).parents[1] / "data/cli"


def significance(first, second):
    """Standard deviations by which two histograms differ, with their rare bins pooled."""
    bins = [(first[key], second[key]) for key in first | second]
    rare = [pair for pair in bins if sum(pair) < 20]
    bins = [pair for pair in bins if sum(pair) >= 20] + (
        [tuple(map(sum, zip(*rare, strict=True)))] if rare else []
    )
    ratio = math.sqrt(second.total() / first.total())
    chi_square = sum((a * ratio - b / ratio) ** 2 / (a + b) for a, b in bins)
    # The cube root of a chi-square is close to normal (Wilson and Hilferty).
    variance = 2 / (9 * (len(bins) - 1))
    return ((chi_square / (len(bins) - 1)) ** (1 / 3) - 1 + variance) / math.sqrt(variance)


@pytest.fixture(scope="module")
def counts(ttj):
    return ttj_frequencies.count(ttj.sample.events)


@pytest.mark.parametrize("kind", ttj_frequencies.KINDS)
def test_frequencies_match_madgraph(counts, kind):
    table = "ttj_frequencies.tsv"
    rows = (line.split("\t") for line in (DATA / table).read_text().splitlines() if not line.startswith("#"))
    theirs = Counter({key: int(number) for row_kind, key, number in rows if row_kind == kind})
    ours = Counter({key: n for (row_kind, key), n in counts.items() if row_kind == kind})
    worst = sorted(ours | theirs, key=lambda k: -((ours[k] - theirs[k]) ** 2) / (ours[k] + theirs[k]))[:8]
    assert significance(ours, theirs) < 4, "\n".join(f"{k}: {ours[k]}, MadGraph {theirs[k]}" for k in worst)


def test_only_madgraphs_flavours_and_colour_flows_occur(counts):
    theirs = (DATA / "ttj_frequencies.tsv").read_text()
    assert [
        key for kind, key in counts if kind in ("flavour", "colour") and f"{kind}\t{key}\t" not in theirs
    ] == []
