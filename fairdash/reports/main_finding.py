"""What to say first: the worst clear finding anywhere in what was set up, and each attribute's own."""

from dataclasses import dataclass, replace

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.full_audit import FullAudit, Look
from fairdash.prose import capital, lower_first, sentences
from fairdash.reports.breakdown.summary import time_finding
from fairdash.reports.cases.views import survival_finding
from fairdash.reports.figures import text_table
from fairdash.reports.findings import explanation, headline, leading_criterion, telling_ratios, worse_off
from fairdash.reports.tables import criterion_row


@dataclass(frozen=True, eq=False)
class MainFinding:
    """What to say first: the `lead`, the `context` that follows it, and the `audit` shown with them.

    The lead `is_of_a_change` over time where no gap clearly fails, and is about `elsewhere` if only that does.
    """

    lead: str
    context: str
    audit: Audit
    is_of_a_change: bool = False
    elsewhere: Look | None = None

    @property
    def pictured(self) -> Audit:
        """The audit with the lead's own figures, if it has the same groups, so that they keep their colours."""
        if self.elsewhere is not None and self.elsewhere.audit.tally.keys == self.audit.tally.keys:
            return self.elsewhere.audit
        return self.audit

    @property
    def whose_picture(self) -> str:
        """To follow the picture's title, where the lead is about only some of the people."""
        if self.elsewhere is None or self.elsewhere.regroups:
            return ""
        return ", taking everyone together" if self.pictured is self.audit else f" {self.elsewhere.where}"

    @property
    def whose_criteria(self) -> str:
        """To follow the titles of the `audit`'s criteria, in the same case."""
        return ", overall" if self.whose_picture else ""


def _leading_gap(audit: Audit) -> Gap:
    return audit.criteria[leading_criterion(audit)]


def _worst_criterion(audit: Audit) -> Criterion:
    """Of those that can lead the finding, the first with the worst verdict."""
    order = Verdict.FAILS, Verdict.INCONCLUSIVE, Verdict.HOLDS, Verdict.UNDEFINED
    criteria = leading_criterion(audit), *audit.task.core, *telling_ratios(audit)
    return min(criteria, key=lambda criterion: order.index(audit.criteria[criterion].verdict))


def worst_verdict(audit: Audit) -> Verdict:
    return audit.criteria[_worst_criterion(audit)].verdict


def _severity(audit: Audit) -> tuple[bool, bool, bool, float, float]:
    """Failures first. Among those a gap in points comes before a ratio, as within one audit."""
    gap, criterion = _leading_gap(audit), leading_criterion(audit)
    failing, doubtful = (gap.verdict == verdict for verdict in (Verdict.FAILS, Verdict.INCONCLUSIVE))
    return failing, doubtful, criterion in audit.task.core, *gap.severity


def first_shown(full: FullAudit) -> Audit:
    """Crossed groups are small, so it is the attribute that fares worst alone, unless only the crossing fails."""
    alone = max(full.attributes, key=_severity, default=full.whole)
    return full.whole if _fails(full.whole) and not _fails(alone) else alone


def _fails(audit: Audit) -> bool:
    return _leading_gap(audit).verdict == Verdict.FAILS


def worst_failure(full: FullAudit) -> Look | None:
    failing = (
        look for look in full.looks() if look.gap(leading_criterion(look.audit)).verdict == Verdict.FAILS
    )
    return max(failing, key=lambda look: _severity(look.audit), default=None)


def main_finding(full: FullAudit, shown: Audit | None = None) -> MainFinding:
    """It is about the `shown` audit, unless that has no clear failure and another look has."""
    shown, worst = shown or first_shown(full), worst_failure(full)
    found, parts = _worst_first(full, shown, worst), full.breakdown
    found = replace(found, context=sentences(found.context, survival_finding(full, shown)))
    if parts is None or not parts.still_changed:
        return found
    change = time_finding(parts, parts.watched)[0]
    if worst is None:
        return MainFinding(change, sentences(found.lead, found.context), shown, is_of_a_change=True)
    return replace(found, context=sentences(found.context, change))


def _worst_first(full: FullAudit, shown: Audit, worst: Look | None) -> MainFinding:
    own = sentences(worse_off(shown), headline(shown))
    if worst is None or worst.audit is shown:
        return MainFinding(own, explanation(shown), shown)
    there = f"{capital(worst.where)}, {lower_first(sentences(worse_off(worst.audit), headline(worst.audit)))}"
    if _fails(shown):
        wider = f"The widest clear gap is {worst.where}: {lower_first(headline(worst.audit))}"
        return MainFinding(own, sentences(explanation(shown), wider), shown)
    here = (
        f"By {shown.standard.words.columns(shown.tally.columns)}"
        if full.attributes
        else "Taking everyone together"
    )
    return MainFinding(
        there, f"{here}, {lower_first(headline(shown))} {explanation(shown)}", shown, elsewhere=worst
    )


def groupings(full: FullAudit) -> dict[str, Audit]:
    """Each attribute alone and then their crossing, by name."""
    audits, words = (*full.attributes, full.whole), full.whole.standard.words
    return {words.columns(one.tally.columns, " \N{MULTIPLICATION SIGN} "): one for one in audits}


def attributes_table(full: FullAudit) -> pd.DataFrame:
    """The criterion with the worst verdict for each attribute, and for the crossing."""
    return text_table(
        {"Groups by": name, **criterion_row(audit, _worst_criterion(audit))}
        for name, audit in groupings(full).items()
    )
