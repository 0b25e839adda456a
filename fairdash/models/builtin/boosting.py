"""Fitting the built-in gradient boosting."""

from typing import Any

import numpy as np

from fairdash.models.builtin.model import Output, Tree, TreeSplit

_BINS = 255
_BY_REGULARIZATION = ((100, 0.1, 31, 0.0), (40, 0.2, 12, 10.0), (20, 0.2, 4, 10.0))
"""Rounds, learning rate, the most leaves to a tree, and the penalty on leaves' values."""
_LARGEST = float(np.finfo(np.float64).max)


def fit_boosting(
    matrix: np.ndarray,
    sizes: np.ndarray,
    outcomes: np.ndarray,
    weights: np.ndarray | None,
    *,
    people: float,
    seed: int,
    regularization: int = 0,
    amounts: bool = False,
) -> tuple[Output, ...]:
    """`sizes` is each column's number of categories, or -1 for numbers. `matrix` is overwritten."""
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    for place in np.flatnonzero(sizes >= 0):
        matrix[matrix[:, place] == sizes[place], place] = np.nan
    # Text goes first, as scikit-learn would put it, so that its trees number the columns as they are given.
    order = np.argsort(sizes < 0, kind="stable")
    order = order[~np.isnan(matrix).all(axis=0)[order]]
    edges = {}
    if weights is not None:
        edges = {place: _bin(matrix[:, place], weights) for place in order if sizes[place] < 0}
    rounds, rate, leaves, penalty = _BY_REGULARIZATION[regularization]
    model = (HistGradientBoostingRegressor if amounts else HistGradientBoostingClassifier)(
        max_iter=rounds,
        learning_rate=rate,
        l2_regularization=penalty,
        categorical_features=sizes[order] >= 0,
        # A leaf should hold 20 people, which in a table of counts takes fewer rows.
        min_samples_leaf=int(np.clip(round(20 * len(matrix) / people), 1, 20)),
        # Without early stopping, which would set rows aside, small trees keep a small table from being memorised.
        max_leaf_nodes=int(np.clip(people // 500, 4, leaves)),
        early_stopping=False,
        random_state=seed,
    ).fit(matrix[:, order], outcomes, sample_weight=weights)
    # scikit-learn has no public view of these trees, so pyproject.toml bounds its version.
    return tuple(
        Output(intercept=intercept, terms=tuple(_tree(tree, order, sizes, edges) for tree in trees))
        for intercept, trees in zip(
            model._baseline_prediction.ravel(), zip(*model._predictors, strict=True), strict=True
        )
    )


def _bin(values: np.ndarray, weights: np.ndarray) -> np.ndarray | None:
    """Replace many distinct values by their bin's number, and return the bins' upper edges.

    scikit-learn finds the same weighted quantiles, but sorts the column again for each of them.
    """
    present = ~np.isnan(values)
    distinct, codes = np.unique(values[present], return_inverse=True)
    if len(distinct) <= _BINS:
        return None
    reached = np.bincount(codes, weights[present]).cumsum()
    shares = np.linspace(0, 100, _BINS + 1)[1:-1] / 100 * reached[-1]
    below, above = (
        distinct.take(reached.searchsorted(shares, side), mode="clip") for side in ("left", "right")
    )
    edges = np.unique((below + above) / 2)
    values[present] = edges.searchsorted(distinct)[codes]
    return edges


def _tree(tree: Any, order: np.ndarray, sizes: np.ndarray, edges: dict[int, np.ndarray | None]) -> Tree:
    def split(node: Any) -> TreeSplit:
        feature, threshold, codes = int(order[node["feature_idx"]]), float(node["num_threshold"]), None
        if node["is_categorical"]:
            bits = tree.raw_left_cat_bitsets[node["bitset_idx"]].astype("<u4").view(np.uint8)
            left = np.unpackbits(bits, bitorder="little")
            left[sizes[feature]] = node["missing_go_to_left"]
            threshold, codes = 0.0, tuple(np.flatnonzero(left).tolist())
        elif (binned := edges.get(feature)) is not None and threshold < len(binned):
            threshold = binned[int(threshold)]
        return TreeSplit(
            feature=feature,
            threshold=min(threshold, _LARGEST),
            codes=codes,
            missing="left" if node["missing_go_to_left"] else "right",
            left=int(node["left"]),
            right=int(node["right"]),
        )

    return Tree(nodes=tuple(float(node["value"]) if node["is_leaf"] else split(node) for node in tree.nodes))
