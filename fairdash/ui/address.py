"""For a demo, the page address carries the view: `?demo=compas&view={"threshold":7}`."""

import json
from dataclasses import replace

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved
from fairdash.analysis.stored import stored_candidate
from fairdash.data.demos import DEMOS
from fairdash.data.wording import carried_over
from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.storage.analysis.view import read_view, write_view
from fairdash.ui import state
from fairdash.ui.guard import guard

_KEYS = ("demo", "view")


def address_of(analysis: Analysis) -> dict[str, str]:
    """The demo's name and the settings that differ from its presets. Nothing for a user's own data."""
    source = analysis.source
    as_set_up = analysis.baseline.decides_as(analysis.as_set_up) and source.model is None
    own_scores = as_set_up and analysis.current.scorer == analysis.scorer
    if source.demo is None or not own_scores or source.test is not None:
        return {}
    tried = stored_candidate(analysis.tried, analysis) if analysis.tried else None
    view = write_view(analysis.settings, tried, preset=DEMOS[source.demo].settings)
    return {"demo": source.demo} | ({"view": json.dumps(view, separators=(",", ":"))} if view else {})


def analysis_at(address: dict[str, str]) -> Analysis:
    demo = address["demo"]
    if demo not in DEMOS:
        raise InputError(
            f'The link names a demo "{demo}", but the demos are {listed(DEMOS)}. Check the link.'
        )
    base = state.demo_analysis(demo)
    try:
        view = {**json.loads(address.get("view", "{}"))}
    except (ValueError, TypeError) as error:
        raise InputError("The link is damaged, perhaps cut short. Copy it again, whole.") from error
    settings, tried = read_view(view, preset=base.settings)
    if "wording" not in view:
        settings = replace(settings, wording=carried_over(base.settings, settings))
    return Saved(settings=settings, tried=tried).restored_on(base.changed(base.source, settings))


def _asked() -> dict[str, str]:
    return {key: st.query_params[key] for key in _KEYS if key in st.query_params}


def follow_address() -> None:
    """Open the view that a new session's link asks for. Later, the address follows the analysis."""
    asked, results = _asked(), state.workspace().results
    arrived = not st.session_state.get("address_followed")
    st.session_state["address_followed"] = True
    # On a reload the address is our own, and the workspace may have moved on since it was written.
    if arrived and "demo" in asked and asked != results.get("address"):
        with guard():
            state.open_analysis(analysis_at(asked), elsewhere=True)


def update_address() -> None:
    """Write the present view into the address. A fragment that changes the settings calls this too.

    A lesson keeps its own address, also in the dashboard.
    """
    if state.workspace().visit or "lesson" in st.query_params:
        return
    analysis = state.analysis()
    untouched = analysis is state.starting_analysis() and "demo" not in st.query_params
    wanted = state.workspace().results["address"] = {} if untouched else address_of(analysis)
    if wanted != _asked():
        others = {key: st.query_params[key] for key in st.query_params if key not in _KEYS}
        st.query_params.from_dict(others | wanted)
