"""Data that many tests share."""

from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def mixed():
    """Numbers, text, flags, gaps and weights. ``sum`` is x + z; ``w0`` has two zeros."""
    return pd.read_csv(Path(__file__).parent / "reference" / "mixed.csv")
