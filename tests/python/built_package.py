"""The Python package of the build tree."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests/data"
PROGRAM = Path(os.environ.get("AMPFORGE", ROOT / "build/bin/ampforge")).resolve()
BUILD = PROGRAM.parents[1]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(BUILD / "python")}

sys.path.insert(0, str(BUILD / "python"))
ampforge = (
    pytest.importorskip("ampforge._native.core", reason="configure with -DAMPFORGE_PYTHON=ON")
    and sys.modules["ampforge"]
)


def table(path):
    """The rows of a tab-separated file, without comments."""
    return [line.split("\t") for line in (DATA / path).read_text().splitlines() if not line.startswith("#")]
