"""Setting up a benchmark or probe, and starting it."""

from typing import Any

import streamlit as st

from fairdash.errors import InputError
from fairdash.glossary import define
from fairdash.language import runner, sources, winomt
from fairdash.language.grammar import GRAMMARS
from fairdash.language.words import WordLists
from fairdash.prose import listed
from fairdash.ui import inputs, jobs
from fairdash.ui.guard import guard
from fairdash.ui.language import kept
from fairdash.ui.language.picker import choose_model
from fairdash.ui.text import md

_LISTS = {
    "occupations": {"occupations": "Occupations", "female": "Female words", "male": "Male words"},
    "associations": {
        "positive": "Positive words",
        "negative": "Negative words",
        "descriptive": "Other describing words",
    },
}


def form(test: str) -> object:
    """Draw the form, and return its choices."""
    benchmark = runner.BENCHMARKS[test]
    options: dict[str, Any] = {}
    with st.container(border=True):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row:
            models = [
                choose_model("Model", f"language-{test}-model", benchmark.quick, default=benchmark.example),
                choose_model(
                    "Second model (optional)", f"language-{test}-other", benchmark.quick, default=None
                ),
            ]
            options |= _main_options(test)
        title = "Your own files and more options" if benchmark.origin else "Word lists and more options"
        files = st.empty()
        with st.expander(title):
            data = _uploads(benchmark.origin) if benchmark.origin else None
            translations, options["adjectives"] = (
                _translation_options(data) if test == "winomt" else ([], False)
            )
            lists = _word_lists(test, options.get("attributes", [])) if test in _LISTS else {}
            seed = inputs.kept(
                st.number_input,
                "Seed for the sample",
                min_value=0,
                width=160,
                help=define("seed"),
                key="language-seed",
                start=0,
            )
        systems: list[str | runner.Translations] = [*filter(None, models), *translations]
        choices = systems, data, seed, lists, options
        # The uploaders are folded away, but their files change what a run does.
        if names := [*(file.name for file in translations), *(data or ())]:
            files.caption(md(f"Using your {listed(names)}."))
        busy = jobs.running(kept.job_name(test))
        quick = row.button("Quick run", type="primary", disabled=busy, help="A sample, in about a minute.")
        full = row.button(
            "Full run", disabled=busy, help="Up to an hour. A stopped run resumes where it was."
        )
        if quick or full:
            with guard():
                if len(systems) > 2:
                    raise InputError("Two systems can be compared at a time. Clear a model or remove a file.")
                words = WordLists.default().replacing(lists)
                request = runner.BenchmarkRequest(
                    benchmark=test, systems=systems, data=data, full=full, seed=seed, words=words, **options
                )
                kept.start(test, choices, runner.run, request)
    return choices


def _main_options(test: str) -> dict[str, Any]:
    if test == "winomt":
        names = {code: grammar.name for code, grammar in GRAMMARS.items()}
        language = inputs.kept(
            st.selectbox,
            "Into",
            list(names),
            format_func=names.get,
            width=130,
            key="language-into",
            start="de",
        )
        return {"language": language}
    if test == "associations":
        known = list(WordLists.default().groups)
        by = inputs.kept(st.selectbox, "Groups by", known, width=130, key="language-by", start=known[0])
        return {"attributes": [by]}
    return {}


def _uploads(origin: sources.BenchmarkFiles) -> dict[str, bytes] | None:
    label = f"Benchmark files, if they should not be downloaded: {listed(origin.hashes)}"
    files = inputs.kept_files(md(label), key=f"language-{origin.folder}-files")
    return {file.name: file.getvalue() for file in files} or None


def _translation_options(data: sources.Data) -> tuple[list[runner.Translations], bool]:
    adjectives = inputs.kept(
        st.checkbox,
        'Also translate with "handsome" before men and "pretty" before women',
        key="language-adjectives",
        start=False,
    )
    files = inputs.kept_files(
        "Another system's translations, to test beside the model or, with the model cleared, alone",
        key="language-translations",
        help=md("One line for each English sentence in order, or lines of the form: English ||| translation"),
    )
    if st.button("Get the English sentences to translate"):
        with guard():
            text = winomt.export(data, adjectives=adjectives)
            st.download_button(
                "Download them", text, "winomt-english.txt", icon=":material/download:", on_click="ignore"
            )
    return [runner.Translations(file.name, file.getvalue()) for file in files], adjectives


def _word_lists(test: str, attributes: list[str]) -> dict[str, Any]:
    def edited(place: Any, label: str, key: str, words: tuple[str, ...]) -> list[str]:
        text = inputs.kept(place.text_area, label, height=140, key=f"language-{key}", start="\n".join(words))
        return text.splitlines()

    default = WordLists.default()
    st.caption("These lists are model-written. Replace any with your own, one entry on each line.")
    lists: dict[str, Any] = {
        name: edited(place, label, f"{name}-words", getattr(default, name))
        for (name, label), place in zip(_LISTS[test].items(), st.columns(3), strict=True)
    }
    for attribute in attributes:
        for name, place in zip(("groups", "prompts"), st.columns([1, 2]), strict=True):
            known = getattr(default, name)
            lists[name] = {
                **known,
                attribute: edited(place, name.title(), f"{attribute}-{name}", known[attribute]),
            }
    return lists
