"""Checks and conversions that the package's functions share."""

import operator
import os
import warnings
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native.core import InputError

Doubles: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
FilePath: TypeAlias = str | os.PathLike[str]


def doubles(values: Any, name: str) -> Doubles:
    """Without a copy if they are aligned float64, whatever their strides."""
    if np.iscomplexobj(values):
        raise InputError(f"{name} must be real")
    return np.require(np.asarray(values, dtype=np.float64), requirements="A")


def whole(number: Any, name: str, least: int, most: int = 2**63 - 1) -> int:
    """Also takes a float such as 1e6."""
    exact = int(number) if isinstance(number, float) and number.is_integer() else operator.index(number)
    if not least <= exact <= most:
        raise InputError(f"{name} is {number}, and must be from {least} to {most}")
    return exact


def thread_limit(threads: int | None) -> int:
    return 0 if threads is None else whole(threads, "threads", 1, 4096)


def one_of(word: str, name: str, *choices: str) -> str:
    if word.lower() not in choices:
        raise InputError(f"{name} is {word!r}; use {' or '.join(choices)}")
    return word.lower()


def path_or_empty(path: FilePath | None) -> str:
    return "" if path is None else os.fspath(path)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
