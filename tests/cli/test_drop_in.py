"""The libraries for MadEvent's bridge and for UMAMI."""

import ctypes
import json
import subprocess
import sys
from pathlib import Path

import madevent_client as client
import numpy as np
import pytest
from conftest import PROGRAM

DATA = Path(__file__).parents[1] / "data"


def export(*words):
    return subprocess.run([PROGRAM, "export", *map(str, words)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def umami(tmp_path_factory):
    folder = tmp_path_factory.mktemp("umami")
    assert export("g g > t t~ g", "--target", "umami", "-o", folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def card(umami):
    return (umami / "param_card.dat").read_text()


@pytest.fixture(scope="module")
def points():
    lines = (DATA / "me/points.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if line.startswith("gg_ttg\t")]
    return np.array([row[2].split() for row in rows], float).reshape(-1, 5, 4), [
        float(row[1]) for row in rows
    ]


@pytest.mark.parametrize(("merging", "knows_folder"), [(True, True), (False, True), (True, False)])
def test_the_bridge_draws_what_cudacpp_draws(tmp_path, monkeypatch, card, merging, knows_folder):
    monkeypatch.chdir(client.write_folder(tmp_path, card, merging))
    words = ["-o", tmp_path] if knows_folder else ["p p > t t~", "-o", "."]
    assert export("--target", "madevent", *words).returncode == 0
    expected = np.loadtxt(DATA / "cli/bridge_gg_tt.tsv").reshape(3, 16, 3)
    for diagram, rows in enumerate(expected, 1):
        library = str(tmp_path / client.SUBPROCESS / "libampforge_bridge.so")
        values, *choices = client.call_bridge(library, client.top_pairs(16), diagram, merging)
        np.testing.assert_allclose(values, rows[:, 0], rtol=1e-11)
        np.testing.assert_array_equal(choices, rows[:, 1:].T)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("Cards/run_card.dat", " 80 = polbeam1 ! percent\n", "polbeam1"),
        ("Cards/param_card.dat", "Block mass\n 6 heavy\n", "heavy"),
    ],
)
def test_the_bridge_stops_with_the_cause(tmp_path, card, file, text, cause):
    folder = client.write_folder(tmp_path, card)
    assert export("--target", "madevent", "-o", tmp_path).returncode == 0
    (tmp_path / file).write_text(text)
    code = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); import madevent_client as c; "
    code += "c.call_bridge('./libampforge_bridge.so', c.top_pairs(4), 1)"
    run = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert run.returncode == 2
    assert cause in run.stderr


@pytest.mark.parametrize(
    ("process", "cause"), [("u u~ > t t~", "its particles are"), ("g g > t t~ / t", "2 of its channels")]
)
def test_a_folder_of_another_process_is_refused(tmp_path, card, process, cause):
    folder = client.write_folder(tmp_path, card, process=process)
    run = export("--target", "madevent", "-o", tmp_path)
    assert run.returncode == 2
    assert cause in run.stderr
    assert not (folder / "GNUmakefile").exists()


def test_madspace_gets_madgraphs_values_and_consistent_draws(umami, points):
    madspace = pytest.importorskip("madspace")
    api = madspace.default_context().load_matrix_element(
        str(umami / "libampforge_umami.so"), str(umami / "param_card.dat")
    )
    keys = madspace.MatrixElement
    momenta, expected = points
    np.testing.assert_allclose(
        keys(api, [keys.momenta_in], [keys.matrix_element_out])(momenta), expected, rtol=1e-10
    )

    count = 20_000
    values, shares, colours, helicities, diagrams = keys(
        api,
        [
            keys.momenta_in,
            keys.alpha_s_in,
            keys.random_color_in,
            keys.random_helicity_in,
            keys.random_diagram_in,
        ],
        [
            keys.matrix_element_out,
            keys.diagram_amp2_out,
            keys.color_index_out,
            keys.helicity_index_out,
            keys.diagram_index_out,
        ],
    )(momenta[[0] * count], np.full(count, 0.059), *np.random.default_rng(1).random((3, count)))
    np.testing.assert_allclose(values, expected[0] / 8, rtol=1e-10)
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_allclose(
        np.bincount(diagrams, minlength=api.diagram_count()) / count, shares[0], atol=0.015
    )
    numbering = json.loads((umami / "numbering.json").read_text())
    assert all(
        colour in numbering["diagrams"][diagram]["colours"]
        for diagram, colour in zip(diagrams, colours, strict=True)
    )
    assert 0 <= helicities.min() < helicities.max() < len(numbering["helicities"]) == api.helicity_count()


def test_the_manuals_umami_example(tmp_path, monkeypatch):
    pytest.importorskip("madspace")
    monkeypatch.chdir(tmp_path)
    assert export("g g > t t~", "--target", "umami", "-o", "gg_tt").returncode == 0
    manual, names = (DATA.parents[1] / "docs/umami.md").read_text(), {}
    exec(manual.split("```python")[1].split("```")[0], names)
    np.testing.assert_allclose(names["values"], [1.17665034], rtol=1e-8)


def test_umami_parameters_offsets_and_statuses(umami, points):
    library, handle, size = (
        ctypes.CDLL(str(umami / "libampforge_umami.so")),
        ctypes.c_void_p(),
        ctypes.c_size_t,
    )
    assert library.umami_initialize(ctypes.byref(handle), bytes(umami / "none.dat")) == 1
    assert library.umami_initialize(ctypes.byref(handle), bytes(umami / "param_card.dat")) == 0
    columns, values = np.ascontiguousarray(points[0].T), np.zeros(len(points[0]))

    def evaluate(input_key, output_key):
        def one(key, array):
            return size(1), (ctypes.c_int * 1)(key), (ctypes.c_void_p * 1)(array.ctypes.data)

        extent = size(2), size(len(values)), size(1)
        return library.umami_matrix_element(
            handle, *extent, *one(input_key, columns), *one(output_key, values)
        )

    assert [evaluate(6, 0), evaluate(0, 99), evaluate(1, 0), evaluate(0, 0)] == [3, 4, 7, 0]
    np.testing.assert_allclose(values, [0, *points[1][1:3], 0], rtol=1e-10)

    real, zero = ctypes.c_double(), ctypes.c_double(0)
    assert library.umami_set_parameter(handle, b"no_such", zero, zero) == 8
    assert library.umami_set_parameter(handle, b"mdl_WT", ctypes.c_double(30), zero) == 0
    assert (library.umami_get_parameter(handle, b"WT", ctypes.byref(real), None), real.value) == (0, 30)
    assert evaluate(0, 0) == 0
    assert abs(values[1] / points[1][1] - 1) > 1e-5
    assert library.umami_free(handle) == 0


def test_a_library_of_format_1_still_opens():
    description = b'1 "sm" 0 1 "z > e+ e-" "" "cpu" 3 91.188 0 0 1 3 0 1 -1 1 6 0 0 0 0 0 0 1 0 0 1 0 1 '
    engine, masses = ctypes.CDLL(str(PROGRAM.parents[1] / "lib/libampforge.so")), (ctypes.c_double * 3)()
    assert engine.ampforge_umami_get_meta(description, 5, masses) == 0
    assert list(masses) == [91.188, 0, 0]
