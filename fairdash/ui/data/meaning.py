"""The controls that overrule what set-up settled about direction and values."""

from dataclasses import replace

import streamlit as st

from fairdash.data.dataset import Dataset
from fairdash.data.outcomes import classes_of, read_decisions
from fairdash.data.stages import EVERY_STAGE
from fairdash.data.wording import phrases
from fairdash.glossary import define
from fairdash.settings import Settings
from fairdash.ui.data.form import SetupForm
from fairdash.ui.text import md

_EFFECTS = {False: "good for the person", True: "bad for the person"}
_ROW_CLAIMS = {
    "count": "“{}” says how many people a row stands for",
    "person": "Rows with the same “{}” are one person's",
    "reported": "“{}” has the group that some people reported",
    "signal": "“{}” has the names that stood for the groups",
}


def direction_form(form: SetupForm, stated: Settings, settled: Settings) -> Settings:
    adverse = form.ask(
        st.radio,
        md(f"{phrases(settled).result} is"),
        list(_EFFECTS),
        format_func=_EFFECTS.get,
        start=settled.adverse,
        of=(settled.score, settled.prediction, settled.selected),
        horizontal=True,
        help=md(define(settled.task.result)),
    )
    return stated if adverse == settled.adverse else replace(stated, adverse=adverse)


def settled_rows_form(form: SetupForm, stated: Settings, settled: Settings) -> Settings:
    """What set-up took a row to stand for can be denied."""
    for role, claim in _ROW_CLAIMS.items():
        name = getattr(settled, role)
        if name is None or getattr(stated, role) is not None:
            continue
        if not form.ask(st.checkbox, md(claim.format(name)), start=True):
            stated = replace(stated, confirm=(*stated.confirm, name))
    return stated


def values_form(
    form: SetupForm, stated: Settings, people: Dataset, settled: Settings, asked: set[str | None]
) -> Settings:
    name, outcome = settled.prediction, people.outcome
    if name not in (None, EVERY_STAGE, settled.selected_count) and "selected" not in asked:
        values = people.frame[name]
        if selecting := read_decisions(values, outcome, settled).selecting:
            chosen = _some_of(
                form, "Selected means", str(name), classes_of(values, named=selecting).names, selecting
            )
            stated = stated if chosen == selecting else replace(stated, selected=chosen, adverse=None)
    if outcome is not None and outcome.classes and settled.label_cut is None and "positive" not in asked:
        label = "Being selected is meant to predict"
        chosen = _some_of(form, label, str(settled.label), outcome.classes, outcome.positive)
        stated = stated if chosen == outcome.positive else replace(stated, positive=chosen)
    return stated


def _some_of(
    form: SetupForm, label: str, column: str, classes: tuple[str, ...], start: tuple[str, ...]
) -> tuple[str, ...]:
    """One of two classes, or some of several."""
    more = {"of": (column, classes), "format_func": lambda value: f"{column}: {value}"}
    if len(classes) <= 2:
        return (form.ask(st.selectbox, label, classes, start=start[0], **more),)
    chosen = form.ask(st.multiselect, label, classes, start=start, select_all=False, **more)
    return tuple(name for name in classes if name in chosen) or start
