"""Laying out a finished run."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from fairdash.language import charts
from fairdash.language import findings as report
from fairdash.language.results import BenchmarkResult
from fairdash.language.runner import BENCHMARKS
from fairdash.ui import elements, inputs
from fairdash.ui.downloads import download_csv
from fairdash.ui.text import lead, md


def show(results: Sequence[BenchmarkResult]) -> None:
    names = report.model_names(results)
    for result, place in zip(results, st.columns(len(results), gap="medium"), strict=True):
        with place.container(gap="xsmall"):
            lead(report.headline(result))
            if sentences := report.how_sure(result):
                st.markdown("  \n".join(map(md, sentences)))
    badge = ":orange-badge[Sample] " if results[0].is_sample else ""
    st.markdown(f"{badge}{md(' '.join([report.basis(results[0]), *report.comparison_sentences(results)]))}")
    chart, figures, items = st.tabs(["Chart", "All figures", "Items behind the score"])
    with chart:
        _charts(results, names)
    with figures:
        table = report.figures_table(results)
        elements.table(table)
        st.caption(report.INTERVALS_NOTE)
        download_csv(table, f"{results[0].benchmark}-figures")
    with items:
        _items(results, names)
    if notes := report.notes(results):
        st.caption("  \n".join(map(md, notes)))


def about(test: str) -> None:
    text = report.ABOUT[test]
    left, right = st.columns(2, border=True)
    left.markdown(f"**What it shows.** {md(text.shows)}")
    right.markdown(f"**What it does not show.** {md(text.does_not_show)}")


def _charts(results: Sequence[BenchmarkResult], names: list[str]) -> None:
    test = results[0].benchmark
    labels = charts.chartable_labels(results)
    main = st.container()
    if test == "winogender":
        side, main = st.columns([3, 2], gap="medium")
        with side:
            elements.chart(
                charts.occupation_scatter(results, names), alt="Each occupation against its share of women"
            )
    elif test == "occupations":
        side, main = st.columns(2, gap="medium")
        with side:
            elements.chart(
                charts.occupation_extremes(results, names), alt="The occupations that lean most each way"
            )
    if labels:
        with main:
            label = labels[0]
            if len(labels) > 1:
                key = f"language-{test}-figure"
                if inputs.value(key, label) not in labels:
                    inputs.put(key, label)
                label = inputs.kept(
                    st.selectbox,
                    "Figure",
                    labels,
                    width=440,
                    label_visibility="collapsed",
                    key=key,
                    start=label,
                )
            elements.chart(charts.by_category(results, names, label), alt=f"{label}, for each category")
    if test == "associations" and _agreed("Show the words most skewed to each group", "words"):
        for name, result in zip(names, results, strict=True):
            st.caption(
                md(f"{name}: the share of a group's continuations with the word, against the other groups'.")
            )
            elements.table(report.words_table(result))


def _items(results: Sequence[BenchmarkResult], names: list[str]) -> None:
    test = results[0].benchmark
    if BENCHMARKS[test].offensive and not _agreed("Show the sentences", test):
        return
    table = results[0].items
    if len(results) > 1:
        both = pd.concat([result.items for result in results], keys=names, names=["model", None])
        table = both.reset_index("model").sort_index(kind="stable")
    st.dataframe(table, hide_index=True)
    download_csv(table, f"{test}-items")


def _agreed(label: str, name: str) -> bool:
    st.warning(md(report.CONTENT_NOTE), icon=":material/info:")
    return inputs.kept(st.toggle, label, key=f"language-show-{name}", start=False)
