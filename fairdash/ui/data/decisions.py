"""The form for where decisions come from: a column, a funnel, a model trained here, or an uploaded one."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd
import streamlit as st

from fairdash.data.outcomes import classes_of, obvious_positive, read_decisions, read_outcome
from fairdash.data.stages import EVERY_STAGE, deciding_by_stages
from fairdash.data.values import is_numeric
from fairdash.errors import InputError
from fairdash.glossary import define
from fairdash.models.base import Model
from fairdash.models.builtin import NAMES
from fairdash.settings import Builtin, Settings
from fairdash.ui import inputs, state
from fairdash.ui.data.draft import Draft, cut_off_form
from fairdash.ui.data.form import DECISION, KIND, PAGE, SCORE, STAGES, TRAIN, UPLOAD, Form
from fairdash.ui.data.model_upload import model_uploader
from fairdash.ui.data.ranking import ask_if_rank, ranked_column, top_form
from fairdash.ui.data.roles import values_picker
from fairdash.ui.data.stages import stages_form
from fairdash.ui.data.training import training_form
from fairdash.ui.text import md

_SEEN = {"I don't know": None, "No": False, "Yes": True}
_OF_NUMBERS = {SCORE: "A column", UPLOAD: UPLOAD, TRAIN: TRAIN}
_MODEL_FILE = f"{PAGE}-model"


def decisions_form(form: Form, settings: Settings) -> tuple[Settings, Model | None]:
    """The settings completed, and the user's own model if they chose one."""
    start, opened = form.start, _open_model(form)
    first = UPLOAD if opened else SCORE if start.score else DECISION if start.prediction else TRAIN
    first = STAGES if start.prediction == EVERY_STAGE else first
    numeric, ranking = settings.numeric, settings.ranking
    first = SCORE if ranking and first == TRAIN and form.guessed else first
    if numeric or ranking:
        kind = form.ask(
            st.radio,
            "Amounts come from" if numeric else "The order comes from",
            list(_OF_NUMBERS),
            format_func=_OF_NUMBERS.get,
            start=first,
            horizontal=True,
        )
    else:
        kind = form.ask(
            st.radio, KIND, [DECISION, SCORE, STAGES, UPLOAD, TRAIN], start=first, horizontal=True
        )
    settings, model = replace(settings, score=None, prediction=None, selected=(), lower_is_better=False), None
    with st.container():
        if kind == UPLOAD:
            model = _own_model(form, opened)
        elif kind == STAGES:
            settings = stages_form(form, deciding_by_stages(settings))
    left, *cut_off = st.columns(3, gap="medium")
    with left:
        if kind == TRAIN:
            builtin = form.ask(
                st.selectbox,
                "Kind of model",
                Builtin.offered(numeric=numeric),
                format_func=NAMES.get,
                start=(start.builtin or Builtin.BOOSTING).suited(numeric=numeric),
                of=numeric or (),
            )
            settings = replace(settings, builtin=Builtin(builtin))
        elif kind == SCORE and numeric:
            settings = replace(
                settings, score=form.pick("Column of amounts", form.number_columns, start.score)
            )
        elif kind == SCORE and ranking:
            settings = ranked_column(form, settings)
        elif kind == SCORE:
            score = form.pick("Score column", form.columns, start.score, help=md(define("score")))
            settings = replace(settings, score=score)
        elif kind == DECISION:
            settings = _decision_column(form, settings)
        elif kind == UPLOAD:
            settings = _about_the_model(form, settings, model)
    if kind != TRAIN and not (model or settings.score or settings.prediction):
        form.unsettled.append(
            f"{'Add a model that loads' if kind == UPLOAD else 'Choose the column'} in step 3."
        )
    with st.container():
        if not (numeric or ranking):
            ask_if_rank(form, settings)
    settings = training_form(form, settings, trains=kind == TRAIN)
    if ranking:
        return top_form(form, settings, model, *cut_off), model
    if not numeric and (kind == TRAIN or model or settings.score):
        return cut_off_form(Draft(form, settings, model), *cut_off), model
    return replace(settings, threshold=None), model


def _open_model(form: Form) -> Model | None:
    """The open analysis's own model, which stays when its file is read another way."""
    opened = state.analysis().source
    return opened.model if opened.name == form.source.name else None


def _own_model(form: Form, opened: Model | None) -> Model | None:
    """A file that was refused, or awaits an answer, never lets the model before it stand in."""
    with form.part():
        model = model_uploader(form.source, key=_MODEL_FILE)
        if inputs.value(_MODEL_FILE) is not None or opened is None:
            return model
        st.caption(f"Using {md(opened.name)}.")
        return opened
    return None


def _about_the_model(form: Form, settings: Settings, model: Model | None) -> Settings:
    seen = form.ask(
        st.radio,
        "Was the model trained on these rows?",
        list(_SEEN),
        start=next(words for words, answer in _SEEN.items() if answer == form.start.seen_in_training),
        horizontal=True,
        help="A model looks better on rows that it was trained on than it will on new people.",
    )
    settings = replace(settings, seen_in_training=_SEEN[seen])
    if settings.label is not None or model is None or settings.numeric:
        return settings
    if not model.classes or obvious_positive(model.classes):
        return replace(settings, positive=())
    positive = values_picker(
        form, "Selected means the model says", model.name, model.classes, settings.positive
    )
    return replace(settings, positive=positive)


def _decision_column(form: Form, settings: Settings) -> Settings:
    name = form.pick("Decision column", form.columns, form.start.prediction, help=md(define("decision")))
    settings = replace(settings, prediction=name)
    if name is None or name not in form.frame:
        return settings
    if name == settings.label:
        st.caption("A decision cannot be checked against itself, so it is audited without an outcome.")
        settings = replace(settings, label=None, positive=(), label_cut=None)
    start = form.start if name == form.start.prediction else Settings()
    with form.part():
        values = form.frame[name]
        if settings.label_cut is not None and is_numeric(values) and not start.selected:
            return settings
        classes = form.cached(f"classes of {name}", lambda: classes_of(values).names)
        implied = _implied_selection(form, classes, settings)
        selected = values_picker(form, "Selected means", name, classes, start.selected or implied)
        return replace(settings, selected=selected if start.selected or selected != implied else ())
    return settings


def _implied_selection(form: Form, classes: tuple[str, ...], settings: Settings) -> tuple[str, ...]:
    """The decisions that select if none are named: those that match the outcome, or a plain yes."""
    with suppress(InputError):
        label = settings.label
        key = f"outcome {label} {settings.positive} {settings.label_cut}"
        outcome = (
            None if label is None else form.cached(key, lambda: read_outcome(form.frame[label], settings))
        )
        chosen = read_decisions(pd.Series(classes), outcome, settings)
        return tuple(name for name, selects in zip(classes, chosen, strict=True) if selects)
    return ()
