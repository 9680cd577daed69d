"""Squared matrix elements on the caller's arrays."""

import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._arguments import Doubles, FilePath, doubles, thread_limit, warn, whole
from ._native import core
from ._native.core import InputError
from .model import Model, Particle, as_model

Array: TypeAlias = Any
"""What NumPy takes, or a float64 array on a CUDA GPU with DLPack. Results lie where the momenta do."""


class Selection(NamedTuple):
    values: Array
    helicities: Array
    """(..., particles); a fermion's are -1 and 1."""
    colours: Array
    """(..., particles, 2): Les Houches colour and anticolour tags."""


class Correlations(NamedTuple):
    values: Array
    colour: Array
    """(..., particles, particles): <M| T_i . T_j |M>, normalised as `values`."""
    spin: Array
    """(..., particles, 4, 4): B^{mu nu} of gluons and photons, and zeros for other particles."""


class PhaseSpace(NamedTuple):
    momenta: Doubles
    weights: Doubles
    """Their mean is the volume of phase space, with its factors of 2 pi [GeV^(2 finals - 4)]."""


def _is_on_gpu(array: Array) -> bool:
    cuda, cuda_managed = 2, 13
    return (
        type(array) is not np.ndarray
        and hasattr(array, "__dlpack_device__")
        and array.__dlpack_device__()[0] in (cuda, cuda_managed)
    )


def _readable(array: Array, name: str) -> Array:
    if not _is_on_gpu(array):
        return doubles(array, name)
    if "float64" not in str(array.dtype):
        raise InputError(f"{name} on the GPU must be float64, not {array.dtype}")
    return array


class _Call:
    """The arrays of one call, which follow the shape and the place of its momenta."""

    def __init__(self, momenta: Array, particles: int) -> None:
        self.momenta = _readable(momenta, "momenta")
        self.on_gpu = _is_on_gpu(momenta)
        shape = tuple(self.momenta.shape)
        if shape[-2:] != (particles, 4):
            raise InputError(f"momenta have the shape {shape}, and need (..., {particles}, 4): E, px, py, pz")
        self.shape = shape[:-2]
        if len(shape) not in (3, 4):
            self.momenta = self.momenta.reshape(-1, particles, 4)

    def each_event(self, values: Array, name: str) -> Array:
        if values is None:
            return None
        values = _readable(values, name)
        if tuple(values.shape) not in (self.shape, () if isinstance(values, np.ndarray) else self.shape):
            raise InputError(f"{name} has the shape {tuple(values.shape)}, and the events {self.shape}")
        return (
            np.ascontiguousarray(np.broadcast_to(values, self.shape))
            if isinstance(values, np.ndarray)
            else values
        )

    def empty(self, *inner: int, integers: bool = False) -> Array:
        if self.on_gpu:
            return core.empty_on_gpu(self.shape + inner, integers)
        return np.empty(self.shape + inner, np.int32 if integers else np.float64)

    def handed_over(self, array: Array) -> Array:
        """As an array of the library that the momenta come from."""
        if not self.on_gpu:
            return array if array.ndim else array[()]
        if hasattr(self.momenta, "__array_namespace__"):
            return self.momenta.__array_namespace__().from_dlpack(array)
        library = sys.modules[type(self.momenta).__module__.partition(".")[0]]
        return library.from_dlpack(array) if hasattr(library, "from_dlpack") else array


class MatrixElement:
    """The squared matrix element of one subprocess [GeV^(8 - 2 particles)].

    It is summed over final and averaged over initial spins and colours, and divided by n! for n identical
    final particles. Momenta have the shape (..., particles, 4), any strides, and E, px, py, pz [GeV].

    `subprocess` picks one of a process with labels. With `device="auto"` the work runs where the momenta are.
    `checks=False` lets momenta off shell, and results that are not finite, pass. Threads may share it.
    """

    def __init__(
        self,
        process: str,
        model: Model | FilePath = "sm",
        *,
        subprocess: str | None = None,
        device: str = "auto",
        precision: str = "f64",
        threads: int | None = None,
        checks: bool = True,
    ) -> None:
        self.process = process
        self.model = as_model(model)
        self._device = device.lower()
        self._arguments = (process, subprocess or "", precision.lower(), thread_limit(threads), checks)
        self._evaluators: dict[str, Any] = {}
        particles, incoming, warnings = self._evaluator(on_gpu=False).describe()
        self.particles = tuple(Particle(*fields) for fields in particles)
        self.incoming: int = incoming
        warn(warnings)

    def _evaluator(self, on_gpu: bool) -> Any:
        device = self._device if self._device != "auto" else "cuda" if on_gpu else "cpu"
        if device not in self._evaluators:
            process, subprocess, *options = self._arguments
            self._evaluators[device] = core.Evaluator(
                self.model._native, process, subprocess, device, *options
            )
        return self._evaluators[device]

    def _evaluate(self, call: _Call, alpha_s: Array, scale: Array, **arrays: Array) -> None:
        self._evaluator(call.on_gpu).evaluate(
            call.momenta, call.each_event(alpha_s, "alpha_s"), call.each_event(scale, "scale"), **arrays
        )

    def __call__(
        self, momenta: Array, alpha_s: Array = None, *, scale: Array = None, out: Array = None
    ) -> Array:
        """`alpha_s` is the param card's unless given. Only running couplings read `scale` [GeV]."""
        call = _Call(momenta, len(self.particles))
        if out is not None and (
            "float64" not in str(getattr(out, "dtype", "")) or tuple(out.shape) != call.shape
        ):
            raise InputError(f"out must be a float64 array of the shape {call.shape}")
        values = call.empty() if out is None else out
        self._evaluate(call, alpha_s, scale, values=values)
        return call.handed_over(values) if out is None else out

    def select(
        self,
        momenta: Array,
        helicity_random: Array,
        colour_random: Array,
        alpha_s: Array = None,
        *,
        scale: Array = None,
    ) -> Selection:
        """Also draws a helicity configuration and a colour flow for each event, with uniform numbers."""
        legs = len(self.particles)
        call = _Call(momenta, legs)
        result = Selection(call.empty(), call.empty(legs, integers=True), call.empty(legs, 2, integers=True))
        self._evaluate(
            call,
            alpha_s,
            scale,
            helicity_random=call.each_event(helicity_random, "helicity_random"),
            colour_random=call.each_event(colour_random, "colour_random"),
            **result._asdict(),
        )
        return Selection(*map(call.handed_over, result))

    def correlations(self, momenta: Array, alpha_s: Array = None, *, scale: Array = None) -> Correlations:
        """The colour- and spin-correlated Born values, always in f64."""
        legs = len(self.particles)
        call = _Call(momenta, legs)
        result = Correlations(call.empty(), call.empty(legs, legs), call.empty(legs, 4, 4))
        self._evaluate(call, alpha_s, scale, **result._asdict())
        return Correlations(*map(call.handed_over, result))

    def phase_space(self, events: int, energy: float = 0, seed: int = 1) -> PhaseSpace:
        """RAMBO points in their rest frame, with this total energy [GeV]. A decay needs none."""
        arguments = whole(events, "events", 0, 2**40), float(energy), whole(seed, "seed", 0, 2**32 - 1)
        return PhaseSpace(*self._evaluator(on_gpu=False).random_momenta(*arguments))

    def __repr__(self) -> str:
        return f"<ampforge.MatrixElement {self.process!r}>"
