"""A dot product over rows that keeps to one core."""

import numpy as np


def dot(first: np.ndarray, second: np.ndarray) -> float:
    """The sum over rows of two columns' products.

    `@` would wake BLAS's threads, which gain nothing here, and spin while they wait for a busy core.
    """
    return float(np.einsum("i,i", first, second))
