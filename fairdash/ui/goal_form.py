"""The inputs for a goal, which Retrain and Alternatives share: the criterion, the allowed gap and the volume."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import Criterion
from fairdash.glossary import GLOSSARY, define
from fairdash.goal import Goal
from fairdash.ui import inputs
from fairdash.ui.text import md


def goal_for_criterion(
    analysis: Analysis, first: Goal, usual: Callable[[Criterion], Goal], *, key: str
) -> Goal:
    """Offer the criteria, starting on the `first` goal's. Any other gets its `usual` goal."""
    criteria = [
        criterion
        for criterion in Criterion
        if criterion.definition.optimizable
        and (analysis.audit.has_usable_outcomes or not criterion.definition.needs_outcomes)
    ]
    start = first.criterion if first.criterion in criteria else criteria[0]
    chosen = inputs.kept(
        st.selectbox,
        "Criterion",
        criteria,
        format_func=lambda criterion: GLOSSARY[criterion].title,
        help="\n\n".join(f"**{GLOSSARY[c].title}.** {define(c)}" for c in criteria),
        key=f"{key} criterion {len(criteria)} {start}",
        start=start,
        width=210,
    )
    return first if chosen == first.criterion else usual(chosen)


def with_allowed_gap(goal: Goal, *, key: str) -> Goal:
    style: dict[str, Any] = {"format": "%g", "width": 180, "key": f"{key} gap {goal.by_ratio} {goal.max_gap}"}
    if goal.by_ratio:
        start, tip = round(1 - goal.max_gap, 6), define("four_fifths")
        ratio = inputs.kept(
            st.number_input, "Lowest allowed ratio", 0.01, 1.0, step=0.05, help=tip, start=start, **style
        )
        return replace(goal, max_gap=round(1 - ratio, 8))
    start, tip = round(100 * goal.max_gap, 6), define("allowed_gap")
    points = inputs.kept(
        st.number_input, "Allowed gap, in points", 0.0, 99.0, step=0.5, help=tip, start=start, **style
    )
    return replace(goal, max_gap=round(points / 100, 8))


def with_volume(analysis: Analysis, goal: Goal, *, key: str) -> Goal:
    label = md(f"Keep today's number {analysis.standard.words.selected}")
    tip = "Untick it to look for the highest accuracy instead. With a rare outcome, that favours selecting fewer."
    same = inputs.kept(
        st.checkbox, label, key=f"{key} same rate {goal.same_rate}", start=goal.same_rate, help=tip
    )
    return replace(goal, same_rate=same)
