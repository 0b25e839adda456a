"""Where the groups come from, in a table that has probabilities or surnames."""

from dataclasses import replace

import streamlit as st

from fairdash.data.probability_columns import area_column, attribute_of, probability_sets, surname_column
from fairdash.glossary import define
from fairdash.settings import Settings
from fairdash.ui.data.form import SetupForm
from fairdash.ui.text import md

_RECORDED, _PROBABILITIES, _SURNAMES = (
    "Recorded in a column",
    "Known as probabilities",
    "Estimated from US surnames",
)


def estimation_form(form: SetupForm, settings: Settings) -> Settings:
    """The settings with an estimated attribute, or with none if the groups are recorded."""
    sets = [
        *settings.probabilities.values(),
        *form.cached("probabilities", lambda: probability_sets(form.frame)),
    ]
    surname = settings.surname or surname_column(form.frame)
    ways = [_RECORDED, *([_PROBABILITIES] if sets else []), *([_SURNAMES] if surname else [])]
    way = _RECORDED
    if settings.estimated_attribute is not None:
        way = _SURNAMES if settings.surname else _PROBABILITIES
    if ways[1:]:
        way = form.ask(st.selectbox, "The groups are", ways, start=way, help=md(define("estimated_groups")))
    plain = replace(settings, probabilities={}, surname=None, postcode=None, area=None, reported=None)
    if way == _RECORDED:
        return replace(plain, protected=()) if settings.estimated_attribute else plain
    columns = list(form.frame)
    if way == _SURNAMES:
        postcode = settings.postcode if settings.surname else area_column(form.frame, postcode=True)
        chosen = replace(
            plain,
            surname=form.pick("Surname", columns, surname),
            postcode=form.pick("ZIP code (optional)", columns, postcode),
            area=settings.area if settings.surname else None,
        )
    else:
        parts = tuple(
            form.ask(
                st.multiselect,
                "A column for each group",
                form.number_columns,
                start=sets[0],
                select_all=False,
            )
        )
        area = settings.area if settings.probabilities else area_column(form.frame)
        chosen = replace(
            plain,
            probabilities={next(iter(settings.probabilities), attribute_of(parts)): parts} if parts else {},
            area=form.pick("Area that they were made from (optional)", columns, area),
        )
    if chosen.estimated_attribute is None:
        form.unsettled.append("Choose the columns that the groups are estimated from.")
    reported = form.pick("Group that some reported (optional)", columns, settings.reported)
    return replace(chosen, protected=tuple(filter(None, [chosen.estimated_attribute])), reported=reported)
