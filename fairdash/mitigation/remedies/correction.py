"""Correcting any scores by a guess of the group: the form of the most accurate rule that never reads it.

See Menon and Williamson (2018), and Xian and Zhao (2024).
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit, ndtri

from fairdash.builtin import Builtin
from fairdash.data.dataset import Dataset
from fairdash.data.outcomes import Outcome
from fairdash.diagnosis.people import at_most
from fairdash.errors import InputError
from fairdash.metrics.decisions import score_selecting
from fairdash.mitigation.remedies.folds import FOLDS
from fairdash.mitigation.remedies.multipliers import DualProblem, Effort
from fairdash.mitigation.remedies.validation import Validation
from fairdash.models.builtin import TrainedModel, train_builtin
from fairdash.models.corrected import (
    OUTCOME,
    Corrected,
    given_outcome,
    guess_groups,
)
from fairdash.models.sources import ScoreSource

MOST_CORRECTED_GROUPS = 24
"""Only so many groups, the largest, are guessed and aimed at."""
_ROWS_TIMES_GROUPS = 400_000
_LEARNERS = ((Builtin.BOOSTING, 1), (Builtin.BOOSTING, 2), (Builtin.LOGISTIC, 0))
_KNOTS = 200
_LITTLE_MEMORY = 0.1


@dataclass(frozen=True, eq=False)
class Guesses:
    """A model that guesses among `groups`, and its guesses about the validation people, cross-fitted.

    `own` are the finished guesser's, for each of its classes.
    """

    guesser: TrainedModel
    groups: np.ndarray
    validated: np.ndarray
    own: np.ndarray

    @classmethod
    def fit(cls, validation: Validation, features: tuple[str, ...], seed: int) -> "Guesses":
        if not features:
            raise InputError("there are no features to guess the group from")
        people, table = validation.people, validation.bounds.cells.table
        sizes = np.bincount(people.groups.codes, people.counts, len(table)) * (table >= 0).any(axis=1)
        is_reference = np.arange(len(table)) == validation.bounds.reference
        groups = np.sort(
            np.lexsort([-sizes, ~is_reference])[: min(np.count_nonzero(sizes), MOST_CORRECTED_GROUPS)]
        )
        # Everyone else is one more class, so that a guess of the groups aimed at is not inflated.
        class_of = np.full(len(table), len(groups))
        class_of[groups] = range(len(groups))
        classes = (*(people.groups.names[code] for code in groups), "")
        by_outcome = (table[:, 0] != table[:, 1]).any()

        def train(data: Dataset, kind: Builtin, regularization: int) -> TrainedModel:
            data = at_most(data, _ROWS_TIMES_GROUPS // len(groups), seed)
            told = {OUTCOME: np.asarray(data.labels, dtype=int)} if by_outcome else {}
            outcome = Outcome(class_of[data.groups.codes], classes, classes[:1])
            data = replace(
                data, frame=data.frame.assign(**told), features=(*features, *told), outcome=outcome
            )
            model = train_builtin(data, kind, seed=seed, regularization=regularization)
            assert isinstance(model, TrainedModel)
            return model

        def guess(learner: tuple[Builtin, int], fitting: Dataset, fold: Dataset) -> np.ndarray:
            model = train(fitting, *learner)
            return _aligned(guess_groups(model, fold.frame), model.classes, classes[:-1])

        # Noise in a guess becomes noise in the decisions, and on a small table the simpler learners have less.
        folds, first = validation.folds, people.take(validation.folds.fold == 0)
        tried = {learner: folds.cross_fit(partial(guess, learner), [0]) for learner in _LEARNERS}
        best = min(tried, key=lambda learner: _errors(first, groups, tried[learner]).sum())
        guesser = train(people, *best)
        guesses = np.concatenate([tried[best], folds.cross_fit(partial(guess, best), range(1, FOLDS))])
        own = guess_groups(guesser, people.frame)
        if by_outcome:
            # Where groups are guessed almost surely, equal error rates draw a whole group close to the
            # threshold. Another fit's guesses then mislead more than this one's memory of these people does.
            aligned = _aligned(own, guesser.classes, classes[:-1])
            guesses = aligned if _memorized(people, groups, aligned, guesses) < _LITTLE_MEMORY else guesses
        return cls(guesser, groups, guesses, own)


def _errors(people: Dataset, groups: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    """Each group's summed squared error. Where guesses suppose an outcome, the real one counts."""
    outcome = np.asarray(people.labels, dtype=int) % guesses.shape[1]
    return (
        people.mass
        @ (guesses[np.arange(len(people)), outcome] - (people.groups.codes[:, None] == groups)) ** 2
    )


def _memorized(people: Dataset, groups: np.ndarray, own: np.ndarray, cross_fitted: np.ndarray) -> float:
    """The share of its skill on its own training people that a guesser loses on others, in the worst group."""
    shares = np.average(people.groups.codes[:, None] == groups, axis=0, weights=people.mass)
    guesses = np.broadcast_to(shares, own.shape), own, cross_fitted
    blind, seen, unseen = (_errors(people, groups, one) for one in guesses)
    return float(np.max((unseen - seen) / np.maximum(blind - seen, 1e-12)))


def _aligned(values: np.ndarray, names: tuple[str, ...], wanted: tuple[str, ...]) -> np.ndarray:
    """The last axis in the order `wanted`, with 0 for a name that is absent."""
    return values @ (np.array(names)[:, None] == np.array(wanted))


@dataclass(frozen=True, eq=False)
class Correction:
    """All that the corrections of one source share. They decide at `threshold`."""

    validation: Validation
    guesses: Guesses
    source: ScoreSource
    knots: np.ndarray
    chances: np.ndarray
    threshold: float
    problem: DualProblem
    spread: np.ndarray
    """Which columns of the guesses add up to the chance of each of the problem's cells."""

    @classmethod
    def of(
        cls,
        validation: Validation,
        guesses: Guesses,
        source: ScoreSource,
        scores: np.ndarray,
        threshold: float,
    ) -> "Correction":
        """`scores` are the source's for the validation people, and `threshold` is on their scale."""
        people, cells = validation.people, validation.bounds.cells
        knots, chances = calibrate(people, scores, threshold)
        chance, cut = np.interp(scores, knots, chances), float(np.interp(threshold, knots, chances))
        cell_of_column = cells.table[guesses.groups, : guesses.validated.shape[1]].T.ravel()
        guessed = np.unique(cell_of_column[cell_of_column >= 0])
        spread = (cell_of_column[:, None] == guessed).astype(float)
        problem = DualProblem(
            # Someone exactly at the threshold gets the positive decision, also where that is the adverse one.
            margins=cut - chance - 1e-12 if validation.adverse else chance - cut,
            chances=given_outcome(guesses.validated, chance) @ spread,
            guessed=guessed,
            cell=cells.of_rows(people),
            mass=people.mass,
            bounds=validation.bounds,
            rate=validation.benefit_rate if validation.same_rate else None,
        )
        return cls(validation, guesses, source, knots, chances, cut, problem, spread)

    @property
    def uncorrected(self) -> np.ndarray:
        """The validation people's decisions under the source as it is."""
        return (self.problem.margins >= 0) != self.validation.adverse

    def fit(self, name: str, effort: Effort) -> tuple[Corrected, np.ndarray]:
        """The corrected model, and the validation people's decisions."""
        problem, guesses, people = self.problem, self.guesses, self.validation.people
        weights, offset = problem.solve(effort)
        benefit = problem.margins + offset + problem.chances @ weights >= 0
        sign = -1 if self.validation.adverse else 1
        by_group = (sign * self.spread @ weights).reshape(-1, len(guesses.groups))
        names = tuple(people.groups.names[code] for code in guesses.groups)
        model = Corrected(
            name=name,
            source=self.source,
            knots=tuple(self.knots.tolist()),
            chances=tuple(self.chances.tolist()),
            guesser=guesses.guesser,
            weights=tuple(_aligned(by_group, names, guesses.guesser.classes).ravel().tolist()),
            offset=sign * offset,
            classes=people.class_names,
            threshold=self.threshold,
        )
        return model, benefit != self.validation.adverse

    def at_share(self, model: Corrected, scores: np.ndarray, share: float) -> Corrected:
        """With the offset at which the finished model selects this share of people who have these source `scores`.

        Its guesser is not quite any of the cross-fitted ones, and the difference would move the volume.
        """
        chance = np.interp(scores, self.knots, self.chances)
        moved = chance + given_outcome(self.guesses.own, chance) @ model.weights
        lowest = score_selecting(moved, self.validation.people.mass, share)
        # The model rounds its scores to nine places, which must not part a tie from the threshold.
        return replace(model, offset=model.threshold - lowest + 1e-9)


def calibrate(people: Dataset, scores: np.ndarray, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """Rising knots, and the chance of a positive outcome at each, by Platt's method.

    Scores that are not probabilities enter by their rank, so that their scale plays no part.
    """
    from sklearn.linear_model import LogisticRegression

    distinct, codes = np.unique(scores, return_inverse=True)
    if len(distinct) > 2 and distinct[0] >= 0 and distinct[-1] <= 1:
        positions = logit(1e-4 + distinct * (1 - 2e-4))
    else:
        shares = np.bincount(codes, people.mass) / people.mass.sum()
        positions = ndtri(shares.cumsum() - shares / 2)
    weights = people.mass * people.people / people.mass.sum()
    fitted = LogisticRegression().fit(positions[codes, None], people.labels, sample_weight=weights)
    if fitted.coef_[0, 0] <= 0:
        raise InputError("higher scores do not go with the positive outcome")
    chances = expit(fitted.intercept_[0] + fitted.coef_[0, 0] * positions)
    spaced = distinct[np.linspace(0, len(distinct) - 1, _KNOTS).round().astype(int)]
    knots = np.unique([*spaced, np.clip(threshold, distinct[0], distinct[-1])])
    return knots, np.interp(knots, distinct, chances)
