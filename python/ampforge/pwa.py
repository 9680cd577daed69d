"""Partial waves from AmpTools configurations, on NumPy arrays.

Momenta have the shape (events, particles, 4): E, px, py, pz [GeV] in reaction order, the beam first.
"""

import copy
import ctypes
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Doubles, FilePath, doubles, one_of, path_or_empty, thread_limit, warn, whole
from ._native import core
from ._native.core import InputError, RunError


class Reaction(NamedTuple):
    name: str
    particles: list[str]
    amplitudes: list[str]


class Sample(NamedTuple):
    momenta: ArrayLike
    weights: ArrayLike | None = None


class Generated(NamedTuple):
    momenta: Doubles
    weights: Doubles


Samples: TypeAlias = ArrayLike | Sample | Generated | Mapping[str, ArrayLike | Sample | Generated]
"""Momenta, with or without weights; or those of each reaction by its name."""


class Estimate(NamedTuple):
    value: float
    error: float


class Yield(NamedTuple):
    corrected: Estimate
    detected: Estimate
    fraction: Estimate


def _event_momenta(momenta: ArrayLike, name: str) -> Doubles:
    array = doubles(momenta, name)
    if array.ndim != 3 or array.shape[2] != 4:
        raise InputError(
            f"{name} has the shape {array.shape}, and needs (events, particles, 4): E, px, py, pz"
        )
    return array


def _is_single(precision: str) -> bool:
    return one_of(precision, "precision", "f64", "mixed", "f32") != "f64"


class Model:
    """A configuration file, a `.fit` file with its fitted values, or a configuration's `text`.

    It never changes. Calls on one model take turns, and each uses up to `threads`.
    """

    def __init__(
        self,
        path: FilePath | None = None,
        *,
        text: str | None = None,
        plug_ins: Sequence[FilePath] = (),
        device: str = "auto",
        threads: int | None = None,
    ) -> None:
        if (path is None) == (text is None):
            raise InputError("give either a configuration's path or its text")
        self._plug_ins = [os.fspath(plug_in) for plug_in in plug_ins]
        if plug_ins:
            ctypes.CDLL(core.__file__, os.RTLD_GLOBAL)  # They call the traced types that the module holds.
        self._device = device
        self._threads = thread_limit(threads)
        configurations = core.WaveConfiguration
        self._bind(configurations.parse(text) if path is None else configurations.read(os.fspath(path)))
        warn(self._native.warnings())

    def _bind(self, configuration: Any) -> None:
        self._configuration = configuration
        self._native = core.WaveModel(configuration, self._plug_ins)
        self._kernels: dict[tuple[str, bool, bool], Any] = {}
        self._lock = threading.RLock()
        reactions, values = configuration.describe()
        self.reactions: dict[str, Reaction] = {fields[0]: Reaction(*fields) for fields in reactions}
        self.values: dict[str, float] = values
        """`AMP_re` and `AMP_im` for one of each group of constrained amplitudes, then the parameters."""

    def _with_configuration(self, configuration: Any) -> "Model":
        other = copy.copy(self)
        other._bind(configuration)
        return other

    def with_values(self, values: Mapping[str, float]) -> "Model":
        """A copy with some of `values` changed."""
        for name, value in values.items():
            if name not in self.values:
                raise InputError(f"there is no variable {name!r}; there are {', '.join(self.values)}")
            if not np.isfinite(value):
                raise InputError(f"{name} is {value}")
        configuration = core.WaveConfiguration(self._configuration)
        configuration.set_values([float(value) for value in {**self.values, **values}.values()])
        return self._with_configuration(configuration)

    def _reaction(self, name: str | None) -> str:
        if name is None and len(self.reactions) == 1:
            return next(iter(self.reactions))
        if name is None or name not in self.reactions:
            raise InputError(f"reaction is {name!r}; name one of {', '.join(self.reactions)}")
        return name

    def _evaluate(self, momenta: ArrayLike, reaction: str | None, amplitudes: bool, single: bool) -> Doubles:
        key = (self._reaction(reaction), amplitudes, single)
        with self._lock:
            if key not in self._kernels:
                self._kernels[key] = core.WaveKernel(self._native, key[0], amplitudes, self._device, single)
            return np.asarray(self._kernels[key].evaluate(_event_momenta(momenta, "momenta"), self._threads))

    def intensity(
        self, momenta: ArrayLike, reaction: str | None = None, *, precision: str = "f64"
    ) -> Doubles:
        return self._evaluate(momenta, reaction, False, _is_single(precision)).reshape(-1)

    def amplitudes(self, momenta: ArrayLike, reaction: str | None = None) -> NDArray[np.complex128]:
        """(events, amplitudes): symmetrised, and without the production coefficients."""
        return self._evaluate(momenta, reaction, True, False).view(np.complex128)

    def generate(
        self,
        events: int,
        reaction: str | None = None,
        *,
        seed: int = 1,
        flat: bool = False,
        weighted: bool = False,
        low_mass: float | None = None,
        high_mass: float | None = None,
        mass_shape: str | None = None,
        slope: float | None = None,
        low_t: float | None = None,
        high_t: float | None = None,
        beam_file: FilePath | None = None,
        electron_energy: float | None = None,
        coherent_edge: float | None = None,
        low_energy: float | None = None,
        high_energy: float | None = None,
        particles: Sequence[str | float] = (),
        precision: str = "f64",
    ) -> Generated:
        """The events of `ampforge pwa generate`, with its defaults."""
        production = core.Production()
        numbers = {
            "low_mass": low_mass,
            "high_mass": high_mass,
            "slope": slope,
            "low_t": low_t,
            "high_t": high_t,
            "electron_energy": electron_energy,
            "coherent_edge": coherent_edge,
            "low_energy": low_energy,
            "high_energy": high_energy,
        }
        for name, number in numbers.items():
            if number is not None:
                setattr(production, name, float(number))
        production.mass_shape = (
            one_of(mass_shape, "mass_shape", "flat", "raubold-lynch") if mass_shape else ""
        )
        production.beam_file = path_or_empty(beam_file)
        production.particles = [str(particle) for particle in particles]
        counts = whole(events, "events", 1, 2**40), whole(seed, "seed", 0)
        with self._lock:
            momenta, weights, warnings = core.generate_waves(
                self._native,
                self._reaction(reaction),
                production,
                *counts,
                flat,
                weighted,
                self._device,
                _is_single(precision),
                self._threads,
            )
        warn(warnings)
        return Generated(momenta, weights)


class Likelihood:
    """AmpTools' extended -2 ln L, as a function of the free variables in the order of `names`.

    Samples given here replace the configuration's `data`, `bkgnd`, `accmc` and `genmc` lines. The Monte Carlo
    arrays are not copied, and must stay as they are.
    """

    def __init__(
        self,
        model: Model,
        data: Samples | None = None,
        *,
        background: Samples | None = None,
        accepted: Samples | None = None,
        generated: Samples | None = None,
    ) -> None:
        configuration = core.WaveConfiguration(model._configuration)
        given = [
            ("data", "data", data),
            ("bkgnd", "background", background),
            ("accmc", "accepted", accepted),
            ("genmc", "generated", generated),
        ]
        for keyword, name, samples in given:
            by_reaction = (
                samples
                if isinstance(samples, Mapping)
                else {}
                if samples is None
                else {model._reaction(None): samples}
            )
            for reaction, sample in by_reaction.items():
                momenta, weights = sample if isinstance(sample, Sample | Generated) else (sample, None)
                weights = None if weights is None else doubles(weights, name).reshape(-1)
                configuration.set_sample(
                    model._reaction(reaction), keyword, name, _event_momenta(momenta, name), weights
                )
        self.model = model
        self._lock = threading.RLock()
        self._native = core.WaveFitter(
            core.WaveModel(configuration, model._plug_ins), model._device, model._threads
        )
        varying, warnings = self._native.describe()
        variables = list(model.values)
        self.names = [variables[index] for index in varying]
        self.start = np.array([model.values[name] for name in self.names])
        warn(warnings)

    def _point(self, values: ArrayLike) -> list[float]:
        point = doubles(values, "values")
        if point.shape != self.start.shape:
            raise InputError(f"the likelihood takes {len(self.names)} values, not the shape {point.shape}")
        return [float(value) for value in point]

    def _at(self, values: ArrayLike, with_hessian: bool = False) -> Any:
        with self._lock:
            return self._native.at(self._point(values), with_hessian)

    def __call__(self, values: ArrayLike) -> float:
        return float(self._at(values)[0])

    def value_and_gradient(self, values: ArrayLike) -> tuple[float, Doubles]:
        value, gradient, _ = self._at(values)
        return value, np.array(gradient)

    def hessian(self, values: ArrayLike) -> Doubles:
        return np.reshape(self._at(values, with_hessian=True)[2], (len(self.names), len(self.names)))

    def fit(
        self,
        start: ArrayLike | None = None,
        *,
        restarts: int = 0,
        seed: int = 1,
        most_calls: int = 10_000,
        check: bool = True,
    ) -> "Fit":
        """From `start`, or the best of `restarts` random starts. A failed fit raises RunError if `check`."""
        calls = whole(most_calls, "most_calls", 1, 2**31 - 1)
        with self._lock:
            if whole(restarts, "restarts", 0) > 0:
                if start is not None:
                    raise InputError("give either a start or restarts")
                starts = [self._native.random_start(whole(seed, "seed", 0), i) for i in range(int(restarts))]
            else:
                if start is None:
                    self._native.check_start()
                free = zip(self.names, self._point(self.start if start is None else start), strict=True)
                starts = [list({**self.model.values, **dict(free)}.values())]
            fits = (Fit(self, self._native.fit(point, calls)) for point in starts)
            best = min(fits, key=lambda fit: (fit.fault != "", fit.minus_2_log_likelihood))
        if check and best.fault:
            raise RunError(f"the fit failed: {best.fault}")
        return best


class Fit:
    """A minimum of a `Likelihood`."""

    def __init__(self, likelihood: Likelihood, native: Any) -> None:
        self._likelihood = likelihood
        self._native = native
        summary = likelihood._native.summary(native)
        self._all_values = dict(zip(likelihood.model.values, summary["values"], strict=True))
        self.minus_2_log_likelihood: float = summary["value"]
        self.error_matrix_status: int = summary["status"]
        self.fault: str = summary["fault"]
        """Why it is no proper minimum, or empty."""
        self.values = np.array([self._all_values[name] for name in likelihood.names])
        self.covariance: Doubles = summary["covariance"]
        """Like `values`, in the order of `Likelihood.names`."""
        self.parameters = {name: Estimate(*pair) for name, pair in summary["parameters"].items()}
        self.yields = {name: Yield(*map(Estimate._make, parts)) for name, parts in summary["yields"].items()}
        """Of "total", and of the amplitudes that share each last name."""
        self.phases = {names: Estimate(*pair) for names, pair in summary["phases"].items()}
        """[rad] By amplitude and reference."""

    @property
    def model(self) -> Model:
        """With the fitted values."""
        return self._likelihood.model.with_values(self._all_values)

    def bootstrap(self, replicas: int, seed: int = 1, most_calls: int = 10_000) -> Iterator["Fit"]:
        """Fits to resampled data and background."""
        arguments = (
            list(self._all_values.values()),
            whole(most_calls, "most_calls", 1, 2**31 - 1),
            whole(seed, "seed", 0),
        )
        for index in range(replicas):
            with self._likelihood._lock:
                replica = Fit(self._likelihood, self._likelihood._native.bootstrap(*arguments, index))
            yield replica

    def write(self, path: FilePath, kind: str = "fit") -> None:
        """AmpTools' "fit" or "seed" file, or an "html" page of the data against the fit."""
        with self._likelihood._lock:
            self._likelihood._native.write(
                self._native, os.fspath(path), one_of(kind, "kind", "fit", "seed", "html")
            )
