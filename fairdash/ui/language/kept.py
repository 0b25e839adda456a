"""What the page keeps in the tab's workspace, so that it outlives a reload and reaches the model card."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from fairdash.language.findings import summary_of
from fairdash.language.runner import BENCHMARKS
from fairdash.ui import jobs, state


@dataclass
class LatestRun:
    """A test's latest result, the choices that gave it, and the choices of the job under way."""

    result: Any = None
    choices: object = None
    waiting: object = None


def job_name(test: str) -> str:
    return f"language-{test}"


def latest(test: str) -> LatestRun:
    return state.workspace().results.setdefault(job_name(test), LatestRun())


def start(test: str, choices: object, function: Callable[..., Any], *arguments: Any) -> None:
    latest(test).waiting = choices
    jobs.start(job_name(test), function, *arguments)


def replace(test: str, choices: object, result: Any) -> None:
    """Drop the test's result and any job under way, for a result from elsewhere or for None."""
    space = state.workspace()
    if job := space.jobs.pop(job_name(test), None):
        job.cancel()
    space.results[job_name(test)] = LatestRun(result, choices)


def follow(test: str, choices: object) -> Any:
    """Show the progress of this test's job, and return its latest result, if it has one.

    `choices` are those on the screen, or None if they are hidden. A result of others is marked.
    """
    run = latest(test)
    if (done := jobs.follow(job_name(test))) is not None:
        run.result, run.choices = done, run.waiting
    if run.result and choices not in (None, run.choices):
        st.markdown(":orange-badge[Out of date] This result is for your earlier choices, not those above.")
    return run.result


def add_to_analysis() -> None:
    """Give the model card the latest run of each benchmark, including one that ended while another page was open."""
    started = state.workspace().jobs
    runs = [
        (started[job_name(test)].result if job_name(test) in started else None) or latest(test).result
        for test in BENCHMARKS
    ]
    if any(runs):
        state.update(lambda now: now.with_benchmarks(summary_of(run) for run in runs if run))
