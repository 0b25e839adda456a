"""Where a view needs a yes or no and the results are amounts: the cut in one click, and the way back."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.cutting import cut_in_two, default_cutoff, restore_regression
from fairdash.ui import inputs, state
from fairdash.ui.text import md

_BEFORE = "amounts before the cut"


def offer_cut(what: str) -> None:
    """`what` begins the sentence "... needs a yes or no"."""
    analysis, key = state.analysis(), f"cut-{what}"
    words = analysis.standard.words

    def cut() -> None:
        state.update(lambda now: cut_in_two(now, st.session_state[key]))
        if not state.refused():
            inputs.put(_BEFORE, (analysis, state.analysis().scorer))

    st.info(
        md(f"{what} needs a yes or no for each person, but these results are amounts."),
        icon=":material/info:",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = md(f"Count a {words.prediction} as a yes from")
        st.number_input(label, value=default_cutoff(analysis), step=1.0, format="%.12g", key=key, width=380)
        st.button(
            "Cut it in two here", type="primary", icon=":material/content_cut:", key=f"{key}-go", on_click=cut
        )
    lines = ["A cut hides how far from it people are. One click brings the amounts back."]
    if analysis.built_in:
        lines.insert(0, "The model is trained again, to predict that yes or no.")
    if analysis.tally.labelled:
        lines.insert(0, f"The actual {words.outcome} is cut at the same number.")
    st.caption(md(" ".join(lines)))


def way_back(analysis: Analysis) -> None:
    """Offered for as long as the table and the source of scores are those that the cut gave."""
    amounts, scorer = inputs.value(_BEFORE, (None, None))

    def back() -> None:
        state.update(lambda now: restore_regression(now, amounts))

    if (
        amounts
        and analysis.task != amounts.task
        and analysis.source is amounts.source
        and analysis.scorer == scorer
    ):
        st.button("Back to amounts", icon=":material/undo:", on_click=back)
