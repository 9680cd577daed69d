import numpy as np
import pytest
from built_package import DATA, ampforge, table
from numpy.testing import assert_allclose

pme = ampforge.pme


@pytest.fixture(scope="module")
def system():
    return pme.read_pqr(DATA / "pme/triclinic.pqr")


def reference_forces(name):
    heading, *rows = table("pme/triclinic.forces.tsv")
    first = heading.index(f"{name}_x")
    return np.array(rows, dtype=float)[:, first : first + 3]


def test_the_mesh_is_that_of_the_reference(system):
    terms = pme.Ewald(pme.Parameters(3.47, (20, 21, 25), order=6)).reciprocal(system)
    assert_allclose(terms.forces, reference_forces("spme6"), atol=1e-7)
    assert terms.energy == pytest.approx(terms.potentials @ system.charges / 2, rel=1e-12)


def test_chosen_parameters_meet_the_force_error(system):
    parameters = pme.choose_parameters(system, 0.05, window="optimal", split="prolate")
    errors = pme.Ewald(parameters).total(system).forces - reference_forces("ewald_total")
    assert 0.001 < np.sqrt((errors**2).sum(axis=1).mean()) < 0.05


def test_an_exclusion_takes_out_its_pair():
    ewald = pme.Ewald(pme.Parameters(3, (16, 16, 16), cutoff=2))
    pair = pme.System([3, 3, 3], [[0, 0, 0], [0.1, 0, 0]], [1, -1])
    removed = ewald.total(pair).energy - ewald.total(pair._replace(exclusions=[(0, 1)])).energy
    assert removed == pytest.approx(-pme.COULOMB_CONSTANT / 0.1, rel=1e-10)
    for change, words in [
        ({"charges": [1]}, "shapes"),
        ({"exclusions": [(0, 2)]}, "2"),
        ({"cell": [3, 3, 0]}, "cell"),
    ]:
        with pytest.raises(ampforge.InputError, match=words):
            ewald.total(pair._replace(**change))


def test_the_ase_calculator_gives_derivatives_of_its_energy():
    from ampforge.ase import EwaldCalculator
    from ase import Atoms
    from ase.calculators.fd import calculate_numerical_forces, calculate_numerical_stress

    cell = [[6, 0, 0], [1, 5, 0], [-1, 2, 7]]
    atoms = Atoms("NaClMg", positions=[[0, 0, 0], [2, 1, 0.5], [1, 3, 4]], cell=cell, pbc=True)
    atoms.calc = EwaldCalculator(1e-7)
    with pytest.raises(ampforge.InputError, match="no charges"):
        atoms.get_forces()
    atoms.set_initial_charges([1, -1, 2])
    assert_allclose(atoms.get_forces(), calculate_numerical_forces(atoms, 1e-3), atol=1e-4)
    assert_allclose(atoms.get_stress(), calculate_numerical_stress(atoms, 1e-3), atol=1e-5)
