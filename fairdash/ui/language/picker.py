"""Choosing a test and a model."""

from collections.abc import Collection

import streamlit as st

from fairdash.language.model import Kind
from fairdash.language.runner import BENCHMARKS
from fairdash.ui import inputs

TRY_IT = "try-it"

_SUGGESTED: dict[Kind, list[str]] = {
    "masked": [
        "distilbert/distilbert-base-uncased",
        "google-bert/bert-base-uncased",
        "google-bert/bert-base-cased",
        "FacebookAI/roberta-base",
    ],
    "causal": ["openai-community/gpt2", "distilbert/distilgpt2"],
    "translation": ["google-t5/t5-small", "google/flan-t5-base"],
}


def choose_test() -> str:
    titles = {TRY_IT: "Try it"} | {name: benchmark.title for name, benchmark in BENCHMARKS.items()}
    return inputs.kept(
        st.segmented_control,
        "Test",
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        key="language-test",
        start=TRY_IT,
    )


def choose_model(label: str, key: str, kinds: Collection[Kind], *, default: str | None) -> str | None:
    """A name on the hub. It stays text, which the library never opens as a folder or an address."""
    names = [name for kind in kinds for name in _SUGGESTED[kind]]
    return inputs.kept(
        st.selectbox,
        label,
        list(dict.fromkeys(filter(None, [*names, inputs.value(key, default)]))),
        index=None,
        accept_new_options=True,
        placeholder="Choose, or type a name",
        help="Any model on Hugging Face, by name. It is downloaded once and runs on this computer.",
        key=key,
        start=default,
    )
