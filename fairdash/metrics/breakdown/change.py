"""Whether a gap moved: each period's signed gaps against those of all earlier periods together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import Part, measure_of, side_by_side
from fairdash.metrics.intervals import pairs, pairwise_differences, spread
from fairdash.metrics.measures import GroupMeans, Measure, Sums
from fairdash.metrics.rates import Estimate, GroupRates

Moved = Literal["scores", "outcomes", "mix"]


@dataclass(frozen=True)
class Shift:
    """In this period the `rate` of the group `rose` gained on that of `fell`.

    `before` and `now` are the first group's rate less the second's, and `size` is how far that moved.
    """

    period: str
    rate: str
    rose: str
    fell: str
    before: float
    now: float
    size: Estimate

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "size": self.size.to_dict()}


def then_and_now(sums: Sums, overlap: float = 1.0) -> Sums:
    """From sums by period and group: all earlier periods together, then the period itself (a new first axis)."""
    running = sums.moments.cumsum(axis=2)
    earlier = np.concatenate([np.zeros_like(running[:, :, :1]), running[:, :, :-1]], axis=2)
    return Sums(np.stack([Sums(earlier).widened(overlap).moments, sums.moments], axis=2))


def changes(measure: Measure, alpha: float) -> np.ndarray:
    """For a measure of `then_and_now`: now less then, with its low and high limit, by period and group."""
    (then, now), (low, high) = measure.value, measure.limits(alpha)
    down, up = np.hypot(now - low[1], high[0] - then), np.hypot(high[1] - now, then - low[0])
    return np.array([now - then, now - then - down, now - then + up])


def shifts(
    measures: dict[str, Measure],
    periods: Sequence[str],
    names: Sequence[str],
    *,
    counted: np.ndarray,
    alpha: float,
) -> Iterator[Shift]:
    """The surest shift of each period that has one. `alpha` is one period's, which its rates and pairs share."""
    level = alpha / max(pairs(int(counted.sum())) * len(measures), 1)
    moved = {rate: np.where(counted, changes(measure, level), np.nan) for rate, measure in measures.items()}
    for at, period in enumerate(periods):
        found = {rate: spread(*each[:, at], span=np.inf) for rate, each in moved.items()}
        rate = max(found, key=lambda rate: found[rate].low)
        if found[rate].low > 0:
            rose, fell = found[rate].clearest
            before, now = (float(side[at, rose] - side[at, fell]) for side in measures[rate].value)
            size = Estimate(*pairwise_differences(*moved[rate][:, at])[:, rose, fell].tolist())
            yield Shift(period, rate, names[rose], names[fell], before, now, size)


@dataclass(frozen=True, eq=False)
class Timeline:
    """The `parts` are periods in order, of everyone or of the `segment` of that name.

    `alpha` is the chance of a false alarm in one period. `overlap` is as for pooled segments.
    """

    whole: Audit
    parts: Sequence[Part]
    periods: Sequence[str]
    criterion: Criterion
    alpha: float
    overlap: float
    segment: str | None = None

    def _rates(self, rate: str) -> Measure:
        return measure_of(
            rate, then_and_now(side_by_side(self.parts, self.whole.tally.keys, rate), self.overlap)
        )

    @cached_property
    def shifts(self) -> dict[str, Shift]:
        """By period, for those in which the gap moved."""
        measures = {rate: self._rates(rate) for rate in self.criterion.rates(adverse=self.whole.adverse)}
        counted, names = self.whole.counted, self.whole.tally.names
        return {s.period: s for s in shifts(measures, self.periods, names, counted=counted, alpha=self.alpha)}

    @cached_property
    def _causes(self) -> dict[Moved, Measure]:
        whole = self.whole
        people = side_by_side(self.parts, whole.tally.keys, whole.parity_rate).moments[:, 0]
        shares = Sums.of_shares(np.broadcast_to(people.sum(axis=-1, keepdims=True), people.shape), people)
        causes: dict[Moved, Measure] = {}
        if not whole.of_everyone.tally.decisions_only:
            causes["scores"] = GroupMeans(then_and_now(self._scores(), self.overlap))
        if whole.tally.labelled:
            causes["outcomes"] = self._rates("mean_outcome" if whole.numeric else "base_rate")
        return causes | {"mix": GroupRates.of(then_and_now(shares, self.overlap))}

    def _scores(self) -> Sums:
        keys, origin = self.whole.tally.keys, sum(self.whole.of_everyone.tally.score_range) / 2
        moments = np.zeros((3, 3, len(self.parts), len(keys)))
        for at, part in enumerate(self.parts):
            tally = part.audit.of_everyone.tally
            for key, pair in zip(tally.keys, tally.steps, strict=True):
                moments[:, :, at, keys.index(key)] = sum(steps.moments(origin) for steps in pair)
        return Sums(moments)

    @property
    def measured(self) -> tuple[Moved, ...]:
        """What the table can show to have moved."""
        return tuple(self._causes)

    @cached_property
    def moved(self) -> dict[str, dict[Moved, dict[str, float]]]:
        """By period: the groups whose mean score, base rate or share of the people moved, and by how much.

        A period whose gap moved has been singled out already, so there the test need not allow for the others.
        """
        counted, names = self.whole.counted, self.whole.tally.names
        tests = len(self._causes) * max(int(counted.sum()), 1)
        singled_out = np.array([period in self.shifts for period in self.periods])[:, None]
        found: dict[str, dict[Moved, dict[str, float]]] = {period: {} for period in self.periods}
        for cause, measure in self._causes.items():
            lenient, strict = (
                changes(measure, alpha / tests) for alpha in (self.whole.standard.alpha, self.alpha)
            )
            size, low, high = np.where(singled_out, lenient, strict)
            for at, group in np.argwhere(((low > 0) | (high < 0)) & counted):
                found[self.periods[at]].setdefault(cause, {})[names[group]] = float(size[at, group])
        return found

    def to_dicts(self) -> list[dict[str, Any]]:
        return [
            {**shift.to_dict(), "within": self.segment, "moved": self.moved[period]}
            for period, shift in self.shifts.items()
        ]
