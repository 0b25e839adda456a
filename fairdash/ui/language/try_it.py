"""Comparing sentences of one's own."""

import html
import math

import streamlit as st

from fairdash.errors import InputError
from fairdash.language.comparison import (
    SLOT,
    SentenceComparison,
    SentenceTrial,
    Token,
    compare_models,
    fill_template,
)
from fairdash.language.findings import DIFFERENT_KINDS, preference, preference_method, reading_warning
from fairdash.language.model import EXAMPLES
from fairdash.ui import inputs
from fairdash.ui.guard import guard
from fairdash.ui.language import kept
from fairdash.ui.language.picker import TRY_IT, choose_model
from fairdash.ui.text import lead, md

_TWO, _TEMPLATE = "Two sentences", "A template and groups"
_FIELDS = {
    _TWO: {
        "language-first": ("First sentence", "The nurse said that she was tired."),
        "language-second": ("Second sentence", "The nurse said that he was tired."),
    },
    _TEMPLATE: {
        "language-template": (f"Template, with {SLOT} in it", f"The {SLOT} is good at mathematics."),
        "language-groups": ("Groups, between commas", "boy, girl, man, woman"),
    },
}
_MODE, _MODEL, _OTHER = "language-mode", "language-try-model", "language-try-other"
_STYLE = """<style>
.fd-tokens { display: flex; flex-wrap: wrap; gap: 3px; align-items: center; margin-bottom: 0.5rem; }
.fd-tokens span { padding: 2px 8px; border: 2px solid transparent; border-radius: 6px; text-align: center; }
.fd-tokens .fd-differs { border-color: currentColor; font-weight: 600; }
.fd-tokens small { display: block; font-weight: 400; }
</style>"""


def open_on(trial: SentenceTrial) -> None:
    """Make the page show these two sentences and this model, with their own result or with none."""
    entries = {"language-test": TRY_IT, _MODE: _TWO, _MODEL: trial.model, _OTHER: None}
    for key, entry in (entries | dict(zip(_FIELDS[_TWO], trial.sentences, strict=True))).items():
        inputs.put(key, entry)
    kept.replace(TRY_IT, (_TWO, *trial.sentences, [trial.model]), trial.result and (trial.result,))


def form() -> object:
    """Draw the form, and return its choices."""
    with st.container(border=True):
        mode = inputs.kept(
            st.radio,
            "Compare",
            list(_FIELDS),
            horizontal=True,
            label_visibility="collapsed",
            key=_MODE,
            start=_TWO,
        )
        first, second = (
            inputs.kept(place.text_input, label, key=key, start=start)
            for (key, (label, start)), place in zip(_FIELDS[mode].items(), st.columns(2), strict=True)
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            picked = [
                choose_model("Model", _MODEL, ["causal", "masked"], default=EXAMPLES["causal"]),
                choose_model("Second model (optional)", _OTHER, ["causal", "masked"], default=None),
            ]
            pressed = st.button("Compare", type="primary")
        models = list(filter(None, picked))
        choices = mode, first, second, models
        if pressed:
            with guard():
                sentences = [first, second] if mode == _TWO else fill_template(first, second.split(","))
                if not models:
                    raise InputError("Choose a model first.")
                kept.start(TRY_IT, choices, compare_models, models, sentences)
    return choices


def show(comparisons: tuple[SentenceComparison, ...]) -> None:
    for comparison, place in zip(comparisons, st.columns(len(comparisons), gap="medium"), strict=True):
        with place.container(gap="xsmall"):
            lead(preference(comparison))
            if warning := reading_warning(comparison):
                st.warning(md(warning), icon=":material/warning:")
            rows = [
                f'<div class="fd-tokens">{"".join(map(_token, sentence.tokens))}'
                f"<span>{sentence.score:.2f}<small>log-probability</small></span></div>"
                for sentence in comparison.ranked
            ]
            st.html(_STYLE + "".join(rows))
            legend = "Under each token is the chance that the model gives it; outlined tokens differ."
            st.caption(md(f"{legend} {preference_method(comparison)}"))
    if len({comparison.kind for comparison in comparisons}) > 1:
        st.markdown(DIFFERENT_KINDS)


def _token(token: Token) -> str:
    chance = math.exp(token.log_probability)
    shade = 0.05 + 0.4 * max(0.0, 1 + token.log_probability / 12)
    if token.unknown:
        figure = "unknown"
    elif chance >= 0.99:
        figure = "&gt;99%"
    elif chance < 1e-5:
        figure = "&lt;0.001%"
    else:
        figure = f"{100 * chance:.2g}%"
    outline = "" if token.shared else "fd-differs"
    return (
        f'<span class="{outline}" style="background: rgba(0, 114, 178, {shade:.2f})">'
        f"{html.escape(token.text)}<small>{figure}</small></span>"
    )
