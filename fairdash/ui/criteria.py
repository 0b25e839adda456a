"""The criteria as cards, and the guide to choosing among them."""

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
from fairdash.reports.findings import first_criteria, gap_setters, leading_criterion, what_is_compared
from fairdash.ui import controls, elements
from fairdash.ui.text import md


def criteria_cards(audit: Audit) -> None:
    """Three criteria, and the others folded under a line that gives their verdicts."""
    first = first_criteria(audit)
    _cards(audit, first)
    others = [criterion for criterion in audit.criteria if criterion not in first]
    if not others or audit.standard.words.are_recorded:
        return
    verdicts = " &nbsp; ".join(f"{c.words} {elements.badge(audit.criteria[c].verdict)}" for c in others)
    with st.expander(f"More criteria: {verdicts}", expanded=leading_criterion(audit) in others):
        _cards(audit, others)


def _cards(audit: Audit, criteria: Sequence[Criterion]) -> None:
    gaps = [audit.criteria[criterion] for criterion in criteria]
    end = gauge_end((gap for gap in gaps if not isinstance(gap, RatioGap)), audit.tolerance, audit.task.units)
    for criterion, gap, place in zip(criteria, gaps, st.columns(len(gaps), border=True), strict=True):
        with place.container(gap="xsmall"):
            meaning = how_sure(audit, criterion)
            tip = f"{md(define(criterion))}\n\n{md(meaning)}"
            st.markdown(
                f"**{md(audit.standard.words.title(criterion))}** {elements.badge(gap.verdict)}", help=tip
            )
            if gap.verdict == Verdict.UNDEFINED:
                st.text(meaning)
                continue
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
            scale = "" if isinstance(gap, RatioGap) else gauge(gap, audit.tolerance, end)
            figure = f'<p class="fd-figure">{gap_text(gap).figure}</p>'
            st.html(f'<div class="fd-card">{figure}{first}{scale}{"".join(rest)}</div>')


def guide(analysis: Analysis) -> None:
    """Choosing the criterion that the finding leads with."""
    usable = [criterion for criterion in Criterion if analysis.audit.judges(criterion)]
    now = analysis.settings.lead_with
    with st.popover("Which criterion fits my case?", width="stretch"):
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
