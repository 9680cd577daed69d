"""Runs `ampforge pwa` in a copy of the reference data, and reads what it writes."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import uproot

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("AMPFORGE", ROOT / "build/bin/ampforge")).resolve()


class Folder:
    def __init__(self, path, *parts):
        self.path = path
        for part in parts:
            for file in (ROOT / "tests/data/pwa" / part).iterdir():
                if file.is_file():
                    shutil.copy(file, path)

    def attempt(self, words, launcher=()):
        command = [*launcher, PROGRAM, "pwa", *words.split(), "--json", "result.json"]
        return subprocess.run(command, cwd=self.path, capture_output=True, text=True, timeout=900)

    def run(self, words):
        process = self.attempt(words)
        assert process.returncode == 0, process.stderr
        return json.loads(self.read("result.json"))

    def read(self, name):
        return (self.path / name).read_text()

    def write(self, name, text):
        (self.path / name).write_text(text)

    def events(self, name):
        """Momenta by particle, component and event; and the weights."""
        tree = uproot.open(self.path / name)["kin"]
        parts = ("E", "Px", "Py", "Pz")
        beam = np.array([tree[f"{part}_Beam"].array(library="np") for part in parts])
        final = np.array([tree[f"{part}_FinalState"].array().to_numpy().T for part in parts])
        momenta = np.concatenate([beam[None], final.transpose(1, 0, 2)]).astype(float)
        return momenta, tree["Weight"].array(library="np").astype(float)


def mass_squared(p):
    return p[0] ** 2 - p[1] ** 2 - p[2] ** 2 - p[3] ** 2


def mass(momenta, *particles):
    return np.sqrt(mass_squared(momenta[list(particles)].sum(axis=0)))


def assert_same_shape(one, one_variance, other, other_variance):
    """Two histograms agree within four standard deviations of their chi-square."""
    scale = one.sum() / other.sum()
    used = one + scale * other > 20
    chi2 = ((one - scale * other)[used] ** 2 / (one_variance + scale**2 * other_variance)[used]).sum()
    assert used.sum() > 3
    assert chi2 < used.sum() + 4 * np.sqrt(2 * used.sum())
