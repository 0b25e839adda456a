"""Starting a background job from a page, and showing its progress."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fairdash.jobs.queue import Job, State, submit
from fairdash.ui import state
from fairdash.ui.guard import guard
from fairdash.ui.text import md
from fairdash.ui.workspace import Keeper


def start(
    name: str, function: Callable[..., Any], /, *args: Any, keep: Callable[[Any], None] | None = None
) -> None:
    """Run `function` in the background under this name, in place of any job that has it.

    `keep` puts the result into the analysis. It is called on whichever page is open when the job has ended.
    """
    space = state.workspace()
    if name in space.jobs:
        space.jobs.pop(name).cancel()
    job = space.jobs[name] = submit(function, *args)
    if keep is not None:
        space.keepers[job] = Keeper(space.analysis.source.name, keep)


def keep_results() -> bool:
    """Keep the results of the jobs that have ended, and say if there were any. One for another table waits for it."""
    space, kept = state.workspace(), False
    for name, job in list(space.jobs.items()):
        keeper = space.keepers.get(job)
        if keeper and job.state == State.DONE and keeper.table == space.analysis.source.name:
            del space.jobs[name]
            with guard():
                keeper.keep(job.result)
            kept = True
    return kept


def running(name: str) -> bool:
    job = state.workspace().jobs.get(name)
    return job is not None and job.active


def follow(name: str, *, live: Callable[[Job], None] | None = None) -> Any:
    """Show the job's progress, with whatever `live` draws, or how it ended.

    If it was started without `keep`, returns its result on the one run that finds it done. Otherwise None.
    """
    jobs = state.workspace().jobs
    job = jobs.get(name)
    if job is None:
        return None
    if job.active:
        _watch(name, job, live)
        return None
    if job.state == State.DONE and job in state.workspace().keepers:
        if keep_results():
            st.rerun()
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
