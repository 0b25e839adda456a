"""Choosing what to compare, and keeping the choice while the user visits other pages."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from fairdash.analysis import contenders
from fairdash.analysis.analysis import Analysis
from fairdash.analysis.contenders import MAX_RIVALS, Contest, Entry, Rival
from fairdash.analysis.source import Source
from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.glossary import GLOSSARY
from fairdash.models.base import Model
from fairdash.settings import Criterion
from fairdash.ui import state
from fairdash.ui.data.model_upload import FORMATS, uploaded_model
from fairdash.ui.text import md


@dataclass(eq=False)
class Choice:
    """`names` is None until the user chooses. `models` holds the uploads by file name."""

    source: Source
    names: list[str] | None = None
    models: dict[str, Model] = field(default_factory=dict)
    thresholds: dict[str, float] = field(default_factory=dict)
    criterion: Criterion | None = None
    uploads: int = 0


def current_choice(analysis: Analysis) -> Choice:
    results = state.workspace().results
    if "compare" not in results or results["compare"].source.frame is not analysis.source.frame:
        results["compare"] = Choice(analysis.source)
    return results["compare"]


def model_adder(analysis: Analysis, choice: Choice) -> None:
    file = st.file_uploader(f"A model file: {FORMATS}", key=f"rival-{id(choice)}-{choice.uploads}")
    if file is None:
        return
    with state.guard():
        if model := uploaded_model(file, analysis.source, slot="rival"):
            choice.models.pop(file.name, None)
            choice.models = dict([*choice.models.items(), (file.name, model)][-MAX_RIVALS:])
            rivals = contenders.possible_rivals(analysis, list(choice.models.values()))
            added = next(name for name, rival in rivals.items() if rival is model)
            if choice.names is not None:
                choice.names = [*(name for name in choice.names if name != added), added][-MAX_RIVALS:]
            # A new key empties the uploader for the next model.
            choice.uploads += 1
            st.rerun()


def chosen_rivals(analysis: Analysis, choice: Choice) -> dict[str, Rival]:
    """The rivals by name. Outside a presentation this draws the control that chooses them."""
    uploaded = list(choice.models.values())
    rivals = state.cached("rivals", choice.uploads, lambda: contenders.possible_rivals(analysis, uploaded))
    wanted = contenders.first_rivals(analysis, rivals) if choice.names is None else choice.names
    names = [name for name in wanted if name in rivals]
    if not state.presenting():
        key = f"rivals-{state.workspace().revision}-{choice.uploads}"
        st.session_state[key] = names
        st.multiselect(
            md(f"Compare {analysis.model_name} with"),
            list(rivals),
            max_selections=MAX_RIVALS,
            key=key,
            placeholder="Models and columns of scores",
            on_change=lambda: setattr(choice, "names", st.session_state[key]),
        )
    return {name: rivals[name] for name in names}


def criterion_picker(analysis: Analysis, choice: Choice, default: Criterion) -> Criterion:
    criteria = list(Criterion) if analysis.tally.labelled else [Criterion.DEMOGRAPHIC_PARITY]
    st.session_state["compared"] = choice.criterion if choice.criterion in criteria else default
    return st.selectbox(
        "Criterion",
        criteria,
        format_func=lambda criterion: GLOSSARY[criterion].title,
        key="compared",
        on_change=lambda: setattr(choice, "criterion", st.session_state["compared"]),
    )


def contest_of(analysis: Analysis, choice: Choice, rivals: dict[str, Rival]) -> Contest:
    """Score whatever is new. A rival that fails is reported and left out."""
    people = contenders.people_for(analysis, list(rivals.values()))
    entries = []
    for name, rival in rivals.items():
        try:
            key = (people, rival)
            entries.append(state.cached(f"rival {name}", key, partial(_enter, analysis, name, rival, people)))
        except InputError as error:
            st.error(md(f"{name}: {error}"), icon=":material/error:")
    return state.cached(
        "contest",
        (analysis, entries, dict(choice.thresholds)),
        lambda: contenders.hold_contest(analysis, people, entries, choice.thresholds),
    )


def _enter(analysis: Analysis, name: str, rival: Rival, people: Dataset) -> Entry:
    bar = st.progress(0.0, md(name))

    def progress(fraction: float, message: str = "", **details: object) -> None:
        bar.progress(fraction, md(message))

    try:
        return contenders.enter(analysis, name, rival, people, progress)
    finally:
        bar.empty()


def threshold_inputs(contest: Contest, choice: Choice) -> None:
    def keep(name: str, key: str) -> None:
        choice.thresholds[name] = st.session_state[key]

    with st.container(horizontal=True):
        for rival in filter(lambda contender: contender.adjustable, contest.contenders[1:]):
            key = f"rival-threshold-{rival.name}-{rival.threshold}"
            st.number_input(
                md(rival.name),
                value=rival.threshold,
                format="%g",
                key=key,
                on_change=keep,
                args=(rival.name, key),
                width=260,
            )
