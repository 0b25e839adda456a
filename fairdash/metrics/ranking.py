"""What is measured of a ranking besides the rates: each group's share along the list."""

from dataclasses import dataclass

import numpy as np

from fairdash.data.ranking import NOT_RANKED
from fairdash.metrics.tally import Tally

EVERY_PLACE = 200
"""In a longer list, the tops that are shown lie further apart the larger they are."""


@dataclass(frozen=True, eq=False)
class Along:
    """Each group's part of several tops of a ranking.

    By group, and then by each of the `tops`: the `people` in it, and their weighted `share` of it.

    `pool` is each group's share of everyone, ranked or not.
    """

    tops: np.ndarray
    people: np.ndarray
    share: np.ndarray
    pool: np.ndarray

    @classmethod
    def at(cls, tally: Tally, tops: np.ndarray) -> "Along":
        people, weight, _ = np.stack([sum(s.above(-tops) for s in pair) for pair in tally.steps], axis=1)
        pool = tally.totals[1].sum(axis=1)
        with np.errstate(invalid="ignore"):
            return cls(tops, people, weight / weight.sum(axis=0), pool / pool.sum())

    @classmethod
    def of(cls, tally: Tally, *also: float | None) -> "Along":
        """From the first place to the last, and `also` at these tops."""
        scores = tally.lowest_scores(2)
        last = np.ceil(-scores.min(where=scores > NOT_RANKED, initial=-1))
        tops = np.arange(1, last + 1) if last <= EVERY_PLACE else _round_numbers(last)
        return cls.at(tally, np.union1d(tops, [top for top in also if top]))


def _round_numbers(last: float) -> np.ndarray:
    return np.array(
        [*(min(float(f"{top:.2g}"), last) // 1 for top in np.geomspace(1, last, EVERY_PLACE)), last]
    )
