"""On whom candidates are judged. Nothing else picks those people, or calls them held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.analysis.candidate import Candidate, Scorer
from fairdash.analysis.people import People
from fairdash.analysis.scoring import Scoring, scoring_of
from fairdash.analysis.without_outcome import (
    held_share,
    judged_tally,
    lacks_some_outcomes,
    policy_tallies,
    with_those_lacking,
)
from fairdash.data.conditions import conditions_text
from fairdash.data.dataset import Dataset
from fairdash.data.ranking import cut_notes
from fairdash.data.splits import Split
from fairdash.errors import InputError
from fairdash.metrics.audit import Audit
from fairdash.metrics.controls import Controls
from fairdash.metrics.curves import auc
from fairdash.metrics.decisions import chances
from fairdash.metrics.rates import Estimate
from fairdash.metrics.selective_outcomes import has_selective_outcomes
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import CumulativeCounts, Tally
from fairdash.models.corrected import Corrected
from fairdash.models.exported import Exported
from fairdash.models.sources import ModelScores, Thresholded
from fairdash.notes import Kind, Note
from fairdash.policy import Policy, TopPolicy, threshold_text
from fairdash.prose import counted, listed


def scoring_for(people: People, candidate: Candidate) -> Scoring:
    trained_here = candidate.trained_on is not None and candidate.trained_on == people.key
    return scoring_of(people, candidate.scorer, trained_here=trained_here)


def out_of_date(people: People, candidate: Candidate) -> str | None:
    """Why the candidate no longer suits this analysis, or None if it does."""
    data, model = people.usable_rows, candidate.model
    if candidate.policy.task != people.settings.task:
        return f"It gives {candidate.policy.task.gives}, not {people.settings.task.gives}."
    if model and (
        barred := [n for n in model.features if n in candidate.features and n not in data.features]
    ):
        return f"It reads {listed(barred)}, which models may no longer use."
    if candidate.trained_on is not None and candidate.trained_on != people.key:
        return "It was trained on other people or outcomes, and may have seen the people judged now."
    other_groups = "Its thresholds are for other groups."
    if candidate.policy.uses_groups and candidate.protected != data.groups.columns:
        return other_groups
    try:
        scoring = scoring_for(people, candidate)
    except InputError as error:
        return error.message
    try:
        if candidate.policy.uses_groups:
            scoring.tally.rules(candidate.policy)
    except InputError:
        return other_groups
    if candidate.tuned_on is not None and not _tuned_here(scoring, candidate):
        return "Its thresholds were fitted on other people, who may be among those judged now."
    return None


def _tuned_here(scoring: Scoring, candidate: Candidate) -> bool:
    key = candidate.tuned_on
    return key is not None and key == (scoring.people.key if key.split == Split.MODEL else scoring.policy_key)


def seen_in_training(scoring: Scoring) -> bool:
    """Whether the scores come from a model that was trained on the people whom they are judged on."""
    people = scoring.people
    if scoring.trained_here and not people.holds_out:
        return True
    loaded = people.source.model
    stated = people.settings.seen_in_training is True
    return stated and loaded is not None and _innermost(scoring.scorer) is _innermost(loaded)


def _innermost(scorer: Scorer) -> Scorer:
    """The model under any thresholds and corrections."""
    if isinstance(scorer, Exported):
        return _innermost(scorer.model)
    if isinstance(scorer, Corrected | Thresholded) and isinstance(scorer.source, ModelScores):
        return _innermost(scorer.source.model)
    return scorer


@dataclass(frozen=True, eq=False)
class Sample:
    """The people whom all the `scorings` score, less any who fitted something.

    With `model_split` they are among those held out of training. Each of `policy_splits` holds out a part too.
    """

    people: People
    scorings: tuple[Scoring, ...]
    model_split: bool
    policy_splits: tuple[Scoring, ...]

    @property
    def is_drawn(self) -> bool:
        """Whether a split keeps some people out."""
        return self.model_split or bool(self.policy_splits)

    @property
    def held_out(self) -> bool:
        return self.is_drawn and not any(map(seen_in_training, self.scorings))

    def _is_own(self, scoring: Scoring) -> bool:
        """Whether this scoring alone settles who is judged, so that its tallies serve."""
        return len(self.scorings) == 1 and self.model_split == (
            scoring.trained_here and self.people.holds_out
        )

    def tally(self, scoring: Scoring) -> Tally:
        if self._is_own(scoring):
            return policy_tallies(scoring)[1] if self.policy_splits else judged_tally(scoring)
        everyone = self.with_unknown(scoring)
        return replace(
            Tally.of(self.rows(scoring)), with_unknown=None if everyone is None else Tally.of(everyone)
        )

    def with_unknown(self, scoring: Scoring) -> Dataset | None:
        """Where some people have no outcome: `rows`, with those of them who belong to this sample."""
        if not lacks_some_outcomes(scoring):
            return None
        shares = [pd.Series(1.0, one.all_rows.frame.index) for one in self.scorings if one is not scoring]
        if self.model_split:
            shares.append(held_share(scoring, Split.MODEL))
        shares += [
            held_share(one, Split.THRESHOLDS) for one in self.policy_splits if lacks_some_outcomes(one)
        ]
        return with_those_lacking(scoring, self.rows(scoring), shares)

    def rows(self, scoring: Scoring) -> Dataset:
        rows_with_outcome = scoring.rows_with_outcome
        if self._is_own(scoring):
            return (
                rows_with_outcome.subsample(scoring.policy_draw) if self.policy_splits else rows_with_outcome
            )
        own = rows_with_outcome.without_columns().take(
            rows_with_outcome.frame.index.get_indexer(self._common.frame.index)
        )
        return replace(
            self._common,
            scores=own.scores,
            decisions=own.decisions,
            exposure=own.exposure,
            model_policy=own.model_policy,
            notes=rows_with_outcome.notes,
        )

    @cached_property
    def _common(self) -> Dataset:
        rows_with_outcome = self.people.rows_with_outcome

        def share(part: Dataset, amounts: np.ndarray | float) -> np.ndarray:
            return (
                pd.Series(amounts, part.frame.index)
                .reindex(rows_with_outcome.frame.index, fill_value=0)
                .to_numpy()
            )

        # The people in a row of counts are alike, so independent splits multiply the share that is left.
        kept = np.prod(
            [share(scoring.rows_with_outcome, 1) for scoring in self.scorings], axis=0, dtype=float
        )
        if self.model_split:
            kept *= (
                share(self.people.split[1], self.people.split[1].row_counts) / rows_with_outcome.row_counts
            )
        for scoring in self.policy_splits:
            kept *= share(
                scoring.rows_with_outcome, scoring.policy_draw / scoring.rows_with_outcome.row_counts
            )
        if not kept.any():
            raise InputError("Nobody has a score from all of these and helped to fit none. Compare fewer.")
        return rows_with_outcome.subsample(
            kept > 0 if rows_with_outcome.counts is None else (kept * rows_with_outcome.counts).round(9)
        )

    def describe(self, tally: Tally, *, held_out: bool) -> str:
        """Who the tally's people are. Without `held_out` they may have influenced the choice."""
        focus = self.people.settings.focus
        return self._whom(tally, held_out) + (f", where {conditions_text(focus)}" if focus else "")

    def _whom(self, tally: Tally, held_out: bool) -> str:
        if tally.by_case:
            return f"{counted(tally.people, 'answer')} for {counted(tally.by_case.cases.count, 'case')}"
        scoring, kind = self.scorings[0], "held-out " if held_out else ""
        known = f" ({tally.people:,.0f} with a known outcome)" if tally.with_unknown else ""
        size = (tally.with_unknown or tally).people
        people = counted(size, f"{kind}person", f"{kind}people") + known
        everyone = counted(size, "person", "people") + known
        if self.policy_splits and self._is_own(scoring):
            part = "who played no part in choosing the thresholds" if held_out else "drawn at random"
            whole = judged_tally(scoring)
            return f"{people} {part}, of {(whole.with_unknown or whole).people:,.0f} in all"
        if not self.is_drawn and any(
            len(one.rows_with_outcome) > len(self.rows(one)) for one in self.scorings
        ):
            return f"the {everyone} who have a score from all of these"
        if self.people.in_test_file is not None and not self.policy_splits:
            return f"the {everyone} in the test file"
        if not self.is_drawn:
            return f"all {everyone}"
        if self._is_own(scoring) and scoring.trained_here and self.held_out:
            return f"{people} whom the model never saw"
        return f"{people} {'who played no part in any fitting' if held_out else 'drawn at random'}"


@dataclass(frozen=True, eq=False)
class CandidateEvaluation:
    """One candidate on a sample of people."""

    candidate: Candidate
    scoring: Scoring
    sample: Sample
    standard: Standard

    @cached_property
    def tally(self) -> Tally:
        return self.sample.tally(self.scoring)

    @cached_property
    def audited_rows(self) -> Dataset:
        """The people behind `tally`, with their scores."""
        return self.sample.rows(self.scoring)

    @cached_property
    def with_unknown(self) -> Dataset | None:
        """The people behind `tally.with_unknown`."""
        return self.sample.with_unknown(self.scoring)

    @property
    def decided_rows(self) -> Dataset:
        """All in the sample who got a decision, whether or not their outcome is known."""
        return self.audited_rows if self.with_unknown is None else self.with_unknown

    @property
    def representative_rows(self) -> Dataset:
        """`audited_rows`, unless only the selected have an outcome. Then all who got a decision, without outcomes."""
        return self.decided_rows if self.standard.selective_outcomes else self.audited_rows

    @cached_property
    def selected(self) -> float:
        """How many of everyone get a positive decision; under a lottery, on average."""
        return float(self.scoring.all_rows_tally.counts(self.candidate.policy).people[..., 1].sum())

    @property
    def over_capacity(self) -> float:
        """How many more are selected than the capacity allows; 0 within it, or with none."""
        capacity = self.sample.people.settings.costs.capacity
        return 0.0 if capacity is None or self.selected < capacity + 0.5 else self.selected - capacity

    @cached_property
    def auc(self) -> Estimate | None:
        """Of its scores over all groups. None without scores, or outcomes to judge them by."""
        tally = self.tally
        if not (self.candidate.has_scores and self.audit.has_usable_outcomes) or tally.decisions_only:
            return None
        if "auc" not in tally.memo:
            tally.memo["auc"] = auc(*map(CumulativeCounts.pooled, zip(*tally.steps, strict=True)))
        return tally.memo["auc"]

    @cached_property
    def out_of_date(self) -> str | None:
        return out_of_date(self.sample.people, self.candidate)

    @property
    def chosen_on_these(self) -> bool:
        """Whether these people may have had a say in the policy."""
        tuned = self.candidate.tuned_on
        unheld = tuned is not None and tuned.split == Split.THRESHOLDS and not self.sample.policy_splits
        return self.candidate.by_hand or unheld

    @property
    def held_out(self) -> bool:
        """Whether none of these people played a part in fitting or picking the candidate."""
        trained = self.scoring.trained_here and not self.sample.model_split
        return self.sample.held_out and not (self.chosen_on_these or trained or self.out_of_date)

    def basis(self, *, held_out: bool) -> str:
        return self.sample.describe(self.tally, held_out=held_out)

    @cached_property
    def audit(self) -> Audit:
        return Audit.of(
            self.tally,
            self.candidate.policy,
            self.standard,
            basis=self.basis(held_out=self.held_out),
            notes=self._notes(),
            controls=self._controls(),
        )

    def _controls(self) -> Controls | None:
        """Decisions need no outcome, so the people without one are adjusted too."""
        if not self.standard.controls:
            return None
        settings = replace(self.sample.people.settings, controls=self.standard.controls)
        return Controls.of(self.decided_rows, settings, self.standard.min_cell)

    def notes_on_ties(self, policy: Policy) -> Iterator[str]:
        if isinstance(policy, TopPolicy):
            yield from cut_notes((self.scoring.unfocused or self.scoring).all_rows, policy.top)

    def _notes(self) -> Iterator[str]:
        policy = self.candidate.policy
        yield from self.notes_on_ties(policy)
        if policy.approximate:
            rows, start = self.decided_rows, policy.threshold
            assert start is not None
            other = np.abs(chances(rows, policy) - chances(rows, policy.moved_to(start)))
            if other.any():
                yield (
                    "These are the model's own decisions, which no threshold on its score reproduces. One at "
                    f"{threshold_text(start)} would decide otherwise for "
                    f"{counted(rows.heads @ other, 'person', 'people')}."
                )
        if self.out_of_date:
            yield Note(
                Kind.OPTIMISTIC,
                f'"{self.candidate.name}" is out of date. {self.out_of_date} Its figures may be better than '
                "on new people.",
            )
        elif self.chosen_on_these and self.candidate.policy.threshold is None:
            yield Note(
                Kind.OPTIMISTIC,
                "The thresholds may have been chosen on these same people, so gaps may be wider on new ones.",
            )


def judge(
    people: People, candidates: Sequence[Candidate], standard: Standard
) -> tuple[CandidateEvaluation, ...]:
    """The candidates on the same people. A fit whose key no longer matches holds nobody out.

    If outcomes are known only for those whom the first candidate selects, they can judge none of the others.
    """
    scorings = [scoring_for(people, candidate) for candidate in candidates]
    tuned = [
        (candidate.tuned_on.split, scoring)
        for candidate, scoring in zip(candidates, scorings, strict=True)
        if candidate.tuned_on is not None and _tuned_here(scoring, candidate)
    ]
    trained = any(s.trained_here for s in scorings) or any(split == Split.MODEL for split, _ in tuned)
    divided = [s for split, s in tuned if split == Split.THRESHOLDS and people.settings.policy_holdout]
    sample = Sample(
        people, tuple(dict.fromkeys(scorings)), trained and people.holds_out, tuple(dict.fromkeys(divided))
    )
    selective = has_selective_outcomes(judged_tally(scorings[0]), candidates[0].policy)
    return tuple(
        CandidateEvaluation(
            candidate,
            scoring,
            sample,
            replace(
                standard,
                seen_in_training=seen_in_training(scoring),
                selective_outcomes=selective,
                unscored=scoring.unscored,
            ),
        )
        for candidate, scoring in zip(candidates, scorings, strict=True)
    )
