"""What a confirmed subgroup means: does it carry a protected group's gap, or only show the model at work?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.conditions import rows_meeting
from fairdash.diagnosis.levels import levels_of
from fairdash.diagnosis.subgroups.confirmation import Confirmed, SubgroupTest
from fairdash.diagnosis.subgroups.harms import NOTABLE_RATIO, Harm, follows_outcomes
from fairdash.diagnosis.subgroups.plan import Plan
from fairdash.diagnosis.subgroups.significance import stratified_z
from fairdash.metrics.decisions import shares_by
from fairdash.metrics.intervals import ALPHA, wilson

# In standard errors.
_CLEARLY = 3.0
_SCORE_BANDS = 10


@dataclass(frozen=True)
class Tilt:
    """A protected group that suffers this harm more, and its share of the subgroup and of everyone else."""

    group: str
    inside: float
    outside: float


def _columns(found: Confirmed) -> set[str]:
    return {condition.column for condition in found.candidate.conditions}


def tilt_of(plan: Plan, found: Confirmed) -> Tilt | None:
    """The harmed group that is most clearly commoner inside, unless the rule itself names the attribute."""
    data, inside = plan.confirming, found.rows
    mass, groups = data.mass, data.groups
    if _columns(found) & set(groups.columns):
        return None
    others, own = (
        np.bincount(groups.codes, mass * rows, len(groups)) / (mass @ rows) for rows in (~inside, inside)
    )
    sizes, alpha = shares_by(data, inside, 2, inside).effective_size, ALPHA / len(groups)
    surely = wilson(own.clip(0, 1), sizes[1], alpha)[0] - wilson(others.clip(0, 1), sizes[0], alpha)[1]
    # A majority cannot grow by a quarter, so there it is the rest that must shrink as much.
    large = (own >= NOTABLE_RATIO * others) | (1 - others >= NOTABLE_RATIO * (1 - own))
    for group in sorted(np.flatnonzero(large & (surely > 0)), key=lambda group: -surely[group]):
        trial = SubgroupTest.of(data, found.candidate.harm, groups.codes == group, adverse=plan.adverse)
        if stratified_z(*trial.table()) > _CLEARLY:
            return Tilt(groups.names[group], float(own[group]), float(others[group]))
    return None


def _turns_on_attribute(plan: Plan, found: Confirmed) -> bool:
    """Whether the rule names a protected attribute, and its people fare worse than those who meet only the rest."""
    data, candidate = plan.confirming, found.candidate
    rest = [condition for condition in candidate.conditions if condition.column not in data.groups.columns]
    if len(rest) in (0, len(candidate.conditions)):
        return not rest
    alike = rows_meeting(data.frame, rest)
    trial = SubgroupTest.of(
        data.without_columns().take(alike), candidate.harm, found.rows[alike], adverse=plan.adverse
    )
    return stratified_z(*trial.table()) > _CLEARLY


def is_favoured(plan: Plan, found: Confirmed) -> bool:
    """Whether most of its excess errors give the beneficial decision."""
    harm, data = found.candidate.harm, plan.confirming
    beneficial = Harm.FALSE_NEGATIVES if plan.adverse else Harm.FALSE_POSITIVES
    if harm != Harm.ERRORS:
        return harm == beneficial
    assert data.labels is not None
    rates, _ = SubgroupTest.of(data, harm, found.rows, adverse=plan.adverse).table()
    people = np.bincount(data.labels[found.rows], data.mass[found.rows], 2)
    false_positives, false_negatives = np.nan_to_num(people * (rates[:, 1] - rates[:, 0]))
    return bool(false_negatives > false_positives if plan.adverse else false_positives > false_negatives)


def unexplained_harm(plan: Plan, found: Confirmed) -> float:
    """How much worse its people are treated than their scores and outcomes explain, as a share. 0 unless it is clear.

    With outcomes this is an outcome test (Becker 1957): among people who got the harmful decision at like scores, how
    much more often its own merited the other. Without outcomes, it is how much more often they got it at like scores.
    """
    data = plan.confirming
    assert data.scores is not None
    harmed = data.scores if plan.adverse else 1 - data.scores
    if data.labels is not None:
        rows, hits = harmed >= 0.5, data.labels != plan.adverse
    elif plan.scores is not None:
        rows, hits = np.ones(len(data), dtype=bool), harmed
    else:
        return 0.0
    bands = np.zeros(len(data), dtype=int)
    if plan.scores is not None and rows.any():
        bands[rows] = levels_of(pd.Series(plan.scores[rows]), data.mass[rows], most=_SCORE_BANDS).codes
    table = shares_by(data, np.where(rows, 2 * bands + found.rows, -1), 2 * (bands.max() + 1), hits)
    rates, sizes = table.rate.reshape(-1, 2), np.nan_to_num(table.effective_size).reshape(-1, 2)
    if stratified_z(rates, sizes) <= _CLEARLY:
        return 0.0
    both = (sizes > 0).all(axis=1)
    return float(np.average(rates[both, 1] - rates[both, 0], weights=sizes[both, 1]))


def is_expected(plan: Plan, found: Confirmed) -> bool:
    """Whether it shows only that the model follows the outcomes or, without outcomes, its own inputs."""
    data, inside = plan.confirming, found.rows
    assert data.scores is not None
    if _turns_on_attribute(plan, found):
        return False
    if data.labels is None:
        return _columns(found) <= {*plan.inputs, *data.groups.columns}
    outcomes, selection = (shares_by(data, inside, 2, hits) for hits in (data.labels, data.scores))
    if abs(stratified_z(outcomes.rate[None], outcomes.effective_size[None])) < _CLEARLY:
        return False
    by_outcome = shares_by(data, data.labels * 2 + inside, 4, data.scores).rate.reshape(2, 2)
    return bool(follows_outcomes(np.diff(outcomes.rate), np.diff(selection.rate), np.diff(by_outcome))[0])
