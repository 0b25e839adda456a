"""The form for where decisions come from: a column, a model trained here, or an uploaded one."""

from dataclasses import replace

import streamlit as st

from fairdash.data.dataset import choose_features
from fairdash.data.outcomes import classes_of
from fairdash.errors import InputError
from fairdash.glossary import define
from fairdash.models.base import Model
from fairdash.models.builtin import NAMES
from fairdash.settings import Builtin, Settings
from fairdash.ui.data.form import Form
from fairdash.ui.data.model_upload import model_uploader
from fairdash.ui.data.roles import positive_picker
from fairdash.ui.text import md

TRAIN, SCORE, DECISION, UPLOAD = "Train a model here", "A score column", "A decision column", "My own model"
_SEEN = {None: "I don't know", False: "No", True: "Yes"}


def decisions_form(form: Form, settings: Settings) -> tuple[Settings, Model | None]:
    """The settings completed, and the user's own model if they chose one."""
    start = form.start
    kinds = [TRAIN, SCORE, DECISION, UPLOAD]
    first = UPLOAD if form.source.model else SCORE if start.score else DECISION if start.prediction else TRAIN
    kind = st.radio("Decisions come from", kinds, kinds.index(first), horizontal=True, key=form.key("kind"))
    settings, model = replace(settings, score=None, prediction=None), None
    left, right = st.columns([1, 2], gap="medium")
    with left:
        if kind == TRAIN:
            builtin = st.selectbox(
                "Kind of model",
                Builtin,
                list(Builtin).index(start.builtin),
                NAMES.__getitem__,
                key=form.key("builtin"),
            )
            settings = replace(settings, builtin=Builtin(builtin))
        elif kind == SCORE:
            score = form.pick("Score column", form.columns, start.score, help=md(define("score")))
            settings = replace(settings, score=score)
        elif kind == DECISION:
            settings = _decision_column(form, settings)
        else:
            seen = st.radio(
                "Was the model trained on these rows?",
                list(_SEEN),
                list(_SEEN).index(start.seen_in_training),
                _SEEN.get,
                key=form.key("seen"),
                help="A model looks better on rows that it was trained on than it will on new people.",
            )
            settings = replace(settings, seen_in_training=seen)
    with right:
        if kind == UPLOAD:
            model = model_uploader(form.source) or form.source.model
            if model is not None:
                st.caption(f"Using {md(model.name)}.")
        settings = _features(form, settings, in_use=kind == TRAIN)
    if kind != TRAIN and not (model or settings.score or settings.prediction):
        raise InputError(f"Choose {'the model file' if kind == UPLOAD else 'the column'} above to go on.")
    return _splitting(form, settings), model


def _decision_column(form: Form, settings: Settings) -> Settings:
    name = form.pick("Decision column", form.columns, form.start.prediction, help=md(define("decision")))
    if name is None or settings.label is not None or name not in form.frame:
        return replace(settings, prediction=name)
    classes = form.cached(f"classes of {name}", lambda: classes_of(form.frame[name]).names)
    return replace(
        settings, prediction=name, positive=positive_picker(form, name, classes, settings.positive)
    )


def _features(form: Form, settings: Settings, *, in_use: bool) -> Settings:
    """Stored as the columns left out, so that a new protected attribute leaves the features by itself."""
    usable = choose_features(form.frame, replace(settings, features=None, drop=()))
    start = form.start
    unused = [name for name in usable if name in start.drop or name not in (start.features or usable)]
    if start.features == ():
        unused = list(usable)
    dropped = st.multiselect(
        "Columns the model may not use" if in_use else "Columns that a retrained model may not use",
        usable,
        unused,
        key=form.key("drop", usable),
        placeholder="None",
        help="Every other column is a feature. Leave out ids, and whatever is only known after the decision.",
    )
    protected = [name for name in settings.protected if name in form.frame]
    asked = st.checkbox(
        "Also use the protected attributes as features",
        bool(set(start.protected) & set(start.features or ())),
        key=form.key("use protected"),
    )
    features = (*(name for name in usable if name not in dropped), *(protected if asked else ()))
    st.caption(
        f"Features: {md(', '.join(features[:40]) or 'none')}{' and more' if len(features) > 40 else ''}"
    )
    return replace(settings, features=features if asked else None, drop=tuple(dropped))


def _splitting(form: Form, settings: Settings) -> Settings:
    with st.expander("Held-out share and seed"):
        left, right = st.columns(2)
        share = left.number_input(
            "People held out from training, in per cent",
            0,
            99,
            round(100 * settings.holdout),
            key=form.key("holdout"),
            help=md(define("held_out")),
        )
        seed = right.number_input(
            "Seed for random choices", 0, 2**32 - 1, settings.seed, key=form.key("seed")
        )
    return replace(settings, holdout=share / 100, seed=seed)
