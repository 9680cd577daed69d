"""A reader of Les Houches event files, built on the standard library's gzip and XML."""

import gzip
import math
from typing import NamedTuple
from xml.etree import ElementTree


class Particle(NamedTuple):
    pdg: int
    status: int
    mother1: int
    mother2: int
    colour: int
    anticolour: int
    px: float
    py: float
    pz: float
    e: float
    mass: float
    lifetime: float
    helicity: float

    @property
    def pt(self):
        return math.hypot(self.px, self.py)

    @property
    def rapidity(self):
        return math.asinh(self.pz / math.hypot(self.pt, self.mass))


class Event(NamedTuple):
    process: int
    weight: float
    scale: float
    alpha_qed: float
    alpha_s: float
    incoming: list[Particle]
    outgoing: list[Particle]
    weights: dict[str, float]
    particles: list[Particle]  # All, resonances too; mothers count in it from 1.
    cluster_scales: dict[int, float]  # By that number.


class Sample(NamedTuple):
    header: dict[str, str]
    init: list[list[float]]
    events: list[Event]
    weights: dict[str, dict[str, str]]


def parse_event(element):
    first, *lines = (line.split() for line in element.text.strip().splitlines())
    assert len(lines) == int(first[0])
    particles = [Particle(*map(int, words[:6]), *map(float, words[6:])) for words in lines]
    incoming, outgoing = ([p for p in particles if p.status == status] for status in (-1, 1))
    scales = {
        int(name.removeprefix("pt_clust_")): float(value)
        for tag in element.iter("scales")
        for name, value in tag.items()
    }
    weights = {weight.get("id"): float(weight.text) for weight in element.iter("wgt")}
    return Event(int(first[1]), *map(float, first[2:]), incoming, outgoing, weights, particles, scales)


def parse_weights(header):
    """By id: each further weight's attributes, text and group."""
    groups = {weight: group.get("name") for group in header.iter("weightgroup") for weight in group}
    return {
        weight.attrib.pop("id"): {**weight.attrib, "text": weight.text.strip(), "group": groups.get(weight)}
        for weight in header.iter("weight")
    }


def read(path):
    with gzip.open(path) if str(path).endswith(".gz") else open(path, "rb") as file:
        root = ElementTree.parse(file).getroot()
    assert root.tag == "LesHouchesEvents"
    return Sample(
        {block.tag: block.text for block in root.find("header")},
        [[float(word) for word in line.split()] for line in root.find("init").text.strip().splitlines()],
        [parse_event(event) for event in root.iter("event")],
        parse_weights(root.find("header")),
    )
