"""What an explorer may hold.

Small groups go before anything is counted, so no subtraction brings them back. They still count in the verdict
of each option, which is the one that every document gives.
"""

from dataclasses import replace
from functools import cache
from itertools import compress
from typing import Any

from fairdash.criteria import Criterion
from fairdash.errors import InputError
from fairdash.metrics.audit import Audit
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.tally import Tally
from fairdash.reports.drawing.scene import Plain, verdicts
from fairdash.reports.drawing.shown import Shown

WARNING = (
    f"The file holds counts by group, score and outcome, never rows. Of a group under {SMALL_GROUP} it holds "
    "only the name and size, and it counts in the verdicts. It is not anonymous: a small count can still give a "
    "person away, as when only one member of a group has a very high score. Share it only with those who may "
    "see such figures."
)


class LargeGroups:
    """The groups that have at least `SMALL_GROUP` people to judge, and the sizes of the others."""

    def __init__(self, baseline: Shown) -> None:
        tally = baseline.whole.tally
        self.kept = (tally.totals[0].sum(axis=1).round(6) >= SMALL_GROUP).tolist()
        if sum(self.kept) < 2:
            raise InputError(
                f"An explorer needs two groups of at least {SMALL_GROUP} people, and this analysis has "
                f"{sum(self.kept)}. Merge groups, or add rows."
            )
        sizes = baseline.everyone.totals[0].sum(axis=1).tolist()
        self.others = list(compress(zip(tally.names, sizes, strict=True), [not kept for kept in self.kept]))
        self.any_other_known = any(
            baseline.whole.roster.known[at] for at, kept in enumerate(self.kept) if not kept
        )
        # Audits of one tally must go on sharing one, since that is how their scores are known to be the same.
        self.tally = cache(self._tally)

    def _tally(self, tally: Tally) -> Tally:
        persons = tally.by_person and replace(
            tally.by_person,
            scores=tuple(compress(tally.by_person.scores, self.kept)),
            steps=tuple(compress(tally.by_person.steps, self.kept)),
            persons=tally.by_person.persons[self.kept],
        )
        inner: dict[str, Any] = {
            name: self.tally(one) for name, one in vars(tally).items() if isinstance(one, Tally)
        }
        return replace(
            tally,
            by_person=persons,
            keys=tuple(compress(tally.keys, self.kept)),
            steps=tuple(compress(tally.steps, self.kept)),
            **inner,
        )

    def _audit(self, audit: Audit) -> Audit:
        tally, chosen = self.tally(audit.tally), audit.chosen_reference
        standard = replace(audit.standard, reference=chosen if chosen in tally.names else None)
        return Audit.of(tally, audit.policy, standard)

    def withholds(self, audit: Audit, criterion: Criterion) -> bool:
        """Whether one of the other groups counts in the gap, which would tell its rate."""
        compared = audit.criteria[criterion].compared.values()
        return any(name in names for names in compared for name, _ in self.others)

    def verdicts(self, audit: Audit) -> Plain:
        """Of an audit of all the groups, without the figures that it `withholds`."""
        no_figures = dict.fromkeys(("gap", "low", "high"))
        return {
            name: found | no_figures if self.withholds(audit, Criterion(name)) else found
            for name, found in verdicts(audit).items()
        }

    def of(self, shown: Shown) -> Shown:
        """The candidate as if the other groups did not exist."""
        return Shown(
            shown.name,
            self._audit(shown.whole),
            self._audit(shown.after),
            self._audit(shown.before),
            self.tally(shown.everyone),
            self.tally(shown.known),
            shown.moves and tuple(compress(shown.moves, self.kept)),
        )
