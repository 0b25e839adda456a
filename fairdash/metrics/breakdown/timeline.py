"""The periods of everyone, a segment or a stage: the changes in their gap, and what else moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.adjusting import PeriodControls
from fairdash.metrics.breakdown.change import Episode, Monitor, window_alpha
from fairdash.metrics.breakdown.parts import Part, side_by_side
from fairdash.metrics.measures import GroupMeans, Sums
from fairdash.metrics.rates import Estimate, GroupRates, measure_type
from fairdash.units import Units

Moved = Literal["scores", "outcomes", "mix"]
Moves = dict[Moved, dict[str, float]]
"""The groups whose mean score, base rate or share of the people moved, and by how much."""


@dataclass(frozen=True)
class GapShift:
    """A change in a gap over time.

    In these `periods` the `rate` of the group `rose` had gained on that of `fell`. It became clear in `period`.

    `before` and `now` are the first group's rate less the second's, at the level and in these periods, and `size` is
    how far that moved. With controls, `adjusted_before` and `adjusted` are the same two among like people. `onsets`
    are the earliest and latest plausible onset, and `z` says how sure the change is.
    """

    period: str
    periods: tuple[str, ...]
    onsets: tuple[str, str]
    ongoing: bool
    within: str | None
    stage: str | None
    rate: str
    units: Units
    rose: str
    fell: str
    before: float
    now: float
    size: Estimate
    z: float
    moved: Moves
    adjusted_before: Estimate | None
    adjusted: Estimate | None

    @property
    def onset(self) -> str:
        return self.periods[0]

    def to_dict(self) -> dict[str, Any]:
        content: dict[str, Any] = {
            "period": self.period,
            "onset": self.onset,
            "onset_earliest": self.onsets[0],
            "onset_latest": self.onsets[1],
            "until": self.periods[-1],
            "ongoing": self.ongoing,
            "within": self.within,
            "stage": self.stage,
            "rate": self.rate,
            "rose": self.rose,
            "fell": self.fell,
            "before": self.before,
            "now": self.now,
            "size": self.size.to_dict(),
            "moved": self.moved,
        }
        if self.adjusted and self.adjusted_before:
            content |= {
                "adjusted_before": self.adjusted_before.to_dict(),
                "adjusted": self.adjusted.to_dict(),
            }
        return content


@dataclass(frozen=True, eq=False)
class Timeline:
    """The `parts` are periods in order, of everyone or of a `segment`, for the audited decision or at a `stage`.

    `whole` audits that decision or stage for everyone. `alpha` is the chance of a false alarm in `horizon` periods.
    `overlap` is as for pooled segments.
    """

    whole: Audit
    parts: Sequence[Part]
    periods: Sequence[str]
    criterion: Criterion
    alpha: float
    horizon: int
    overlap: float
    segment: str | None = None
    stage: str | None = None
    controls: PeriodControls | None = None

    def _sums(self, rate: str) -> Sums:
        return side_by_side(self.parts, self.whole.tally.keys, rate)

    @cached_property
    def _episodes(self) -> tuple[Episode, ...]:
        sums = {rate: self._sums(rate) for rate in self.criterion.rates(adverse=self.whole.adverse)}
        alpha = window_alpha(self.alpha, self.horizon)
        return tuple(Monitor.of(sums, self.whole.counted, alpha=alpha, overlap=self.overlap).episodes())

    @cached_property
    def changes(self) -> tuple[GapShift, ...]:
        """In order of time. Only the last can be ongoing."""
        return tuple(map(self._change, self._episodes))

    @cached_property
    def changed(self) -> dict[str, GapShift]:
        """By period, the change that it belongs to."""
        return {period: change for change in self.changes for period in change.periods}

    def _change(self, episode: Episode) -> GapShift:
        series, whole = episode.series, self.whole
        rose, fell = whole.tally.names[series.first], whole.tally.names[series.second]
        level, during = (tuple(self.periods[at] for at in side) for side in (episode.level, episode.during))
        controls = self.controls if series.rate == whole.task.parity_rate else None
        # These periods have been singled out already, so the test of what moved need not allow for the others.
        chosen = np.array([np.isin(range(len(self.parts)), side) for side in (episode.level, episode.during)])
        (moved,) = self._moves(chosen[:, None], whole.standard.alpha)
        return GapShift(
            period=self.periods[episode.alarm],
            periods=during,
            onsets=(self.periods[episode.onsets[0]], self.periods[episode.onsets[1]]),
            ongoing=episode.ongoing,
            within=self.segment,
            stage=self.stage,
            rate=series.rate,
            units=self.whole.task.units,
            rose=rose,
            fell=fell,
            before=series.gap(episode.level),
            now=series.gap(episode.during),
            size=episode.size,
            z=episode.z,
            moved=moved,
            adjusted_before=controls.gap(level, rose, fell) if controls else None,
            adjusted=controls.gap(during, rose, fell) if controls else None,
        )

    @cached_property
    def _causes(self) -> dict[Moved, Sums]:
        whole = self.whole
        people = self._sums(whole.task.parity_rate).moments[:, 0]
        shares = Sums.of_shares(np.broadcast_to(people.sum(axis=-1, keepdims=True), people.shape), people)
        causes: dict[Moved, Sums] = {}
        if self.stage is None and not whole.of_everyone.tally.decisions_only:
            causes["scores"] = self._scores()
        if self.stage is None and whole.tally.labelled:
            causes["outcomes"] = self._sums(self._outcome_rate)
        if any(part.audit.suppressed(whole.task.parity_rate).any() for part in self.parts):
            return causes
        return causes | {"mix": shares}

    @property
    def _outcome_rate(self) -> str:
        return self.whole.task.outcome_measure

    def _scores(self) -> Sums:
        keys, origin = self.whole.tally.keys, sum(self.whole.of_everyone.tally.score_range) / 2
        moments = np.zeros((3, 3, len(self.parts), len(keys)))
        for at, part in enumerate(self.parts):
            tally = part.audit.of_everyone.tally
            for key, pair in zip(tally.keys, tally.steps, strict=True):
                moments[:, :, at, keys.index(key)] = sum(steps.moments(origin) for steps in pair)
        return Sums(moments)

    def _measure(self, cause: Moved, sums: Sums) -> GroupRates | GroupMeans:
        if cause == "outcomes":
            return measure_type(self._outcome_rate).of(sums)
        return GroupMeans(sums) if cause == "scores" else GroupRates.of(sums)

    @property
    def measured(self) -> tuple[Moved, ...]:
        """What the table can show to have moved."""
        return tuple(self._causes)

    def _moves(self, chosen: np.ndarray, alpha: float) -> list[Moves]:
        """`chosen[0, k]` marks the periods of a level, and `chosen[1, k]` those to set against it, Newcombe's way."""
        counted, names = self.whole.counted, self.whole.tally.names
        tests = max(len(self._causes) * int(counted.sum()), len(self._causes), 1)
        widening = np.clip(chosen.sum(axis=-1, keepdims=True), 1, max(self.overlap, 1))
        found: list[Moves] = [{} for _ in chosen[0]]
        for cause, sums in self._causes.items():
            measure = self._measure(cause, Sums(chosen @ sums.moments[:, :, None]).widened(widening))
            (then, now), (low, high) = measure.value, measure.limits(alpha / tests)
            down, up = np.hypot(now - low[1], high[0] - then), np.hypot(high[1] - now, then - low[0])
            size = now - then
            for at, group in np.argwhere(((size > down) | (size < -up)) & counted):
                found[at].setdefault(cause, {})[names[group]] = float(size[at, group])
        return found

    @cached_property
    def moved(self) -> dict[str, Moves]:
        """By period: what moved with its change, or else against the earlier periods that belong to none."""
        if not self.parts:
            return {}
        steady, count = np.array([period not in self.changed for period in self.periods]), len(self.parts)
        chosen = np.array([np.tri(count, k=-1, dtype=bool) & steady, np.eye(count, dtype=bool)])
        alone = dict(zip(self.periods, self._moves(chosen, self.alpha / (self.horizon - 1)), strict=True))
        return alone | {period: change.moved for period, change in self.changed.items()}
