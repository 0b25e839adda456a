"""The form for the columns' roles: groups, outcome, counts and weights."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd
import streamlit as st

from fairdash.data.bins import banded, default_cuts
from fairdash.data.guessing import guess_positive
from fairdash.data.one_hot import with_one_hot
from fairdash.data.outcomes import MAX_CLASSES, classes_of, obvious_positive
from fairdash.data.values import as_text, categorize, fold_outcome, is_numeric
from fairdash.errors import InputError
from fairdash.glossary import define
from fairdash.options.forms import parse_cuts
from fairdash.settings import Settings
from fairdash.ui import inputs
from fairdash.ui.data.filters import filters_form
from fairdash.ui.data.form import MAX_CHOICES, Form
from fairdash.ui.text import md

_EFFECTS = {False: "helps them (hired, approved)", True: "harms them (flagged, refused)"}
_EFFECTS_OF_AMOUNTS = {False: "helps them (pay, a grade)", True: "harms them (a price, a sentence)"}


def roles_form(form: Form) -> Settings:
    groups, outcome, effect = st.columns(3, gap="medium")
    folded = st.expander("Join or merge groups, filter rows, counts, weights and repeated people")
    with folded:
        settings = _one_hot(form)
    with groups:
        settings = _groups(form, settings)
    with outcome:
        settings = _outcome(form, settings)
    with effect:
        adverse = form.ask(
            st.radio,
            "A higher amount" if settings.numeric else "Being selected",
            list(_EFFECTS),
            format_func=(_EFFECTS_OF_AMOUNTS if settings.numeric else _EFFECTS).get,
            start=form.start.adverse and not (settings.numeric and form.guessed),
            help=md(define("amount" if settings.numeric else "decision")),
        )
    with folded:
        recode = settings.recode | {name: _merges(form, name, settings) for name in settings.protected}
        settings = replace(settings, recode={name: merge for name, merge in recode.items() if merge})
        settings = _rows(form, replace(settings, adverse=adverse, filters=filters_form(form)))
    regrouped = any(getattr(settings, name) != getattr(form.start, name) for name in ("protected", "recode"))
    recut = any(settings.bins.get(name) != cuts for name, cuts in form.start.bins.items())
    return replace(settings, reference=None) if regrouped or recut else settings


def _one_hot(form: Form) -> Settings:
    """One attribute can be joined here. A new one becomes the protected attribute."""
    start = form.start
    (name, parts), *others = start.one_hot.items() or [("group", ())]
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
    return replace(start, one_hot=joined | dict(others), protected=protected)


def _rows(form: Form, settings: Settings) -> Settings:
    """What one row stands for."""
    numeric = [name for name in form.frame if is_numeric(form.frame[name])]
    with st.container(horizontal=True):
        return replace(
            settings,
            count=form.pick("People per row", numeric, settings.count, help=md(define("count"))),
            weight=form.pick("Survey weight", numeric, settings.weight, help=md(define("weight"))),
            person=form.pick(
                "Person column",
                list(form.frame),
                settings.person,
                help="Where one person has several rows: the column, such as an id, that says whose a row is.",
            ),
        )


def _groups(form: Form, settings: Settings) -> Settings:
    protected = form.ask(
        st.multiselect,
        "Protected attributes",
        list(dict.fromkeys([*form.frame, *settings.subgroups, *settings.one_hot])),
        start=settings.protected,
        of=tuple(settings.one_hot),
        select_all=False,
        help=md(f"{define('protected_attribute')} Choose several to compare their intersections."),
    )
    bins = {name: cuts for name, cuts in settings.bins.items() if name not in protected}
    for name in protected:
        if name in form.frame and is_numeric(form.frame[name]):
            with form.part():
                bins[name] = _cuts(form, name)
    if len(protected) > 1:
        st.caption(
            "Each combination is a group, so groups get small quickly. To start, try one attribute at a time."
        )
    elif not protected:
        form.unsettled.append("Choose a protected attribute.")
    return replace(settings, protected=tuple(protected), bins=bins)


def _cuts(form: Form, name: str) -> tuple[float, ...]:
    cuts = form.start.bins.get(name)
    if cuts is None:
        cuts = form.cached(f"cuts of {name}", lambda: default_cuts(form.frame[name]))
    text = form.ask(
        st.text_input,
        f"Cut {md(name)} into bands at",
        start=", ".join(map(as_text, cuts)),
        placeholder="No bands: each number is a group",
        help="For example 25, 40, 60. A person of exactly 40 is in the band that starts at 40.",
    )
    if cuts := parse_cuts(text):
        st.caption(md(f"Bands: {'; '.join(banded(form.frame[name].head(0), cuts).names)}"))
    return cuts


def _actual_amount(form: Form, settings: Settings) -> Settings:
    label = form.pick("Actual amount (what really happened)", form.number_columns, settings.label)
    if label is None:
        st.caption("Without it you can still compare what each group gets.")
    # A tolerance is in one column's units.
    same = label == settings.label
    return replace(settings, label=label, amount_tolerance=settings.amount_tolerance if same else None)


def _outcome(form: Form, settings: Settings) -> Settings:
    if settings.numeric:
        return _actual_amount(form, settings)
    label = form.pick(
        "Outcome (what really happened)", list(form.frame), settings.label, help=md(define("outcome"))
    )
    same = label == settings.label
    cut, positive = (settings.label_cut, settings.positive) if same else (None, ())
    settings = replace(settings, label=label, positive=positive, label_cut=None)
    if label is None:
        st.caption("Without an outcome you can still compare who is selected.")
        return settings
    column, values = form.frame[label], form.values(label)
    if is_numeric(column) and len(values) not in (1, 2):
        many, by_number = not 0 < len(values) <= MAX_CLASSES, cut is not None or len(values) > 10
        if many or form.ask(st.toggle, "Cut it into two at a number", start=by_number, of=label):
            cut = form.number("Counts from", float(column.median()) if cut is None else cut, of=label)
            if cut is None:
                form.unsettled.append("Give the number from which the outcome counts.")
            return replace(settings, positive=(), label_cut=cut)
    with form.part():
        classes = form.cached(f"classes of {label}", lambda: classes_of(column).names)
        question = "A place near the top predicts" if settings.ranking else "A high score predicts"
        positive = values_picker(form, question, label, classes, positive)
    return replace(settings, positive=positive)


def values_picker(
    form: Form, label: str, of: str, classes: tuple[str, ...], start: tuple[str, ...]
) -> tuple[str, ...]:
    """Ask for one of two classes, or some of several. `of` names what they are the classes of."""
    folded = {fold_outcome(value) for value in start}
    start = tuple(name for name in classes if fold_outcome(name) in folded) or guess_positive(classes)
    more = {"of": (of, classes), "help": md(define("positive_outcome")), "placeholder": "Choose"}
    if len(classes) > 2:
        chosen = form.ask(st.multiselect, label, classes, start=start, select_all=False, **more)
    else:
        one = form.ask(st.selectbox, label, classes, index=None, start=start[0] if start else None, **more)
        chosen = [] if one is None else [one]
    if not chosen and not obvious_positive(classes):
        form.unsettled.append(f"Answer “{label}”.")
    return tuple(chosen)


def _joined_values(form: Form, name: str, parts: tuple[str, ...]) -> tuple[str, ...]:
    """Empty if the columns cannot be joined, which is reported elsewhere."""
    with suppress(InputError):
        return form.cached(
            f"values of {name} from {parts}",
            lambda: categorize(with_one_hot(form.frame, {name: parts})[name]).names[:MAX_CHOICES],
        )
    return ()


def _merges(form: Form, name: str, settings: Settings) -> dict[str, str]:
    """Let the user rename the column's groups. Those given the same name become one."""
    cuts, start = settings.bins.get(name), form.start.recode.get(name, {})
    if parts := settings.one_hot.get(name):
        values = _joined_values(form, name, parts)
    else:
        values = banded(form.frame[name].head(0), cuts).names if cuts else form.values(name)
    if not values:
        return start
    key = form.key("recode", name, values)
    if key not in st.session_state:
        # The editor holds changes to the table that it was given, which must stay the same while it is drawn.
        inputs.put(f"{key}-given", inputs.value(f"{key}-edited", start))
    given = inputs.value(f"{key}-given", start)
    st.caption(f"Rename the groups of {md(name)}. Groups that get the same name are merged.")
    names = st.data_editor(
        pd.DataFrame({"In the data": values, "Count as": [given.get(value, value) for value in values]}),
        disabled=["In the data"],
        hide_index=True,
        key=key,
    )["Count as"]
    recode = {
        old: new for old, new in zip(values, names.fillna(""), strict=True) if new.strip() and new != old
    }
    inputs.put(f"{key}-edited", recode)
    return recode
