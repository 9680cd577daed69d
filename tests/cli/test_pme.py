import csv
import json
import math
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM

TESTS = Path(__file__).parents[1]
DATA = TESTS / "data/pme"
TRICLINIC = [DATA / "triclinic.pqr", "--beta", 3.47, "--grid", 20, 21, 25]
RECIPROCAL = 8929.1168680697  # Order 4.
REST = 52.66397527882 - 14037.882050658  # The converged real-space sum and the self energy.


@pytest.fixture
def pme(tmp_path):
    def run(*options, ranks=None):
        if ranks and not shutil.which("mpirun"):
            pytest.skip("mpirun is not installed")
        launcher = [TESTS / "pme/mpi/run-ranks", ranks] if ranks else []
        output = tmp_path / "result.json"
        command = [*launcher, PROGRAM, "pme", *options, "--json", output]
        process = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300)
        process.result = json.loads(output.read_text()) if output.exists() else None
        return process

    return run


def force_error(forces, column):
    with (DATA / "triclinic.forces.tsv").open() as table:
        expected = [
            [float(row[f"{column}_{axis}"]) for axis in "xyz"]
            for row in csv.DictReader(table, delimiter="\t")
        ]
    return math.sqrt(sum(math.dist(a, b) ** 2 for a, b in zip(forces, expected, strict=True)) / len(forces))


@pytest.mark.sanitize
@pytest.mark.parametrize("rank_grid", [None, (3, 2)])
def test_given_parameters_match_smooth_pme(pme, rank_grid):
    run = pme(*TRICLINIC, "--ranks", *rank_grid, ranks=math.prod(rank_grid)) if rank_grid else pme(*TRICLINIC)
    assert run.returncode == 0, run.stderr
    assert run.result["reciprocal_energy_kj_mol"] == pytest.approx(RECIPROCAL, abs=1e-8)
    assert run.result["total_energy_kj_mol"] == pytest.approx(RECIPROCAL + REST, abs=1e-8)
    assert force_error(run.result["reciprocal_forces_kj_mol_nm"], "spme4") < 3e-9
    assert run.stdout.count("total_energy_kj_mol") == 1


@pytest.mark.parametrize(
    ("options", "bound"),
    [
        ([], 0.01),
        (["--order", 4, "--precision", "f32"], 0.01),
        (["--force-error", 1e-4, "--window", "optimal", "--split", "prolate"], 1e-4),
    ],
)
def test_free_parameters_meet_the_force_error(pme, options, bound):
    result = pme(DATA / "triclinic.pqr", *options).result
    assert force_error(result["total_forces_kj_mol_nm"], "ewald_total") <= bound
    assert result["total_energy_kj_mol"] == pytest.approx(-5048.8140569386, abs=30 * bound)


def test_a_coarse_grid_alone_gives_a_result_with_its_error(pme):
    result = pme(DATA / "triclinic.pqr", "--grid", 10, 10, 10, "--order", 4).result
    error = force_error(result["total_forces_kj_mol_nm"], "ewald_total")
    assert result["force_error_kj_mol_nm"] == pytest.approx(error, rel=0.01)


@pytest.mark.parametrize(
    ("options", "ranks", "cause"),
    [
        ([DATA / "missing.pqr"], None, "missing.pqr"),
        ([*TRICLINIC, "--order", 9], None, "the order is 9"),
        ([*TRICLINIC, "--ranks", 2, 2], None, "mpirun"),
        ([*TRICLINIC, "--force-error", 1e-7], None, "cannot be met"),
        ([*TRICLINIC, "--cutoff", -1], 2, "the cutoff is -1"),
    ],
)
def test_bad_input_gives_one_message_and_no_file(pme, options, ranks, cause):
    run = pme(*options, ranks=ranks)
    assert (run.returncode, run.result, run.stdout) == (2, None, "")
    assert run.stderr.count("ampforge: ") == 1
    assert cause in run.stderr
