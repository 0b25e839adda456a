"""Adverse impact: each category's rate against the highest, by the four-fifths rule and by a significance test.

No outcomes are needed. The layout follows New York City's Local Law 144.
"""

from dataclasses import dataclass, replace
from math import sqrt
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import below_four_fifths
from fairdash.metrics.intervals import ALPHA, SMALL_GROUP, pairs
from fairdash.metrics.rates import Estimate, Rate, defined
from fairdash.policy import GroupKey

SMALL_SHARE = 0.02
"""A category with less than this share of all people may be left out of the ratios."""
LEAST_EXPECTED = 10
"""With fewer people expected in any cell of the two-by-two table, the test is exact."""


@dataclass(frozen=True)
class Significance:
    """A two-sided test that a category and the highest one have the same rate.

    `p` treats this as the only comparison, as is customary. But the highest category is picked after seeing
    the data, so `adjusted_p` allows for every pair of categories (Bonferroni).
    """

    z: float
    p: float
    adjusted_p: float
    method: Literal["z", "exact"]

    @property
    def significant(self) -> bool:
        return self.p < ALPHA

    @property
    def significant_adjusted(self) -> bool:
        return self.adjusted_p < ALPHA


@dataclass(frozen=True)
class ImpactCategory:
    """One row of an adverse-impact table.

    `rate` counts positive decisions; `ratio` and `test` compare the beneficial ones.
    """

    key: GroupKey
    name: str
    rate: Rate
    excluded: bool
    ratio: Estimate
    test: Significance | None

    @property
    def below_four_fifths(self) -> bool | None:
        return below_four_fifths(self.ratio.value)


@dataclass(frozen=True)
class Impact:
    """One table. `unknown` people have no known value in one of its `columns`, and are in no category.

    `highest` is the benchmark. A category that is too small to be that can have a ratio above 1.
    """

    columns: tuple[str, ...]
    categories: tuple[ImpactCategory, ...]
    highest: ImpactCategory | None
    unknown: float

    @property
    def above_benchmark(self) -> tuple[ImpactCategory, ...]:
        return tuple(category for category in self.categories if (category.ratio.value or 0) > 1)

    def to_dict(self) -> dict[str, Any]:
        categories = [
            {
                "group": dict(zip(self.columns, category.key, strict=True)),
                "n": defined(category.rate.of),
                "positive": defined(category.rate.hits),
                "rate": category.rate.to_dict(),
                "excluded": category.excluded,
                "impact_ratio": category.ratio.to_dict(),
                "below_four_fifths": category.below_four_fifths,
                "test": category.test and vars(category.test),
            }
            for category in self.categories
        ]
        return {"columns": list(self.columns), "unknown": defined(self.unknown), "categories": categories}


def impact_table(audit: Audit, *, exclude_small: bool = False) -> Impact:
    """The audit's groups as categories. With `exclude_small`, those under 2% keep their rate but get no ratio."""
    people = np.array([group.n for group in audit.groups])
    # The margin keeps a category of exactly 2% in, whichever way floats round.
    excluded = exclude_small & (people < SMALL_SHARE * audit.people * (1 - 1e-9))
    selection = audit.by_group["selection_rate"].beneficial(adverse=audit.adverse)
    known = audit.roster.known
    found = audit.impact(excluded | ~known, replace(audit.standard, looks=1))
    compared = [index for index, ratio in enumerate(found.ratios) if ratio.value is not None]
    top = found.benchmark
    comparisons = pairs(len(compared) + int((audit.suppressed("selection_rate") & known & ~excluded).sum()))

    def test(index: int) -> Significance | None:
        if top is None or index == top or index not in compared:
            return None
        both = [index, top]
        return significance(selection.rate[both], selection.effective_size[both], comparisons=comparisons)

    categories = {
        index: ImpactCategory(
            key=group.key,
            name=group.name,
            rate=group.rates["selection_rate"],
            excluded=bool(excluded[index]),
            ratio=found.ratios[index],
            test=test(index),
        )
        for index, group in enumerate(audit.groups)
        if known[index]
    }
    highest = None if top is None else categories[top]
    return Impact(audit.tally.columns, tuple(categories.values()), highest, float(people[~known].sum()))


def significance(rates: np.ndarray, sizes: np.ndarray, *, comparisons: int = 1) -> Significance:
    """The pooled z-test of two rates, or Fisher's exact test where counts are small.

    `sizes` are effective sample sizes. The exact test rounds fractions of people.

    z = (p1 - p2) / sqrt(p (1 - p) (1 / n1 + 1 / n2)), where p is the rate of both groups together.
    """
    pooled = float(np.average(rates, weights=sizes))
    error = sqrt(max(pooled * (1 - pooled), 0) * (1 / sizes).sum())
    z = float(rates[0] - rates[1]) / error if error else 0.0
    exact = sizes.min() < SMALL_GROUP or sizes.min() * min(pooled, 1 - pooled) < LEAST_EXPECTED
    if exact:
        from scipy.stats import fisher_exact

        p = float(fisher_exact(np.rint([rates * sizes, (1 - rates) * sizes]).astype(np.int64)).pvalue)
    else:
        p = 2 * NormalDist().cdf(-abs(z))
    return Significance(z, p, min(p * comparisons, 1.0), "exact" if exact else "z")
