import csv
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM

DATA = Path(__file__).parents[1] / "data/me"
DEVICES = ["interpreter", "avx2", "avx512", "cuda", pytest.param("portable", marks=pytest.mark.slow)]
# The parameters that each card changes, by the comment on their line.
CARDS = {
    "nowidth": {"WT": 0, "WZ": 0, "WW": 0, "WH": 0},
    "changed": {"MB": 4.75, "MT": 172.5, "MTA": 1.77686, "MZ": 91.1876, "MH": 125.09}
    | {"aEWM1": 127.9, "Gf": 1.16637e-5, "aS": 0.13, "ymb": 2.8, "ymt": 163, "ymtau": 1.75}
    | {"WT": 1.33, "WZ": 2.4952, "WW": 2.085, "WH": 4.07e-3},
}
POINT = "250 0 0 250  250 0 0 -250  250 150 0 200  250 -150 0 -200"


def uncommented(name):
    return [line for line in (DATA / name).read_text().splitlines() if line[0] != "#"]


ROWS = list(csv.DictReader(uncommented("processes.tsv"), delimiter="\t"))
POINTS = [line.split("\t") for line in uncommented("points.tsv")]
LANGUAGE = list(csv.DictReader(uncommented("language.tsv"), delimiter="\t"))


def model_options(name):
    """Options may follow the name."""
    name, *options = name.split()
    folders = [DATA.parent / "amplitude", *filter(None, os.environ.get("AMPFORGE_MODEL_PATH", "").split(":"))]
    if name.split("-")[0] in ("sm", "loop_sm"):
        return ["--model", name, *options]
    for folder in map(Path, folders):
        if (folder / name.split("-")[0]).is_dir():
            return ["--model", folder / name, *options]
    pytest.skip(f"the model {name} is not on AMPFORGE_MODEL_PATH")


def counts(process, *options):
    """The numbers of subprocesses and of diagrams."""
    run = subprocess.run([PROGRAM, "diagrams", process, *options], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return re.findall(r"\d+", run.stdout.splitlines()[-1])


def me(process, momenta, *options):
    command = [PROGRAM, "me", process, "--momenta", "-", *options]
    return subprocess.run(command, input=momenta.encode(), capture_output=True, timeout=600)


def values(process, momenta, *options):
    run = me(process, momenta, *options)
    assert run.returncode == 0, run.stderr
    return [float(line) for line in run.stdout.splitlines()]


@pytest.fixture(scope="session", params=DEVICES)
def device(request):
    run = me("e+ e- > mu+ mu-", POINT, "--device", request.param)
    if run.returncode == 2 and request.param != "interpreter":
        pytest.skip(run.stderr.decode().strip())
    return request.param


@pytest.fixture(scope="session")
def card_options(generate, tmp_path_factory):
    written = generate("e+ e- > mu+ mu-", events=1).sample.header["slha"]
    options = {"default": []}
    for name, changes in CARDS.items():
        card = written
        for parameter, value in changes.items():
            card, count = re.subn(rf"\S+(?= # {parameter}$)", str(value), card, flags=re.MULTILINE)
            assert count == 1
        path = tmp_path_factory.mktemp("card") / "param_card.dat"
        path.write_text(card)
        options[name] = ["--param-card", path]
    return options


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["name"])
def test_matches_madgraph(device, card_options, row):
    _, expected, momenta = zip(*(point for point in POINTS if point[0] == row["name"]), strict=True)
    options = ["--device", device, *model_options(row["model"]), *card_options[row["card"]]]
    ours = values(row["process"], "\n".join(momenta), *options)
    assert ours == pytest.approx([float(value) for value in expected], rel=1e-9, abs=0)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["name"])
def test_has_madgraphs_diagrams(row):
    assert counts(row["process"], *model_options(row["model"])) == ["1", row["diagrams"]]


@pytest.mark.parametrize("row", LANGUAGE, ids=lambda row: row["process"])
def test_reads_the_language_as_madgraph_does(row):
    model = model_options(row["model"])
    assert counts(row["process"], *model) == [row["subprocesses"], row["diagrams"]]
    if row["subprocess"]:
        ours = values(row["process"], row["momenta"], f"--subprocess={row['subprocess']}", *model)
        assert ours == pytest.approx([float(row["value"])], rel=1e-9, abs=0)


def test_a_subprocess_may_be_named_in_any_order_and_sums_its_copies():
    swapped = "250 0 0 250  250 0 0 -250  250 -150 0 -200  250 150 0 200"
    [alone] = values("u g > u g", POINT)
    assert values("p p > j j", swapped, "--subprocess", "u g > g u") == pytest.approx([alone], rel=1e-12)
    assert values("p p > j j; u g > u g", POINT, "--subprocess", "u g > u g") == pytest.approx([2 * alone])
    assert b"lacks it" in me("p p > j j", POINT, "--subprocess", "u g > d g").stderr


@pytest.mark.sanitize
@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{POINT}\r\n",
        f"# E px py pz\n\n  {POINT}  # a comment\n\n",
        POINT.replace(" ", "\t"),
        POINT.replace("250", "2.5D+02").replace(" 150", " +1.5e2"),
    ],
)
def test_reads_momenta_as_people_save_them(text):
    assert values("e+ e- > mu+ mu-", text) == values("E+ E- > Mu+ Mu-", POINT)


def test_many_points_keep_their_order_in_the_output_and_the_json(tmp_path):
    energies = range(100, 1101)
    lines = [" ".join(str(float(word) * energy / 250) for word in POINT.split()) for energy in energies]
    forwards = values("e+ e- > mu+ mu-", "\n".join(lines), "--json", tmp_path / "me.json")
    assert len(set(forwards)) == len(energies)
    assert json.loads((tmp_path / "me.json").read_text())["matrix_elements"] == forwards
    assert values("e+ e- > mu+ mu-", "\n".join(reversed(lines)), "--threads", "1") == forwards[::-1]


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("process", "text", "cause"),
    [
        ("g g > g g", "\n# nothing\n", "no points"),
        ("g g > g g", f"{POINT}\n{POINT} 1", ":2: found 17 numbers"),
        ("g g > g g", POINT.replace("150", "150,0"), "'150,0' is no number"),
        ("g g > g g", POINT.replace("150", "nan"), "'nan' is no number"),
        ("g g > g g", POINT.replace("-150", "150"), "not conserved"),
        ("g g > g g", "-" + POINT, "particle 1 .* needs the energy 250"),
        ("g g > t t~", POINT, "particle 3 .*mass 173"),
        ("g g > g g", "1 0 0 1  1 0 0 -1  1 0 0 1  1 0 0 -1", "not finite at point 1"),
        ("p p > j j", POINT, "one subprocess"),
        ("g g > e+ e-", POINT, "no diagrams"),
        ("g g > t tbar", POINT, "no particle 'tbar'"),
    ],
)
def test_bad_input_gets_a_message_and_no_result(tmp_path, process, text, cause):
    run = me(process, text, "--json", tmp_path / "me.json")
    assert run.returncode == 2
    assert re.search(cause, run.stderr.decode())
    assert run.stdout == b""
    assert list(tmp_path.iterdir()) == []
