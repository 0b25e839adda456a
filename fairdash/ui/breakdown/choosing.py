"""What the tabs share: changing the segments, and picking the criterion."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import Criterion
from fairdash.metrics.breakdown.breakdown import Breakdown
from fairdash.ui import inputs, state
from fairdash.ui.text import md


def divided(analysis: Analysis, **changes: Any) -> Analysis:
    """The analysis with these settings. Segments that cannot be made are refused now."""
    changed = analysis.with_settings(**changes)
    _ = changed.full_audit.breakdown
    return changed


def breakdown_of(analysis: Analysis) -> Breakdown | None:
    return state.cached("breakdown", analysis.view, lambda: analysis.full_audit.breakdown)


def criterion_picker(
    analysis: Analysis, among: Sequence[Criterion], start: Criterion, *, key: str
) -> Criterion:
    offered = [criterion for criterion in among if not analysis.audit.lacks(criterion)]
    return inputs.kept(
        st.selectbox,
        "Criterion",
        offered,
        key=f"{key}-criterion-{len(offered)}-{offered[0]}",
        start=start,
        format_func=state.analysis().standard.words.title,
    )


def tell(finding: str, more: str) -> None:
    st.markdown(f"**{md(finding)}** {md(more)}")
