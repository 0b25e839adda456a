"""The slow part of an analysis: one model's or column's scores for the people. Thresholds play no part in it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.analysis.candidate import ScoreColumn, Scorer
from fairdash.analysis.people import People
from fairdash.data.dataset import Dataset, with_column_scores
from fairdash.data.ranking import longest_list, ranked
from fairdash.data.result_words import is_undecided, yes_or_no
from fairdash.data.splits import Split, SplitKey
from fairdash.data.stages import EVERY_STAGE
from fairdash.data.values import as_numbers, categorize
from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.tally import Tally
from fairdash.metrics.unscored import Unscored, unscored_by_group
from fairdash.models.base import Model
from fairdash.models.deciding import refuse_unreadable
from fairdash.models.scoring import Scored
from fairdash.models.standalone import model_output
from fairdash.policy import AS_DECIDED, AS_PREDICTED, Policy, ThresholdPolicy, TopPolicy
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, RANKING

_KEPT_SCORINGS = 64


@dataclass(frozen=True, eq=False)
class Scoring:
    """One model's or column's scores for the people.

    `rows_with_outcome` are the scored people with an outcome, less any on whom the scorer was `trained_here`.

    Where others have a score and no outcome, `with_unknown` holds them together with those. Under a focus, the
    `unfocused` scoring still sets the usual threshold and who is held out.
    """

    people: People
    scorer: Scorer
    trained_here: bool
    rows_with_outcome: Dataset
    with_unknown: Dataset | None = None
    unfocused: "Scoring | None" = None

    @cached_property
    def tally(self) -> Tally:
        tally = Tally.of(self.rows_with_outcome)
        if self.with_unknown is None:
            return tally
        return replace(tally, with_unknown=Tally.of(replace(self.with_unknown, outcome=None)))

    @cached_property
    def own_policy(self) -> Policy:
        """How the scorer decides until a threshold is set."""
        if self.rows_with_outcome.task == AMOUNTS:
            return AS_PREDICTED
        if self.unfocused is not None:
            return self.unfocused.own_policy
        if self.rows_with_outcome.task == RANKING:
            return self.top_policy(self.people.settings)
        if isinstance(self.scorer, ScoreColumn) and self.scorer.decisions:
            return AS_DECIDED
        everyone = self.with_unknown or self.rows_with_outcome
        refuse_unreadable(self.scorer.name, everyone.decisions, everyone.heads)
        return everyone.model_policy or ThresholdPolicy.single(self.tally.default_threshold)

    def top_policy(self, settings: Settings) -> TopPolicy:
        """The top that set-up asks for, by its size or by a threshold. Otherwise half of the longest list."""
        all_rows = (self.unfocused or self).all_rows
        if settings.threshold is None or not isinstance(self.scorer, ScoreColumn):
            return TopPolicy(settings.top or max(longest_list(all_rows) // 2, 1))
        passing = as_numbers(all_rows.frame[self.scorer.column], "score") <= settings.threshold
        assert all_rows.scores is not None
        people = passing.sum() if all_rows.counts is None else all_rows.counts @ passing
        return TopPolicy(
            max(people, -all_rows.scores.min(where=passing, initial=0)), at_most=settings.threshold
        )

    @cached_property
    def with_training_rows(self) -> "Scoring":
        """With the training people too. It serves head counts, and never a rate or a verdict."""
        return scoring_of(self.people, self.scorer) if self.trained_here else self

    @property
    def all_rows(self) -> Dataset:
        """All who get a decision, with their scores."""
        return self.with_training_rows.with_unknown or self.with_training_rows.rows_with_outcome

    @cached_property
    def lacks_score(self) -> np.ndarray:
        """Which rows of `people.everyone` have a blank for their score or decision. A model scores them all.

        Those who are still waiting or withdrew have no decision to lack.
        """
        rows, scorer = self.people.all_rows.frame, self.scorer
        if (
            not isinstance(scorer, ScoreColumn)
            or scorer.column == EVERY_STAGE
            or len(self.all_rows) == len(rows)
        ):
            return np.zeros(len(rows), dtype=bool)
        lacking = ~rows.index.isin(self.all_rows.frame.index)
        written = categorize(rows[scorer.column][lacking])
        undecided = [code for code, word in enumerate(written.names) if is_undecided(word)]
        lacking[lacking] = ~np.isin(written.codes, undecided)
        return lacking

    @cached_property
    def unscored(self) -> tuple[Unscored, ...]:
        return unscored_by_group(self.people.all_rows, self.lacks_score)

    @property
    def all_rows_tally(self) -> Tally:
        return self.with_training_rows.tally.with_unknown or self.with_training_rows.tally

    @cached_property
    def policy_draw(self) -> np.ndarray:
        """How many of each judged row's people are kept from a threshold optimizer."""
        if self.unfocused is not None:
            return self.unfocused.policy_draw[self.people.focus_mask(self.unfocused.rows_with_outcome)]
        data, settings = self.rows_with_outcome, self.people.settings
        # Drawing in an order that the data itself sets makes the result the same however its rows are sorted.
        keys = (data.weights, data.counts, data.labels, data.groups.codes, data.scores)
        order = np.lexsort([key for key in keys if key is not None])
        return data.draw(settings.policy_holdout, Split.THRESHOLDS.seed(settings.seed), order=order)

    @cached_property
    def policy_split(self) -> tuple[Tally, Tally]:
        """The judged people divided into those who fit thresholds and those who test them."""
        if not self.people.settings.policy_holdout:
            return self.tally, self.tally
        fitting, held = self.rows_with_outcome.without_columns().divide(self.policy_draw)
        return Tally.of(fitting), replace(Tally.of(held), with_unknown=self.tally.with_unknown)

    @cached_property
    def policy_key(self) -> SplitKey:
        """All that an optimizer learns from. Single precision hides the last digits, which vary by computer."""
        if self.unfocused is not None:
            return self.unfocused.policy_key
        cells = (cell for pair in self.policy_split[0].steps for cell in pair)
        parts = (
            part.astype(np.float32) for cell in cells for part in (cell.scores, cell.people, cell.weight)
        )
        return SplitKey.of(Split.THRESHOLDS, parts)


def scoring_of(
    people: People, scorer: Scorer, *, trained_here: bool = False, progress: Progress = silent
) -> Scoring:
    """Score the people, once. A model `trained_here` scores only those who were held out of its training."""
    kept, key = people.scorings, (scorer, trained_here)
    found = kept.pop(key, None) or _scoring(people, scorer, trained_here, progress)
    kept[key] = found
    for oldest in list(kept)[:-_KEPT_SCORINGS]:
        kept.pop(oldest, None)
        people.outputs.pop(oldest, None)
    return found


def _scoring(people: People, scorer: Scorer, trained_here: bool, progress: Progress) -> Scoring:
    if people.unfocused is not None:
        unfocused = scoring_of(people.unfocused, scorer, trained_here=trained_here, progress=progress)
        with_unknown = unfocused.with_unknown and people.in_focus(unfocused.with_unknown)
        return Scoring(
            people,
            scorer,
            trained_here,
            people.in_focus(unfocused.rows_with_outcome),
            with_unknown,
            unfocused,
        )
    settings, rows_with_outcome = (
        people.settings,
        people.split[1] if trained_here else people.rows_with_outcome,
    )
    if not len(rows_with_outcome):
        raise InputError("Nobody is held out to judge the model on. Add rows, or hold out a larger share.")
    unknown = not trained_here and len(people.all_rows) > len(rows_with_outcome)
    rows, key = people.all_rows if unknown else rows_with_outcome, (scorer, trained_here)
    if isinstance(scorer, ScoreColumn):
        scored = with_scores(rows, scorer, settings)
    else:
        output = people.outputs[key] = people.outputs.get(key) or output_of(scorer, rows, progress=progress)
        scored = _with_output(rows, output)
    if settings.task == RANKING:
        scored = _placed(scored, people, scorer, trained_here)
    judged = scored.with_outcomes(settings.label)
    return Scoring(people, scorer, trained_here, judged, scored if unknown else None)


def _placed(scored: Dataset, people: People, scorer: Scorer, trained_here: bool) -> Dataset:
    """With places for scores. The people held out of a model `trained_here` take theirs among everyone."""
    if not trained_here:
        return ranked(
            scored, people.settings, lowest_first=isinstance(scorer, ScoreColumn) and scorer.lowest_first
        )
    all_rows = scoring_of(people, scorer).all_rows
    placed = all_rows.without_columns().take(all_rows.frame.index.get_indexer(scored.frame.index))
    return replace(scored, scores=placed.scores, exposure=placed.exposure, decisions=None)


def with_scores(data: Dataset, scorer: Scorer, settings: Settings, progress: Progress = silent) -> Dataset:
    """Those of these people who have a score, with it."""
    if not isinstance(scorer, ScoreColumn):
        return with_model_scores(data, scorer, progress)
    if scorer.column not in (settings.score, settings.prediction):
        score, prediction = (None, scorer.column) if scorer.decisions else (scorer.column, None)
        # Another column of yes and no selects as the audited one does.
        plain = prediction and all(yes_or_no(value) is not None for value in settings.selected)
        settings = replace(
            settings, score=score, prediction=prediction, selected=settings.selected if plain else ()
        )
    return with_column_scores(data, settings)


def with_model_scores(data: Dataset, model: Model, progress: Progress = silent) -> Dataset:
    """These people with the model's scores."""
    return _with_output(data, output_of(model, data, progress=progress))


def output_of(
    model: Model, data: Dataset, rows: pd.DataFrame | None = None, progress: Progress = silent
) -> Scored:
    """The model's output for these people, or for other `rows` of the same columns."""
    return model_output(
        model,
        data.frame if rows is None else rows,
        data.outcome if rows is None or data.outcome is None else data.outcome.take(np.arange(0)),
        task=data.task,
        positive=data.positive,
        classes=data.model_classes,
        inputs=data.inputs,
        progress=progress,
    )


def _with_output(data: Dataset, scored: Scored) -> Dataset:
    return replace(
        data,
        scores=scored.scores,
        decisions=scored.decisions,
        model_policy=scored.policy,
        model_classes=scored.classes,
        notes=(*scored.notes, *data.notes),
    )
