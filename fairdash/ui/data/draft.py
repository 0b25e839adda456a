"""What has been stated so far, and the slow work on it, which is kept until an answer changes."""

from dataclasses import dataclass, replace

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.setup.describe import Description
from fairdash.analysis.source import Source
from fairdash.data.dataset import Dataset, prepare_everyone
from fairdash.settings import Settings, Wording
from fairdash.ui import inputs, state
from fairdash.ui.data.form import ANSWERS, SetupForm
from fairdash.ui.text import md

_DESCRIBED, _PREPARED, _SCORED = (f"{ANSWERS}-{name}" for name in ("described", "prepared", "scored"))
_KEPT_DESCRIPTIONS = 12


@dataclass(frozen=True)
class Draft:
    """The form's table, with any model, and the settings stated of it."""

    form: SetupForm
    stated: Settings

    def describe(self, stated: Settings) -> Description:
        source = self.form.source
        kept: list[tuple[Settings, Description]] = inputs.once(_DESCRIBED, (state.analysis(), source), list)
        found = next((description for settings, description in kept if settings == stated), None)
        if found is None:
            found = state.analysis().described(source, stated)
            kept[:] = [*kept[1 - _KEPT_DESCRIPTIONS :], (stated, found)]
        return found


def people_of(source: Source, settings: Settings) -> Dataset:
    """The rows and groups, with nothing scored or trained."""
    opened = state.analysis()
    if source is opened.source and settings == opened.settings:
        return (opened.people.unfocused or opened.people).all_rows
    plain = replace(settings, wording=Wording(), adverse=None)
    return inputs.once(_PREPARED, (source, plain), lambda: prepare_everyone(source.rows(plain)[0], plain))


def analysis_of(source: Source, settings: Settings) -> Analysis:
    """The scores are kept, and so is a refusal, until an answer that bears on them changes."""
    opened = state.analysis()

    def score() -> Analysis:
        bar = st.progress(0.0, "Reading the columns")

        def progress(fraction: float, message: str = "", **details: object) -> None:
            bar.progress(fraction, md(message))

        try:
            return opened.set_up(source, settings, progress=progress)
        finally:
            bar.empty()

    # The slot stands whether or not the bar is drawn, so that the widgets below keep their places.
    with st.container():
        scored = inputs.once(
            _SCORED, (opened, source, replace(settings, wording=Wording(), adverse=None)), score
        )
    return scored.with_settings(wording=settings.wording, adverse=settings.adverse)
