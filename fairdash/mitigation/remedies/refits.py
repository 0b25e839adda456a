"""Which refits a search tries, what they are called, and their scores for the validation people."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.analysis.scoring import with_model_scores
from fairdash.analysis.search_log import Method
from fairdash.data.dataset import Dataset
from fairdash.metrics.tally import CumulativeCounts
from fairdash.mitigation.adversarial.cells import GroupCells
from fairdash.mitigation.remedies.features_to_drop import feature_sets, strongest_proxies
from fairdash.mitigation.remedies.folds import FOLDS, Folds
from fairdash.mitigation.remedies.start import Start
from fairdash.mitigation.reweighing import reweigh
from fairdash.models.base import Model
from fairdash.prose import listed


@dataclass(frozen=True)
class Refit:
    """One change to how the model is fitted."""

    name: str
    method: Method
    without: tuple[str, ...] = ()
    regularization: int = 0


class Refits:
    """The refits of the system in use, on folds of the training people.

    `blind` is the least change that stops the model from reading the attribute, and every refit starts from it.

    It has no name if it is the system in use over again.
    """

    def __init__(self, start: Start, folds: Folds) -> None:
        self._start, self._folds = start, folds
        self._cross_fitted: dict[tuple[Refit, int], np.ndarray] = {}
        hidden = tuple(name for name in start.refitter.features if name not in start.features)
        self.blind = (
            Refit(self._name(()), Method.STAND_IN, hidden)
            if start.stands_in
            else Refit(self._name(hidden) if hidden else "", Method.DROPPED, hidden)
        )

    def all(self, cells: GroupCells, keep: tuple[str, ...]) -> list[Refit]:
        start, people, first = self._start, self._folds.people, self._folds.fold == 0
        model = self.fit(self.blind, people.take(~first))
        sets = feature_sets(
            people.take(first), cells, start.features, keep, lambda p: _scores(p, model), start.seed
        )
        refits = [self.blind] if self.blind.name else []
        refits += [self._changed(Method.DROPPED, names) for names in sets]
        if start.refitter.can_regularize:
            refits += [self._changed(Method.REGULARIZED, regularization=level) for level in (1, 2)]
        return refits + [self._changed(Method.REWEIGHED, more) for more in [(), *sets[:1]]]

    def simple(self) -> list[Refit]:
        """Without the attribute and its strongest proxies, if there are any; and reweighed."""
        start = self._start
        proxies = strongest_proxies(replace(start.training_rows, features=start.features), start.seed)
        dropped = self._changed(Method.PROXIES_DROPPED, proxies)
        reweighed = self._changed(Method.REWEIGHED)
        return [dropped, reweighed] if dropped.without else [reweighed]

    def _changed(self, method: Method, more: tuple[str, ...] = (), *, regularization: int = 0) -> Refit:
        without = (*self.blind.without, *more)
        named = more if self._start.stands_in else without
        name = self._name(named, regularization=regularization, reweighed=method == Method.REWEIGHED)
        return Refit(name, method, without, regularization)

    def _name(self, without: tuple[str, ...], *, regularization: int = 0, reweighed: bool = False) -> str:
        ways = [("", "simpler", "much simpler")[regularization]]
        if without:
            ways.append(f"without {listed(without)}")
        if reweighed:
            ways.append("as if all groups had the outcome equally often")
        what = "A stand-in model" if self._start.stands_in else "Your model refitted"
        return ", ".join(filter(None, [what, *ways]))

    def fit(self, refit: Refit, data: Dataset) -> Model:
        data = reweigh(data) if refit.method == Method.REWEIGHED else data
        return self._start.refitter.fit(data, without=refit.without, regularization=refit.regularization)

    def scores(self, refit: Refit, folds: int) -> np.ndarray:
        """For the people in so many folds, each by a fit on the other folds."""
        return self._scores_and_ranks(refit, folds)[:, 0]

    def ranks(self, refit: Refit) -> np.ndarray:
        """For everyone, the share of that fit's own training people who score lower, with ties counting half."""
        return self._scores_and_ranks(refit, FOLDS)[:, 1]

    def _scores_and_ranks(self, refit: Refit, folds: int) -> np.ndarray:
        def predict(fitting: Dataset, held: Dataset) -> np.ndarray:
            model = self.fit(refit, fitting)
            seen, scores = CumulativeCounts.of(_scores(fitting, model), fitting.mass), _scores(held, model)
            above = seen.above(scores)[1] + seen.above(np.nextafter(scores, np.inf))[1]
            return np.column_stack([scores, (1 - above / (2 * seen.weight[0])).clip(0, 1)])

        for fold in range(folds):
            if (refit, fold) not in self._cross_fitted:
                self._cross_fitted[refit, fold] = self._folds.cross_fit(predict, [fold])
        return np.concatenate([self._cross_fitted[refit, fold] for fold in range(folds)])


def _scores(people: Dataset, model: Model) -> np.ndarray:
    return np.asarray(with_model_scores(people, model).scores)
