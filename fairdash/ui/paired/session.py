"""The run of a paired test, from its job to the open analysis."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from fairdash.errors import InputError
from fairdash.jobs.queue import State
from fairdash.prompting.answers import analysis_of_answers
from fairdash.prompting.asking import Decider, answers_to
from fairdash.ui import jobs, state
from fairdash.ui.downloads import download_csv
from fairdash.ui.tab_bar import NEXT_TAB
from fairdash.ui.text import md

JOB = "paired test"
RESULT_TAB = "Result"


@dataclass
class Run:
    """The `name` of the latest test. If its answers cannot be audited they are kept here, with the `refusal`."""

    name: str = ""
    answers: pd.DataFrame | None = None
    refusal: str = ""


def _run() -> Run:
    return state.workspace().results.setdefault(JOB, Run())


def start(prompts: pd.DataFrame, decider: Decider) -> None:
    state.workspace().results[JOB] = Run(f"Paired test of {decider.name}")
    jobs.start(JOB, answers_to, prompts, decider)


def open_finished() -> None:
    """Call this before drawing the page, since it may replace the analysis."""
    space = state.workspace()
    if JOB in space.jobs and space.jobs[JOB].state == State.DONE:
        open_answers(space.jobs.pop(JOB).result, _run().name)


def open_answers(answers: pd.DataFrame, name: str) -> None:
    results = state.workspace().results
    try:
        state.open_analysis(analysis_of_answers(answers, name, {}), elsewhere=True)
    except InputError as error:
        results[JOB] = Run(name, answers, error.message)
    else:
        results[JOB], results[NEXT_TAB] = Run(name), RESULT_TAB


def follow() -> None:
    """The job's progress, or why it gave no result."""
    job = state.workspace().jobs.get(JOB)
    if job is not None and job.state == State.DONE:
        st.rerun()
    jobs.follow(JOB)
    if (run := _run()).answers is not None:
        st.error(md(run.refusal), icon=":material/error:")
        download_csv(run.answers, "answers", "Download the answers")
