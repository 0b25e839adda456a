"""The people behind an explorer's counts.

They are moved to nearby stops, until every set of them that the file can tell apart is empty or has `min_cell`
people. Every count in the file is taken from them, so none that is smaller can be worked out.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd

from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import GroupEffect
from fairdash.analysis.judging import CandidateEvaluation, scoring_for
from fairdash.data.dataset import Dataset
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import ScoredRows
from fairdash.metrics.decisions import chances, paired_rows
from fairdash.metrics.eligibility import too_few
from fairdash.metrics.tally import Tally, rules_for
from fairdash.policy import Policy
from fairdash.reports.drawing.shown import ThresholdControlData
from fairdash.reports.drawing.stops import grid
from fairdash.reports.explorer.disclosure import LargeGroups
from fairdash.reports.explorer.merging import merge_decisions, merge_group

_UNKNOWN = 2
"""The kind of a person with no outcome. The others are of the kind 0 or 1."""


class MergedPeople:
    """The people of the large groups, each at the stop where they are counted.

    The `samples` are the system in use on ever fewer of the people, of whom the first are all who are judged. A
    person's *depth* is the number of samples that they are in. The `policies` are those whose thresholds are stops.
    """

    def __init__(
        self,
        samples: Sequence[CandidateEvaluation],
        large: LargeGroups,
        policies: Sequence[Policy],
        *,
        weighs_outcomes: bool,
    ) -> None:
        self._samples, self._min_cell = samples, large.min_cell
        self._people, self._depths = _by_depth(samples, large.kept, weighs_outcomes=weighs_outcomes)
        judged = self._people.take(self._depths > 0)
        self.stops = grid(Tally.of(replace(judged, outcome=None, persons=None)))
        self._reshuffled = np.zeros((len(samples) + 1, len(judged.groups)), dtype=bool)
        self._even_out_depths()
        self.approximate_ranges: list[list[tuple[float, float]]] = []
        self._merge_scores(policies)
        # Audits of one tally must go on sharing one, since that is how their scores are known to be the same.
        self.tally = cache(lambda depth: _tally(self._people.take(self._depths >= depth)))

    def _kinds(self) -> np.ndarray:
        outcome = self._people.outcome
        return (
            np.zeros(len(self._people), int)
            if outcome is None
            else np.where(outcome.codes < 0, _UNKNOWN, outcome.is_positive)
        )

    def _classes(self, *more: np.ndarray) -> dict[tuple, np.ndarray]:
        """The rows of each group and kind, divided further by `more`."""
        keys = [self._people.groups.codes, self._kinds(), *more]
        return pd.Series(self._depths).groupby(keys, dropna=False).indices

    def _even_out_depths(self) -> None:
        """Too few people at one depth join the next. Too few with no outcome are left out."""
        heads, before = self._people.heads, self._depths.copy()
        for rows in self._classes().values():
            depths = self._depths[rows]
            for depth in range(len(self._samples), -1, -1):
                if too_few(heads[rows][depths == depth].sum(), self._min_cell):
                    deeper = depths[depths > depth]
                    depths[depths == depth] = deeper.min() if not depth and len(deeper) else depth - 1
            self._depths[rows] = depths
        for depth in range(len(self._reshuffled)):
            self._reshuffled[
                depth, self._people.groups.codes[(before >= depth) != (self._depths >= depth)]
            ] = True
        self._people, self._depths = self._people.take(self._depths >= 0), self._depths[self._depths >= 0]

    def _merge_scores(self, policies: Sequence[Policy]) -> None:
        people, cuts = self._people, self.stops[0]
        assert people.scores is not None
        scores, heads, kinds = people.scores.copy(), people.heads, self._kinds()
        rules = [rules_for(policy, people.groups.columns, people.groups.keys) for policy in policies]
        for group, rows in pd.Series(kinds).groupby(people.groups.codes).indices.items():
            wanted = [*(cut for own in rules for cut in own[group].thresholds), cuts[0], cuts[-1]]
            stops = np.unique([-np.inf, *cuts, *wanted, np.inf])
            steps, approximate = merge_group(
                stops.searchsorted(scores[rows], side="right") - 1,
                heads[rows],
                kinds=kinds[rows],
                depths=self._depths[rows],
                wanted=stops.searchsorted(wanted).tolist(),
                last=len(stops) - 1,
                min_cell=self._min_cell,
            )
            scores[rows] = np.r_[stops[1] - max(abs(stops[1]), 1), stops[1:-1]][steps]
            approximate |= self._reshuffled[:2, group].any()
            edges = np.flatnonzero(np.diff(approximate, prepend=False, append=False))
            self.approximate_ranges.append(list(zip(stops[edges[::2]], stops[edges[1::2] - 1], strict=True)))
        self._people = people.with_scores(scores)

    def _depth_of(self, audit: Audit) -> int:
        sizes = [abs(one.audit.people - audit.people) for one in self._samples]
        return len(sizes) - int(np.argmin(sizes[::-1]))

    def _audit(self, like: Audit, tally: Tally) -> Audit:
        chosen = like.chosen_reference
        return Audit.of(
            tally, like.policy, replace(like.standard, reference=chosen if chosen in tally.names else None)
        )

    def is_approximate(self, policy: Policy) -> np.ndarray:
        """For each group, under thresholds on the scores in use."""
        rules = zip(self.tally(1).rules(policy), self.approximate_ranges, strict=True)
        return np.array(
            [
                any(low <= cut <= high for cut in rule.thresholds for low, high in ranges)
                for rule, ranges in rules
            ]
        )

    def of(
        self, shown: ThresholdControlData, candidate: Candidate
    ) -> tuple[ThresholdControlData, np.ndarray]:
        """The candidate on these people, and whether its figures are approximate for each group."""
        depth = self._depth_of(shown.after)
        before = self._audit(shown.before, self.tally(depth))
        approximate = self._reshuffled[depth] | self.is_approximate(before.policy)
        if shown.moves is not None:
            return self._of_other_scores(shown, candidate, before, approximate)
        everyone = self.tally(0)
        whole, after = self._audit(shown.whole, self.tally(1)), self._audit(shown.after, self.tally(depth))
        merged = ThresholdControlData(
            shown.name, whole, after, before, everyone.with_unknown or everyone, everyone, None, shown.use
        )
        return merged, approximate | self.is_approximate(candidate.policy)

    def _of_other_scores(
        self, shown: ThresholdControlData, candidate: Candidate, before: Audit, approximate: np.ndarray
    ) -> tuple[ThresholdControlData, np.ndarray]:
        """Who gains and loses by them are counts too, so a few people take another's score."""
        old, policy, heads = self._people, candidate.policy, self._people.heads
        theirs = scoring_for(self._samples[0].sample.people, candidate).all_rows
        source = theirs.frame.index.get_indexer(old.frame.index)
        chance = np.where(source < 0, -1, chances(theirs, policy)[source])
        for rows in self._classes(self._depths, chances(old, before.policy)).values():
            stand_ins = merge_decisions(chance[rows], heads[rows], self._min_cell)
            approximate[old.groups.codes[rows[0]]] |= (chance[rows][stand_ins] != chance[rows]).any()
            source[rows] = source[rows][stand_ins]
        assert theirs.scores is not None
        decisions = None if theirs.decisions is None else theirs.decisions[source]
        new = replace(old.with_scores(theirs.scores[source], decisions), model_policy=theirs.model_policy)
        old, new, depths = old.take(source >= 0), new.take(source >= 0), self._depths[source >= 0]
        after = self._audit(shown.after, _tally(new.take(depths >= self._depth_of(shown.after))))
        everyone, pair = _tally(new), paired_rows(old, new, before.policy, policy)
        columns = [pair.heads(1), *pair.moves(adverse=after.adverse)]
        if new.outcome is None or new.labels is None:
            columns += [[None] * len(new.groups)] * 2  # type: ignore[list-item]
        else:
            columns += pair.moves(
                adverse=after.adverse, among=(new.outcome.codes >= 0) & (new.labels != after.adverse)
            )
        moves = tuple(GroupEffect(*row) for row in zip(everyone.names, *columns, strict=True))
        return ThresholdControlData(
            shown.name, after, after, before, everyone.with_unknown or everyone, everyone, moves, shown.use
        ), approximate


def _tally(people: Dataset) -> Tally:
    return ScoredRows.of(people).tally(range(len(people.groups)))


def _by_depth(
    samples: Sequence[CandidateEvaluation], kept: np.ndarray, *, weighs_outcomes: bool
) -> tuple[Dataset, np.ndarray]:
    """Everyone in the kept groups, and each row's depth. A row whose people differ in that becomes several."""
    everyone = samples[0].scoring.all_rows.without_columns()
    everyone = everyone.take(kept[everyone.groups.codes])
    codes = (kept.cumsum() - 1)[everyone.groups.codes]
    groups = replace(everyone.groups, keys=tuple(compress(everyone.groups.keys, kept)), codes=codes)
    everyone = replace(
        everyone, groups=groups, outcome=everyone.outcome if weighs_outcomes else None, model_policy=None
    )
    within = [
        pd.Series(rows.row_counts, rows.frame.index).reindex(everyone.frame.index, fill_value=0).to_numpy()
        for rows in (one.decided_rows for one in samples)
    ]
    people = -np.diff(np.minimum.accumulate([everyone.row_counts, *within, np.zeros(len(everyone))]), axis=0)
    rows, depths = np.nonzero(people.T > 1e-9)
    counts = None if everyone.counts is None else people[depths, rows]
    return replace(everyone.take(rows), counts=counts), depths
