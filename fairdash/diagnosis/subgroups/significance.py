"""Could a subgroup's excess of harm be chance? Tables here have one row per stratum: outside, inside."""

import numpy as np
from scipy.special import gammaln, softmax


def exact_p(rates: np.ndarray, sizes: np.ndarray) -> float:
    """Fisher's one-sided exact test that the rate inside is higher, summed over the strata.

    Sizes may be effective sizes and rates expected ones, so counts are rounded against a finding.
    """
    chances, excess = np.ones(1), 0
    for (rate_out, rate_in), (size_out, size_in) in zip(rates, np.floor(sizes + 1e-6), strict=True):
        if not (size_out >= 1 and size_in >= 1):
            continue
        seen = np.floor(rate_in * size_in + 1e-6)
        hits = seen + np.ceil(rate_out * size_out - 1e-6)
        centre = np.round(hits * size_in / (size_in + size_out))
        # Beyond this the chances are below 1e-20, and with millions of people too many to list.
        reach = np.ceil(10 * np.sqrt(centre) + 30)
        inside = np.arange(max(0, hits - size_out, centre - reach), min(hits, size_in, centre + reach) + 1)
        cells = (inside, size_in - inside, hits - inside, size_out - hits + inside)
        chances = np.convolve(chances, softmax(-sum(gammaln(cell + 1) for cell in cells)))
        excess += int(seen - inside[0])
    return min(float(chances[max(excess, 0) :].sum()), 1.0)


def stratified_z(rates: np.ndarray, sizes: np.ndarray) -> float:
    """Cochran's statistic for a higher rate inside, over any number of strata; 0 if none has both sides.

    Cochran (1954): z = Σ w d / sqrt(Σ w p (1 - p)), with each stratum's difference d, pooled rate p and w = m n / (m
    + n).
    """
    both = (sizes > 0).all(axis=1)
    rates, sizes = rates[both], sizes[both]
    weight, pooled = sizes.prod(axis=1) / sizes.sum(axis=1), (rates * sizes).sum(axis=1) / sizes.sum(axis=1)
    variance = weight @ (pooled * (1 - pooled))
    return float(weight @ (rates[:, 1] - rates[:, 0]) / np.sqrt(variance)) if variance > 0 else 0.0


def holm(p_values: list[float]) -> np.ndarray:
    """Holm's (1979) adjusted p-values: the i-th smallest of m, times m - i + 1, and never below an earlier one.

    statsmodels has this too, but forces a garbage collection that takes longer than the whole search.
    """
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)
