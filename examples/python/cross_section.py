"""The cross section of e+ e- > mu+ mu- from matrix elements on flat phase space."""

import ampforge

energy = 500.0  # [GeV]
me = ampforge.MatrixElement("e+ e- > mu+ mu-")
momenta, weights = me.phase_space(100_000, energy)
picobarns = 0.3893794e9 * me(momenta) * weights / (2 * energy**2)
print(f"{picobarns.mean():.4f} +- {picobarns.std() / len(picobarns) ** 0.5:.4f} pb")
