"""Fitting the built-in logistic regression, or for amounts the linear one."""

import numpy as np

from fairdash.models.builtin.model import Effects, Output, Slope


def fit_logistic(
    matrix: np.ndarray,
    sizes: np.ndarray,
    outcomes: np.ndarray,
    weights: np.ndarray | None,
    *,
    regularization: int = 0,
    amounts: bool = False,
) -> tuple[Output, ...]:
    """`sizes` is each column's number of categories, or -1 for numbers."""
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    text = np.flatnonzero(sizes > 0)
    numbers = np.flatnonzero((sizes < 0) & ~np.isnan(matrix).all(axis=0))
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler()), numbers),
        (OneHotEncoder(categories=[np.arange(size + 1.0) for size in sizes[text]]), text),
    )
    # A penalty makes itself felt only if it grows with the number of people.
    people = len(matrix) if weights is None else weights.sum()
    penalty = 1 + people * (0, 0.01, 0.1)[regularization]
    model = Ridge(penalty, tol=1e-8) if amounts else LogisticRegression(C=1 / penalty, max_iter=1_000)
    model.fit(columns.fit_transform(matrix), outcomes, sample_weight=weights)

    outputs = []
    for intercept, coefficients in zip(
        np.atleast_1d(model.intercept_), np.atleast_2d(model.coef_), strict=True
    ):
        terms: list[Slope | Effects] = []
        for_numbers, for_text = np.split(coefficients, [columns.output_indices_["pipeline"].stop])
        if len(numbers):
            imputer, scaler = columns.named_transformers_["pipeline"]
            slopes, missing = for_numbers / scaler.scale_, np.zeros(len(numbers))
            missing[imputer.indicator_.features_] = slopes[len(numbers) :]
            # Each number is measured from its median, which is what a missing one is read as.
            at_medians = np.pad(imputer.statistics_, (0, len(slopes) - len(numbers)))
            intercept += slopes @ (at_medians - scaler.mean_)
            terms += [
                Slope(feature=feature, centre=centre, slope=slope, missing=effect)
                for feature, centre, slope, effect in zip(
                    numbers.tolist(), imputer.statistics_, slopes, missing, strict=False
                )
            ]
        for feature, effects in zip(
            text.tolist(), np.split(for_text, np.cumsum(sizes[text] + 1)), strict=False
        ):
            terms.append(Effects(feature=feature, effects=effects.tolist()))
        outputs.append(Output(intercept=intercept, terms=tuple(terms)))
    return tuple(outputs)
