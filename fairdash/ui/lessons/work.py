"""A lesson's slow part, run in the background."""

from typing import Any

import streamlit as st

from fairdash.lessons.lesson import SlowStep
from fairdash.ui import jobs, state

# Lessons use no one's own data, so a whole class can share the first result.
_DONE: dict[str, Any] = {}


def finished(slug: str) -> Any:
    return _DONE.get(slug)


def result_of(slug: str, work: SlowStep) -> Any:
    """The result once it is there. Until then None, with the progress or a button to start."""
    name, results = f"lesson-{slug}-work", state.workspace().results
    if slug in _DONE:
        if job := state.workspace().jobs.pop(name, None):
            job.cancel()
        return _DONE[slug]
    if work.needed and name not in results:
        results[name] = "started"
        jobs.start(name, work.run)
    if (result := jobs.follow(name)) is not None:
        return _DONE.setdefault(slug, result)
    if not jobs.running(name):
        st.button(work.label, on_click=jobs.start, args=(name, work.run))
    return None
