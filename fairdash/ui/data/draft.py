"""The analysis that the form describes, worked out before Run where that is quick, and its cut-off."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import prepare
from fairdash.errors import InputError
from fairdash.glossary import define
from fairdash.models.base import Model
from fairdash.reports.figures import percent
from fairdash.settings import Settings, Wording
from fairdash.ui import inputs, state
from fairdash.ui.data.form import ANSWERS, Form
from fairdash.ui.text import md

# Past this many rows, checking the whole table after every answer would make the form slow.
QUICK_ROWS = 200_000
_SCORED, _CHECKED, _FIRST = (f"{ANSWERS}-{name}" for name in ("scored", "checked", "first"))


@dataclass(frozen=True)
class Draft:
    """The form's answers so far."""

    form: Form
    settings: Settings
    model: Model | None

    @property
    def trains(self) -> bool:
        return not (self.model or self.settings.score or self.settings.prediction)

    @property
    def _key(self) -> object:
        """All that the scores depend on."""
        return (
            state.analysis(),
            self.form.source,
            self.model,
            replace(self.settings, threshold=None, wording=Wording()),
        )

    def analysis(self) -> Analysis:
        """The scores are kept, and so is a refusal, until an answer that bears on them changes."""
        opened, settings = state.analysis(), self.settings
        source = self.form.source
        if source.model is not self.model:
            source = replace(source, model=self.model)

        def score() -> Analysis:
            bar = st.progress(0.0, "Reading the columns")

            def progress(fraction: float, message: str = "", **details: object) -> None:
                bar.progress(fraction, md(message))

            try:
                threshold = None if settings.ranking else opened.settings.threshold
                return opened.set_up(source, replace(settings, threshold=threshold), progress=progress)
            finally:
                bar.empty()

        # The slot stands whether or not the bar is drawn, so that the widgets below keep their places.
        with st.container():
            scored = inputs.once(_SCORED, self._key, score)
        return scored.with_settings(threshold=settings.threshold, wording=settings.wording)

    def preview(self) -> Analysis | None:
        """The analysis if it is quick or needed now. Otherwise None, after the checks that are quick."""
        form, key = self.form, self._key
        quick = len(form.frame) <= QUICK_ROWS
        as_opened = (
            form.source is state.analysis().source and inputs.once(_FIRST, form.scope, lambda: key) == key
        )
        needed = self.settings.threshold is not None or inputs.is_done(_SCORED, key)
        if needed or (quick and (as_opened or not self.trains)):
            return self.analysis()
        if quick:
            inputs.once(_CHECKED, self._key, lambda: bool(prepare(self.form.frame, self.settings)))
        return None


def cut_off_form(draft: Draft, box: DeltaGenerator, beside: DeltaGenerator) -> Settings:
    """Ask for the threshold in use, and say how many it selects."""
    form, settings, model = draft.form, draft.settings, draft.model
    start, opened = form.start, state.analysis().source
    scale = settings.score or (id(model) if model else settings.builtin)
    same = (
        scale == (start.score or (id(opened.model) if opened.model else start.builtin))
        and not start.prediction
    )
    with box:
        threshold = form.number(
            "Cut-off in use",
            start.threshold if same else None,
            of=scale,
            step=1.0 if settings.score else 0.05,
            placeholder="Not known" if settings.score else "The model's own decisions",
            help=md(f"{define('threshold')} Every gain and loss is counted from the one given here."),
        )
    draft = Draft(form, replace(settings, threshold=threshold), model)
    # A refusal is shown beside the Run button.
    with beside, suppress(InputError):
        if not form.unsettled and (analysis := draft.preview()):
            st.space(12)
            st.markdown(md(share_selected(analysis)))
    if (adopted := state.analysis().adopted) and form.source is opened:
        note = f"The system in use is now “{adopted.name}”. Another model or cut-off here takes its place."
        st.info(md(note), icon=":material/info:")
    return draft.settings


def share_selected(analysis: Analysis) -> str:
    analysis = replace(analysis, adopted=None, tried=None)
    share = (analysis.audit.of_everyone if analysis.ranking else analysis.audit).overall["selection_rate"]
    selects = f"{percent(share.value)} of {share.of:,.0f} people"
    scores = analysis.scoring.judged.scores
    if analysis.has_scores and scores is not None and analysis.audit.treats_all_alike:
        selects += f": the scores run from {np.nanmin(scores):.3g} to {np.nanmax(scores):.3g}"
    if analysis.settings.threshold is not None or analysis.ranking:
        return f"That selects {selects}."
    if analysis.model is not None:
        return f"The model selects {selects}."
    return f"Without your cut-off, {analysis.policy.threshold:.12g} is assumed. That selects {selects}."
