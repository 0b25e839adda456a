"""The one way for a file to come in from a browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairdash.errors import InputError
from fairdash.ui import memory
from fairdash.ui.text import md


def file_uploader(
    label: str, *, key: str, on_change: Callable[[Any], None] | None = None, **more: Any
) -> Any:
    """`st.file_uploader` within the memory budget. `on_change` gets the new value, unless that is refused."""
    session = st.session_state
    refusals, message = session.get(f"refused {key}", (0, None))
    # Only a new key empties an uploader.
    widget = f"{key} after refusal {refusals}" if refusals else key

    def arrive() -> None:
        new = [file for file in _files(session[widget]) if file.file_id not in admitted]
        try:
            if new:
                memory.admit(sum(file.size for file in new))
        except InputError as error:
            session[f"refused {key}"] = refusals + 1, error.message
            _discard(new)
        else:
            session[f"refused {key}"] = refusals, None
            if on_change:
                on_change(session[widget])

    value = st.file_uploader(label, key=widget, on_change=arrive, **more)  # noqa: TID251
    admitted = {file.file_id for file in _files(value)}
    if message:
        st.error(md(message), icon=":material/error:")
    return value


def _files(value: Any) -> list[UploadedFile]:
    return [
        file for file in (value if isinstance(value, list) else [value]) if isinstance(file, UploadedFile)
    ]


def _discard(files: list[UploadedFile]) -> None:
    """Streamlit would hold their bytes until the tab closes."""
    context: Any = get_script_run_ctx()
    for file in files:
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
