"""Which groups an explorer draws.

Small groups go before anything is counted, so no subtraction brings them back. They still count in the verdict
of each option, which is the one that every document gives.
"""

from itertools import compress

from fairdash.criteria import Criterion
from fairdash.errors import InputError
from fairdash.metrics.audit import Audit
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.disclosure.layers import with_own_small
from fairdash.metrics.eligibility import too_few
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.reports.drawing.scene import Plain, verdicts
from fairdash.reports.drawing.shown import ThresholdControlData

_ERROR_RATES = ("true_positive_rate", "false_positive_rate")


def warning(min_cell: int) -> str:
    counts = (
        f"No count of under {min_cell} people can be worked out from it, so some thresholds are approximate. It is "
        "not anonymous: everyone in a stretch of scores may have the same outcome."
        if min_cell > 1
        else "It is not anonymous: a small count can give a person away."
    )
    return f"The file holds counts by group, score and outcome, never rows. {counts}"


_MOST_ERROR = 0.02


class LargeGroups:
    """The groups that are drawn, and the sizes of the others."""

    def __init__(self, baseline: ThresholdControlData, min_cell: int) -> None:
        tally, least = baseline.whole.tally, max(SMALL_GROUP, min_cell)
        people = tally.totals[0].round(6)
        self.min_cell = min_cell
        self.kept = (people.sum(axis=1) >= least) & ~too_few(people, min_cell).any(axis=1)
        self.rule = f"under {least} to judge"
        if tally.labelled and min_cell > 1:
            self.rule += f", or under {min_cell} with one of the outcomes"
        if self.kept.sum() < 2:
            raise InputError(
                f"An explorer needs two groups of at least {least} people, and this analysis has {self.kept.sum()}. "
                f"It cannot draw a group with {self.rule}. Merge groups, or add rows."
            )
        sizes = baseline.everyone.totals[0].sum(axis=1).tolist()
        self.others = list(compress(zip(tally.names, sizes, strict=True), ~self.kept))
        self.any_other_known = bool((baseline.whole.roster.known & ~self.kept).any())

    def judging(self, audit: Audit) -> Audit:
        """An audit of all the groups, in which a rate on too few people sets no verdict."""
        return with_own_small(Suppression(self.min_cell), audit, (audit.task.parity_rate, *_ERROR_RATES))

    def withholds(self, audit: Audit, criterion: Criterion) -> bool:
        """Whether one of the other groups counts in the gap, which would tell its rate."""
        gap = self.judging(audit).criteria[criterion]
        return gap.suppressed or any(
            name in names for names in gap.compared.values() for name, _ in self.others
        )

    def verdicts(self, audit: Audit, merged: Audit | None) -> Plain:
        """Of an audit of all the groups. Where the counts are `merged`, so are the gaps, or they would undo that.

        A merged gap that is far from the true one is withheld.
        """
        found = verdicts(self.judging(audit))
        for name, own in found.items():
            withheld = self.withholds(audit, Criterion(name))
            if merged is not None:
                near = merged.criteria[Criterion(name)].gap
                withheld = withheld or near is None or abs(near - own["gap"]) > _MOST_ERROR
            if withheld or merged:
                gap = None if withheld or merged is None else merged.criteria[Criterion(name)]
                own |= {part: gap and getattr(gap, part) for part in ("gap", "low", "high")}
        return found
