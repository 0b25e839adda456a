"""The form for a ranking: which end is best, how many are taken, and from which lists."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.data.ranking import guess_list, looks_like_rank
from fairdash.data.result_kind import ResultKind
from fairdash.errors import InputError
from fairdash.glossary import define
from fairdash.models.base import Model
from fairdash.policy import MOST_PLACES
from fairdash.settings import Settings
from fairdash.ui import inputs, state
from fairdash.ui.data.draft import Draft, share_selected
from fairdash.ui.data.form import Form
from fairdash.ui.data.result import QUESTION
from fairdash.ui.text import md

RANKED_BY = "Column to rank by"
_FIRST = {True: "the lowest number (1 is best)", False: "the highest number"}


def _is_rank(form: Form, name: str | None) -> bool:
    return name in form.frame and form.cached(f"is {name} a rank", lambda: looks_like_rank(form.frame[name]))


def ranked_column(form: Form, settings: Settings) -> Settings:
    start = form.start
    score = form.pick(RANKED_BY, form.number_columns, form.answer("Score column") or start.score)
    lowest = start.lower_is_better if score == start.score else _is_rank(form, score)
    lowest = form.ask(st.radio, "First comes", list(_FIRST), format_func=_FIRST.get, start=lowest, of=score)
    return replace(settings, score=score, lower_is_better=bool(lowest and score))


def top_form(
    form: Form, settings: Settings, model: Model | None, box: DeltaGenerator, beside: DeltaGenerator
) -> Settings:
    start, opened, score = form.start, state.analysis(), settings.score
    is_open = opened.ranking and not form.guessed
    with box:
        top = form.ask(
            st.number_input,
            "How many are taken from each list",
            1,
            MOST_PLACES,
            value=None,
            start=(start.top or round(opened.as_set_up.policy.top or 0) or None) if is_open else None,
            placeholder="Such as 10",
            help=md(define("top_k")),
        )
    guess = start.list_by
    if not is_open and score is not None and score in form.frame:
        guess = form.cached(f"lists of {score}", lambda: guess_list(form.frame, score))
    with beside:
        lists = form.pick(
            "One list for each",
            [name for name in form.columns if name != score],
            guess,
            help="Such as a vacancy. Leave it empty if everyone is in one list.",
        )
    if top is None:
        form.unsettled.append("Say how many are taken in step 3.")
    settings = replace(settings, threshold=None, top=top or 1, list_by=lists)
    # A refusal is shown beside the Run button.
    with box, suppress(InputError):
        if not form.unsettled and (analysis := Draft(form, settings, model).preview()):
            st.markdown(md(share_selected(analysis)))
    return settings


def ask_if_rank(form: Form, settings: Settings) -> None:
    """Question a score that looks like a rank, which a threshold would read upside down."""
    if _is_rank(form, settings.score):
        question = f"“{settings.score}” looks like a rank. Is 1 the best? As a score, its highest numbers are selected."
        st.warning(md(question), icon=":material/help:")
        st.button(
            "Yes, audit it as a ranking",
            on_click=inputs.put,
            args=(form.key(QUESTION, ()), ResultKind.RANKING),
        )
