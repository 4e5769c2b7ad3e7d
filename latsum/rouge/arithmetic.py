"""Division and rounding as the script does them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from latsum.rouge.scores import Floats


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    quotient = np.zeros(numerator.shape)
    np.divide(numerator, denominator, out=quotient, where=denominator > 0)
    return quotient


def five_decimals(values: Floats) -> Floats:
    """The values as `sprintf("%.5f")` prints them."""
    scaled = values * 1e5
    rounded = np.rint(scaled) / 1e5
    # Scaling can push a value across a half. Python's `round` is exact there, but slow.
    near_half = np.abs(scaled % 1 - 0.5) < 1e-6
    rounded[near_half] = [round(value, 5) for value in values[near_half].tolist()]
    return rounded
