"""The audited people divided by segment, period and stage. No threshold changes this, so it is kept."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.result_words import StageResult
from fairdash.data.segments import Segmenting, make_segments
from fairdash.data.stages import Stages
from fairdash.errors import InputError
from fairdash.metrics.breakdown.parts import ScoredRows
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.intervals import exact, pairs
from fairdash.metrics.tally import Tally
from fairdash.metrics.unscored import Unscored, unscored_by_group
from fairdash.settings import Settings

T = TypeVar("T")
MAX_STAGES_IN_SEGMENTS = 2_000
MAX_PAIRS_IN_SEGMENTS = 1_000_000
"""Each two groups in a segment are compared, which is where the time goes."""
USUAL_OUTCOMES = 0.75
"""A period has few outcomes if the share that is known is clearly below this much of the usual share."""


@dataclass(frozen=True, eq=False)
class Division:
    """The people divided by segment, period and stage.

    `all_rows` has all who get a decision, without scores. The `audited_rows` are those of them who are audited, and
    `lacks_score` marks those with a blank for their result.

    For a document, `suppression` gives that of each part, from its segments, its position among them and its stage.
    """

    all_rows: Dataset
    audited_rows: ScoredRows
    segmenting: Segmenting | None
    stages: Stages | None
    lacks_score: np.ndarray
    suppression: Callable[[Groups | None, int, int | None], Suppression] | None = None
    _kept: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        all_rows: Dataset,
        audited: Dataset,
        with_unknown: Dataset | None,
        lacks_score: np.ndarray,
        settings: Settings,
    ) -> "Division":
        frame, counts = all_rows.frame, all_rows.counts
        segmenting = make_segments(frame, settings, counts) if settings.by or settings.period else None
        stages = Stages.of(frame, settings, counts) if settings.stages else None
        unlabelled = None if with_unknown is None else replace(with_unknown.without_columns(), outcome=None)
        division = cls(
            all_rows.without_columns(),
            ScoredRows(audited.without_columns(), unlabelled),
            segmenting,
            stages,
            lacks_score,
        )
        division._check_size()
        return division

    def _check_size(self) -> None:
        stages, segments = len(self.stages.names) if self.stages else 0, len(self.funnels_by or ())
        if segments * stages > MAX_STAGES_IN_SEGMENTS:
            raise InputError(
                f"{stages} stages in each of {segments:,} segments are more than "
                f"{MAX_STAGES_IN_SEGMENTS:,} audits, which is the limit. Choose fewer segments.",
                option="by",
            )
        if self.segmenting is None:
            return
        groups, crossed = self.all_rows.groups, self.segmenting.crossed
        cells = np.bincount(crossed.codes.astype(int) * len(groups) + groups.codes)
        compared = sum(map(pairs, np.bincount(np.flatnonzero(cells) // len(groups)).tolist()))
        if compared > MAX_PAIRS_IN_SEGMENTS:
            raise InputError(
                f"{len(groups)} groups in {len(crossed):,} segments give {compared:,} pairs to compare, and the limit "
                f"is {MAX_PAIRS_IN_SEGMENTS:,}. Choose fewer segments or fewer attributes, or merge groups.",
                option=("by", "recode"),
            )

    @property
    def funnels_by(self) -> Groups | None:
        """The segments that each have a funnel."""
        return (self.segmenting.plain or self.segmenting.periods) if self.segmenting else None

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    def tallies(self, by: Groups | None, always: tuple[int, ...], stage: int | None = None) -> list[Tally]:
        """One for each segment, or one of everyone: of the audited decisions, or else of a stage's.

        The stage after the last stands for all of them together. The groups `always` are listed even if empty.
        """

        def count() -> list[Tally]:
            rows = self.audited_rows if stage is None else self._passing(stage)
            parts = [rows] if by is None else rows.divided(self.all_rows, by.codes, len(by))
            return [part.tally(always) for part in parts]

        return self._once((by and by.columns, always, stage), count)

    def unscored(self, by: Groups, segment: int) -> tuple[Unscored, ...]:
        """The blanks may all lie in one segment, so each has its own count."""

        def count() -> tuple[Unscored, ...]:
            rows = by.codes == segment
            return unscored_by_group(self.all_rows.take(rows), self.lacks_score[rows])

        return self._once(("unscored", by.columns, segment), count)

    def _passing(self, stage: int) -> ScoredRows:
        assert self.stages is not None
        passed = self.stages.passed(stage) if stage < len(self.stages.names) else self.stages.passed_all
        return ScoredRows.of(self.all_rows.with_scores(passed).take(~np.isnan(passed)))

    def suppressions(self, by: Groups | None, stage: int | None) -> list[Suppression]:
        """For each segment, or for everyone."""
        places = range(1 if by is None else len(by))
        return [self.suppression(by, place, stage) if self.suppression else Suppression() for place in places]

    def people_by_group(self, result: StageResult, by: Groups | None, stage: int) -> list[dict[str, float]]:
        """For each segment, or for everyone, how many people of each group have this result at the stage."""
        assert self.stages is not None
        rows = self.stages.results[stage] == result
        groups, parts = self.all_rows.groups, 1 if by is None else len(by)
        cells = groups.codes + (0 if by is None else by.codes.astype(int) * len(groups))
        people = np.bincount(cells, self.all_rows.heads * rows, parts * len(groups)).reshape(parts, -1)
        people *= [[key not in one.decisions for key in groups.keys] for one in self.suppressions(by, stage)]
        return [{name: n for name, n in zip(groups.names, row, strict=True) if n} for row in people.tolist()]

    @cached_property
    def with_few_outcomes(self) -> frozenset[str | None]:
        """The periods in which far fewer outcomes are known than in the best-known quarter of them."""
        periods, outcome = self.segmenting.periods if self.segmenting else None, self.all_rows.outcome
        if periods is None or outcome is None:
            return frozenset()
        heads = self.all_rows.heads
        people = np.bincount(periods.codes, heads)
        share = np.minimum(np.bincount(periods.codes, heads * (outcome.codes >= 0)) / people, 1)
        few = exact(share, people)[1] < USUAL_OUTCOMES * np.quantile(share[share > 0], 0.75)
        return frozenset(key[0] for key, marked in zip(periods.keys, few, strict=True) if marked)
