"""Did the information go? Fresh models try to tell the group from a frozen representation."""

from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.metrics.intervals import ALPHA
from fairdash.metrics.rates import Estimate
from fairdash.mitigation.adversarial.cells import GroupCells
from fairdash.mitigation.adversarial.recipe import Outcomes

PROBE_ROWS = 12_000
_TREE_DRAWS = 4_000
PORTRAIT_PEOPLE = 1_500
CHANCE = 0.5


@dataclass(frozen=True)
class Leakage:
    """Held-out AUC of telling each group from the rest, averaged over groups. 0.5 is chance."""

    linear: Estimate
    nonlinear: Estimate

    @property
    def strongest(self) -> Estimate:
        return max(self.linear, self.nonlinear, key=lambda auc: auc.value or 0.0)


@dataclass(frozen=True, eq=False)
class Portrait:
    """A random sample of people on the two main axes of the representation, with their groups' codes."""

    points: np.ndarray
    groups: np.ndarray


def probe_rows(data: Dataset, *, seed: int) -> Dataset:
    """Rows enough to train probes on: about `PROBE_ROWS`, with small groups and rare outcomes kept whole."""
    assert data.labels is not None
    cell = data.groups.codes * 2 + data.labels
    sizes = np.bincount(cell)
    chances = np.minimum(max(PROBE_ROWS / np.count_nonzero(sizes), 200) / sizes[cell], 1)
    drawn = np.random.default_rng(seed).random(len(data)) < chances
    # The weights put the thinned cells back in proportion.
    return replace(data, weights=(1 if data.weights is None else data.weights) / chances).take(drawn)


def probe(
    train: Dataset, test: Dataset, learned: np.ndarray, unseen: np.ndarray, outcomes: Outcomes, *, seed: int
) -> Leakage:
    """Train probes on `train` and its representation `learned`; judge them on `test` and `unseen`.

    Unless `outcomes` is `ALL`, groups are told apart among people with the same outcome, so that knowing the
    outcome is no leak.
    """
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    cells = GroupCells.of(train, outcomes)
    known, truth = cells.of_rows(train), cells.of_rows(test)
    linear: list[tuple[float, float]] = []
    nonlinear: list[tuple[float, float]] = []
    for peers in cells.by_stratum():
        rows = np.flatnonzero(np.isin(known, peers))
        judged = np.flatnonzero(np.isin(truth, peers))
        if len(np.unique(truth[judged])) < 2 or len(np.unique(known[rows])) < 2:
            continue
        weights = train.mass[rows] / train.mass[rows].mean()
        line = make_pipeline(StandardScaler(), LogisticRegression(C=100, max_iter=500))
        line.fit(learned[rows], known[rows], logisticregression__sample_weight=weights)
        forest = RandomForestClassifier(
            20, max_samples=_TREE_DRAWS, min_samples_leaf=_leaf(train, rows), random_state=seed
        )
        forest.fit(learned[rows], known[rows], sample_weight=weights)
        held = test.take(judged)
        linear += _aucs(line, unseen[judged], truth[judged], held)
        nonlinear += _aucs(forest, unseen[judged], truth[judged], held)
    return Leakage(_mean(linear), _mean(nonlinear))


def portrait(data: Dataset, representation: np.ndarray, *, seed: int) -> Portrait:
    """The same seed draws the same people, so two portraits can stand side by side."""
    from sklearn.decomposition import PCA

    random, size = np.random.default_rng(seed), min(PORTRAIT_PEOPLE, round(data.people))
    uneven = data.counts is not None or data.weights is not None
    rows = random.choice(len(data), size, replace=uneven, p=data.mass / data.mass.sum())
    # A collapsed network leaves no variance to explain, and PCA would warn of dividing by it.
    with np.errstate(invalid="ignore"):
        points = PCA(2, svd_solver="full").fit_transform(representation[rows])
    return Portrait(points.astype(np.float32), data.groups.codes[rows])


def _leaf(data: Dataset, rows: np.ndarray) -> int:
    """Rows enough for about 12 people."""
    return 12 if data.counts is None else int(np.clip(12 / data.counts[rows].mean(), 1, 12))


def _aucs(
    model: Any, representation: np.ndarray, cell: np.ndarray, data: Dataset
) -> list[tuple[float, float]]:
    """Each cell's AUC against the rest, with Hanley and McNeil's standard error."""
    from sklearn.metrics import roc_auc_score

    mass, found = data.mass, []
    squared = mass if data.weights is None else mass * data.weights
    for member, guess in zip(model.classes_, model.predict_proba(representation).T, strict=True):
        inside = cell == member
        if inside.any():
            auc = roc_auc_score(inside, guess, sample_weight=mass)
            few, many = sorted(mass[side].sum() ** 2 / squared[side].sum() for side in (inside, ~inside))
            extra = (few - 1) * (auc / (2 - auc) - auc**2) + (many - 1) * (2 * auc**2 / (1 + auc) - auc**2)
            found.append((auc, max((auc * (1 - auc) + extra) / (few * many), 0.0) ** 0.5))
    return found


def _mean(aucs: list[tuple[float, float]]) -> Estimate:
    if not aucs:
        return Estimate(None, None, None)
    # The mean of the errors is the error of the mean at worst, however the AUCs depend on each other.
    auc, error = np.mean(aucs, axis=0).tolist()
    half = NormalDist().inv_cdf(1 - ALPHA / 2) * error
    return Estimate(auc, max(auc - half, 0.0), min(auc + half, 1.0))
