"""The Madelung constant of rock salt, 1.747565, with the ASE calculator."""

from ampforge.ase import EwaldCalculator
from ase import Atoms, units

distance = 2.82  # [angstrom]
cell = [[0, distance, distance], [distance, 0, distance], [distance, distance, 0]]
salt = Atoms("NaCl", positions=[[0, 0, 0], [distance, 0, 0]], charges=[1, -1], cell=cell, pbc=True)
salt.calc = EwaldCalculator()
print(f"{-salt.get_potential_energy() * distance / (units.Hartree * units.Bohr):.6f}")
