"""Saving the analysis as a file, and opening one."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.analysis import analyse
from fairdash.analysis.saved import DIFFERENCES, Saved
from fairdash.errors import InputError
from fairdash.reports.documents.questions import answers
from fairdash.ui import state
from fairdash.ui.address import address_of
from fairdash.ui.text import md

_UPLOAD, _OPENED = "saved-analysis", "saved-analysis-opened"


def current() -> Saved:
    """The open analysis with its scenarios and card text. The table is hashed again only if settings change."""
    space, analysis = state.workspace(), state.analysis()
    bare = state.cached("saved", analysis.settings, lambda: Saved.of(analysis, {}, {}))
    return replace(bare, scenarios=dict(space.scenarios), card=dict(space.card))


def save_or_open() -> None:
    save, reopen = st.columns(2, border=True)
    with save:
        _save_analysis()
    with reopen:
        open_saved_analysis()


def _save_analysis() -> None:
    saved = current()
    st.markdown(
        "One small file holds the settings, the pinned scenarios and the model card's text. It holds no rows "
        "and no model, so a colleague needs those files too."
    )
    st.download_button(
        "Save the analysis",
        saved.to_json(),
        "analysis.json",
        "application/json",
        type="primary",
        icon=":material/save:",
        on_click="ignore",
    )
    if address_of(state.analysis()):
        st.caption("This is a demo, so you can also share the page's address. It carries the settings.")


def open_saved_analysis() -> None:
    """An uploader that opens a saved analysis on the table and model now open, or on its own demo."""
    st.file_uploader(
        "Open a saved analysis (load its table first, unless that is a demo)",
        type="json",
        key=_UPLOAD,
        max_upload_size=20,
        on_change=_open_upload,
    )
    if opened := st.session_state.pop(_OPENED, None):
        message, warnings = opened
        st.success(md(message), icon=":material/check:")
        for warning in warnings:
            st.warning(md(warning), icon=":material/info:")


def _open_upload() -> None:
    if (upload := st.session_state[_UPLOAD]) is None:
        return
    try:
        warnings = open_saved(Saved.from_json(upload.getvalue()))
    except InputError as error:
        state.workspace().problem = str(error)
    else:
        st.session_state[_OPENED] = f"Opened {upload.name} on {state.analysis().source.name}.", warnings


def open_saved(saved: Saved) -> tuple[str, ...]:
    """Make it the open analysis, and return the ways in which the data or model is not what it was saved with."""
    space, old = state.workspace(), state.analysis()
    source = old.source
    if saved.retrained and source.retrained is not None:
        # This drops the retrained model if it may have seen the people whom the saved analysis holds out.
        source = old.changed(source, replace(saved.settings, policy=None)).source
    source = saved.source_from(source)
    new = analyse(source, saved.settings)
    # Faults in the card or a scenario are raised now, while nothing has been replaced.
    answers(saved.card)
    for policy in saved.scenarios.values():
        new.tally.rules(policy)
    state.open_analysis(new)
    space.scenarios, space.card = dict(saved.scenarios), dict(saved.card)
    return tuple(note for note in source.notes if note in DIFFERENCES)
