"""Regression on a sparse design, in which a factor costs one number a row however many values it has."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

MOST_TERMS = 1_000
PEOPLE_PER_TERM = 5
_MOST_STEPS = 50


def dummies(values: pd.Series) -> sparse.csr_array:
    """A 0/1 column for each category that occurs, but the first."""
    codes = pd.factorize(values, sort=True)[0]
    return sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))[:, 1:]


def cross_products(design: sparse.sparray, weights: np.ndarray) -> np.ndarray:
    """XᵀWX."""
    return (design.T @ (sparse.diags_array(weights, format="csr") @ design)).toarray()


def independent_terms(products: np.ndarray) -> np.ndarray:
    """From the terms' cross products, whether each adds anything to those before it. This is Gaussian elimination."""
    left, kept = products.copy(), np.zeros(len(products), dtype=bool)
    for term in range(len(products)):
        if left[term, term] > 1e-10 * products[term, term]:
            kept[term] = True
            row = left[term, term:]
            left[term:, term:] -= np.outer(row, row / row[0])
    return kept


def logistic(design: sparse.sparray, rate: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients of greatest likelihood, by Newton's method, and their covariance (XᵀWX)⁻¹.

    Where a term separates the decisions, its coefficient is large and its variance vast. The others are still right.
    """

    def loss(log_odds: np.ndarray) -> float:
        return float((weights * (np.logaddexp(0, log_odds) - rate * log_odds)).sum())

    coefficients, log_odds = np.zeros(design.shape[1]), np.zeros(len(rate))
    least, gain = loss(log_odds), np.inf
    for _ in range(_MOST_STEPS):
        chance = expit(log_odds)
        covariance = _inverse(cross_products(design, weights * chance * (1 - chance)))
        if gain < 1e-6:
            break
        gradient = design.T @ (weights * (rate - chance))
        step = covariance @ gradient
        gain = step @ gradient
        while (reached := loss(log_odds := design @ (coefficients + step))) > least * (1 + 1e-12):
            step /= 2
        coefficients, least = coefficients + step, reached
    return coefficients, covariance


def _inverse(products: np.ndarray) -> np.ndarray:
    """Separation leaves a direction with next to no information, which then gets a vast variance and not an error."""
    floor = 1e-14 * products.diagonal() + 1e-12
    return np.linalg.inv(products + np.diag(floor))
