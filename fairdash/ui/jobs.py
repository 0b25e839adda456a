"""Starting a background job from a page, and showing its progress."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fairdash.jobs.queue import Job, State, submit
from fairdash.ui import state
from fairdash.ui.text import md


def start(name: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
    """Run `function` in the background under this name, in place of any job that has it."""
    jobs = state.workspace().jobs
    if name in jobs:
        jobs.pop(name).cancel()
    jobs[name] = submit(function, *args, **kwargs)


def running(name: str) -> bool:
    job = state.workspace().jobs.get(name)
    return job is not None and job.active


def follow(name: str, *, live: Callable[[Job], None] | None = None) -> Any:
    """Show the job's progress, with whatever `live` draws, or how it ended.

    Returns its result on the one run that finds it done, and None otherwise. The page keeps the result.
    """
    jobs = state.workspace().jobs
    job = jobs.get(name)
    if job is None:
        return None
    if job.active:
        _watch(name, job, live)
        return None
    del jobs[name]
    if job.state == State.FAILED:
        st.error(md(job.error), icon=":material/error:")
    elif job.state == State.CANCELLED:
        st.info("Cancelled. Earlier results are unchanged.", icon=":material/info:")
    return job.result


@st.fragment(run_every=0.8)
def _watch(name: str, job: Job, live: Callable[[Job], None] | None) -> None:
    if not job.active:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.fraction, md(_status(job)))
        st.button("Cancel", key=f"cancel-{name}", on_click=job.cancel)
    if live is not None:
        live(job)


def _status(job: Job) -> str:
    if job.state == State.QUEUED:
        return "Waiting for other work to finish"
    message = (job.events[-1]["message"] if job.events else "") or "Starting"
    left = job.seconds_left
    if left is None:
        return message
    return f"{message} · about {f'{left / 60:.0f} minutes' if left > 100 else f'{left:.0f} seconds'} left"
