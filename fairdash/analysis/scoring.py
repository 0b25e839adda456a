"""The slow part of an analysis: who is judged, and their scores. Thresholds play no part in it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.analysis.source import Source
from fairdash.data.dataset import Dataset, prepare_everyone, with_column_scores
from fairdash.data.suspects import feature_warnings
from fairdash.errors import InputError, counted, listed
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.tally import Tally
from fairdash.models.base import Model
from fairdash.models.builtin import check_trainable, train_builtin
from fairdash.models.scoring import score
from fairdash.settings import Settings


@dataclass(frozen=True, eq=False)
class People:
    """All usable rows, and their one division into training and held-out people.

    `with_unknown` is set if some who could be judged have no outcome. It holds them and the others.
    """

    data: Dataset
    with_unknown: Dataset | None
    in_test_file: np.ndarray | None
    holdout: float
    seed: int

    @cached_property
    def split(self) -> tuple[Dataset, Dataset]:
        if self.in_test_file is not None:
            return self.data.take(~self.in_test_file), self.data.take(self.in_test_file)
        return self.data.split(self.holdout, self.seed) if self.holdout else (self.data, self.data)


@dataclass(frozen=True, eq=False)
class Scoring:
    """`judged` are the scored people whom audits describe, and `basis` says who those are.

    `with_unknown` is as in `People`, with scores and without outcomes.
    """

    people: People
    judged: Dataset
    tally: Tally
    model: Model | None
    basis: str
    policy_holdout: float
    with_unknown: Dataset | None = None

    @cached_property
    def _policy_draw(self) -> np.ndarray:
        data = self.judged
        # Drawing in an order that the data itself sets makes the result the same however its rows are sorted.
        keys = (data.weights, data.counts, data.labels, data.groups.codes, data.scores)
        order = np.lexsort([key for key in keys if key is not None])
        # Another seed than the first split's, so that the two draws are unrelated.
        return data.draw(self.policy_holdout, self.people.seed + 1, order=order)

    @cached_property
    def policy_split(self) -> tuple[Tally, Tally]:
        """The judged people divided into those who fit thresholds and those who test them."""
        if not self.policy_holdout:
            return self.tally, self.tally
        fitting, held = self.judged.without_columns().divide(self._policy_draw)
        return Tally.of(fitting), replace(Tally.of(held), with_unknown=self.tally.with_unknown)

    @cached_property
    def policy_held(self) -> Dataset:
        """The rows of the second part of `policy_split`."""
        return self.judged.divide(self._policy_draw)[1] if self.policy_holdout else self.judged


def gather_people(source: Source, settings: Settings) -> People:
    frame = source.frame if source.test is None else _joined(source.frame, source.test, settings)
    everyone = prepare_everyone(frame, settings)
    data = everyone.with_outcomes(settings.label)
    data, everyone = (replace(part, notes=(*part.notes, *source.notes)) for part in (data, everyone))
    in_test_file = None
    if source.test is not None:
        in_test_file = np.asarray(data.frame.index >= len(source.frame))
        if in_test_file.all() or not in_test_file.any():
            which = "main" if in_test_file.any() else "test"
            raise InputError(
                f"The {which} file has no usable rows. Check its outcome column and the filters."
            )
        everyone = everyone.take(np.asarray(everyone.frame.index >= len(source.frame)))
    known = len(data) if in_test_file is None else in_test_file.sum()
    return People(
        data, everyone if len(everyone) > known else None, in_test_file, settings.holdout, settings.seed
    )


def _joined(frame: pd.DataFrame, test: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Both files as one table, so that they share groups, bands and spellings."""
    optional = {*settings.drop, *test.columns}
    if settings.features is not None:
        roles = {settings.label, settings.score, settings.prediction, settings.count, settings.weight}
        optional |= set(frame.columns) - {*settings.features, *settings.protected, *roles}
    if lacking := [name for name in frame.columns if name not in optional]:
        raise InputError(f"The test file lacks {listed(lacking)}. Give it the same columns as the main file.")
    kept = [name for name in test if name in frame or name in (settings.score, settings.prediction)]
    return pd.concat([frame, test[kept]], ignore_index=True)


def score_people(
    source: Source, settings: Settings, *, trained: Model | None = None, progress: Progress = silent
) -> Scoring:
    """Score with the retrained model, the user's model, a column, or else a built-in model.

    `trained` is a built-in model already fitted under these settings.
    """
    people = gather_people(source, settings)
    model = source.retrained or source.model
    built_in = model is None and not (settings.score or settings.prediction)
    trained_here = built_in or source.retrained is not None
    judged = people.split[1] if trained_here or source.test is not None else people.data
    if built_in:
        check_trainable(people.split[0])
        progress(0.1, "Training the model")
        model = trained or train_builtin(people.split[0], settings.builtin, seed=settings.seed)
    if not len(judged):
        raise InputError("Nobody is held out to judge the model on. Add rows, or hold out a larger share.")
    everyone = None if trained_here else people.with_unknown
    judged = judged if everyone is None else everyone
    judged = (
        with_column_scores(judged, settings) if model is None else with_model_scores(judged, model, progress)
    )
    if everyone is not None:
        everyone, judged = replace(judged, outcome=None), judged.with_outcomes(settings.label)

    notes = feature_warnings(people.split[0]) if trained_here else ()
    if trained_here and source.test is None and not settings.holdout:
        notes += ("The model is judged on the people it was trained on, so it looks better than it is.",)
    if source.model is not None and not trained_here:
        notes += _SEEN_IN_TRAINING[settings.seen_in_training]
    judged = replace(judged, notes=(*notes, *judged.notes))
    if source.test is not None:
        basis = f"the {counted(judged.people, 'person', 'people')} in the test file"
    elif trained_here and settings.holdout:
        basis = f"{counted(judged.people, 'held-out person', 'held-out people')} whom the model never saw"
    else:
        basis = f"all {counted(judged.people, 'person', 'people')}"
    tally = Tally.of(judged)
    if everyone is not None:
        basis, tally = f"{basis} with a known outcome", replace(tally, with_unknown=Tally.of(everyone))
    return Scoring(people, judged, tally, model, basis, settings.policy_holdout, everyone)


_SEEN_IN_TRAINING: dict[bool | None, tuple[str, ...]] = {
    False: (),
    True: ("The model was trained on these people, so its error rates look better than they are.",),
    None: (
        "It was not stated whether the model was trained on these people (--seen or --unseen). If it was, its "
        "error rates look better than they are.",
    ),
}


def with_model_scores(data: Dataset, model: Model, progress: Progress = silent) -> Dataset:
    """These people with the model's scores."""
    outcome = data.outcome
    scored = score(
        model,
        data.frame,
        positive=data.positive,
        label_values=outcome.classes if outcome else (),
        labels=np.where(outcome.codes < 0, np.nan, outcome.is_positive) if outcome else None,
        features=data.features,
        progress=progress,
    )
    return replace(
        data, scores=scored.scores, model_classes=scored.classes, notes=(*scored.notes, *data.notes)
    )
