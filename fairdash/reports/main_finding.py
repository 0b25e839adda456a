"""What to say first: the worst clear finding anywhere in what was set up, and each attribute's own."""

from dataclasses import dataclass

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.looks import Look, looks_at
from fairdash.metrics.strata import Stratified
from fairdash.prose import capital, lower_first, sentences
from fairdash.reports.breakdown.summary import time_finding
from fairdash.reports.findings import explanation, headline, leading_criterion, telling_ratios, worse_off
from fairdash.reports.tables import criterion_row


@dataclass(frozen=True, eq=False)
class MainFinding:
    """The `lead`, the `context` that follows it, and the `audit` whose figures are shown with them."""

    lead: str
    context: str
    audit: Audit


def _leading_gap(audit: Audit) -> Gap:
    return audit.criteria[leading_criterion(audit)]


def _worst_criterion(audit: Audit) -> Criterion:
    """Of those that can lead the finding, the first with the worst verdict."""
    order = Verdict.FAILS, Verdict.INCONCLUSIVE, Verdict.HOLDS, Verdict.UNDEFINED
    criteria = leading_criterion(audit), *audit.core, *telling_ratios(audit)
    return min(criteria, key=lambda criterion: order.index(audit.criteria[criterion].verdict))


def worst_verdict(audit: Audit) -> Verdict:
    return audit.criteria[_worst_criterion(audit)].verdict


def _severity(audit: Audit) -> tuple[bool, bool, bool, float, float]:
    """Failures first. Among those a gap in points comes before a ratio, as within one audit."""
    gap, criterion = _leading_gap(audit), leading_criterion(audit)
    failing, doubtful = (gap.verdict == verdict for verdict in (Verdict.FAILS, Verdict.INCONCLUSIVE))
    return failing, doubtful, criterion in audit.core, gap.low or 0, gap.gap or 0


def first_shown(whole: Audit) -> Audit:
    """Crossed groups are small, so it is the attribute that fares worst alone, unless only the crossing fails."""
    alone = max(whole.attributes, key=_severity, default=whole)
    return whole if _leading_gap(alone).verdict != Verdict.FAILS == _leading_gap(whole).verdict else alone


def worst_failure(whole: Audit, strata: Stratified | None = None) -> Look | None:
    failing = (
        look
        for look in looks_at(whole, strata)
        if look.gap(leading_criterion(look.audit)).verdict == Verdict.FAILS
    )
    return max(failing, key=lambda look: _severity(look.audit), default=None)


def main_finding(whole: Audit, strata: Stratified | None = None, shown: Audit | None = None) -> MainFinding:
    """It is about the `shown` audit, unless that has no clear failure and another look has."""
    shown, worst = shown or first_shown(whole), worst_failure(whole, strata)
    found, parts = _worst_first(whole, shown, worst), whole.breakdown
    if parts is None or not parts.still_changed:
        return found
    change = time_finding(parts, parts.watched)[0]
    if worst is None:
        return MainFinding(change, sentences(found.lead, found.context), shown)
    return MainFinding(found.lead, sentences(found.context, change), shown)


def _worst_first(whole: Audit, shown: Audit, worst: Look | None) -> MainFinding:
    own = sentences(worse_off(shown), headline(shown))
    if worst is None or worst.audit is shown:
        return MainFinding(own, explanation(shown), shown)
    there = f"{capital(worst.where)}, {lower_first(sentences(worse_off(worst.audit), headline(worst.audit)))}"
    if _leading_gap(shown).verdict == Verdict.FAILS:
        wider = f"The widest clear gap is {worst.where}: {lower_first(headline(worst.audit))}"
        return MainFinding(own, sentences(explanation(shown), wider), shown)
    here = f"By {' and '.join(shown.tally.columns)}" if whole.attributes else "Taking everyone together"
    return MainFinding(there, f"{here}, {lower_first(headline(shown))} {explanation(shown)}", shown)


def groupings(whole: Audit) -> dict[str, Audit]:
    """Each attribute alone and then their crossing, by name."""
    return {" \N{MULTIPLICATION SIGN} ".join(one.tally.columns): one for one in (*whole.attributes, whole)}


def attributes_table(whole: Audit) -> pd.DataFrame:
    """The criterion with the worst verdict for each attribute, and for the crossing."""
    return pd.DataFrame(
        {"Groups by": name, **criterion_row(audit, _worst_criterion(audit))}
        for name, audit in groupings(whole).items()
    )
