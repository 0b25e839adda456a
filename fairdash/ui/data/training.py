"""The folded options that matter only to models trained here."""

from dataclasses import replace

import streamlit as st

from fairdash.data.dataset import choose_features
from fairdash.data.guessing import protected_columns
from fairdash.data.leaks import leaks
from fairdash.errors import listed
from fairdash.glossary import define
from fairdash.settings import Settings
from fairdash.ui.data.form import Form
from fairdash.ui.text import md


def training_form(form: Form, settings: Settings, *, trains: bool) -> Settings:
    """If the audited model is trained here, its features are named in the open."""
    above = st.container()
    with st.expander("For models trained here: features, held-out share and seed"):
        settings, summary = _features(form, settings)
        (above if trains else st).caption(md(summary))
        with st.container(horizontal=True):
            start = round(100 * settings.holdout)
            label, tip = "People held out from training, in per cent", md(define("held_out"))
            share = form.ask(st.number_input, label, 0, 99, start=start, help=tip)
            seed = form.ask(st.number_input, "Seed for random choices", 0, 2**32 - 1, start=settings.seed)
    return replace(settings, holdout=settings.holdout if share == start else share / 100, seed=seed)


def _features(form: Form, settings: Settings) -> tuple[Settings, str]:
    """Stored as the columns left out, so that a new protected attribute leaves the features by itself.

    Returns a line that lists the features too.
    """
    start, label = form.start, settings.label
    usable = choose_features(form.frame, replace(settings, features=None, drop=()))
    suspect = form.cached(f"leaks for {label}", lambda: leaks(form.frame, label))
    unfit = {
        *start.drop,
        start.score,
        start.prediction,
        form.answer("Score column"),
        form.answer("Column of amounts"),
        form.answer("Column to rank by"),
        form.answer("Decision column"),
    }
    if label != start.label:
        unfit |= {start.label, *suspect}
    chosen = usable if start.features is None else start.features
    # Every column is offered, so that one keeps its place here while it has another role for a moment.
    dropped = form.ask(
        st.multiselect,
        "Columns left out of training",
        list(form.frame),
        start=[name for name in usable if name in unfit or name not in chosen],
        placeholder="None",
        help="Every other column without a role is a feature. Leave out ids, and whatever is only "
        "known after the decision.",
    )
    dropped = [name for name in usable if name in dropped]
    asked = form.ask(
        st.checkbox,
        "Also use the protected attributes as features",
        start=bool(set(start.protected) & set(start.features or ())),
    )
    protected = [name for name in settings.protected if asked and name in form.frame]
    features = (*(name for name in usable if name not in dropped), *protected)
    reasons = "".join(
        f" “{name}” {suspect[name]}{', and is left out' * (name in dropped)}."
        for name in usable
        if name in suspect
    )
    if others := protected_columns([name for name in features if name not in protected]):
        reasons += f" Of these, {listed(others)} may be protected too. You can leave columns out below."
    more = " and more" if len(features) > 40 else ""
    summary = f"It learns from: {', '.join(features[:40]) or 'nothing'}{more}.{reasons}"
    return replace(settings, features=features if asked else None, drop=tuple(dropped)), summary
