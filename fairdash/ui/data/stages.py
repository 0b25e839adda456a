"""The form for a funnel's stages: a column for each, or a log with a row for each person and stage."""

from dataclasses import replace

import streamlit as st

from fairdash.data.stages import EVERY_STAGE
from fairdash.glossary import define
from fairdash.settings import Settings
from fairdash.ui.data.form import SetupForm
from fairdash.ui.text import md

_LAYOUTS = {False: "A column for each stage", True: "A row for each person and stage"}


def stages_form(form: SetupForm, settings: Settings) -> Settings:
    start, columns = form.start, list(form.frame)
    logged = form.ask(
        st.radio,
        "The table has",
        list(_LAYOUTS),
        format_func=_LAYOUTS.get,
        start=bool(start.stage_log),
        horizontal=True,
    )
    settings, offered = replace(settings, stage_log=None, stage_result=None), columns
    if logged:
        with st.container(horizontal=True):
            settings = replace(
                settings,
                person=form.pick("Column that names the person", columns, settings.person),
                stage_log=form.pick("Column that names the stage", columns, start.stage_log),
                stage_result=form.pick(
                    "Column with the result",
                    columns,
                    start.stage_result,
                    help="Without one, a row means that the person reached that stage.",
                ),
            )
        offered = list(form.values(settings.stage_log)) if settings.stage_log else []
        if not (settings.person and settings.stage_log):
            form.unsettled.append("Choose the columns that name the person and the stage.")
    known = start.stages if settings.stage_log == start.stage_log and logged == bool(start.stage_log) else ()
    stages = form.ask(
        st.multiselect,
        "Stages, first to last",
        list(dict.fromkeys([*offered, *known])),
        start=known,
        of=(logged, settings.stage_log),
        select_all=False,
        help=md(define("funnel")),
    )
    if not stages:
        form.unsettled.append("Choose the stages, in order.")
    results = [settings.stage_result] if logged else stages
    settings = replace(
        settings, stages=tuple(stages), passed=start.passed if tuple(stages) == start.stages else ()
    )
    if (
        settings.label
        and settings.label in (*results, settings.stage_log)
        and (logged or settings.prediction == EVERY_STAGE)
    ):
        st.caption(md(f"“{settings.label}” is part of the funnel, so it is not taken as the outcome."))
        return replace(settings, label=None, positive=(), label_cut=None)
    return settings
