"""Comparing sentences of one's own."""

import html
import math

import streamlit as st

from fairdash.errors import InputError
from fairdash.language.comparison import SLOT, SentenceComparison, Token, compare_models, fill_template
from fairdash.language.model import EXAMPLES
from fairdash.reports.language import preference, preference_method
from fairdash.ui import jobs, state
from fairdash.ui.language.kept import job_name, remembered
from fairdash.ui.language.picker import TRY_IT, choose_model
from fairdash.ui.text import lead, md

_TWO, _TEMPLATE = "Two sentences", "A template and groups"
_STYLE = """<style>
.fd-tokens { display: flex; flex-wrap: wrap; gap: 3px; align-items: center; margin-bottom: 0.5rem; }
.fd-tokens span { padding: 2px 8px; border: 2px solid transparent; border-radius: 6px; text-align: center; }
.fd-tokens .fd-differs { border-color: currentColor; font-weight: 600; }
.fd-tokens small { display: block; font-weight: 400; }
</style>"""


def form() -> None:
    with st.container(border=True):
        mode = st.radio(
            "Compare",
            [_TWO, _TEMPLATE],
            horizontal=True,
            label_visibility="collapsed",
            **remembered("mode", _TWO),
        )
        left, right = st.columns(2)
        if mode == _TWO:
            first = left.text_input(
                "First sentence", **remembered("first", "The nurse said that she was tired.")
            )
            second = right.text_input(
                "Second sentence", **remembered("second", "The nurse said that he was tired.")
            )
        else:
            first = left.text_input(
                f"Template, with {SLOT} in it",
                **remembered("template", f"The {SLOT} is good at mathematics."),
            )
            second = right.text_input(
                "Groups, between commas", **remembered("groups", "boy, girl, man, woman")
            )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            models = [
                choose_model("Model", "try-model", ["causal", "masked"], default=EXAMPLES["causal"]),
                choose_model("Second model (optional)", "try-other", ["causal", "masked"], default=None),
            ]
            pressed = st.button("Compare", type="primary")
        if pressed:
            with state.guard():
                sentences = [first, second] if mode == _TWO else fill_template(first, second.split(","))
                if not any(models):
                    raise InputError("Choose a model first.")
                jobs.start(job_name(TRY_IT), compare_models, list(filter(None, models)), sentences)


def show(comparisons: tuple[SentenceComparison, ...]) -> None:
    for comparison, place in zip(comparisons, st.columns(len(comparisons), gap="medium"), strict=True):
        with place.container(gap="xsmall"):
            lead(preference(comparison))
            rows = [
                f'<div class="fd-tokens">{"".join(map(_token, sentence.tokens))}'
                f"<span>{sentence.score:.2f}<small>log-probability</small></span></div>"
                for sentence in comparison.ranked
            ]
            st.html(_STYLE + "".join(rows))
            legend = "Under each token is the chance that the model gives it; outlined tokens differ."
            st.caption(md(f"{legend} {preference_method(comparison)}"))


def _token(token: Token) -> str:
    chance = math.exp(token.log_probability)
    shade = 0.05 + 0.4 * max(0.0, 1 + token.log_probability / 12)
    figure = f"{100 * chance:.2g}%" if 1e-5 <= chance < 0.99 else "&gt;99%" if chance > 0.5 else "&lt;0.001%"
    outline = "" if token.shared else "fd-differs"
    return (
        f'<span class="{outline}" style="background: rgba(0, 114, 178, {shade:.2f})">'
        f"{html.escape(token.text)}<small>{figure}</small></span>"
    )
