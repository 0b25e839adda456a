"""The form for the columns' roles: groups, outcome, counts and weights."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from fairdash.data.bins import default_cuts, parse_cuts
from fairdash.data.guessing import guess_positive
from fairdash.data.outcomes import MAX_CLASSES, classes_of
from fairdash.data.values import as_text, fold_outcome, is_numeric
from fairdash.glossary import define
from fairdash.settings import Settings
from fairdash.ui.data.filters import filters_form
from fairdash.ui.data.form import Form
from fairdash.ui.text import md

_EFFECTS = {False: "helps them (hired, approved)", True: "harms them (flagged, refused)"}


def roles_form(form: Form) -> Settings:
    groups, outcome, effect = st.columns(3, gap="medium")
    with groups:
        settings = _groups(form, form.start)
    with outcome:
        settings = _outcome(form, settings)
    adverse = effect.radio(
        "Being selected by the model",
        list(_EFFECTS),
        int(form.start.adverse),
        format_func=_EFFECTS.get,
        key=form.key("adverse"),
        help=md(define("decision")),
    )
    with st.expander("Merge groups, filter rows, counts and weights"):
        merges = {name: _merges(form, name) for name in settings.protected if not settings.bins.get(name)}
        filters = filters_form(form)
        numeric = [name for name in form.frame if is_numeric(form.frame[name])]
        left, right = st.columns(2)
        with left:
            count = form.pick("People per row", numeric, form.start.count, help=md(define("count")))
        with right:
            weight = form.pick("Survey weight", numeric, form.start.weight, help=md(define("weight")))
    merges = {name: merge for name, merge in (settings.merges | merges).items() if merge}
    return replace(settings, adverse=adverse, merges=merges, filters=filters, count=count, weight=weight)


def _groups(form: Form, settings: Settings) -> Settings:
    protected = st.multiselect(
        "Protected attributes",
        [*form.frame, *settings.subgroups],
        settings.protected,
        key=form.key("protected"),
        select_all=False,
        help=md(f"{define('protected_attribute')} Choose several to compare their intersections."),
    )
    bins = {
        name: _cuts(form, name) for name in protected if name in form.frame and is_numeric(form.frame[name])
    }
    if len(protected) > 1:
        st.caption(
            "Each combination is a group, so groups get small quickly. To start, try one attribute at a time."
        )
    return replace(settings, protected=tuple(protected), bins=settings.bins | bins)


def _cuts(form: Form, name: str) -> tuple[float, ...]:
    cuts = form.start.bins.get(name)
    if cuts is None:
        cuts = form.cached(f"cuts of {name}", lambda: default_cuts(form.frame[name]))
    text = st.text_input(
        f"Cut {md(name)} into bands at",
        ", ".join(map(as_text, cuts)),
        key=form.key("cuts", name),
        placeholder="No bands: each number is a group",
        help="For example 25, 40, 60. A person of exactly 40 is in the band that starts at 40.",
    )
    return parse_cuts(text)


def _outcome(form: Form, settings: Settings) -> Settings:
    label = form.pick(
        "Outcome (what really happened)", list(form.frame), settings.label, help=md(define("outcome"))
    )
    if label is None:
        st.caption("Without an outcome you can still compare who is selected.")
        return replace(
            settings, label=None, positive=() if settings.label else settings.positive, label_cut=None
        )
    column, values, same = form.frame[label], form.values(label), label == settings.label
    if is_numeric(column) and len(values) not in (1, 2):
        many = not 0 < len(values) <= MAX_CLASSES
        was_cut = same and settings.label_cut is not None
        if many or st.toggle(
            "Cut it into two at a number", was_cut or len(values) > 10, key=form.key("cut", label)
        ):
            start = settings.label_cut if was_cut else float(column.median())
            cut = st.number_input("Positive at or above", value=start, format="%g", key=form.key("at", label))
            return replace(settings, label=label, positive=(), label_cut=cut)
    classes = form.cached(f"classes of {label}", lambda: classes_of(column).names)
    positive = positive_picker(form, label, classes, settings.positive if same else ())
    return replace(settings, label=label, positive=positive, label_cut=None)


def positive_picker(
    form: Form, column: str, classes: tuple[str, ...], start: tuple[str, ...]
) -> tuple[str, ...]:
    """Ask which of the column's values a high score predicts."""
    folded = {fold_outcome(value) for value in start}
    start = tuple(name for name in classes if fold_outcome(name) in folded) or guess_positive(classes)
    key, tip = form.key("positive", column, classes), md(define("positive_outcome"))
    if len(classes) > 2:
        return tuple(st.multiselect("Positive outcomes", classes, start, key=key, help=tip, select_all=False))
    chosen = st.selectbox(
        "Positive outcome", classes, classes.index(start[0]) if start else None, key=key, help=tip
    )
    return () if chosen is None else (chosen,)


def _merges(form: Form, name: str) -> dict[str, str]:
    """Let the user rename the column's groups. Those given the same name become one."""
    values, start = form.values(name), form.start.merges.get(name, {})
    if not values:
        return start
    st.caption(f"Rename the groups of {md(name)}. Groups that get the same name are merged.")
    names = st.data_editor(
        pd.DataFrame({"In the data": values, "Count as": [start.get(value, value) for value in values]}),
        disabled=["In the data"],
        hide_index=True,
        key=form.key("merges", name, values),
    )["Count as"]
    return {old: new for old, new in zip(values, names.fillna(""), strict=True) if new.strip() and new != old}
