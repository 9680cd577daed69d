"""Prints MadEvent's events with their scales, as tests/data/generator/clustered_events.txt holds them.

The run must have `use_syst` on, and no decay chain. SETTINGS are those that change the clustering.

    python tools/clustered_events.py unweighted_events.lhe.gz --settings "ickkw=1 xqcut=20" --orders QCD=0
"""

import argparse
import gzip
import itertools
import math
import re
from pathlib import Path


def words_in(event: str, tag: str) -> list[list[str]]:
    return [text.split() for text in re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", event)]


def scales(event: str, event_scale: str) -> list[float]:
    """The renormalisation scale, the event's scale, and the product of the emissions' scales [GeV]."""
    [(_, renormalisation)] = words_in(event, "rscale")
    [(_, *emissions)] = words_in(event, "asrwt")
    return [float(renormalisation), float(event_scale), math.prod(map(float, emissions))]


def describe(event: str, arguments: argparse.Namespace) -> str:
    header, *lines = (line.split() for line in event.split("<")[0].strip().splitlines())
    legs = [line for line in lines[: int(header[0])] if line[1] != "2"]
    codes = [leg[0] for leg in legs]
    process = " ".join([*codes[:2], ">", *codes[2:], *arguments.orders])
    momenta = " ".join(f"{float(word):.7g}" for leg in legs for word in leg[6:9])
    values = " ".join(f"{scale:.6g}" for scale in scales(event, header[3]))
    return "|".join([arguments.model, process, arguments.settings, values, momenta])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("events", type=Path)
    parser.add_argument("--model", default="sm")
    parser.add_argument("--settings", default="")
    parser.add_argument("--orders", nargs="+", default=[], help="what follows the final particles")
    parser.add_argument("--count", type=int)
    arguments = parser.parse_args()
    events = re.finditer(
        r"<event>(.*?)</event>", gzip.decompress(arguments.events.read_bytes()).decode(), re.S
    )
    for event in itertools.islice(events, arguments.count):
        print(describe(event[1], arguments))


if __name__ == "__main__":
    main()
