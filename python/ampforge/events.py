"""Cross sections and unweighted events."""

import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from ._arguments import Doubles, FilePath, Ints, path_or_empty, thread_limit, whole
from ._native import core
from .model import Model, as_model


@dataclass(frozen=True, eq=False)
class Events:
    """Les Houches events as arrays. Those with fewer particles end in zeros, so with `status` 0."""

    momenta: Doubles
    """(events, particles, 4): E, px, py, pz [GeV] in the laboratory."""
    pdg: Ints
    status: Ints
    """-1 incoming, 1 outgoing, 2 resonance."""
    mothers: Ints
    """(events, particles, 2), from 1."""
    colours: Ints
    """(events, particles, 2)"""
    helicities: Ints
    masses: Doubles
    weight: Doubles
    """(events,). By default their mean is the cross section [pb]."""
    scale: Doubles
    alpha_s: Doubles
    process: Ints
    variations: Doubles
    """(events, variations): weights in the place of `weight`, named by `Result.variation_names`."""

    def __len__(self) -> int:
        return len(self.weight)

    def __repr__(self) -> str:
        return f"<ampforge.Events: {len(self)} with up to {self.pdg.shape[1]} particles>"

    @staticmethod
    def concatenate(batches: Sequence["Events"]) -> "Events":
        def joined(parts: list[Any]) -> Any:
            widest = np.max([part.shape for part in parts], axis=0)
            gaps = ([(0, 0), *((0, gap) for gap in (widest - part.shape)[1:])] for part in parts)
            return np.concatenate([np.pad(part, gap) for part, gap in zip(parts, gaps, strict=True)])

        return Events(
            *(joined([getattr(batch, column.name) for batch in batches]) for column in fields(Events))
        )


@dataclass(frozen=True)
class Result:
    value: float
    """The cross section, or the width of a decay."""
    error: float
    unit: str
    """pb or GeV."""
    processes: dict[int, tuple[float, float]]
    """The value and error of each `@N`."""
    seed: int
    device: str
    unweighting_efficiency: float
    overweight_share: float
    variation_names: list[str] = field(repr=False)
    notes: list[str]
    """What the command would print about the settings."""
    events: Events | None = None


def _card_value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {entry}" for key, entry in value.items()) + "}"
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ", ".join(repr(entry) if isinstance(entry, str) else str(entry) for entry in value) + "]"
    return str(value)


class Run(Iterator[Events]):
    """A run in the background, whose events come in batches. Memory does not grow with their number.

    `settings` has MadGraph's run-card names and overrides `run_card`; `events` and `seed` override both. The
    seed is by default a new one. With `output` the events also go to that file, which appears when the last
    batch is ready. `batch_size=0` gives no batches. Use a `with` block, or call `close`, to end it early.
    """

    def __init__(
        self,
        process: str,
        events: int | None = None,
        *,
        model: Model | FilePath = "sm",
        seed: int | None = None,
        settings: Mapping[str, object] | None = None,
        run_card: FilePath | None = None,
        output: FilePath | None = None,
        overwrite: bool = False,
        device: str = "auto",
        precision: str = "f64",
        threads: int | None = None,
        batch_size: int = 100_000,
    ) -> None:
        assignments = [(name, _card_value(value)) for name, value in (settings or {}).items()]
        if events is not None:
            assignments.append(("nevents", str(whole(events, "events", 1))))
        if seed is not None:
            # A run card's 0 asks for a new seed, so this one takes the number that the command gives it.
            assignments.append(("iseed", str(whole(seed, "seed", 0) or 2**52)))
        self._native = core.Run(
            as_model(model)._native,
            process,
            path_or_empty(run_card),
            assignments,
            path_or_empty(output),
            overwrite,
            device,
            precision.lower(),
            thread_limit(threads),
            whole(batch_size, "batch_size", 0),
        )
        self._stop = weakref.finalize(self, self._native.stop)

    def __next__(self) -> Events:
        try:
            arrays = self._native.next()
        except BaseException:
            self.close()
            raise
        if arrays is None:
            raise StopIteration
        return Events(**arrays)

    def result(self) -> Result:
        """Waits for the end of the run, and drops the batches that were not taken."""
        for _ in self:
            pass
        return Result(**self._native.summary())

    def close(self) -> None:
        """An unfinished run leaves no event file."""
        self._stop()

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def generate(
    process: str,
    events: int | None = None,
    *,
    model: Model | FilePath = "sm",
    seed: int | None = None,
    settings: Mapping[str, object] | None = None,
    run_card: FilePath | None = None,
    output: FilePath | None = None,
    overwrite: bool = False,
    device: str = "auto",
    precision: str = "f64",
    threads: int | None = None,
) -> Result:
    """A whole `Run`. The events go to `output` if it is given, and else into `Result.events`."""
    with Run(
        process,
        events,
        model=model,
        seed=seed,
        settings=settings,
        run_card=run_card,
        output=output,
        overwrite=overwrite,
        device=device,
        precision=precision,
        threads=threads,
        batch_size=20_000 if output is None else 0,
    ) as run:
        batches = list(run)
        return replace(run.result(), events=Events.concatenate(batches) if batches else None)
