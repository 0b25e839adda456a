"""Saving the analysis as a file, and opening one."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.analysis import analyse
from fairdash.analysis.saved import DIFFERENCES, Saved
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError, listed
from fairdash.reports.documents.questions import answers
from fairdash.ui import state
from fairdash.ui.address import address_of
from fairdash.ui.data.model_upload import model_uploader
from fairdash.ui.data.upload import table_uploader
from fairdash.ui.text import md

_UPLOAD, _OPENED, _WAITING = "saved-analysis", "saved-analysis-opened", "saved-analysis-waiting"


def current() -> Saved:
    """The open analysis with its scenarios and card text. The table is hashed again only if settings change."""
    space, analysis = state.workspace(), state.analysis()
    bare = state.cached("saved", analysis.settings, lambda: Saved.of(analysis, {}, {}))
    return replace(bare, scenarios=dict(space.scenarios), card=dict(space.card))


def save_or_open() -> None:
    with st.container(border=True):
        _save_analysis()
    with st.container(border=True):
        _open_saved_analysis()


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


def _open_saved_analysis() -> None:
    """An uploader that opens a saved analysis, and asks for its table and model unless they are open."""
    st.file_uploader(
        "Open a saved analysis", type="json", key=_UPLOAD, max_upload_size=20, on_change=_open_upload
    )
    if waiting := state.workspace().results.get(_WAITING):
        with state.guard():
            _ask_for_files(*waiting)
    if opened := st.session_state.pop(_OPENED, None):
        message, warnings = opened
        st.success(md(message), icon=":material/check:")
        for warning in warnings:
            st.warning(md(warning), icon=":material/info:")


def _open_upload() -> None:
    space, upload = state.workspace(), st.session_state[_UPLOAD]
    space.results.pop(_WAITING, None)
    if upload is None:
        return
    try:
        saved = Saved.from_json(upload.getvalue())
        if saved.needs_files(space.analysis.source):
            space.results[_WAITING] = upload.name, saved
        else:
            _open(upload.name, saved, space.analysis.source)
    except InputError as error:
        space.problem = str(error)


def _ask_for_files(name: str, saved: Saved) -> None:
    files = [*([] if saved.demo in DEMOS else [saved.data_name]), *([saved.model] if saved.model else [])]
    st.info(md(f"{name} holds only settings. Add {listed(files)} to open it."), icon=":material/info:")
    source: Source | None = Source.of_demo(saved.demo) if saved.demo in DEMOS else None
    if source is None and (
        upload := table_uploader(f"The table, {md(saved.data_name)}", saved.settings.reading)
    ):
        source = upload[0]
    model = model_uploader(source) if source and saved.model else None
    if source and (model or not saved.model) and st.button("Open the analysis", type="primary"):
        _open(name, saved, replace(source, model=model))
        del state.workspace().results[_WAITING]
        st.rerun()


def _open(name: str, saved: Saved, source: Source) -> None:
    warnings = open_saved(saved, source)
    st.session_state[_OPENED] = f"Opened {name} on {state.analysis().source.name}.", warnings


def open_saved(saved: Saved, source: Source) -> tuple[str, ...]:
    """Make it the open analysis, and return the ways in which the data or model is not what it was saved with."""
    space, old = state.workspace(), state.analysis()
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
