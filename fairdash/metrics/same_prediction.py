"""An outcome among people of different groups who were given the same amount.

Groups are compared inside narrow bands of prediction, and the bands averaged with Mantel-Haenszel weights, as for
calibration. The outcome need not be the one that the model was trained on.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.outcomes import AmountOutcome
from fairdash.data.values import as_numbers, column
from fairdash.errors import InputError
from fairdash.metrics.amounts import quantiles, sums_by, usual_tolerance
from fairdash.metrics.calibration import MOST_BANDS
from fairdash.metrics.dot import dot
from fairdash.metrics.measures import GroupMeans, Sums, matched
from fairdash.metrics.persons import overlap
from fairdash.metrics.rates import Rate, shown_means
from fairdash.metrics.reference import UNJUDGED, EstimateWithVerdict, differences
from fairdash.settings import Settings
from fairdash.task import AMOUNTS

DRAWN_BANDS = 10


@dataclass(frozen=True, eq=False)
class SamePrediction:
    """An outcome compared at the same predicted amount.

    `data` has those of the audited people who have a value in the column `outcome`, which are its amounts.
    """

    outcome: str
    data: Dataset
    tolerance: float

    @classmethod
    def of(cls, audited: Dataset, settings: Settings, tolerance: float) -> "SamePrediction | None":
        """None unless there are amounts and an outcome. Another outcome has its own units and tolerance."""
        name = settings.other_outcome or settings.label
        if name is None or settings.task != AMOUNTS:
            return None
        if name == settings.score:
            option = "other_outcome" if settings.other_outcome else "label"
            raise InputError(f'"{name}" holds the predictions. Choose another outcome.', option=option)
        outcome = AmountOutcome.of(as_numbers(column(audited.frame, name, "other outcome"), "other outcome"))
        data = replace(audited.without_columns(), outcome=outcome, notes=()).with_outcomes(name)
        assert data.amounts is not None
        return cls(name, data, tolerance if name == settings.label else usual_tolerance(data, data.amounts))

    def _bands(self, count: int) -> np.ndarray:
        """Each row's band. They hold about equally many people, and never split a tie."""
        assert self.data.scores is not None
        starts = np.unique(quantiles(self.data, self.data.scores, np.arange(1, count) / count))
        # The value at a band's start gets a band of its own if many share it, as with grades.
        edges = starts if len(starts) == count - 1 else np.union1d(starts, np.nextafter(starts, np.inf))
        return np.unique(edges.searchsorted(self.data.scores, side="right"), return_inverse=True)[1]

    def _sums(self, values: np.ndarray | None, bands: np.ndarray) -> Sums:
        """By band and group."""
        assert values is not None
        groups, count = self.data.groups, int(bands.max()) + 1
        sums = sums_by(self.data, values, bands * len(groups) + groups.codes, count * len(groups))
        return Sums(sums.moments.reshape(3, 4, count, len(groups)))

    def curves(self) -> tuple[np.ndarray, list[list[Rate]]]:
        """By band and group: the mean prediction, and the mean outcome with its interval."""
        bands = self._bands(DRAWN_BANDS)
        outcomes = GroupMeans(self._sums(self.data.amounts, bands))
        return self._sums(self.data.scores, bands).mean, [
            shown_means(outcomes[at]) for at in range(bands.max() + 1)
        ]

    @cached_property
    def _matched(self) -> GroupMeans:
        data = self.data
        assert data.scores is not None
        assert data.amounts is not None
        bands = self._bands(int(np.clip(data.people**0.5 / 2, 2, MOST_BANDS)))
        # Within a band one group may still have the higher predictions, which a common slope takes out.
        cells = np.unique(bands * len(data.groups) + data.groups.codes, return_inverse=True)[1]
        apart = (
            data.scores - (np.bincount(cells, data.mass * data.scores) / np.bincount(cells, data.mass))[cells]
        )
        spread = dot(data.mass, apart**2)
        slope = (
            dot(data.mass, apart * data.amounts) / spread
            if spread > 1e-18 * dot(data.mass, data.scores**2)
            else 0
        )
        sums = matched(self._sums(data.amounts - slope * data.scores, bands).centred())
        return GroupMeans(sums.widened(overlap(data, bands)))

    def versus(self, reference: int | None, alpha: float) -> list[EstimateWithVerdict]:
        """Each group's outcome less the reference group's, at the predictions that the two share."""
        groups = range(len(self.data.groups))
        level = alpha / max(len(groups) - 1, 1)
        return [
            UNJUDGED
            if reference is None or group == reference
            else differences(
                self._matched[[group, reference], [reference, group]],
                1,
                tolerance=self.tolerance,
                alpha=level,
            )[0]
            for group in groups
        ]
