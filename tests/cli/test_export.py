"""`ampforge export` to source: each project is built, and compared with MadGraph's values."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM

DATA = Path(__file__).parents[1] / "data/me"
SCHEDULES = ["unrolled", "tabled"]
HAS_KOKKOS = "Kokkos_ROOT" in os.environ or any(Path("/usr/lib").glob("*/cmake/Kokkos"))


def output_of(*command, **options):
    run = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=900, **options)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def try_export(folder, *words):
    return subprocess.run([PROGRAM, "export", *words, "-o", folder], capture_output=True, text=True)


def build(folder, process, *options, targets=("check",), cmake=()):
    """Without optimisation, which takes most of the time."""
    output_of(PROGRAM, "export", process, "--name", "me", *options, "-o", folder)
    output_of("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None", *cmake)
    output_of("cmake", "--build", folder / "build", "--parallel", 1, "--target", *targets)
    return folder / "build"


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("target", ["cpp", "kokkos", "openacc"])
def test_the_self_check_passes(tmp_path, target, schedule):
    if target == "kokkos" and not HAS_KOKKOS:
        pytest.skip("Kokkos is not installed")
    built = build(tmp_path, "g g > t t~", "--target", target, "--schedule", schedule)
    assert output_of(built / "check").startswith("passed")


@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize(("target", "compiler"), [("cuda", "nvcc"), ("hip", "hipcc")])
def test_gpu_source_compiles(tmp_path, target, compiler, schedule):
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    options = ["--target", target, "--schedule", schedule]
    built = build(tmp_path, "u u~ > t t~", *options, targets=["me"], cmake=["-DGPU_TARGETS=gfx90a"])
    assert b"kernel" in (built / "libme.a").read_bytes()


def test_the_example_gives_madgraphs_values_and_the_check_can_fail(tmp_path):
    lines = (DATA / "points.tsv").read_text().splitlines()
    points = [line.split("\t") for line in lines if line.startswith("gu_ttu\t")]
    options = ["--target", "cpp", "--subprocess", "g u > t t~ u"]
    built = build(tmp_path, "p p > t t~ j", *options, targets=["example", "bench"])
    printed = output_of(built / "example", input="\n".join(point[2] for point in points))
    assert list(map(float, printed.split())) == pytest.approx(
        [float(point[1]) for point in points], rel=1e-9, abs=0
    )
    assert "matrix_elements_per_second" in output_of(built / "bench", 100, 0.01)

    tables = tmp_path / "tables.cpp"
    tables.write_text(tables.read_text().replace("173.0", "173.1"))
    output_of("cmake", "--build", built, "--target", "check")
    assert subprocess.run([built / "check"], capture_output=True).returncode == 1


@pytest.mark.slow
@pytest.mark.parametrize("target", ["cpp", "openacc"])
@pytest.mark.parametrize(
    ("process", "options"),
    [
        ("g g > t t~ g g", ""),
        ("g g > t t~ g", "--precision f32 --schedule tabled"),
        ("u d~ > e+ ve g", "--beams-along-z"),
        ("t > b e+ ve", ""),
        ("u u~ > z", ""),
        ("g g > t t~, t > b w+", "--complex-mass-scheme"),
    ],
)
def test_other_processes_and_options(tmp_path, target, process, options):
    built = build(tmp_path, process, "--target", target, *options.split())
    assert output_of(built / "check").startswith("passed")


def test_only_an_earlier_export_is_replaced(tmp_path):
    assert try_export(tmp_path, "g g > t t~", "--target", "cpp").returncode == 0
    assert try_export(tmp_path, "u u~ > t t~", "--target", "cpp").returncode == 0
    (tmp_path / "README.md").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    run = try_export(tmp_path, "g g > t t~", "--target", "cpp")
    assert (run.returncode, "README.md exists" in run.stderr) == (2, True)
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["p p > t t~", "--target", "cpp"], "subprocess"),
        (["g g > t t~", "--target", "sycl"], "sycl"),
        (["g g > t t~", "--target", "cpp", "--name", "a;b"], "a;b"),
        (["g g > t t~", "--target", "cuda", "--precision", "mixed"], "mixed"),
        (["g g > t t~", "--target", "umami", "--schedule", "tabled"], "--schedule"),
        (["--target", "madevent"], "--process-folder"),
        (["--target", "kokkos"], "name a process"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(tmp_path, words, cause):
    run = try_export(tmp_path / "out", *words)
    assert run.returncode == 2
    assert cause in run.stderr
    assert not (tmp_path / "out").exists()
