"""Particle-mesh Ewald as a calculator of the Atomic Simulation Environment, in its eV and angstroms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from ase import Atoms, units
from ase.calculators.calculator import Calculator, all_changes
from numpy.typing import ArrayLike

from . import pme
from ._native.core import InputError

_KJ_PER_MOL: float = units.kJ / units.mol


class EwaldCalculator(Calculator):
    """The Coulomb energy, forces and stress of the atoms' initial charges.

    The mesh's parameters are chosen for `force_error` [eV/angstrom], and again when the charges change or the
    cell has been strained by over a tenth. `mesh` fixes them instead.
    """

    implemented_properties = ["energy", "free_energy", "forces", "stress"]  # noqa: RUF012

    def __init__(
        self,
        force_error: float = 1e-5,
        exclusions: ArrayLike = (),
        *,
        mesh: pme.Parameters | None = None,
        precision: str = "f64",
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._force_error = force_error * units.nm / _KJ_PER_MOL
        self._exclusions = exclusions
        self._device = device
        self._options: dict[str, Any] = {"precision": precision, "threads": threads}
        self._tuned_for: pme.System | None = None
        self._is_fixed = mesh is not None
        self.ewald = None if mesh is None else pme.Ewald(mesh, device=device, **self._options)

    def _suits(self, system: pme.System) -> bool:
        if self._tuned_for is None or not np.array_equal(system.charges, self._tuned_for.charges):
            return False
        strain = np.linalg.solve(np.asarray(self._tuned_for.cell), np.asarray(system.cell)) - np.eye(3)
        return bool(np.linalg.norm(strain, 2) < 0.1)

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = all_changes,
    ) -> None:
        super().calculate(atoms, properties, system_changes)  # type: ignore[no-untyped-call]
        own: Any = self.atoms
        if not own.pbc.all():
            raise InputError("the Ewald sum needs a cell that is periodic in all three directions")
        if not own.has("initial_charges"):
            raise InputError("the atoms have no charges; call atoms.set_initial_charges")
        system = pme.System(
            own.cell.array / units.nm, own.positions / units.nm, own.get_initial_charges(), self._exclusions
        )
        if self.ewald is None or not (self._is_fixed or self._suits(system)):
            parameters = pme.choose_parameters(system, self._force_error, **self._options)
            self.ewald = pme.Ewald(parameters, device=self._device, **self._options)
            self._tuned_for = system
        terms = self.ewald.total(system)
        stress = 2 * terms.virial * _KJ_PER_MOL / own.get_volume()
        self.results = {
            "energy": terms.energy * _KJ_PER_MOL,
            "free_energy": terms.energy * _KJ_PER_MOL,
            "forces": terms.forces * _KJ_PER_MOL / units.nm,
            "stress": stress.flat[[0, 4, 8, 5, 2, 1]],
        }
