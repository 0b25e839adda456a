"""Widgets whose values live in the workspace.

Streamlit drops the value of any widget that a run does not draw. These survive that, leaving the page, and
a reload. Give related keys a common prefix, so that `forget` can start them afresh together.
"""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.errors import InputError
from fairdash.ui import state
from fairdash.ui.text import md
from fairdash.ui.uploader import file_uploader

T = TypeVar("T")
EVERY_DAY = date(1900, 1, 1), date(2100, 1, 1)
"""The bounds for a date box, which otherwise takes only ten years either side of today."""


def _store() -> dict[str, Any]:
    return state.workspace().results.setdefault("inputs", {})


def showing(key: str, value: object) -> str:
    """Make the widget with this key show `value`. Returns the key.

    On another page it is a new widget, which must be told again. Telling it on every run would wipe out
    whatever is being typed into it.
    """
    session = st.session_state
    drawn_on = session.setdefault("drawn on", {})
    if key not in session or session[key] != value or drawn_on.get(key) != session.get("page"):
        session[key], drawn_on[key] = value, session.get("page")
    return key


def kept(widget: Callable[..., Any], label: str, *arguments: Any, key: str, start: Any, **more: Any) -> Any:
    """Draw `widget` and return its value: `kept(st.radio, "Kind", kinds, key="kind", start=kinds[0])`.

    `start` is the value itself, never an index. The widget follows it until the user enters something else.
    """
    store, session = _store(), st.session_state
    start = list(start) if isinstance(start, tuple) and widget.__name__ == "multiselect" else start
    old_start, entered = store.get(key, (start, start))
    if key in store and key in session:
        entered = session[key]
    if entered == old_start:
        entered = start
    showing(key, entered)
    then = more.pop("on_change", lambda: None)

    def note() -> None:
        # The run that an entry starts may end, or be on another page, before it reaches this widget.
        store[key] = start, session[key]
        then()

    entered = widget(label, *arguments, key=key, on_change=note, **more)
    store[key] = start, entered
    return entered


def value(key: str, default: Any = None) -> Any:
    """What the kept widget holds, whether or not this run has drawn it."""
    return _store().get(key, (default, default))[1]


def put(key: str, entered: Any) -> None:
    """Keep a value under `key`. If a widget has that key, call this before drawing it."""
    _store()[key] = _store().get(key, (None,))[0], entered
    st.session_state.pop(key, None)


def kept_file(label: str, *, key: str, **more: Any) -> UploadedFile | None:
    """A file uploader. It cannot be refilled, so a file from an earlier visit is named beneath it."""
    store = _store()

    def note(file: UploadedFile | None) -> None:
        store[key] = None, file

    shown = file_uploader(label, key=key, on_change=note, **more)
    file = shown or value(key)
    store[key] = None, file
    if file is not None and shown is None:
        _name_kept(file, key=f"remove-{key}", remove=partial(store.pop, key, None))
    return file


def kept_files(label: str, *, key: str, **more: Any) -> list[UploadedFile]:
    """An uploader of several files. Those from an earlier visit stay, unless one of the same name comes."""
    earlier: list[UploadedFile] = []

    def keep(files: list[UploadedFile]) -> None:
        _store()[key] = None, files

    def note(files: list[UploadedFile]) -> None:
        names = {file.name for file in files}
        keep([*(file for file in earlier if file.name not in names), *files])

    shown = file_uploader(label, key=key, on_change=note, accept_multiple_files=True, **more)
    files, held = value(key, []), {file.file_id for file in shown}
    earlier += [file for file in files if file.file_id not in held]
    for file in earlier:
        others = [other for other in files if other is not file]
        _name_kept(file, key=f"remove-{file.file_id}", remove=partial(keep, others))
    return files


def _name_kept(file: UploadedFile, *, key: str, remove: Callable[[], Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/draft: {md(file.name)}", width="content")
        st.button("Remove", key=key, type="tertiary", on_click=remove)


def once(name: str, key: object, compute: Callable[[], T]) -> T:
    """The result, or the refusal, that slow work gave for this `key`. Only the latest is kept."""
    store = _store()
    if not is_done(name, key):
        store.pop(name, None)
        try:
            store[name] = key, compute()
        except InputError as error:
            # Its traceback would keep the whole file in memory.
            error.__cause__ = error.__context__ = None
            store[name] = key, error.with_traceback(None)
    if isinstance(result := store[name][1], InputError):
        raise result.with_traceback(None)
    return result


def is_done(name: str, key: object) -> bool:
    """Whether `once` would answer without working."""
    return name in _store() and _store()[name][0] == key


def forget(*prefixes: str) -> None:
    """Drop the values, files and results whose keys begin with one of these."""
    store = _store()
    for key in [key for key in store if key.startswith(prefixes)]:
        del store[key]
