"""Each format, read back by other people's readers, holds the events of the LHE file of the same seed."""

import gzip
import resource
import signal
import subprocess

import pytest
from conftest import PROGRAM

h5py = pytest.importorskip("h5py")
pyhepmc = pytest.importorskip("pyhepmc")
pylhe = pytest.importorskip("pylhe")

# Two processes of different lengths, with resonances in most events, in more than one block of events.
PROCESS = "p p > e+ e- @0; p p > e+ e- j @5"
SETTINGS = "use_syst=True systematics_arguments=['--mur=2','--muf=0.5,1','--dyn=-1']"
EVENTS = 1100
NAMES = ["MUR2_MUF0.5_PDF247000", "MUR2_MUF1_PDF247000"]


@pytest.fixture(scope="module")
def write(generate):
    def run(name, *options):
        return generate(PROCESS, "--seed", 1, *options, settings=SETTINGS, events=EVENTS, output=name)

    return run


@pytest.fixture(scope="module")
def reference(write):
    run = write("events.lhe.gz")
    return run, list(pylhe.LHEFile.fromfile(run.path).events)


def numbers(event):
    names = "id status mother1 mother2 color1 color2 px py pz e m lifetime spin"
    return [getattr(particle, name) for particle in event.particles for name in names.split()]


def test_pylhe_reads_the_lhe_file(reference):
    run, events = reference
    assert [event.eventinfo.weight for event in events] == [event.weight for event in run.sample.events]
    assert {tuple(event.weights) for event in events} == {("1", "2")}
    assert {len(event.particles) for event in events} == {4, 5, 6}


@pytest.mark.sanitize
def test_pylhe_reads_the_hdf5_file(write, reference):
    file = pylhe.LHEFile.fromfile(write("events.hdf5").path)
    assert sum(process.xSection for process in file.init.procInfo) == pytest.approx(
        reference[0].result["cross_section_pb"]
    )
    for own, expected in zip(file.events, reference[1], strict=True):
        assert own.eventinfo.pid == {0: 1, 5: 2}[expected.eventinfo.pid]
        assert own.eventinfo.weight == pytest.approx(expected.eventinfo.weight, rel=1e-10)
        assert [own.weights[name] for name in NAMES] == pytest.approx(
            list(expected.weights.values()), rel=1e-7
        )
        assert numbers(own) == pytest.approx(numbers(expected), rel=1e-10)


def test_hdf5_has_the_layout_that_sherpa_and_pythia_assume(generate):
    run = generate("p p > e+ e- j", settings="resonance_records=False", events=50, output="events.h5")
    with h5py.File(run.path) as file:
        events, processes = file["events"], file["procInfo"][:]
        assert list(file["version"]) == [2, 0, 1]
        assert list(file["init"]) == [2212, 2212, 6500, 6500, 0, 0, 247000, 247000, -4, 1]
        assert list(events.attrs[next(iter(events.attrs))][8:]) == ["aqcd", "NOMINAL"]
        # They fetch max(npLO, npNLO + 1) rows of particles for each event.
        assert list(processes[0, :3]) == [1, 5, -1]
        assert file["particles"].shape == (50 * 5, 13)
        assert list(events[:, 2]) == list(range(0, 250, 5))
        assert events[:, 9].sum() / events[:, 3].sum() == pytest.approx(processes[0, 3])
        assert b"<MGRunCard>" in file["xml/header"][()]


@pytest.mark.sanitize
def test_pyhepmc_reads_the_hepmc_file(write, reference, tmp_path):
    (tmp_path / "events.hepmc").write_bytes(gzip.decompress(write("events.hepmc.gz").path.read_bytes()))
    with pyhepmc.open(tmp_path / "events.hepmc") as file:
        for number, (own, expected) in enumerate(zip(file, reference[1], strict=True), 1):
            assert own.event_number == number
            assert own.weight_names == ["Default", *NAMES]
            assert own.weights == pytest.approx(
                [expected.eventinfo.weight, *expected.weights.values()], rel=1e-7
            )
            assert own.cross_section.xsec() == pytest.approx(reference[0].result["cross_section_pb"])
            if number % 20:
                continue
            assert [(p.pid, p.status) for p in own.particles[:2]] == [(2212, 4)] * 2
            for p, q in zip(own.particles[2:], expected.particles, strict=True):
                assert (p.pid, p.status) == (q.id, {-1: 21, 1: 1, 2: 22}[q.status])
                assert list(p.momentum) == pytest.approx([q.px, q.py, q.pz, q.e], rel=1e-9)
                assert (p.attributes["flow1"].astype(int) if "flow1" in p.attributes else 0) == q.color1
                if q.status > 0:
                    assert {mother.id - 2 for mother in p.parents} == {q.mother1, q.mother2}


@pytest.mark.parametrize("process", ["e+ e- > mu+ mu-", "t > b w+"])
def test_without_hadrons_the_incoming_particles_are_the_beams(generate, process):
    with pyhepmc.open(generate(process, events=3, output="events.hepmc3").path) as file:
        statuses = [[p.status for p in event.particles] for event in file]
    assert statuses == [[4] * (len(process.split()) - 3) + [1, 1]] * 3


@pytest.mark.parametrize("name", ["events.lhe.gz", "events.hdf5"])
def test_the_bytes_do_not_depend_on_the_threads(write, name):
    files = [write(name, "--threads", threads).path.read_bytes() for threads in (1, 3)]
    files = [gzip.decompress(file) if name.endswith(".gz") else file for file in files]
    assert files[0].replace(b"--threads 1", b"--threads 3") == files[1]


@pytest.mark.parametrize("name", ["events.lhe", "events.hdf5", "events.hepmc"])
@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_full_disk_leaves_no_file(tmp_path, name, threads):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5_000_000, 5_000_000))

    command = [PROGRAM, "generate", "e+ e- > mu+ mu-", "-n", "20000", "--threads", threads, "-o", name]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=limit_files)
    assert result.returncode == 1
    assert f"cannot write {name}: File too large" in result.stderr
    assert not [path for path in tmp_path.iterdir() if path.name == name or path.suffix == ".partial"]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("events.root", "", "writes no .root files"),
        ("events.hdf5.gz", "", "drop the .gz"),
        ("events.hdf5", "event_norm=sum", "set event_norm to average"),
        ("missing/events.hdf5", "", "cannot write"),
    ],
)
def test_refusals(try_generate, name, settings, message):
    run = try_generate("e+ e- > mu+ mu-", settings=settings, output=name)
    assert run.process.returncode == 2
    assert message in run.process.stderr
