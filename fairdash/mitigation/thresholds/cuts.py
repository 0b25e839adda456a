"""The thresholds worth trying for a group, and what each of them selects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor, isinf, log10

import numpy as np

from fairdash.metrics.tally import CumulativeCounts

MOST_CUTS = 2_000
MOST_CUTS_IN_ALL = 40_000


def cut_limit(groups: int) -> int:
    """Up to this many distinct scores in a group, every one of them is tried."""
    return min(MOST_CUTS, MOST_CUTS_IN_ALL // groups)


@dataclass(frozen=True, eq=False)
class Curve:
    """A group's cuts, from nobody selected to everybody.

    `weight[outcome]` counts the selected among those fitted on, `decided` the same with those who have no outcome,
    and `people` the places taken among everyone.
    """

    cuts: np.ndarray
    weight: np.ndarray
    decided: np.ndarray
    people: np.ndarray
    exact: bool

    @classmethod
    def of(
        cls,
        pair: Sequence[CumulativeCounts],
        everyone: Sequence[CumulativeCounts],
        *,
        decided: Sequence[CumulativeCounts],
        limit: int,
        top: float,
    ) -> "Curve":
        """`top` is about how many of the people in `pair` can be selected."""
        scored = pair if decided is pair else [*pair, *decided]
        scores = distinct_scores(scored, limit)
        exact = scores is not None
        if scores is None:
            # A small capacity would otherwise fall between the first two cuts.
            tops = {np.inf, top}
            parts = [spaced(steps, limit // 2 // len(tops), most) for steps in scored for most in tops]
            scores = np.unique(np.concatenate(parts))
        cuts = np.r_[np.inf, scores[:0:-1], -np.inf]
        weight = np.array([steps.above(cuts)[1] for steps in pair])
        selected = np.sum([steps.above(cuts)[1] for steps in decided], axis=0)
        return cls(
            cuts, weight, selected, np.sum([steps.above(cuts)[0] for steps in everyone], axis=0), exact
        )

    @property
    def lacks_outcomes(self) -> bool:
        """Whether some people count in the selection rate and in no other."""
        return bool((self.decided != self.weight.sum(axis=0)).any())

    def rate(self, name: str) -> np.ndarray:
        """The selection, true positive or false positive rate at each cut; 0 where it has no denominator."""
        selected = {
            "selection_rate": self.decided,
            "true_positive_rate": self.weight[1],
            "false_positive_rate": self.weight[0],
        }[name]
        return selected / (selected[-1] or 1)

    @cached_property
    def corners(self) -> np.ndarray:
        """The cuts on the convex hull of the ROC curve. A lottery among them reaches all that any can.

        Where some people have no outcome, selection is a third direction, and any cut may be needed.
        """
        if self.lacks_outcomes:
            return np.arange(len(self.cuts))
        sides = []
        for side in (1, -1):
            kept = np.arange(len(self.cuts))
            while True:
                across, up = np.diff(self.weight[:, kept])
                bends = side * (up[:-1] * across[1:] - across[:-1] * up[1:]) > 0
                if bends.all():
                    break
                kept = kept[np.concatenate([[True], bends, [True]])]
            sides.append(kept)
        return np.union1d(*sides)


def distinct_scores(parts: Sequence[CumulativeCounts], limit: int) -> np.ndarray | None:
    """Every score that these people have, or None if there are more than `limit`."""
    if max(len(steps.scores) for steps in parts) > limit:
        return None
    scores = np.unique(np.concatenate([steps.scores for steps in parts]))
    return scores if len(scores) <= limit else None


def spaced(steps: CumulativeCounts, count: int, top: float = np.inf) -> np.ndarray:
    """Up to `count` scores that divide the `top` highest-scoring people evenly by weight."""
    first = max(len(steps.people) - int(steps.people[::-1].searchsorted(top, side="right")) - 1, 0)
    if len(steps.scores) - first <= count:
        return steps.scores[first:]
    levels = np.linspace(steps.weight[-2], steps.weight[first], count)
    return steps.scores[len(steps.scores) - steps.weight[::-1].searchsorted(levels)]


def rounded(cut: float, parts: Sequence[CumulativeCounts]) -> float:
    """The threshold with the fewest digits that selects the same people as `cut`."""
    lower = [steps.scores[at - 1] for steps in parts if (at := steps.scores.searchsorted(cut))]
    if isinf(cut) or not lower:
        return float(cut)
    cut, below = float(cut), float(max(lower))
    coarsest = -floor(log10(max(abs(cut), abs(below))))
    for digits in range(coarsest, coarsest + 16):
        for near in (round((cut + below) / 2, digits), round(cut, digits)):
            if below < near <= cut and (near == cut or digits > 0 or not cut.is_integer()):
                return near + 0.0
    return cut
