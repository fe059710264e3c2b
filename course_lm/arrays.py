"""Names for the shapes of array that the module passes around."""

from typing import Any

from numpy.typing import NDArray

Vector = NDArray[Any]
"""Numbers in one dimension."""

Matrix = NDArray[Any]
"""Numbers in two dimensions, one row per observation unless the name says otherwise."""

Positions = NDArray[Any]
"""Whole numbers that pick rows or columns."""

Mask = NDArray[Any]
"""True or False for each row."""
