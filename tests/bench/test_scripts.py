import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("AMPFORGE", ROOT / "build/bin/ampforge")).resolve()

# Its rate depends on the build and peaks at 8 blocks.
CUDACPP = """
assert sys.argv[1] == "-p" and Path("../../Cards").is_dir()
rate = (3e5 if "512z" in sys.argv[0] else 2e5) / (1 if sys.argv[2] == "8" else 2)
print("EvtsPerSec[Rnd+Rmb+ME](123) = ( 5.0e+04 )  sec^-1")
print(f"EvtsPerSec[MECalcOnly] (3a) = ( {rate:e} )  sec^-1")
"""
FORTRAN = "print(' matrix_elements_per_second   1.0000000000000000E+005')"
AMPFORGE = """
def option(name, default=None):
    return sys.argv[sys.argv.index(name) + 1] if name in sys.argv else default
rate = 3e6 if "--select" in sys.argv else 6e6
rate *= {"f64": 1, "mixed": 1.5, "f32": 2}[option("--precision", "f64")] * int(option("--threads")) ** 0.5
Path(option("--json")).write_text(json.dumps({
    "matrix_elements_per_second": rate, "mean_matrix_element": 1.0, "setup_seconds": 2.0,
    "version": "0", "hardware": "mock", "device": option("--device")}))
"""


def write_program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable} -S\nimport json, sys\nfrom pathlib import Path\n{body}\n")
    path.chmod(0o755)
    return path


def run(script, *arguments):
    command = [sys.executable, "-B", ROOT / "bench" / script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600)


@pytest.fixture
def mock(tmp_path):
    return write_program(tmp_path / "ampforge", AMPFORGE)


@pytest.fixture
def peers(tmp_path):
    folder = tmp_path / "peers"
    (folder / "gg_tt.sa/Cards").mkdir(parents=True)
    for build in ("512y", "512z"):
        subprocess_folder = folder / "gg_tt.sa/SubProcesses/P1_Sigma_sm_gg_ttx"
        write_program(subprocess_folder / f"build.{build}_d_inl0_hrd0/check_cpp.exe", CUDACPP)
    write_program(folder / "ww/SubProcesses/P1_uu_ddwpwp/time_smatrix", FORTRAN)
    return folder


@pytest.fixture
def table(tmp_path, mock):
    def rows(*arguments):
        path = tmp_path / "table.json"
        done = run("matrix_elements.py", *arguments, "--ampforge", mock, "--repeats", 1, "--json", path)
        assert done.returncode == 0, done.stderr
        return json.loads(path.read_text())["rows"]

    return rows


def columns(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def test_ratios_take_the_best_build_and_grid(table, peers):
    rows = table("--peers", peers, "--device", "avx512")
    assert columns(rows, "process", "peer", "ratio", "selecting_ratio", "target", "met") == [
        ("g g > t t~", "512z 8x32", 20, 10, 20, True),
        ("u u > d d w+ w+", "Fortran", 60, 30, 30, True),
    ]


def test_a_peer_in_another_model_serves_only_its_own_row(table, peers):
    (peers / "gg_tt.sa").rename(peers / "susy_gg_tt.sa")
    rows = table("--peers", peers, "--device", "avx512")
    assert columns(rows, "process", "target") == [("u u > d d w+ w+", 30), ("susy_gg_tt", 8)]


def test_missing_and_broken_peers_are_named(mock, peers):
    done = run("matrix_elements.py", "--ampforge", mock, "--peers", peers, "--device", "cuda")
    assert (done.returncode, "no peer built for cuda" in done.stderr) == (1, True)
    write_program(peers / "ww/SubProcesses/P1_uu_ddwpwp/time_smatrix", "print('nothing')")
    done = run("matrix_elements.py", "--ampforge", mock, "--peers", peers)
    assert (done.returncode, "time_smatrix printed no" in done.stderr) == (1, True)


def test_other_modes(table):
    process = ["--process", "g g > t t~"]
    scaling = table("threads", *process, "--threads", 4)
    assert columns(scaling, "threads", "met") == [(1, True), (2, False), (4, False)]
    assert scaling[-1]["efficiency"] == 0.5
    assert columns(table("precision", *process), "mixed_ratio", "f32_ratio", "met") == [(1.5, 2, False)]
    setup = table("setup", *process, "--process", "g g > t t~ g g g")
    assert columns(setup, "target", "met") == [(1, False), (3, True)]


def test_a_wrong_result_gets_no_score(mock):
    done = run("score.py", "--ampforge", mock, "--copies", 2)
    report = json.loads(done.stdout)
    assert (done.returncode, report["valid"], report["score"]) == (1, False, None)
    assert "gave the mean 1.0" in report["error"]


def test_the_program_reproduces_the_workload():
    done = run("score.py", "--ampforge", PROGRAM, "--copies", 1, "--repeats", 1)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    scores = [workload["score"] for workload in report["workloads"].values()]
    assert report["valid"]
    assert min(scores) < report["score"] < max(scores)
