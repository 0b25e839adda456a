"""The folded options that matter only to models trained here."""

from dataclasses import replace

import streamlit as st

from fairdash.data.dataset import Dataset
from fairdash.glossary import define
from fairdash.models.foreign import lacks_names
from fairdash.settings import Settings
from fairdash.ui.data.form import SetupForm
from fairdash.ui.text import md


def training_form(form: SetupForm, stated: Settings, people: Dataset, settled: Settings) -> Settings:
    """Retraining and rivals need these whatever is audited, so long as there is an outcome."""
    if settled.label is None:
        return stated
    model = form.source.model
    with st.expander("For models trained here: features, held-out share and seed"):
        # For a model without names the features are its own columns, in order, and are not to be edited here.
        if model is None or not lacks_names(model):
            stated = _features(form, stated, people, settled)
        with st.container(horizontal=True):
            start = round(100 * stated.holdout)
            label, tip = "People held out from training, in per cent", md(define("held_out"))
            share = form.ask(st.number_input, label, 0, 99, start=start, help=tip)
            seed = form.ask(st.number_input, "Seed for random choices", 0, 2**32 - 1, start=stated.seed)
    return replace(stated, holdout=stated.holdout if share == start else share / 100, seed=seed)


def _features(form: SetupForm, stated: Settings, people: Dataset, settled: Settings) -> Settings:
    usual = [name for name in people.features if name in form.frame]
    features = form.ask(
        st.multiselect,
        "Learn from",
        [name for name in form.frame if name not in settled.role_columns],
        start=usual,
        of=(settled.label, settled.protected, settled.score, settled.prediction),
        wrap=True,
        help="Leave out whatever is only known after the decision.",
    )
    if set(features) == set(usual):
        return stated
    return replace(stated, features=tuple(features), drop=(), withheld=())
