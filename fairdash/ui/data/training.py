"""The folded options that matter only to models trained here."""

from dataclasses import replace

import streamlit as st

from fairdash.data.dataset import Dataset
from fairdash.glossary import define
from fairdash.settings import Settings
from fairdash.ui.data.form import Form
from fairdash.ui.text import md


def training_form(form: Form, stated: Settings, people: Dataset, settled: Settings) -> Settings:
    with st.expander("For models trained here: features, held-out share and seed"):
        features = form.ask(
            st.multiselect,
            "Learn from",
            [name for name in form.frame if name not in settled.role_columns],
            start=[name for name in people.features if name in form.frame],
            of=(settled.label, settled.protected, settled.score, settled.prediction),
            wrap=True,
            help="Leave out whatever is only known after the decision.",
        )
        with st.container(horizontal=True):
            start = round(100 * stated.holdout)
            label, tip = "People held out from training, in per cent", md(define("held_out"))
            share = form.ask(st.number_input, label, 0, 99, start=start, help=tip)
            seed = form.ask(st.number_input, "Seed for random choices", 0, 2**32 - 1, start=stated.seed)
    if set(features) != set(people.features) & set(form.frame):
        stated = replace(stated, features=tuple(features), drop=(), withheld=())
    return replace(stated, holdout=stated.holdout if share == start else share / 100, seed=seed)
