"""The form for what is audited: a column, a funnel, a summary, the user's model, or one trained here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analysis.setup.purposes import Purpose
from fairdash.builtin import Builtin
from fairdash.data.result_kind import without_decisions
from fairdash.data.stages import EVERY_STAGE, deciding_by_stages
from fairdash.glossary import define
from fairdash.models.base import Model
from fairdash.models.builtin import NAMES
from fairdash.policy import MOST_PLACES
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, DECISIONS, RANKING, TASKS
from fairdash.ui import inputs, state
from fairdash.ui.data.form import PAGE, SetupForm
from fairdash.ui.data.model_upload import model_uploader
from fairdash.ui.data.stages import stages_form
from fairdash.ui.text import md

_SEEN = {"I don't know": None, "No": False, "Yes": True}
_FIRST = {True: "the lowest number (1 is best)", False: "the highest number"}
_MODEL_FILE = f"{PAGE}-model"


class Origin(StrEnum):
    """Where the audited results come from."""

    DECISION = "A decision for each person"
    SCORE = "A score for each person"
    RANKING = "A ranking"
    STAGES = "Several stages"
    SUMMARY = "Totals for each group"
    FILE = "The model's file"
    TRAINING = "A model trained here"


def ask_source(form: SetupForm) -> tuple[SetupForm, Origin]:
    """The form, starting from columns that suit its purpose and kind of result, and where the results come from."""
    form = form.suited()
    if form.purpose == Purpose.AMOUNTS:
        return form, Origin.SCORE
    if form.purpose == Purpose.DECISIONS:
        offered = [Origin.DECISION, Origin.SCORE, Origin.RANKING, Origin.STAGES, Origin.SUMMARY]
        origin = form.ask(st.radio, "The table holds", offered, start=_origin_of(form.start), horizontal=True)
        kind = RANKING if origin == Origin.RANKING else DECISIONS
        return replace(form, kind=kind), Origin(origin)
    with st.container(horizontal=True, gap="large"):
        titled = {task.title: task for task in TASKS}
        kind = titled[
            form.ask(st.radio, "The model gives", list(titled), start=form.kind.title, horizontal=True)
        ]
        form = form.suited(kind)
        if form.purpose == Purpose.TRAINING:
            return form, Origin.TRAINING
        offered = _TASK_FORMS[kind].origins
        start = Origin.FILE
        if not _open_model(form) and (form.start.score or form.start.prediction):
            start = Origin.SCORE if form.start.score else Origin.DECISION
        return form, Origin(
            form.ask(st.radio, "I have", offered, start=start, of=kind.title, horizontal=True)
        )


def _origin_of(settings: Settings) -> Origin:
    if settings.selected_count:
        return Origin.SUMMARY
    if settings.prediction == EVERY_STAGE:
        return Origin.STAGES
    if settings.task == RANKING:
        return Origin.RANKING
    return Origin.SCORE if settings.score else Origin.DECISION


def result_form(
    form: SetupForm, settings: Settings, origin: Origin, wide: DeltaGenerator
) -> tuple[Settings, Model | None]:
    """The settings completed, and the user's own model if they chose one. What needs room goes into `wide`."""
    start, model = form.start, None
    plain = without_decisions(settings)
    # Stages that stand beside another decision stay.
    funnel = {name: getattr(settings, name) for name in ("stages", "stage_log", "stage_result", "passed")}
    settings = plain if start.prediction == EVERY_STAGE else replace(plain, **funnel)
    match origin:
        case Origin.DECISION:
            decided = None if start.selected_count else start.prediction
            name = _required(form, "Decision column", form.columns, decided, define("decision"))
            settings = replace(settings, prediction=name)
        case Origin.SCORE | Origin.RANKING:
            settings = _TASK_FORMS[form.kind].score_column(form, settings)
        case Origin.STAGES:
            with wide:
                settings = stages_form(form, deciding_by_stages(settings))
        case Origin.SUMMARY:
            count = _required(form, "Number of people", form.number_columns, start.count)
            selected = _required(form, "Number selected", form.number_columns, start.selected_count)
            settings = replace(settings, count=count, selected_count=selected)
        case Origin.FILE:
            with wide:
                model = _own_model(form)
            settings = _seen_in_training(form, settings)
        case Origin.TRAINING:
            settings = _kind_of_model(form, settings)
    if settings.label is not None and settings.label in (settings.prediction, settings.score):
        st.caption("A result cannot be checked against itself, so it is audited without an outcome.")
        settings = replace(settings, label=None, positive=(), label_cut=None)
    rule = _TASK_FORMS[form.kind].rule
    if rule and origin in (Origin.SCORE, Origin.RANKING, Origin.FILE, Origin.TRAINING):
        settings = rule(form, settings, model)
    return settings, model


def _required(
    form: SetupForm, label: str, columns: list[str], start: str | None, tip: str | None = None
) -> str | None:
    name = form.pick(label, columns, start, help=tip and md(tip), placeholder="Choose")
    if name is None:
        form.unsettled.append(f"Answer “{label}”.")
    return name


def _amounts_column(form: SetupForm, settings: Settings) -> Settings:
    label = "Column of amounts" if form.purpose == Purpose.AMOUNTS else "Column of predicted amounts"
    return replace(settings, score=_required(form, label, form.columns, form.start.score))


def _score_column(form: SetupForm, settings: Settings) -> Settings:
    start = form.start.score or form.likely_score
    return replace(settings, score=_required(form, "Score column", form.columns, start, define("score")))


def _ranked_column(form: SetupForm, settings: Settings) -> Settings:
    score = _required(form, "Column to rank by", form.number_columns, form.start.score or form.likely_score)
    lowest = form.start.lower_is_better and score == form.start.score
    lowest = form.ask(st.radio, "First comes", list(_FIRST), format_func=_FIRST.get, start=lowest, of=score)
    return replace(settings, score=score, lower_is_better=bool(lowest and score))


def _kind_of_model(form: SetupForm, settings: Settings) -> Settings:
    task = settings.task
    start = task.builtin_like(form.start.builtin or Builtin.BOOSTING)
    builtin = form.ask(
        st.selectbox, "Kind of model", task.builtins, format_func=NAMES.get, start=start, of=task.builtins
    )
    if settings.label is None:
        form.unsettled.append("Choose the outcome that the model should predict.")
    return replace(settings, builtin=Builtin(builtin))


def _open_model(form: SetupForm) -> Model | None:
    """The open analysis's own model, which stays when its file is read another way."""
    opened = state.analysis().source
    return form.source.model or (opened.model if opened.name == form.source.name else None)


def _own_model(form: SetupForm) -> Model | None:
    """A file that was refused, or awaits an answer, never lets the model before it stand in."""
    model, opened = None, _open_model(form)
    with form.part():
        model = model_uploader(form.source, key=_MODEL_FILE)
        if inputs.value(_MODEL_FILE) is None and opened is not None:
            st.caption(f"Using {md(opened.name)}.")
            model = opened
    if model is None:
        form.unsettled.append("Add a model that loads.")
    return model


def _seen_in_training(form: SetupForm, settings: Settings) -> Settings:
    seen = form.ask(
        st.radio,
        "Was the model trained on these rows?",
        list(_SEEN),
        start=next(words for words, answer in _SEEN.items() if answer == form.start.seen_in_training),
        horizontal=True,
        help="A model looks better on rows that it was trained on than it will on new people.",
    )
    return replace(settings, seen_in_training=_SEEN[seen])


def _cut_off(form: SetupForm, settings: Settings, model: Model | None) -> Settings:
    same = form.same_results(settings, model)
    threshold = form.number(
        "Cut-off in use",
        form.start.threshold if same and form.start.task == form.kind else None,
        of=settings.score or settings.builtin or id(model),
        step=1.0 if settings.score else 0.05,
        placeholder="Not known" if settings.score else "The model's own decisions",
        help=md(f"{define('threshold')} Every gain and loss is counted from the one given here."),
    )
    if (adopted := state.analysis().adopted) and not form.guessed:
        note = f"The system in use is now “{adopted.name}”. Another model or cut-off here takes its place."
        st.caption(md(note))
    return replace(settings, threshold=threshold)


def _top(form: SetupForm, settings: Settings, model: Model | None) -> Settings:
    start = form.start
    top = form.ask(
        st.number_input,
        "How many are taken from each list",
        1,
        MOST_PLACES,
        value=None,
        start=start.top,
        placeholder="Such as 10",
        help=md(define("top_k")),
    )
    lists = form.pick(
        "One list for each",
        [name for name in form.columns if name != settings.score],
        start.list_by,
        help="Such as a vacancy. Leave it empty if everyone is in one list.",
    )
    settings = replace(settings, top=top, list_by=lists)
    if top is None and lists is None and settings.lower_is_better and settings.score == start.score:
        return replace(settings, threshold=start.threshold)
    if settings.task != form.kind:
        form.unsettled.append("Say how many are taken.")
    return settings


@dataclass(frozen=True)
class _TaskForm:
    """What set-up asks for one kind of result: where a model's output may be, its column, and any cut-off."""

    origins: list[Origin]
    score_column: Callable[[SetupForm, Settings], Settings]
    rule: Callable[[SetupForm, Settings, Model | None], Settings] | None = None


_TASK_FORMS = {
    DECISIONS: _TaskForm([Origin.FILE, Origin.SCORE, Origin.DECISION], _score_column, _cut_off),
    AMOUNTS: _TaskForm([Origin.FILE, Origin.SCORE], _amounts_column),
    RANKING: _TaskForm([Origin.FILE, Origin.SCORE], _ranked_column, _top),
}
