"""How far the people who have no score could move a gap."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from fairdash.criteria import Criterion
from fairdash.metrics.criteria import Gap, RatioGap, Verdict
from fairdash.metrics.measures import GroupMeans
from fairdash.metrics.rates import GroupRates
from fairdash.metrics.reference import Roster
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.metrics.unscored import Unscored, for_groups
from fairdash.rates import MEASURES, Who

MeasureOf = Callable[[str], GroupRates | GroupMeans]


def allowing_for_unscored(
    gap: Gap, criterion: Criterion, tally: Tally, standard: Standard, roster: Roster, measure_of: MeasureOf
) -> Gap:
    """A criterion holds only if it would whatever the people without a score had got."""
    if gap.verdict != Verdict.HOLDS or not standard.unscored:
        return gap
    groups = for_groups(standard.unscored, tally.keys)
    matter = roster.counted | roster.eligibility.large(np.array([one.people for one in groups]))
    _, _, high = gap.measured
    others = np.outer(matter, matter) & ~np.eye(len(groups), dtype=bool)
    for rate in criterion.rates(adverse=standard.adverse):
        down, up = _reach(measure_of, rate, groups)
        if isinstance(gap, RatioGap):
            value = measure_of(rate).value
            if standard.adverse != criterion.definition.of_bad_result:
                value, down, up = 1 - value, up, down
            with np.errstate(divide="ignore", invalid="ignore"):
                kept = np.nan_to_num(np.outer(value / (value + up), 1 - down / value))
            widest = 1 - (1 - high) * kept
        else:
            widest = high + up[:, None] + down
        if (widest[others] > gap.tolerance).any():
            lacking = matter & np.array([one.share > 0 for one in groups])
            return replace(gap.unsettled(), unscored=tuple(compress(tally.names, lacking)))
    return gap


def _reach(measure_of: MeasureOf, rate: str, groups: Sequence[Unscored]) -> tuple[np.ndarray, np.ndarray]:
    """How far each group's rate or mean could fall, and how far it could rise."""
    among, share = MEASURES[rate].among, np.array([one.share for one in groups])
    if among == Who.POSITIVE:
        share = np.array([one.of_positives for one in groups])
    elif among == Who.NEGATIVE:
        share = np.array([one.of_negatives for one in groups])
    elif among != Who.EVERYONE:
        # At worst all of them get the decision that this rate is among.
        selected = measure_of("selection_rate").value
        decided = (1 - share) * np.nan_to_num(selected if among == Who.SELECTED else 1 - selected)
        share = share / np.where(share > 0, decided + share, 1)
    return measure_of(rate).reach(share)
