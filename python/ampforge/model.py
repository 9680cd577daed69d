"""Models and their parameters."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from ._arguments import FilePath, path_or_empty
from ._native import core


class Particle(NamedTuple):
    name: str
    pdg: int
    mass: float
    """[GeV]"""
    width: float
    """[GeV]"""
    charge: float
    spin: float
    colour: int
    """The dimension of its representation, negated for a conjugate one."""


class Model:
    """A built-in or UFO model with the values of one param card. It never changes.

    `name` is NAME or a folder, with an optional -RESTRICTION. `parameters` overrides the card as MadGraph's
    `set` does: `{"mt": 172.5, "width 6": "auto"}`.
    """

    def __init__(
        self,
        name: FilePath = "sm",
        param_card: FilePath | None = None,
        parameters: Mapping[str, float | str] | None = None,
        *,
        complex_mass_scheme: bool = False,
    ) -> None:
        changes = [(what, str(value)) for what, value in (parameters or {}).items()]
        self._native = core.Model(os.fspath(name), path_or_empty(param_card), complex_mass_scheme, changes)
        own_name, particles, values, card = self._native.describe()
        self.name: str = own_name
        self.particles = {fields[0]: Particle(*fields) for fields in particles}
        self.parameters: dict[str, float | complex] = {key: _simplest(value) for key, value in values.items()}
        self.param_card: str = card
        """A whole SLHA card of the values in use."""

    def __getitem__(self, parameter: str) -> float | complex:
        """A parameter, free or derived, in any letter case."""
        return _simplest(self._native.parameter(parameter))

    def subprocesses(self, process: str) -> list[str]:
        """What a process with labels such as `p` and `j` stands for."""
        return list(self._native.subprocesses(process))

    def __repr__(self) -> str:
        return f"<ampforge.Model {self.name}>"


def _simplest(value: complex) -> float | complex:
    return value if value.imag else value.real


def as_model(model: Model | FilePath) -> Model:
    return model if isinstance(model, Model) else Model(model)
