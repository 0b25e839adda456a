"""Downloads that are made on the click.

Streamlit's own button serves the bytes of the previous run, which lack whatever was typed just before. This
one starts a run, which makes the file and has the browser fetch it through a hidden button.
"""

import secrets
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.reports.sheets import to_csv
from fairdash.ui.guard import guard

# The script runs again whenever Streamlit mounts it anew, which must not send an earlier file a second time.
_FETCH = """<script>
(function press(key, tries) {
  const [fetched, button] = [(window.fairdashFetched ??= new Set()), document.querySelector(`.st-key-${key} button`)];
  if (fetched.has(key)) return;
  if (button) fetched.add(key) && button.click();
  else if (tries) setTimeout(press, 50, key, tries - 1);
})("%s", 600);
</script>"""


def download(
    label: str, make: Callable[[], str | bytes], name: str, *, key: str | None = None, **style: Any
) -> bool:
    """A button that downloads what `make` gives as the file `name`. True on the run that sends it."""
    session, key = st.session_state, f"download-{key or name}"
    options = {"icon": ":material/download:", **style}
    st.button(label, key=key, on_click=session.update, args=({"download": key},), **options)
    if session.get("download") != key:
        return False
    content = None
    with guard():
        try:
            content = make()
        except Exception:
            del session["download"]
            raise
    if content is None:
        return False
    turn = secrets.token_hex(6)
    with st.container(key=f"fd-unseen-download-{turn}"):
        st.download_button("Fetch", content, name, key=f"fd-fetch-{turn}", on_click="ignore")
        st.html(_FETCH % f"fd-fetch-{turn}", unsafe_allow_javascript=True)
    del session["download"]
    return True


def download_csv(
    frame: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "Download as CSV"
) -> None:
    """Give a function for a table that is costly to make: it is called only on a click."""
    download(label, lambda: to_csv(frame if isinstance(frame, pd.DataFrame) else frame()), f"{name}.csv")
