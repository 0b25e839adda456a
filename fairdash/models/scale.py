"""Telling scores of another scale from those that thresholds were set on."""

from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np
import pandas as pd

from fairdash.data.values import as_text
from fairdash.errors import InputError
from fairdash.metrics.tally import CumulativeCounts
from fairdash.prose import counted

_OUTLIERS = 0.01
"""The share of a table that may lie far outside the range, as the tail of a skewed score does. One row may."""
_MANY = 0.2
_MARGIN = 0.1
"""The part of its width by which ordinary scores may pass the range. One row alone may pass it by thrice that."""
_UNLIKELY_UNDER_ONE, _UNLIKELY = 1e-3, 1e-20
"""The chances below which a table of small scores is no accident. A table of the weakest people is small too."""


@dataclass(frozen=True)
class Scale:
    """Scores from `low` to `high`. `shares[k]` of them lay from 0 to 10 ** k; it is empty if that is unknown."""

    low: float
    high: float
    shares: tuple[float, ...] = ()

    @classmethod
    def of(cls, counts: CumulativeCounts) -> "Scale":
        low, high, everyone = float(counts.scores[0]), float(counts.scores[-1]), counts.people[0]
        ceilings = takewhile(lambda ceiling: ceiling < high, (10.0**power for power in count()))
        within = (-np.diff(counts.above([0, np.nextafter(ceiling, np.inf)])[0])[0] for ceiling in ceilings)
        # One more person is counted, since a stretch in which nobody lay is rare and not impossible.
        return cls(low, high, tuple(float(f"{(people + 1) / (everyone + 1):.3g}") for people in within))

    def check(self, scores: pd.Series, what: str) -> tuple[str, ...]:
        """Refuse scores of another scale, and give a note on any outliers. `what` names them in a sentence."""
        scores, low, high = scores.dropna(), self.low, self.high
        if scores.empty or (min(low, scores.min()) >= 0 and max(high, scores.max()) <= 1):
            return ()
        fitted = f"These thresholds were set on scores from {low:.4g} to {high:.4g}, but {what}"
        remedy = "Put the scores on that scale, or set the thresholds again on these."
        if self._many_outside(scores) or self._too_small(scores):
            least, most = f"{scores.min():.4g}", f"{scores.max():.4g}"
            span = f"are at {most}" if least == most else f"run from {least} to {most}"
            raise InputError(f"{fitted} {span}. {remedy}")
        far = scores[self._beyond(scores) > high - low]
        if far.empty:
            return ()
        first = f"{as_text(far.iloc[0])} in data row {far.index[0] + 1}"
        found = f"{fitted} lie far outside that in {counted(len(far), 'row')} (first {first})."
        if len(far) > max(_OUTLIERS * len(scores), 1):
            raise InputError(f"{found} {remedy} A code for no score can be declared a missing-value mark.")
        return (found,)

    def _beyond(self, scores: pd.Series) -> pd.Series:
        return (self.low - scores).clip(lower=scores - self.high)

    def _many_outside(self, scores: pd.Series) -> bool:
        """Whether a good part of them lie clearly outside the range, or below 0 where none did."""
        outside = self._beyond(scores) > _MARGIN * (1 + 2 / len(scores)) * (self.high - self.low)
        if len(scores) == 1:
            return bool(outside.all())
        negative = (scores < 0).sum() if self.low >= 0 else 0
        return bool(max(outside.sum(), negative) > max(_MANY * len(scores), 1))

    def _too_small(self, scores: pd.Series) -> bool:
        """Whether they all lie from 0 to a power of ten, as only few of the fitted scores did."""
        if scores.min() < 0:
            return False
        power = int(np.ceil(np.log10(max(scores.max(), 1))))
        if not self.shares:
            return power == 0 and self.high >= 10 and scores[scores % 1 != 0].nunique() > 1
        if power >= len(self.shares) or self.shares[power] > 0.5:
            return False
        return self.shares[power] ** scores.nunique() < (_UNLIKELY if power else _UNLIKELY_UNDER_ONE)
