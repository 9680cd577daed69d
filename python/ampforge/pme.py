"""Particle-mesh Ewald on NumPy arrays. Units are nm, e and kJ/mol."""

import os
import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Doubles, FilePath, doubles, one_of, thread_limit, whole
from ._native import core
from ._native.core import InputError

COULOMB_CONSTANT: float = core.coulomb_constant
"""[kJ/mol nm/e^2]"""


class System(NamedTuple):
    """Point charges in a periodic cell. Under MPI these are the atoms that this rank holds."""

    cell: ArrayLike
    """The vectors a, b and c as rows, or the three lengths of a rectangular box."""
    positions: ArrayLike
    """(atoms, 3), anywhere in space."""
    charges: ArrayLike
    exclusions: ArrayLike = ()
    """(pairs, 2): atoms whose nearest images do not interact, counted from 0 through the ranks."""


@dataclass(frozen=True)
class Parameters:
    beta: float
    """[1/nm]"""
    grid: tuple[int, int, int]
    order: int = 4
    cutoff: float = 1
    """[nm] Of the real-space sum."""
    window_spacing: float = 0
    """[nm] The mesh spacing that an optimal window is made for."""
    window: str = "b-spline"
    """Or "optimal"."""
    split: str = "gaussian"
    """Or "prolate"."""


class Terms(NamedTuple):
    energy: float
    forces: Doubles
    virial: Doubles
    """Half the energy's derivative by strain."""
    potentials: Doubles
    """dE/dq"""


def read_pqr(path: FilePath, *, exclude_residues: bool = False) -> System:
    cell, positions, charges, pairs = core.read_pqr(os.fspath(path), exclude_residues)
    return System(np.array(cell), positions, charges, np.array(pairs, dtype=np.int32).reshape(-1, 2))


def _native_system(system: System) -> Any:
    cell = doubles(system.cell, "the cell")
    positions = np.ascontiguousarray(doubles(system.positions, "positions"))
    charges = np.ascontiguousarray(doubles(system.charges, "charges"))
    pairs = np.asarray(system.exclusions)
    if cell.shape not in ((3,), (3, 3)):
        raise InputError(f"the cell has the shape {cell.shape}, and needs (3, 3) or (3,)")
    if charges.ndim != 1 or positions.shape != (len(charges), 3):
        raise InputError(
            f"positions and charges have the shapes {positions.shape} and {charges.shape}, "
            "and need (atoms, 3) and (atoms,)"
        )
    if pairs.size and (
        pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu" or np.abs(pairs).max() >= 2**31
    ):
        raise InputError("exclusions must be pairs of atoms' indices")
    vectors = cell if cell.ndim == 2 else np.diag(cell)
    return core.Charges(vectors.tolist(), positions, charges, np.ascontiguousarray(pairs, dtype=np.int32))


def _shapes(window: str, split: str, precision: str) -> tuple[bool, bool, bool]:
    return (
        one_of(window, "window", "b-spline", "optimal") == "optimal",
        one_of(split, "split", "gaussian", "prolate") == "prolate",
        one_of(precision, "precision", "f64", "mixed", "f32") != "f64",
    )


def _fortran_handle(communicator: Any) -> int:
    return -1 if communicator is None else int(communicator.py2f())


def _grid(points: tuple[int, int, int]) -> list[int]:
    if len(points) != 3:
        raise InputError(f"the grid is {points}, and needs three counts")
    return [whole(count, "a count of the grid", 1, 2**31 - 1) for count in points]


def choose_parameters(
    system: System,
    force_error: float = 0.01,
    *,
    cutoff: float | None = None,
    beta: float | None = None,
    grid: tuple[int, int, int] | None = None,
    order: int | None = None,
    window: str = "b-spline",
    split: str = "gaussian",
    precision: str = "f64",
    communicator: Any = None,
    threads: int | None = None,
) -> Parameters:
    """The fastest values of those left out that meet this RMS error of the force [kJ/mol/nm]."""
    fixed = cutoff, beta, None if grid is None else _grid(grid), order
    options = *_shapes(window, split, precision), _fortran_handle(communicator), thread_limit(threads)
    beta, points, *others = core.choose_ewald(_native_system(system), force_error, *fixed, *options)
    return Parameters(beta, tuple(points), others[0], others[1], others[2], window, split)


class Ewald:
    """The Coulomb sum in a conducting medium, with a background that cancels a net charge.

    `device="cuda"` puts the mesh on the GPU. `tune_fft` takes seconds, and pays over many steps. With an
    mpi4py `communicator` all calls are collective, and the object must be deleted before MPI ends.
    """

    def __init__(
        self,
        parameters: Parameters,
        *,
        precision: str = "f64",
        device: str = "cpu",
        reproducible: bool = False,
        tune_fft: bool = False,
        communicator: Any = None,
        threads: int | None = None,
    ) -> None:
        self.parameters = parameters
        self._threads = thread_limit(threads)
        self._lock = threading.Lock()
        self._native = core.Ewald(
            parameters.beta,
            _grid(parameters.grid),
            parameters.order,
            parameters.cutoff,
            parameters.window_spacing,
            *_shapes(parameters.window, parameters.split, precision),
            one_of(device, "device", "auto", "cpu", "cuda") == "cuda",
            reproducible,
            tune_fft,
            _fortran_handle(communicator),
        )

    def _terms(self, system: System, mesh_alone: bool) -> Terms:
        with self._lock:
            energy, forces, virial, potentials = self._native.compute(
                _native_system(system), mesh_alone, self._threads
            )
        return Terms(energy, forces, np.array(virial), potentials)

    def total(self, system: System) -> Terms:
        """Mesh, pairs, exclusions, self energy and background."""
        return self._terms(system, mesh_alone=False)

    def reciprocal(self, system: System) -> Terms:
        """The bare mesh term, for a code that has its own pair forces."""
        return self._terms(system, mesh_alone=True)

    @property
    def seconds(self) -> dict[str, float]:
        """The mesh's time so far, by phase."""
        with self._lock:
            return dict(self._native.seconds())
