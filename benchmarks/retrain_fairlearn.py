"""fairlearn's adversarial and reductions methods on the rows of `benchmarks.retrain`.

python -m benchmarks.retrain_fairlearn [CASE ...]
"""

import sys
import time

import numpy as np
from fairlearn import reductions
from fairlearn.adversarial import AdversarialFairnessClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.retrain_cases import CASES, MAX_GAP, Case, report
from fairdash.data.dataset import Dataset
from fairdash.settings import Criterion

SEEDS = 5
CONSTRAINTS = {
    Criterion.DEMOGRAPHIC_PARITY: reductions.DemographicParity,
    Criterion.EQUALIZED_ODDS: reductions.EqualizedOdds,
    # The only case for this criterion is an adverse one.
    Criterion.EQUAL_OPPORTUNITY: reductions.FalsePositiveRateParity,
}


def matrices(train: Dataset, test: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The usual preprocessing: standardized numbers and one-hot categories."""
    columns = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    features = list(train.features)
    return columns.fit_transform(train.frame[features]), columns.transform(test.frame[features])


def adversarial(case: Case, seed: int) -> dict[str, float]:
    """One hidden layer each and otherwise default settings. It has no equal opportunity, so there it takes odds."""
    train, test = case.split(seed)
    # Its own seed changes nothing with the torch backend, so the order of the rows stands in for it.
    train = train.take(np.random.default_rng(seed).permutation(len(train)))
    seen, unseen = matrices(train, test)
    parity = case.criterion == Criterion.DEMOGRAPHIC_PARITY
    model = AdversarialFairnessClassifier(
        backend="torch",
        predictor_model=[50, "leaky_relu"],
        adversary_model=[3, "leaky_relu"],
        constraints="demographic_parity" if parity else "equalized_odds",
        batch_size=256,
        epochs=10,
        shuffle=True,
        random_state=seed,
    )
    model.fit(seen, train.labels.astype(int), sensitive_features=train.groups.codes)
    return case.figures(test, model.predict(unseen))


def reduction(case: Case, seed: int) -> dict[str, float]:
    """Its bound is on each group's distance from everyone, so half the allowed gap bounds the gap."""
    train, test = case.split(seed)
    seen, unseen = matrices(train, test)
    bound = CONSTRAINTS[case.criterion](difference_bound=MAX_GAP / 2)
    model = reductions.ExponentiatedGradient(LogisticRegression(solver="newton-cholesky"), bound)
    model.fit(seen, train.labels.astype(int), sensitive_features=train.groups.codes)
    return case.figures(test, model.predict(unseen, random_state=seed))


def main() -> None:
    for name in sys.argv[1:] or CASES:
        case = CASES[name]
        # On Adult's fixed split, another seed would repeat the reduction's fit exactly.
        for method, seeds in ((adversarial, SEEDS), (reduction, 1 if case.source == "adult" else SEEDS)):
            start = time.process_time()
            runs = [method(case, seed) for seed in range(seeds)]
            seconds = (time.process_time() - start) / seeds
            report(f"{name}, fairlearn's {method.__name__}, {seconds:.0f} CPU seconds each", runs)


if __name__ == "__main__":
    main()
