"""Moving through the steps, by button or by key."""

import streamlit as st

from fairdash.ui import inputs, state
from fairdash.ui.presentation.steps import steps_for

_STEP = "presentation step"
# A threshold's handle and a text box have their own use for these keys.
_KEYS = """<script>
window.fairdashKeys ??= document.addEventListener("keydown", (event) => {
  const side = { ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next" }[event.key];
  const busy = event.composedPath()[0].matches?.('[role="slider"], input:not([type="checkbox"]), textarea');
  if (side && !busy && !event.altKey) document.querySelector(`.st-key-fd-${side} button`)?.click();
}) ?? true;
</script>"""


def _move(by: int) -> None:
    inputs.put(_STEP, min(max(inputs.value(_STEP, 0) + by, 0), len(steps_for(state.analysis())) - 1))


def sequence() -> None:
    steps = steps_for(state.analysis())
    at = min(inputs.value(_STEP, 0), len(steps) - 1)
    title, draw = list(steps.items())[at]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="fd-header"):
        st.title(title, anchor=False)
        st.caption(f"{at + 1} of {len(steps)}. Arrow keys move on.", width="content")
        st.button(
            "Back", key="fd-back", icon=":material/arrow_back:", disabled=not at, on_click=_move, args=(-1,)
        )
        last = at == len(steps) - 1
        st.button(
            "Next", key="fd-next", icon=":material/arrow_forward:", disabled=last, on_click=_move, args=(1,)
        )
    with st.container(key="fd-unseen-keys"):
        st.html(_KEYS, unsafe_allow_javascript=True)
    with st.container(gap="xsmall", key=f"step-{at}"):
        draw(state.analysis())
