"""The forms for the columns' roles: groups, outcome, controls, and what a row stands for."""

from dataclasses import replace

import streamlit as st

from fairdash.analysis.setup.purposes import Purpose
from fairdash.data.bins import banded
from fairdash.data.one_hot import joinable_columns, with_one_hot
from fairdash.data.outcomes import MAX_CLASSES
from fairdash.data.values import as_text, is_numeric
from fairdash.glossary import define
from fairdash.options.forms import parse_cuts
from fairdash.settings import Settings
from fairdash.ui.data.estimated import estimation_form
from fairdash.ui.data.filters import filters_form
from fairdash.ui.data.form import SetupForm
from fairdash.ui.text import md

_FEW_NUMBERS = 10


def _joinable(form: SetupForm) -> dict[str, tuple[str, ...]]:
    return form.cached("joinable", lambda: joinable_columns(form.frame))


def joining_form(form: SetupForm) -> Settings:
    """One attribute can be joined here, besides those that set-up offers. A new one becomes the protected one."""
    start = form.start
    offered = {name: parts for name, parts in start.one_hot.items() if _joinable(form).get(name) == parts}
    own = {name: parts for name, parts in start.one_hot.items() if name not in offered}
    (name, parts), *others = own.items() or [("group", ())]
    left, right = st.columns([2, 1])
    with left:
        chosen = form.ask(
            st.multiselect,
            "Join yes/no columns into one attribute",
            list(form.frame),
            start=parts,
            select_all=False,
            help="For a table with one column for each group, such as black, white and asian.",
        )
    joined = {}
    if chosen:
        with right:
            name = form.ask(st.text_input, "Name the joined attribute", start=name).strip() or name
        joined = {name: tuple(chosen)}
        with form.part():
            with_one_hot(form.frame.head(1), joined)
    protected = start.protected if joined.keys() <= start.one_hot.keys() else tuple(joined)
    return replace(start, one_hot=offered | joined | dict(others), protected=protected)


def rows_form(form: SetupForm, settings: Settings, *, summary: bool) -> Settings:
    """Which rows are kept, and what one stands for. A `summary` has its counts asked for elsewhere."""
    if summary or settings.selected_count:
        settings = replace(settings, count=None)
    filters, numbers = filters_form(form), form.number_columns
    tip = "Where one person has several rows: the column, such as an id, that says whose a row is."
    with st.container(horizontal=True):
        count = None
        if not summary:
            count = form.pick("People per row", numbers, settings.count, help=md(define("count")))
        rows = {
            "count": count,
            "weight": form.pick("Survey weight", numbers, settings.weight, help=md(define("weight"))),
            "person": form.pick("Person column", list(form.frame), settings.person, help=tip),
            "pair": form.pick(
                "Case, in a paired test", list(form.frame), settings.pair, help=md(define("case"))
            ),
            "signal": form.pick("Name that stood for the group", list(form.frame), settings.signal),
        }
    # Set-up must not settle again what the user has taken away.
    cleared = [name for role, now in rows.items() if now is None and (name := getattr(settings, role))]
    confirm = (*settings.confirm, *(() if form.guessed else cleared))
    return replace(settings, filters=filters, confirm=confirm, **rows)  # type: ignore[arg-type]


def groups_form(form: SetupForm, settings: Settings) -> Settings:
    settings = estimation_form(form, settings)
    if settings.estimated_attribute is not None:
        return settings
    joinable = _joinable(form) | settings.one_hot
    protected = form.ask(
        st.multiselect,
        "Protected attributes",
        list(dict.fromkeys([*joinable, *form.frame, *settings.subgroups])),
        start=settings.protected,
        of=tuple(settings.one_hot),
        select_all=False,
        help=md(f"{define('protected_attribute')} Choose several to compare their intersections."),
    )
    bins = {name: cuts for name, cuts in settings.bins.items() if name not in protected}
    one_hot = settings.one_hot | {name: joinable[name] for name in protected if name in joinable}
    for name in protected:
        if name in one_hot:
            st.caption(md(f"“{name}” is joined from the columns {', '.join(one_hot[name])}."))
        elif name in form.frame and is_numeric(form.frame[name]):
            with form.part():
                bins |= _cuts(form, name)
    if len(protected) > 1:
        st.caption(
            "Each combination is a group, so groups get small quickly. To start, try one attribute at a time."
        )
    elif not protected:
        form.unsettled.append("Choose a protected attribute.")
    return replace(settings, protected=tuple(protected), bins=bins, one_hot=one_hot)


def _cuts(form: SetupForm, name: str) -> dict[str, tuple[float, ...]]:
    """Left empty, an age gets the usual bands, and other numbers are settled or asked about."""
    text = form.ask(
        st.text_input,
        f"Cut {md(name)} into bands at",
        start=", ".join(map(as_text, form.start.bins.get(name, ()))),
        placeholder="Work it out",
        help="For example 25, 40, 60. A person of exactly 40 is in the band that starts at 40.",
    )
    if cuts := parse_cuts(text):
        st.caption(md(f"Bands: {'; '.join(banded(form.frame[name].head(0), cuts).names)}"))
        return {name: cuts}
    return {name: ()} if form.start.bins.get(name) == () else {}


def controls_form(form: SetupForm, settings: Settings) -> Settings:
    controls = form.ask(
        st.multiselect,
        "Allow for differences in (optional)",
        list(dict.fromkeys([*form.frame, *settings.controls])),
        start=settings.controls,
        select_all=False,
        placeholder="Such as job or hours",
        help=md(define("control")),
    )
    return replace(settings, controls=tuple(controls))


def outcome_form(form: SetupForm, settings: Settings) -> Settings:
    if settings.numeric:
        return _outcome_column(form, settings, "Actual amount (optional)", form.number_columns)
    settings = _outcome_column(form, settings, "Outcome: what happened later (optional)", list(form.frame))
    return _outcome_cut(form, settings)


def _outcome_column(form: SetupForm, settings: Settings, question: str, columns: list[str]) -> Settings:
    trains = form.purpose == Purpose.TRAINING
    question = "Outcome to predict" if trains else question
    label = form.pick(question, columns, settings.label, help=md(define("outcome")))
    if label is None and not trains:
        st.caption("Without it you can still compare what each group gets.")
    if label == settings.label:
        return settings
    # A tolerance is in one column's units.
    return replace(settings, label=label, positive=(), label_cut=None, amount_tolerance=None)


def _outcome_cut(form: SetupForm, settings: Settings) -> Settings:
    label = settings.label
    if label is None or label not in form.frame or not is_numeric(form.frame[label]):
        return settings
    values = len(form.values(label))
    if values in (1, 2):
        return settings
    by_number = settings.label_cut is not None or values > _FEW_NUMBERS
    if 0 < values <= MAX_CLASSES and not form.ask(
        st.toggle, "Cut it into two at a number", start=by_number, of=label
    ):
        return replace(settings, label_cut=None)
    cut = form.number("Counts from", settings.label_cut, of=label)
    if cut is None:
        form.unsettled.append("Give the number from which the outcome counts.")
    return replace(settings, positive=(), label_cut=cut)
