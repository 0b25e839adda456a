"""Which gap is explained: whose, against whom, and in what."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.analysis.judging import CandidateEvaluation
from fairdash.criteria import Criterion
from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.metrics.amounts import averaged
from fairdash.metrics.audit import Audit
from fairdash.metrics.decisions import chances
from fairdash.metrics.reference import group_position
from fairdash.metrics.two_groups import LEAST_PEOPLE, TwoGroups
from fairdash.policy import Policy
from fairdash.prose import listed
from fairdash.rates import MEASURES, RateDefinition, Who


@dataclass(frozen=True)
class GapSubject:
    """One `group` against its `reference`, both by position, in a `rate` or a mean, which may be of the `log`."""

    group: int
    reference: int
    rate: str
    log: bool = False

    @classmethod
    def of(
        cls, audit: Audit, criterion: Criterion, group: str | None = None, *, log: bool = False
    ) -> "GapSubject":
        """By default the worse off of the criterion's clearest pair, against the audit's reference.

        Where that is the group itself, and nobody chose it, the best-off group takes its place.
        """
        if log:
            audit.task.require_amounts("A logarithm")
        clearest, names = audit.criteria[criterion].clearest, audit.tally.names
        rate = audit.task.parity_rate
        if clearest and clearest[0] in MEASURES and not log:
            rate = clearest[0]
        ranked = _from_worst_off(audit, rate)
        if len(ranked) < 2 or audit.roster.reference is None:
            raise InputError(
                f"A gap can be split only between two known groups of {LEAST_PEOPLE} people or more. Add rows, or "
                "merge groups."
            )
        reference, chosen = audit.roster.reference, audit.chosen_position
        if group is None:
            others = [at for at in ranked if at != chosen]
            in_pair = [at for at in others if clearest and names[at] in clearest[1:]]
            position = [*in_pair, *others][0]
        else:
            position = _named(audit, group)
        if position == reference:
            reference = next(at for at in reversed(ranked) if at != position)
        return cls(position, reference, rate, log)

    def people(self, result: CandidateEvaluation) -> TwoGroups:
        """Those of the two groups whom the rate is a share of."""
        policy, row = result.candidate.policy, MEASURES[self.rate]
        data = result.audited_rows if row.needs_outcomes else result.decided_rows
        two = TwoGroups.among(data, self.group, self.reference)
        among = _is(row.among, two.data, policy)
        if not np.isin(among, (0, 1)).all():
            # Under a lottery, only a share of a row's people are selected.
            two = replace(two, data=replace(two.data, counts=two.data.row_counts * among))
        two = two.take(among > 0)
        for position, people in zip((self.reference, self.group), two.people, strict=True):
            if people < LEAST_PEOPLE:
                raise InputError(
                    f'Under {LEAST_PEOPLE} people in "{data.groups.names[position]}" are behind this '
                    f"{row.units.noun}, which is too few to split the gap. Choose another group, or merge groups."
                )
        return two

    @property
    def is_of_results(self) -> bool:
        """Whether it averages what the system gives. Precision averages the outcomes of those whom it selects."""
        return MEASURES[self.rate].among not in (Who.SELECTED, Who.NOT_SELECTED)

    def figures(self, data: Dataset, policy: Policy) -> np.ndarray:
        """What each row adds to its group's rate or mean."""
        row = MEASURES[self.rate]
        if isinstance(row, RateDefinition):
            return _is(row.counted, data, policy)
        amounts = averaged(data)[self.rate]
        assert amounts is not None
        if not self.log:
            return amounts
        if (amounts <= 0).any():
            raise InputError(
                "Some amounts are 0 or less, and have no logarithm. Leave those rows out, or explain the amounts "
                "themselves.",
                option=("where", "log"),
            )
        return np.log(amounts)


def _is(who: Who, data: Dataset, policy: Policy) -> np.ndarray:
    """Each row's chance of being among these people."""
    if who == Who.EVERYONE:
        return np.ones(len(data))
    selected = chances(data, policy)
    positive = np.zeros(len(data), dtype=int) if data.labels is None else data.labels.astype(int)
    unless_selected, if_selected = np.reshape(who.value, (2, 2))[positive].T
    return unless_selected * (1 - selected) + if_selected * selected


def _from_worst_off(audit: Audit, rate: str) -> list[int]:
    """The known groups with enough people behind the rate. Small ones count only where under two are large."""
    measure = audit.measure(rate)
    usable = audit.roster.known & (measure.denominator >= LEAST_PEOPLE)
    if (usable & audit.counted).sum() > 1:
        usable &= audit.counted
    higher_is_worse = MEASURES[rate].direction.higher_is_worse(adverse=audit.adverse)
    if higher_is_worse is None:
        higher_is_worse = audit.adverse or rate == "mean_absolute_error"
    order = np.argsort(-measure.value if higher_is_worse else measure.value, kind="stable")
    return order[usable[order]].tolist()


def _named(audit: Audit, group: str) -> int:
    position = group_position(audit.tally, group)
    if position is None:
        raise InputError(
            f'There is no group "{group}". Choose one of {listed(audit.tally.names, limit=20)}.',
            option="group",
        )
    if position == audit.chosen_position:
        raise InputError(
            f'"{group}" is the reference, so it has no gap. Choose another group or another reference.',
            option=("group", "reference"),
        )
    return position
