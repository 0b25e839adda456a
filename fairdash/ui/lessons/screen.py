"""The list of lessons, and one lesson as one screen."""

from html import escape

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.lessons.catalog import lessons
from fairdash.lessons.lesson import Dots, Lesson, Scene
from fairdash.ui import blocks, state
from fairdash.ui.language import try_it
from fairdash.ui.lessons.controls import controls, prediction, values_of
from fairdash.ui.lessons.dots import STYLE, draw_dots
from fairdash.ui.lessons.work import result_of
from fairdash.ui.shell import page_path
from fairdash.ui.text import lead, md


def contents(*, unknown: str | None = None) -> None:
    st.title("Lessons", anchor=False)
    if unknown:
        st.warning(md(f'There is no lesson "{unknown}". Choose one below.'), icon=":material/info:")
    st.markdown(
        "Each takes about five minutes, and has its own link. With time for only one, take “Three criteria”."
    )
    entries = list(lessons().items())
    for start in range(0, len(entries), 3):
        for (slug, lesson), place in zip(
            entries[start : start + 3], st.columns(3, border=True), strict=False
        ):
            with place.container(gap="xsmall"):
                _link(slug, f"**{lesson.number}\\. {md(lesson.title)}**")
                st.markdown(md(lesson.question))
    blocks.link("glossary", "Look up a term in the glossary")


def lesson_screen(slug: str) -> None:
    lesson = lessons()[slug]
    st.html(STYLE)
    with st.container(key="lesson", gap="xsmall"):
        _heading(slug, lesson)
        lead(lesson.question)
        prediction(slug, lesson)
        left, right = st.columns([1, 2.5], gap="medium")
        left, right = left.container(), right.container(gap="xsmall")
        with left:
            controls(slug, lesson)
        with right if lesson.work and lesson.work.needed else left:
            result = lesson.work and result_of(slug, lesson.work)
        if lesson.work and lesson.work.needed and result is None:
            return
        scene = lesson.scene(values_of(slug, lesson), result)
        with right:
            _answer(scene)
            if not state.presenting():
                _further(lesson, scene)


def _link(slug: str | None, label: str, icon: str | None = None) -> None:
    st.page_link(page_path("learn"), label=label, icon=icon, query_params={"lesson": slug} if slug else None)


def _heading(slug: str, lesson: Lesson) -> None:
    slugs = list(lessons())
    at = slugs.index(slug)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(f"{lesson.number}\\. {md(lesson.title)}", anchor=False)
        if at:
            _link(slugs[at - 1], "Back", ":material/arrow_back:")
        _link(None, "All lessons")
        if at + 1 < len(slugs):
            _link(slugs[at + 1], "Next", ":material/arrow_forward:")


def _answer(scene: Scene) -> None:
    if isinstance(scene.picture, Dots):
        draw_dots(scene.picture)
    else:
        blocks.chart(scene.picture.figure, alt=scene.picture.alt)
    if scene.table is not None:
        blocks.table(scene.table)
    slip = f"<p><b>Remember.</b> {escape(scene.slip)}</p>" if scene.slip else ""
    st.html(
        f'<div class="fd-takeaway" role="status"><p><b>Takeaway.</b> {escape(scene.takeaway)}</p>{slip}</div>'
    )


def _further(lesson: Lesson, scene: Scene) -> None:
    with st.container(horizontal=True):
        pressed = st.button("Open this in the dashboard", type="primary")
        with st.expander("Formulas"):
            for sentence, formula in lesson.formulas.items():
                st.markdown(md(sentence))
                st.latex(formula)
    st.caption(md(f"{lesson.data} Brackets hold 95% intervals."))
    if pressed:
        if isinstance(scene.situation, Analysis):
            state.open_analysis(scene.situation, lesson=True)
        else:
            try_it.open_on(scene.situation)
        st.switch_page(page_path(scene.page))
