"""Saving the work as a project or a settings file, and opening either."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.project import project_bytes, read_project
from fairdash.analysis.saved import Saved, is_opening_note
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.models.loading import ConfirmationNeeded
from fairdash.paths import PROJECT_SUFFIX
from fairdash.prose import listed
from fairdash.questions import UnansweredError
from fairdash.reports.documents.questions import answers
from fairdash.settings import Settings
from fairdash.ui import inputs, state
from fairdash.ui.address import address_of
from fairdash.ui.data.model_upload import model_uploader
from fairdash.ui.data.upload import table_uploader
from fairdash.ui.downloads import download
from fairdash.ui.guard import guard
from fairdash.ui.navigation import page_path
from fairdash.ui.text import md
from fairdash.ui.uploader import file_uploader
from fairdash.ui.workspace import Pending

_UPLOAD, _OPENED, _WAITING = "saved-analysis", "saved-analysis-opened", "saved-analysis-waiting"
_RESTORING, _BROWSER_COPY = "browser-copy-waiting", "the copy in this browser"


def save_or_open() -> None:
    with st.container(), guard():
        if restoring := state.workspace().results.get(_RESTORING):
            restoring()
    analysis = state.analysis()
    project, settings = st.columns(2, border=True)
    with project:
        st.markdown(
            "**Everything.** A project file holds the table, the models and all your choices. **It contains "
            "people's rows**, so share it only as you would their data."
        )
        name = PurePath(analysis.source.name).stem + PROJECT_SUFFIX
        if download(
            "Save the project", lambda: project_bytes(analysis), name, type="primary", icon=":material/save:"
        ):
            state.mark_saved()
    with settings:
        st.markdown(
            "**Only the settings.** One small file holds your choices, the pinned thresholds and the documents' "
            "text. It holds no rows and no model, so a colleague needs those files too."
        )
        sent = download(
            "Save the analysis", lambda: Saved.of(analysis).to_json(), "analysis.json", icon=":material/save:"
        )
        if sent and Saved.of(analysis).is_whole:
            state.mark_saved()
        if address_of(analysis):
            st.caption("This is a demo, so you can also share the page's address. It carries the settings.")
    with st.container(border=True):
        _opener()


def _opener() -> None:
    """An uploader that opens a project, or a settings file with the table and model that it asks for."""
    file_uploader("Open a project or a saved analysis", key=_UPLOAD, on_change=_open_upload)
    if opened := st.session_state.pop(_OPENED, None):
        st.success(md(opened), icon=":material/check:")
        for note in filter(is_opening_note, state.analysis().source.notes):
            st.warning(md(note), icon=":material/info:")
    if waiting := state.workspace().results.get(_WAITING):
        with guard():
            waiting()


def is_restoring() -> bool:
    """Whether this page asks for the files of what the browser kept."""
    return _RESTORING in state.workspace().results and st.session_state["page"] == "report"


def stop_waiting() -> None:
    for key in (_WAITING, _RESTORING):
        state.workspace().results.pop(key, None)


def source_at_hand(saved: Saved) -> Source | None:
    """The table and model that it was saved with, if they are open or a demo's."""
    needs_model = saved.model is not None and not saved.retrained
    demo = [state.demo_analysis(saved.demo).source] if saved.demo in DEMOS else []
    for source in (state.analysis().source, *demo):
        if source.fingerprint == saved.data_hash and (source.model is not None) == needs_model:
            return source
    return None


def restore(kept: Saved, *, then: Callable[[], None]) -> None:
    """Open what the browser kept, asking for its files if need be. Once it is open on its table, call `then`."""
    at_hand = source_at_hand(kept)
    models = kept.models_in(state.analysis()) if at_hand is state.analysis().source else {}
    saved = kept.with_only(models)

    def show(source: Source) -> None:
        def reopen(settings: Settings) -> Analysis:
            analysis = saved.open(source, settings, models=models)
            if source.fingerprint == saved.data_hash:
                then()
            return analysis

        _show(_BROWSER_COPY, saved, reopen)
        state.workspace().saved = ()

    def ask() -> None:
        lost = kept.baseline if saved.baseline is None else None
        if lost:
            text = (
                f'The system in use, "{lost.name}", was a model that is gone. That of set-up takes its place.'
            )
            st.warning(md(text), icon=":material/info:")
        if at_hand is None:
            _ask_for_files(_BROWSER_COPY.capitalize(), saved, "", show)
        elif not lost or st.button("Open the analysis", type="primary"):
            show(at_hand)
            st.rerun()

    stop_waiting()
    state.workspace().results[_RESTORING] = ask


def take_over_project(key: str) -> None:
    """A project that was given to the table's uploader, kept under `key`, is opened as it would be here."""
    if (upload := inputs.value(key)) is not None and upload.name.lower().endswith(PROJECT_SUFFIX):
        inputs.put(key, None)
        _open_upload(upload)
        st.switch_page(page_path("report"), query_params={"tab": "Save or open"})


def _open_upload(upload: UploadedFile | None) -> None:
    space = state.workspace()
    stop_waiting()
    if upload is None:
        return
    try:
        if upload.name.lower().endswith(".json"):
            _open_settings(upload.name, Saved.from_json(upload.getvalue()))
        else:
            _open_project(upload)
    except InputError as error:
        space.problem = error.message


def _open_project(upload: UploadedFile, *, confirmed: bool = False) -> None:
    try:
        project = read_project(upload.getvalue(), upload.name, confirmed=confirmed)
        _show(upload.name, project.saved, project.open)
    except ConfirmationNeeded as needed:
        question = str(needed)

        def ask() -> None:
            st.warning(md(question), icon=":material/shield:")
            if st.button("I trust this file: open it"):
                _open_project(upload, confirmed=True)
                st.rerun()

        state.workspace().results[_WAITING] = ask


def _open_settings(name: str, saved: Saved) -> None:
    """On the open table if that works, or else on its demo. Whenever the data differs, offer to add the files."""
    current, reason = state.analysis(), ""
    answers(saved.card)
    own = [] if current.source.demo not in (None, saved.demo) else [current.source]
    demo = [state.demo_analysis(saved.demo).source] if saved.demo in DEMOS else []
    for source in (*own, *demo):
        try:
            source = replace(source, model=source.model if saved.model and not saved.retrained else None)
            models = saved.models_in(current) if source.frame is current.source.frame else {}
            _show(name, saved, partial(saved.open, source, models=models))
        except InputError as error:
            reason = f"It does not open on {source.name}. {error.message} "
            continue
        if saved.data_hash in ("", source.fingerprint):
            return
        if state.workspace().pending is not None:
            # Questions about some other table would only stand in the way of adding the right one.
            state.workspace().pending = None
            reason = f"It does not open on {source.name} as it stands. "
            continue
        reason = "To see the saved figures, add the files that it was saved with. "
        break

    def show(source: Source) -> None:
        _show(name, saved, partial(saved.open, source))

    state.workspace().results[_WAITING] = lambda: _ask_for_files(name, saved, reason, show)


def _ask_for_files(name: str, saved: Saved, reason: str, show: Callable[[Source], None]) -> None:
    files = [*([] if saved.demo in DEMOS else [saved.data_name]), *([saved.model] if saved.model else [])]
    st.info(
        md(f"{reason}{name} holds only settings. Add {listed(files)} to open it."), icon=":material/info:"
    )
    source: Source | None = state.demo_analysis(saved.demo).source if saved.demo in DEMOS else None
    if source is None and (
        upload := table_uploader(f"The table, {md(saved.data_name)}", saved.settings.reading)
    ):
        source = upload[0]
    if source and saved.data_hash not in ("", source.fingerprint):
        st.warning(
            "This is not the table that it was saved with, so the figures will differ.",
            icon=":material/info:",
        )
    model = model_uploader(source) if source and saved.model else None
    if source and (model or not saved.model) and st.button("Open the analysis", type="primary"):
        show(replace(source, model=model))
        st.rerun()


def _show(name: str, saved: Saved, reopen: Callable[[Settings], Analysis]) -> None:
    """A file that rests on something which nobody stated opens once that is answered."""
    answers(saved.card)
    space = state.workspace()

    def announced(settings: Settings) -> Analysis:
        analysis = reopen(settings)
        st.session_state[_OPENED] = f"Opened {name} on {analysis.source.name}."
        return analysis

    try:
        analysis = announced(saved.settings)
    except UnansweredError as error:
        space.pending = Pending(name, error.questions, saved.settings, announced, elsewhere=True)
    else:
        state.open_analysis(analysis, elsewhere=True)
        state.mark_saved()
    stop_waiting()
