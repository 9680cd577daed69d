"""Matrix elements and events at leading order. Partial waves are in `ampforge.pwa`, and particle-mesh Ewald
in `ampforge.pme`."""

from pathlib import Path

from . import pme, pwa
from ._native.core import InputError, RunError
from ._native.core import version as __version__
from .events import Events, Result, Run, generate
from .matrix_element import Correlations, MatrixElement, PhaseSpace, Selection
from .model import Model, Particle

InputError.__module__ = RunError.__module__ = __name__

PREFIX = Path(__file__).parent
"""Holds `include` and `lib` of the C, C++ and Fortran library, for CMAKE_PREFIX_PATH."""

__all__ = [
    "PREFIX",
    "Correlations",
    "Events",
    "InputError",
    "MatrixElement",
    "Model",
    "Particle",
    "PhaseSpace",
    "Result",
    "Run",
    "RunError",
    "Selection",
    "__version__",
    "generate",
    "pme",
    "pwa",
]
