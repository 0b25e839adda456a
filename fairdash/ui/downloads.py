"""Downloads that are made on the click.

Streamlit's own button serves the bytes of the previous run, which lack whatever was typed just before. This
one starts a run, which makes the file and has the browser fetch it through a hidden button.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fairdash.ui import state

_FETCH = """<script>
(function press(tries) {
  const button = document.querySelector(".st-key-%s button");
  if (button) button.click();
  else if (tries) setTimeout(press, 50, tries - 1);
})(600);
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
    with state.guard():
        try:
            content = make()
        except Exception:
            del session["download"]
            raise
    if content is None:
        return False
    turn = session["downloads"] = session.get("downloads", 0) + 1
    with st.container(key=f"fd-unseen-download-{turn}"):
        st.download_button("Fetch", content, name, key=f"fd-fetch-{turn}", on_click="ignore")
        st.html(_FETCH % f"fd-fetch-{turn}", unsafe_allow_javascript=True)
    del session["download"]
    return True
