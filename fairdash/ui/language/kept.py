"""What the page keeps in the tab's workspace, so that it outlives a reload and reaches the model card."""

from typing import Any

import streamlit as st

from fairdash.language.results import Result
from fairdash.language.runner import BENCHMARKS
from fairdash.ui import jobs, state


def job_name(test: str) -> str:
    return f"language-{test}"


def follow(test: str) -> Any:
    """Show the progress of this test's job, and return the test's latest result, if it has one."""
    results = state.workspace().results
    if (done := jobs.follow(job_name(test))) is not None:
        results[job_name(test)] = done
    return results.get(job_name(test))


def finished() -> list[tuple[Result, ...]]:
    """The latest run of each benchmark, including one that ended while another page was open."""
    space = state.workspace()
    runs = [
        (space.jobs[name].result if name in space.jobs else None) or space.results.get(name)
        for name in map(job_name, BENCHMARKS)
    ]
    return [run for run in runs if run]


def remembered(name: str, default: Any) -> dict[str, Any]:
    """Arguments for a widget that keeps its value while it is off the screen."""
    key, values = f"language-{name}-input", state.workspace().results
    if key not in st.session_state:
        st.session_state[key] = values.get(key, default)
    values[key] = st.session_state[key]
    return {"key": key}
