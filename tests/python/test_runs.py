import os
import signal
import subprocess
import sys
import threading
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from built_package import DATA, ENVIRONMENT, PROGRAM, ampforge
from numpy.testing import assert_allclose, assert_array_equal


def test_events_are_those_of_the_command(tmp_path):
    process = "p p > e+ e-"
    command = [
        PROGRAM,
        "generate",
        process,
        "-n",
        "300",
        "--seed",
        "0",
        "--set",
        "mmll=60",
        "-o",
        tmp_path / "a.lhe",
    ]
    subprocess.run(command, check=True, capture_output=True)
    events = ampforge.generate(process, 300, seed=0, settings={"mmll": 60}).events
    written = [
        event.text.strip().splitlines() for event in ElementTree.parse(tmp_path / "a.lhe").iter("event")
    ]
    assert len(events) == len(written) == 300
    assert set((events.status != 0).sum(axis=1)) <= {4, 5}
    for index, (heading, *lines) in enumerate(written):
        count = int(heading.split()[0])
        rows = np.array([line.split() for line in lines[:count]], dtype=float)
        assert not events.status[index, count:].any()
        whole = np.column_stack(
            [events.pdg[index], events.status[index], events.mothers[index], events.colours[index]]
        )
        assert_array_equal(whole[:count], rows[:, :6])
        assert_allclose(events.momenta[index, :count], rows[:, [9, 6, 7, 8]], atol=1e-6)
        assert events.weight[index] == pytest.approx(float(heading.split()[2]), rel=1e-6)


def test_batches_add_up_to_the_whole_run_and_to_its_file(tmp_path):
    options = {"seed": 3, "settings": {"ebeam1": 100, "ebeam2": 100}}
    whole = ampforge.generate("e+ e- > mu+ mu-", 2500, **options)
    with ampforge.Run("e+ e- > mu+ mu-", 2500, batch_size=1000, output=tmp_path / "a.lhe", **options) as run:
        batches = list(run)
        assert run.result().value == whole.value == pytest.approx(whole.events.weight.mean(), rel=1e-3)
    assert [len(batch) for batch in batches] == [1000, 1000, 500]
    assert_array_equal(ampforge.Events.concatenate(batches).momenta, whole.events.momenta)
    assert (tmp_path / "a.lhe").read_text().count("<event>") == 2500


def test_a_file_is_replaced_only_on_request(tmp_path):
    (path := tmp_path / "a.lhe").write_text("mine")
    with pytest.raises(ampforge.InputError, match="exists"):
        ampforge.generate("e+ e- > mu+ mu-", 10, output=path)
    assert path.read_text() == "mine"
    ampforge.generate("e+ e- > mu+ mu-", 10, output=path, overwrite=True)
    assert path.read_text().count("<event>") == 10


def test_a_closed_run_leaves_no_file(tmp_path):
    with ampforge.Run("e+ e- > mu+ mu-", 300_000, output=tmp_path / "a.lhe", batch_size=10) as run:
        assert len(next(run)) == 10
    assert not (tmp_path / "a.lhe").exists()
    with pytest.raises(ampforge.RunError, match="closed"):
        run.result()


def test_python_may_exit_during_a_run():
    code = "import ampforge; run = ampforge.Run('g g > t t~ g', 10**8)"
    ended = subprocess.run([sys.executable, "-c", code], env=ENVIRONMENT, capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_bad_input_is_raised():
    with pytest.raises(ampforge.InputError, match="ptjj"):
        ampforge.generate("p p > t t~", settings={"ptjj": 20})
    with pytest.raises(ampforge.InputError, match="not installed"):
        ampforge.generate("p p > t t~", settings={"pdlabel": "lhapdf", "lhaid": 987654})


def endless_matrix_elements():
    me = ampforge.MatrixElement("g g > t t~ g g")
    me(np.broadcast_to(me.phase_space(1, 900).momenta, (10**8, 6, 4)))


@pytest.mark.parametrize(
    "work",
    [
        endless_matrix_elements,
        lambda: ampforge.generate("g g > t t~ g", 10**8),
        lambda: ampforge.pwa.Model(DATA / "pwa/fivepi.cfg").generate(10**6),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_other_threads_run_and_ctrl_c_stops_the_work(work):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        work()
    signal.signal(signal.SIGINT, previous)
    assert time.monotonic() - start < 60, "the work, which takes many minutes, must have been cut short"
