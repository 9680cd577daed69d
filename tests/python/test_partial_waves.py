import re
import shutil
import subprocess

import numpy as np
import pytest
import uproot
from built_package import DATA, PROGRAM, ROOT, ampforge
from numpy.testing import assert_allclose

pwa = ampforge.pwa
WAVES = DATA / "pwa"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def momenta_in(path):
    rows = np.loadtxt(path)
    return rows.reshape(len(rows), -1, 4)


def sample_in(name):
    tree = uproot.open(WAVES / "fit" / name)["kin"]
    parts = ("E", "Px", "Py", "Pz")
    beam = np.stack([tree[f"{part}_Beam"].array(library="np") for part in parts], axis=-1)
    final = np.stack([tree[f"{part}_FinalState"].array().to_numpy() for part in parts], axis=-1)
    weights = tree["Weight"].array(library="np") if "Weight" in tree else None
    return pwa.Sample(np.concatenate([beam[:, None], final], axis=1), weights)


@pytest.mark.parametrize("name", ["threepi", "zlm"])
def test_intensities_and_amplitudes_are_those_of_amptools(name):
    model = pwa.Model(WAVES / f"{name}.cfg")
    momenta = np.asfortranarray(np.tile(momenta_in(WAVES / f"{name}.momenta"), (20, 1, 1)))
    assert_allclose(
        model.intensity(momenta), np.tile(np.loadtxt(WAVES / f"{name}.intensity"), 20), rtol=1e-10
    )
    expected = np.loadtxt(WAVES / f"{name}.amplitudes").view(complex)
    assert_allclose(model.amplitudes(momenta)[: len(expected)], expected, atol=1e-10 * abs(expected).max())


def test_events_are_those_of_the_command(tmp_path):
    output = tmp_path / "events.momenta"
    options = ["-n", "200", "-s", "4", "-l", "1.1", "-t", "5", "-o", output]
    subprocess.run(
        [PROGRAM, "pwa", "generate", WAVES / "threepi.cfg", *options], check=True, capture_output=True
    )
    momenta, weights = pwa.Model(WAVES / "threepi.cfg").generate(200, seed=4, low_mass=1.1, slope=5)
    assert_allclose(momenta, momenta_in(output), rtol=1e-12)
    assert (weights == 1).all()


@pytest.fixture(scope="module")
def likelihood():
    data, accepted, generated = map(sample_in, ("data.root", "acc.root", "gen.root"))
    return pwa.Likelihood(pwa.Model(WAVES / "fit/plain.cfg"), data, accepted=accepted, generated=generated)


def test_a_fit_to_arrays_is_that_of_amptools(likelihood, tmp_path):
    lines = [line.split() for line in (WAVES / "fit/plain.expected").read_text().splitlines()]
    fit = likelihood.fit()
    assert likelihood(likelihood.start) == pytest.approx(float(lines[0][1]), rel=1e-9)
    assert fit.minus_2_log_likelihood == pytest.approx(float(lines[1][1]), abs=1e-2)
    for _, name, value, error in (line for line in lines if line[0] == "parameter"):
        assert fit.parameters[name].value == pytest.approx(float(value), abs=0.05 * float(error))
        assert fit.parameters[name].error == pytest.approx(float(error), rel=0.02)
    assert_allclose(fit.covariance @ likelihood.hessian(fit.values), 2 * np.eye(len(fit.values)), atol=1e-3)
    assert_allclose(likelihood.value_and_gradient(fit.values)[1], 0, atol=1e-2)
    assert likelihood.fit(restarts=3).minus_2_log_likelihood < fit.minus_2_log_likelihood + 1e-2

    fit.write(tmp_path / "plain.fit")
    assert pwa.Model(tmp_path / "plain.fit").values == pytest.approx(fit.model.values)
    fit.write(tmp_path / "fit.html", "html")
    assert "<svg" in (tmp_path / "fit.html").read_text()
    assert len({replica.minus_2_log_likelihood for replica in fit.bootstrap(3)}) == 3
    assert likelihood(fit.values) == pytest.approx(fit.minus_2_log_likelihood, rel=1e-12)


def test_samples_not_given_come_from_the_configuration(likelihood, monkeypatch):
    monkeypatch.chdir(WAVES / "fit")
    mixed = pwa.Likelihood(likelihood.model, {"R": sample_in("data.root").momenta})
    assert mixed(mixed.start) == pytest.approx(likelihood(likelihood.start), rel=1e-12)


def test_bad_input_names_its_cause(likelihood):
    model = likelihood.model
    momenta = sample_in("data.root").momenta.astype(float)
    momenta[5, 2] = np.nan
    for call, words in [
        (lambda: model.intensity(momenta), r"momenta\[5\]"),
        (lambda: model.intensity(momenta[:, :3]), "has 4"),
        (lambda: model.intensity(momenta, "Q"), "Q"),
        (lambda: pwa.Likelihood(model, momenta), "data: event 5"),
        (lambda: pwa.Likelihood(model, pwa.Sample(momenta, [1, 2])), "2 weights"),
        (lambda: model.with_values({"mass": 1}), "no variable"),
        (lambda: likelihood([1, 2]), "takes 8 values"),
    ]:
        with pytest.raises(ampforge.InputError, match=words):
            call()
    with pytest.raises(ampforge.RunError, match="the fit failed"):
        likelihood.fit(most_calls=1, start=likelihood.start * 0)


@pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")
def test_the_manuals_plug_in_loads(tmp_path):
    source = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/pwa_amplitudes.md").read_text(), re.DOTALL)[1]
    command = [
        "c++",
        "-std=c++20",
        "-shared",
        "-fPIC",
        "-I",
        ROOT / "src",
        "-xc++",
        "-",
        "-o",
        tmp_path / "mine.so",
    ]
    subprocess.run(command, input=source, text=True, check=True)
    text = "reaction R gamma p eta pi0\nsum R S\namplitude R::S::A FixedWidth 1.3 0.1 23"
    momenta = momenta_in(WAVES / "zlm.momenta")
    s = (momenta[:, 2:].sum(axis=1) ** 2) @ [1, -1, -1, -1]
    amplitudes = pwa.Model(text=text, plug_ins=[tmp_path / "mine.so"]).amplitudes(momenta)
    assert_allclose(amplitudes[:, 0], 1 / (1.3**2 - s - 0.13j), rtol=1e-10)
