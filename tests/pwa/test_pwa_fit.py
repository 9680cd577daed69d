import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from waves import ROOT, Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path, ".", "fit")


@pytest.mark.sanitize
@pytest.mark.parametrize("name", ["plain", "combined"])
def test_fits_agree_with_amptools(folder, name):
    result = folder.run(f"fit {name}.cfg")
    phases = {(phase["amplitude"], phase["reference"]): phase for phase in result["phases"]}
    for key, *words in map(str.split, folder.read(f"{name}.expected").splitlines()):
        if key == "start_m2lnL":
            assert result["starting_minus_2_log_likelihood"] == pytest.approx(float(words[0]), rel=1e-10)
        elif key == "best_m2lnL":
            assert result["minus_2_log_likelihood"] == pytest.approx(float(words[0]), abs=1e-3)
        elif key == "fit_fraction":
            assert result["yields"][words[0]]["fraction"]["value"] == pytest.approx(float(words[1]), abs=1e-3)
        elif len(words) > 2:
            if key == "parameter":
                found = result["parameters"][words[0]].values()
            elif key == "phase":
                found = (phases[words[0], words[1]][part] for part in ("value_rad", "error_rad"))
            else:
                found = (
                    result["yields"][words[0]][key[6:]][part] for part in ("value", "error_fixed_shapes")
                )
            value, error = found
            assert value == pytest.approx(float(words[-2]), abs=0.05 * error)
            assert error == pytest.approx(float(words[-1]), rel=0.02)


def test_files_have_the_layout_of_amptools(folder):
    def skeleton(text):
        return re.sub(r"(?<=[\s(,])-?\d[\d.e+-]*", "0", text.split("fit plain")[0])

    def numbers(text):
        return [float(word) for word in re.findall(r"(?<=[(,])[^,)]+", text)]

    fit, integrals, seed = (folder.read(name) for name in ("plain.fit", "plain.ni", "combined.seed"))
    first = folder.run("fit plain.cfg")
    folder.run("fit combined.cfg -s combined.seed")
    assert skeleton(folder.read("plain.fit")) == skeleton(fit) != ""
    assert skeleton(folder.read("combined.seed")) == skeleton(seed)
    assert numbers(folder.read("plain.ni")) == pytest.approx(numbers(integrals), abs=1e-12)
    folder.write(
        "input.cfg", "include plain.cfg\nnormintfile R plain.ni input\ngenmc R ROOTDataReader absent.root"
    )
    for words in ("plain.fit -l", "input.cfg"):
        assert folder.run(f"fit {words}")["minus_2_log_likelihood"] == pytest.approx(
            first["minus_2_log_likelihood"]
        )


def test_the_whole_covariance_gives_the_total_its_poisson_error(folder):
    free = folder.read("plain.cfg").replace("1.318 0.107", "[mass] [width]")
    folder.write("free.cfg", free + "parameter mass 1.3\nparameter width 0.1\n")
    one, three = (folder.run(f"fit free.cfg --threads {threads}") for threads in (1, 3))
    assert one["yields"]["total"]["detected"]["error"] == pytest.approx(3000**0.5, rel=1e-3)
    assert one["parameters"] == three["parameters"]


@pytest.mark.sanitize
def test_restarts_bootstrap_minos_and_the_page(folder):
    folder.write("marked.cfg", folder.read("plain.cfg").replace("D1-", "<b>"))
    result = folder.run("fit marked.cfg -r 4 -rs 3 --bootstrap 30 -n --html page.html")
    assert result["minus_2_log_likelihood"] == pytest.approx(2356.4588, abs=1e-3)
    assert (folder.path / "plain_3.fit").exists()
    wave = result["parameters"]["R::PosRe::D0+_re"]
    assert wave["bootstrap_error"] == pytest.approx(wave["error"], rel=0.4)
    assert [-wave["minos_lower"], wave["minos_upper"]] == pytest.approx([wave["error"]] * 2, rel=0.1)
    assert folder.read("page.html").count("<svg") == 6
    assert "<b>" not in folder.read("page.html")


@pytest.mark.skipif(not shutil.which("mpirun"), reason="mpirun is not installed")
def test_ranks_share_a_fit_and_stop_together(folder):
    mpirun = [
        "mpirun",
        "--allow-run-as-root",
        "--oversubscribe",
        "--mca",
        "mpi_yield_when_idle",
        "1",
        "-n",
        "2",
    ]
    alone = folder.run("fit combined.cfg")["parameters"]["a2_mass"]
    process = folder.attempt("fit combined.cfg --threads 1", mpirun)
    assert (process.returncode, process.stdout.count("-2 ln L")) == (0, 1), process.stderr
    assert json.loads(folder.read("result.json"))["parameters"]["a2_mass"] == pytest.approx(alone, rel=1e-4)
    process = folder.attempt("fit plain.cfg -s absent/seed", mpirun)
    assert process.returncode == 2
    assert "cannot write absent/seed" in process.stderr


def test_a_scan_rises_by_one_at_one_error(folder):
    folder.write(
        "scan.cfg", "include combined.cfg\nkeyword parScan 4 4\nparScan a2_mass 1.315885 1.320115 0.002115"
    )
    rises = [
        point["minus_2_log_likelihood"] + 2053.6027 for point in folder.run("fit scan.cfg -p a2_mass")["scan"]
    ]
    assert rises == pytest.approx([1, 0, 1], abs=0.03)


@pytest.mark.sanitize
def test_a_failed_fit_says_why(folder):
    folder.write("phase.cfg", folder.read("plain.cfg").replace("80 0 real", "80 0"))
    folder.write("zero.cfg", re.sub("initialize.*", "", folder.read("plain.cfg")))
    for words, status, cause in [
        ("plain.cfg -m 2", 1, "no minimum"),
        ("phase.cfg", 1, "1 direction undetermined"),
        ("zero.cfg", 2, "check the initialize lines"),
    ]:
        process = folder.attempt(f"fit {words}")
        assert process.returncode == status
        assert cause in process.stderr
    assert folder.run("fit phase.cfg -e 2")["minus_2_log_likelihood"] == pytest.approx(2356.4588, abs=1e-3)


def test_the_plug_in_of_the_manual_fits(folder):
    source = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/pwa_amplitudes.md").read_text(), re.DOTALL)[1]
    folder.write("mine.cpp", source)
    build = ["c++", "-std=c++20", "-shared", "-fPIC", f"-I{ROOT}/src", "mine.cpp", "-o", "mine.so"]
    subprocess.run(build, cwd=folder.path, check=True)
    text = folder.read("plain.cfg").replace("BreitWigner 1.318 0.107 2 2 3", "FixedWidth [mass] 0.107 23")
    folder.write("mine.cfg", text + "parameter mass 1.3\nneg2LnLikContrib Pull [mass] 1.31 0.00001")
    mass = folder.run("fit mine.cfg --plug-in mine.so")["parameters"]["mass"]
    assert (mass["value"], mass["error"]) == pytest.approx((1.31, 1e-5), rel=1e-3)


def round_trip(folder, name, waves, masses, events, simulated, seeds):
    """Pulls of the coefficients, relative to the first wave's, which is held as a unit by a free scale."""
    text = folder.read(f"{name}.cfg")
    truth = {
        wave: complex(*map(float, re.search(rf"{wave} cartesian (\S+) (\S+)", text).groups()))
        for wave in waves
    }
    lines = [f"include {name}.cfg", "parameter a2_mass 1.318 fixed", "parameter size 1000"]
    lines += [
        f"{kind} R ROOTDataReader {file}.root"
        for kind, file in (("data", "data"), ("genmc", "mc"), ("accmc", "mc"))
    ]
    lines += [f"constrain R::x::{wave} R::y::{wave}\nscale R::POL::{wave} [size]" for wave in waves]
    lines += [f"initialize R::x::{waves[0]} cartesian {truth[waves[0]].real} {truth[waves[0]].imag} fixed"]
    folder.write("trip.cfg", "\n".join(lines))
    pulls = []
    for seed in range(1, seeds + 1):
        folder.run(
            f"generate {name}.cfg {masses} -n {simulated} --flat --weighted --seed {1000 + seed} -o mc.root"
        )
        folder.run(f"generate {name}.cfg {masses} -n {events} --seed {seed} -o data.root")
        fitted = folder.run("fit trip.cfg")["parameters"]
        for wave in waves[1:]:
            for part, value in (("re", truth[wave].real), ("im", truth[wave].imag)):
                found = fitted[f"R::x::{wave}_{part}"]
                pulls.append((found["value"] - value) / found["error"])
    return np.array(pulls)


THREE_PI = ("threepi", ["pi2_S", "a1_S", "a2_D", "pi1_P", "pi2_P"], "", 3000, 150000)
FIVE_PI = ("fivepi", ["h2_P", "pi1_S"], "-l 1.6 -u 2.3", 500, 200000)


@pytest.mark.parametrize("case", [THREE_PI, FIVE_PI], ids=["3pi", "5pi"])
def test_a_fit_recovers_what_was_generated(folder, case):
    assert np.abs(round_trip(folder, *case, seeds=1)).max() < 3.5


@pytest.mark.slow
@pytest.mark.parametrize("case", [THREE_PI, FIVE_PI], ids=["3pi", "5pi"])
def test_round_trips_have_unit_pulls(folder, case):
    pulls = round_trip(folder, *case, seeds=20)
    print(f"{len(pulls)} pulls: mean {pulls.mean():.2f}, width {pulls.std():.2f}")
    assert abs(pulls.mean()) < 3 / len(pulls) ** 0.5
    assert pulls.std() == pytest.approx(1, abs=3 / (2 * len(pulls)) ** 0.5)
