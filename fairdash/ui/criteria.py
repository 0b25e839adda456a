"""The criteria as a row and as cards, and the guide to choosing among them."""

import html
from collections.abc import Sequence

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import Criterion
from fairdash.glossary import define
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import RatioGap, Verdict
from fairdash.prose import listed
from fairdash.reports.certainty import how_sure, kind_of_doubt
from fairdash.reports.drawing.pictures import gauge, gauge_end
from fairdash.reports.figures import gap_text
from fairdash.reports.findings import (
    criteria_at_a_glance,
    criteria_that_apply,
    gap_setters,
    leading_criterion,
    what_is_compared,
)
from fairdash.reports.main_finding import MainFinding
from fairdash.ui import controls, elements
from fairdash.ui.text import md

_ACROSS = 3


def criteria_row(found: MainFinding) -> None:
    """A verdict and a figure for each of the main criteria that apply, under those of any failing part."""
    audit, failing = found.audit, found.elsewhere
    words = audit.standard.words
    if failing:
        criterion = leading_criterion(failing.audit)
        title = md(f"{words.title(criterion)} {failing.where}")
        st.container(border=True).markdown(
            f"**{title}** {_verdict(failing.audit, criterion)}", help=_tip(failing.audit, criterion)
        )
    with st.container(horizontal=True, gap="xsmall", key="fd-criteria"):
        for criterion, *alike in criteria_at_a_glance(audit):
            title = " and ".join([words.title(criterion), *map(words.name, alike)]) + found.whose_criteria
            with st.container(border=True, gap=None):
                st.markdown(f"**{md(title)}**", help=_tip(audit, criterion))
                st.markdown(_verdict(audit, criterion))


def _verdict(audit: Audit, criterion: Criterion) -> str:
    gap = audit.criteria[criterion]
    return f"{elements.badge(gap.verdict)} {md(gap_text(gap))}"


def criteria_in_full(audit: Audit) -> None:
    """A card for each criterion that applies, and why the others do not, folded under a line."""
    applying = criteria_that_apply(audit)
    in_row = {criterion for alike in criteria_at_a_glance(audit) for criterion in alike}
    title = audit.standard.words.title
    verdicts = [
        f"{md(title(c))} {elements.badge(audit.criteria[c].verdict)}" for c in applying if c not in in_row
    ]
    with st.expander(" &nbsp; ".join(["Every criterion in full", *verdicts])):
        for start in range(0, len(applying), _ACROSS):
            _cards(audit, applying[start : start + _ACROSS])
        for criterion, gap in audit.criteria.items():
            if gap.verdict == Verdict.UNDEFINED and not audit.standard.words.are_recorded:
                st.caption(md(f"{title(criterion)} does not apply. {how_sure(audit, criterion)}"))


def _tip(audit: Audit, criterion: Criterion) -> str:
    return f"{md(define(criterion))}\n\n{md(how_sure(audit, criterion))}"


def _cards(audit: Audit, criteria: Sequence[Criterion]) -> None:
    gaps = [audit.criteria[criterion] for criterion in criteria]
    end = gauge_end((gap for gap in gaps if not isinstance(gap, RatioGap)), audit.tolerance, audit.task.units)
    for criterion, gap, place in zip(criteria, gaps, st.columns(len(gaps), border=True), strict=True):
        with place.container(gap="xsmall"):
            meaning = how_sure(audit, criterion)
            st.markdown(
                f"**{md(audit.standard.words.title(criterion))}** {elements.badge(gap.verdict)}",
                help=_tip(audit, criterion),
            )
            doubt = kind_of_doubt(gap)
            lines = [
                what_is_compared(gap, audit.standard.words),
                f"95% interval: {gap_text(gap).interval}",
                *gap_setters(audit, gap),
            ]
            if gap.too_small and gap.two_large:
                lines.append(f"Too few to judge: {listed(gap.too_small, limit=3)}")
            if gap.verdict == Verdict.INCONCLUSIVE and doubt in meaning:
                lines.append(doubt.capitalize())
            if criterion == Criterion.DEMOGRAPHIC_PARITY and audit.parity_hides_ratio:
                lines.append("But four fifths fails")
            first, *rest = (f"<p>{html.escape(line)}</p>" for line in lines)
            has_band = not (isinstance(gap, RatioGap) or audit.standard.any_difference_fails)
            scale = gauge(gap, audit.tolerance, end) if has_band else ""
            figure = f'<p class="fd-figure">{gap_text(gap).figure}</p>'
            st.html(f'<div class="fd-card">{figure}{first}{scale}{"".join(rest)}</div>')


def guide(analysis: Analysis) -> None:
    """Choosing the criterion that the finding leads with."""
    usable = [criterion for criterion in Criterion if analysis.audit.judges(criterion)]
    now = analysis.settings.lead_with
    with st.popover("Which criterion fits my case?"):
        st.caption(
            "When groups differ in their outcomes, no useful model meets them all. Choose by the harm that matters "
            "most, not by the verdict. The finding and the reports then lead with it."
        )
        controls.setting(
            st.radio,
            "Lead with",
            ["", *usable],
            name="lead_with",
            start=now if now in usable else "",
            stored=lambda chosen: Criterion(chosen) if chosen else None,
            format_func=lambda c: md(analysis.standard.words.title(c)) if c else "The clearest failure",
            captions=["If you have not decided.", *(f"If {c.definition.fits_when}." for c in usable)],
        )
