"""The tabs of the Metrics page."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.classes import by_class
from fairdash.analysis.regrouping import audit_by
from fairdash.analysis.repeats import dates_of
from fairdash.charts import scores
from fairdash.charts.groups import heat_map, rate_by_group
from fairdash.criteria import Criterion
from fairdash.glossary import define
from fairdash.reports import audit_views as views
from fairdash.reports.certainty import how_sure
from fairdash.reports.findings import four_fifths_finding, headline, in_people, leading_rate, two_ratios
from fairdash.reports.tables import confusion_matrix, groups_table, numbers_table
from fairdash.task import AMOUNTS, RANKING
from fairdash.ui import amounts, controls, elements, state
from fairdash.ui.breakdown.funnel import funnel
from fairdash.ui.breakdown.over_time import over_time
from fairdash.ui.downloads import download_csv
from fairdash.ui.estimated import estimates
from fairdash.ui.like_with_like import like_with_like
from fairdash.ui.pay import gaps_in_per_cent
from fairdash.ui.ranking.views import along
from fairdash.ui.reference import against_reference
from fairdash.ui.rendering import render
from fairdash.ui.tab_bar import Tabs, View
from fairdash.ui.text import md


def tabs_for(analysis: Analysis) -> Tabs:
    """The tabs that this analysis has the columns for, which are six at most."""
    if analysis.audit.is_estimated:
        return {
            "Estimates": estimates,
            "Rates": _rates,
            "Against a reference": against_reference,
            "Like with like": like_with_like,
        }
    labelled = analysis.tally.labelled and not analysis.audit.standard.selective_outcomes
    scored, outcome, task = analysis.has_scores, analysis.usable_rows.outcome, analysis.task
    has_amounts, recorded = task == AMOUNTS, analysis.settings.has_recorded_amounts
    figures = f"{task.units.noun.capitalize()}s"
    same = "At the same amount" if recorded else "At the same prediction"
    views = [
        ("Gaps in per cent", "Gaps in per cent", gaps_in_per_cent, recorded and not analysis.audit.paired),
        (figures, figures, _rates, True),
        (figures, "Distributions", amounts.distributions, has_amounts),
        (figures, "Right and wrong", _confusion, labelled and not has_amounts),
        (figures, "Each class", _classes, outcome is not None and len(outcome.classes) > 2),
        (figures, "Two attributes", _crossed, True),
        ("Against a reference", "Against a reference", against_reference, True),
        ("Along the list", "Along the list", along, task == RANKING),
        (same, same, amounts.same_prediction, has_amounts),
        ("Scores", "Scores", _distributions, scored),
        ("Scores", "ROC curves", _roc, labelled and scored),
        ("Scores", "Calibration", _calibration, labelled and scored),
        ("Like with like", "Like with like", like_with_like, True),
        ("Over time", "Over time", over_time, bool(dates_of(analysis.people, analysis.settings))),
        ("Funnel", "Funnel", funnel, not (has_amounts or analysis.audit.paired)),
    ]
    tabs: dict[str, dict[str, View]] = {}
    for tab, title, draw, possible in views:
        if possible:
            tabs.setdefault(tab, {})[title] = draw
    return tabs


def _rates(analysis: Analysis) -> None:
    audit = analysis.audit
    picture, side = st.columns([3, 1], gap="medium")
    with side:
        rate = controls.rate_picker(audit, key="metrics-rate", default=leading_rate(audit))
        st.caption(md(f"The {audit.standard.words.share(rate)}."), help=md(define(rate)))
    with picture:
        elements.chart(rate_by_group(audit, rate), alt="The chosen rate for each group, with its interval")
    text, numbers = state.cached(
        "metric tables",
        analysis.view,
        lambda: (
            groups_table(audit, every_measure=True, with_auc=analysis.has_scores),
            numbers_table(audit, with_auc=analysis.has_scores),
        ),
    )
    # Groups go across while they fit, since there are more figures than groups.
    across = text.set_index("Group").T.rename_axis(index="Figure (95% interval)", columns=None)
    elements.table(across.reset_index(allow_duplicates=True) if len(text) <= 6 else text)
    if not audit.lacks(Criterion.FOUR_FIFTHS):
        st.markdown(
            md(f"{four_fifths_finding(audit)} {two_ratios(audit)}".strip()),
            help=md(define("four_fifths_rule")),
        )
    download_csv(numbers, "metrics")


def _classes(analysis: Analysis) -> None:
    audits = state.cached("classes", analysis.view, lambda: by_class(analysis))
    if not audits:
        st.info(
            "This needs a predicted class for each person: a decision column, or a model of all the classes."
        )
        return
    st.caption(
        "Each person's likeliest class, the class with the clearest gap first. Intervals hold across classes."
    )
    render(views.classes_view(audits))
    name = st.selectbox("Rates for the class", list(audits))
    elements.table(groups_table(audits[name]))


def _confusion(analysis: Analysis) -> None:
    audit = analysis.audit
    st.caption("Each group's confusion matrix: how many people got each kind of right and wrong decision.")
    shown = controls.group_picker(audit, key="confusion", most=12)
    for start in range(0, len(shown), 3):
        for group, place in zip(shown[start : start + 3], st.columns(3), strict=False):
            with place.container(border=True):
                st.markdown(f"**{md(audit.groups[group].name)}**")
                elements.table(confusion_matrix(audit, group))


def _distributions(analysis: Analysis) -> None:
    selected = md(analysis.standard.words.selected)
    st.caption(f"How each group's scores are spread. Those at or above the threshold are {selected}.")
    shown = controls.group_picker(analysis.audit, key="curves")
    elements.chart(scores.distributions(analysis.audit, shown), alt="The spread of scores in each group")


def _roc(analysis: Analysis) -> None:
    st.caption(
        "Each curve shows a group's two error rates at every threshold, and the mark shows the present one. "
        "Nearer the top left is better; the dotted line is guessing. The Rates tab has each AUC with its interval."
    )
    shown = controls.group_picker(analysis.audit, key="curves")
    elements.chart(scores.roc_curves(analysis.audit, shown), alt="Each group's ROC curve")


def _calibration(analysis: Analysis) -> None:
    audit, criterion = analysis.audit, Criterion.CALIBRATION
    finding = f"{in_people(audit, criterion)} {how_sure(audit, criterion)}"
    st.markdown(f"{elements.badge(audit.criteria[criterion].verdict)} {md(finding)}")
    st.caption(
        "If a score means the same in every group, the lines coincide. Whiskers are 95% intervals.",
        help=md(define("calibration")),
    )
    shown = controls.group_picker(analysis.audit, key="curves")
    elements.chart(scores.calibration(audit, shown), alt="Outcomes at each score, for each group")


def _crossed(analysis: Analysis) -> None:
    first, *others = analysis.settings.protected
    names = list(dict.fromkeys([*others, *controls.other_columns(analysis, but=(first,))]))
    left, right = st.columns(2)
    second = left.selectbox(f"Cross {md(first)} with", names, 0 if others else None)
    with right:
        rate = controls.rate_picker(analysis.audit, key="crossed-rate")
    if second is None:
        st.info("Choose a second attribute. A gap can hide where two meet, even if each alone shows none.")
        return
    audit = state.cached("crossed", (analysis.view, second), lambda: audit_by(analysis, (first, second)))
    st.markdown(md(headline(audit)))
    elements.chart(
        heat_map(audit, rate), alt="A heat map of the rate for each crossing of the two attributes"
    )
