"""Gridpacks, MPI, and runs that are stopped and resumed."""

import gzip
import json
import math
import os
import platform
import resource
import shutil
import signal
import statistics
import subprocess
import tarfile
import time
from pathlib import Path

import lhe
import pytest
from conftest import PROGRAM
from script_runs import succeed

TESTS = Path(__file__).parents[1]
TTJ = 550.02  # pb, from a long run; MadEvent gives 549.7(17).
# It has a guide, so every kind of kernel takes part.
GUIDED = ["generate", "g g > t t~ g g", "--events", 1500, "--seed", 5, "--flow", "off"]
needs_mpi = pytest.mark.skipif(not shutil.which("mpirun"), reason="mpirun is not installed")


def words(*arguments, ranks=None):
    launcher = [TESTS / "pme/mpi/run-ranks", ranks] if ranks else []
    return [str(word) for word in (*launcher, PROGRAM, *arguments)]


def call(folder, *arguments, ranks=None, status=0, **options):
    process = subprocess.run(
        words(*arguments, ranks=ranks), cwd=folder, capture_output=True, text=True, timeout=600, **options
    )
    assert process.returncode == status, process.stderr
    return process


def result(folder, *arguments, **options):
    call(folder, *arguments, "--json", "result.json", **options)
    return json.loads((folder / "result.json").read_text())


def from_init(path):
    """All that follows the header, which holds the command."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return text[text.index(b"<init>") :]


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert result(folder, *GUIDED, "-o", "a.lhe")["guides"] == 1
    return folder / "a.lhe"


@pytest.fixture(scope="module")
def gridpack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gridpack")
    made = result(
        folder, "gridpack", "p p > t t~ j", "--seed", 1, "--events", 1e4, "--flow", "on", "-o", "pack"
    )
    assert made["cross_section_pb"] == pytest.approx(TTJ, abs=4 * made["error_pb"])
    (folder / "pack").chmod(0o444)
    return folder / "pack"


@pytest.mark.sanitize
def test_a_sample_is_replaced_only_if_asked(tmp_path):
    run = ["generate", "e+ e- > mu+ mu-", "--events", 10, "-o", "a.lhe"]
    (tmp_path / "a.lhe").write_text("precious")
    for extra in ([], ["--resume"]):
        assert "--overwrite" in call(tmp_path, *run, *extra, status=2).stderr
    assert (tmp_path / "a.lhe").read_text() == "precious"
    call(tmp_path, *run, "--overwrite")
    assert len(lhe.read(tmp_path / "a.lhe").events) == 10
    assert names(tmp_path) == ["a.lhe"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_file(tmp_path, unbroken, stop):
    journal = tmp_path / "a.lhe.resume"
    with subprocess.Popen(words(*GUIDED, "-o", "a.lhe"), cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        # The adapted state is then stored.
        while not journal.exists() or journal.stat().st_size < 100_000:
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        try:
            assert "another run" in call(tmp_path, *GUIDED, "-o", "a.lhe", "--resume", status=2).stderr
        finally:
            process.send_signal(stop)
            process.send_signal(signal.SIGCONT)
    assert process.returncode != 0
    assert not (tmp_path / "a.lhe").exists()
    call(tmp_path, *GUIDED, "-o", "a.lhe", "--resume", "--threads", 3)
    assert from_init(tmp_path / "a.lhe") == from_init(unbroken)
    assert names(tmp_path) == ["a.lhe"]


def test_a_run_resumes_after_a_full_disk(tmp_path, unbroken):
    failed = call(
        tmp_path, *GUIDED, "-o", "a.lhe", status=1, preexec_fn=limit_files(unbroken.stat().st_size - 1000)
    )
    assert "--resume" in failed.stderr
    assert names(tmp_path) == ["a.lhe.resume"]
    assert "unfinished run" in call(tmp_path, *GUIDED, "-o", "a.lhe", status=2).stderr
    assert "setting" in call(tmp_path, *GUIDED, "-o", "a.lhe", "--resume", "--set", "ptj=25", status=2).stderr
    # Its last record is torn.
    os.truncate(tmp_path / "a.lhe.resume", (tmp_path / "a.lhe.resume").stat().st_size - 9)
    call(tmp_path, "generate", "--resume", "-o", "a.lhe")
    assert from_init(tmp_path / "a.lhe") == from_init(unbroken)


def test_jobs_of_a_gridpack_are_fair_independent_and_repeatable(tmp_path, gridpack, ttj):
    job = ["generate", "--gridpack", gridpack, "--events", 10000]
    first = result(tmp_path, *job, "--seed", 1, "-o", "1.lhe")
    assert first["flows"] > 0
    call(tmp_path, *job, "--seed", 1, "-o", "again.lhe", "--threads", 3)
    assert from_init(tmp_path / "1.lhe") == from_init(tmp_path / "again.lhe")
    call(tmp_path, *job, "--seed", 2, "-o", "2.lhe")
    events = lhe.read(tmp_path / "1.lhe").events + lhe.read(tmp_path / "2.lhe").events
    assert len({event.outgoing[0].px for event in events}) == len(events)
    for observable in (lambda e: math.log(e.outgoing[2].pt), lambda e: abs(e.outgoing[0].rapidity)):
        ours, plain = ([observable(event) for event in sample] for sample in (events, ttj.sample.events))
        error = statistics.stdev(plain) * math.sqrt(1 / len(ours) + 1 / len(plain))
        assert statistics.fmean(ours) == pytest.approx(statistics.fmean(plain), abs=4 * error)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs AVX2")
def test_a_gridpack_works_on_another_back_end(tmp_path, gridpack):
    job = ["generate", "--gridpack", gridpack, "--events", 100, "--seed", 1]
    cpu, other = (result(tmp_path, *job, "--device", device) for device in ("cpu", "avx2"))
    assert other["cross_section_pb"] == pytest.approx(cpu["cross_section_pb"], rel=1e-5)


def test_a_bad_gridpack_is_refused(tmp_path, gridpack):
    whole = gridpack.read_bytes()
    for content, cause in [
        (whole[:-1], "cut off"),
        (whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:], "damaged"),
        (whole.replace(b"gridpack 1", b"gridpack 2", 1), "later release"),
        (b"", "no gridpack"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        assert cause in call(tmp_path, "generate", "--gridpack", "bad", status=2).stderr
    assert "--set" in call(tmp_path, "generate", "--gridpack", gridpack, "--set", "ptj=30", status=2).stderr


def test_a_gridpack_of_the_first_format_still_runs(tmp_path):
    made = result(tmp_path, "generate", "--gridpack", TESTS / "data/format_1.gridpack", "--seed", 1)
    assert made["cross_section_pb"] == pytest.approx(0.1042618, abs=4 * made["error_pb"])


def test_a_script_makes_the_run_sh_that_experiments_call(tmp_path):
    script = """
        define lepton = mu+ ta+
        generate e+ e- > lepton mu-
        output out
        launch
        set gridpack True
        set ebeam 100
        """
    made = succeed(tmp_path, script).result
    (tmp_path / "job").mkdir()
    with tarfile.open(tmp_path / "out/run_01_gridpack.tar.gz") as archive:
        assert archive.getnames() == ["run.sh", "process.gridpack"]
    subprocess.run(["tar", "xzf", "../out/run_01_gridpack.tar.gz"], cwd=tmp_path / "job", check=True)
    shutil.rmtree(tmp_path / "out")
    environment = {**os.environ, "AMPFORGE": str(PROGRAM)}
    subprocess.run(["./run.sh", "123", "7"], cwd=tmp_path / "job", env=environment, check=True)
    sample = lhe.read(tmp_path / "job/events.lhe.gz")
    assert len(sample.events) == 123
    assert sample.init[0][2] == 100
    assert sample.init[1][0] == pytest.approx(made["cross_section_pb"], abs=4 * made["error_pb"])


@needs_mpi
def test_ranks_give_the_same_sample(tmp_path, unbroken, gridpack):
    output = call(tmp_path, *GUIDED, "-o", "a.lhe", ranks=2)
    assert output.stdout.count("Cross section") == 1
    assert from_init(tmp_path / "a.lhe") == from_init(unbroken)
    job = ["generate", "--gridpack", gridpack, "--events", 30000, "--seed", 3, "--threads", 1]
    call(tmp_path, *job, "-o", "1.lhe.gz")
    call(tmp_path, *job, "-o", "3.lhe.gz", ranks=3)
    assert from_init(tmp_path / "3.lhe.gz") == from_init(tmp_path / "1.lhe.gz")


@needs_mpi
def test_a_failing_rank_stops_all_with_its_message(tmp_path):
    # Only the second rank is given a setting that does not exist.
    second = 'exec "$0" "$@" $([ "$OMPI_COMM_WORLD_RANK" = 1 ] && echo --set nonsense=1)'
    command = [TESTS / "pme/mpi/run-ranks", "2", "sh", "-c", second, *words(*GUIDED, "-o", "a.lhe")]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert process.returncode == 2
    assert "rank 1: " in process.stderr
    assert "nonsense" in process.stderr
    assert not (tmp_path / "a.lhe").exists()
