"""The list of lessons, and one lesson as one screen."""

from html import escape

import streamlit as st

from fairdash.errors import InputError
from fairdash.lessons.catalog import lessons
from fairdash.lessons.lesson import Dots, Lesson, Scene
from fairdash.ui import elements, state
from fairdash.ui.guard import guard
from fairdash.ui.lessons.controls import Position, controls, last_address, own_switch, prediction
from fairdash.ui.lessons.dots import STYLE, draw_dots
from fairdash.ui.lessons.visiting import open_scene
from fairdash.ui.lessons.work import result_of
from fairdash.ui.navigation import page_path
from fairdash.ui.text import lead, md

# Streamlit's link to the page that is open keeps the address's query, and so the lesson.
_SIDEBAR_SCRIPT = """<script>
window.fairdashToLessons ??= (event) => {
  const link = document.querySelector(".st-key-fd-all-lessons a");
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (link && plain && event.target.closest('[data-testid="stSidebarNavLink"][aria-current="page"]')) {
    event.preventDefault();
    event.stopPropagation();
    link.click();
  }
};
document.addEventListener("click", window.fairdashToLessons, true);
</script>"""


def all_lessons_link(icon: str | None = None) -> None:
    """The way to the list of lessons, which the sidebar's Lessons then takes too."""
    with st.container(key="fd-all-lessons", width="content"):
        st.page_link(page_path("learn"), label="All lessons", icon=icon)
        with st.container(key="fd-unseen-sidebar-script"):
            st.html(_SIDEBAR_SCRIPT, unsafe_allow_javascript=True)


def contents(*, unknown: str | None = None) -> None:
    st.title("Lessons", anchor=False)
    if unknown:
        st.warning(md(f'There is no lesson "{unknown}". Choose one below.'), icon=":material/info:")
    st.markdown(
        "Each takes about five minutes, and has its own link. With time for only one, take “Three criteria”."
    )
    entries = list(lessons().items())
    for start in range(0, len(entries), 3):
        for (slug, lesson), place in zip(entries[start : start + 3], st.columns(3), strict=False):
            with place.container(gap="xsmall", border=True, height="stretch"):
                _link(slug, f"**{lesson.number}\\. {md(lesson.title)}**")
                st.markdown(md(lesson.question))
    elements.link("glossary", "Look up a term in the glossary")


def lesson_screen(slug: str) -> None:
    st.html(STYLE)
    address = st.query_params.to_dict()
    with st.container(key="lesson", gap="xsmall"):
        heading = st.container(horizontal=True, vertical_alignment="center", key="lesson-heading")
        try:
            with st.container():
                position = Position.at(address)
        except InputError as error:
            with heading:
                _heading(slug, lessons()[slug], own=True)
            st.info(md(error.message), icon=":material/info:")
            elements.link("data", "Change the data or model")
            return
        with heading:
            _heading(slug, position.lesson, own=position.own)
        position.remember()
        _body(position)


def _body(position: Position) -> None:
    lesson = position.lesson
    lead(lesson.question)
    prediction(position)
    left, right = st.columns([1, 2.5], gap="medium")
    left, right = left.container(), right.container(gap="xsmall")
    with left:
        controls(position)
    with right if lesson.work and lesson.work.needed else left:
        result = lesson.work and result_of(position.slug, lesson.work)
    if lesson.work and lesson.work.needed and result is None:
        return
    with right, guard():
        with st.spinner("Working it out"):
            scene = lesson.scene(position.values, result)
        _answer(scene)
        _further(position, scene)


def _link(slug: str, label: str, icon: str | None = None) -> None:
    st.page_link(page_path("learn"), label=label, icon=icon, query_params=last_address(slug))


def _heading(slug: str, lesson: Lesson, *, own: bool) -> None:
    slugs = list(lessons())
    at = slugs.index(slug)
    st.title(f"{lesson.number}\\. {md(lesson.title)}", anchor=False)
    if lesson.adapt:
        own_switch(slug, own=own)
    if at:
        _link(slugs[at - 1], "Back", ":material/arrow_back:")
    all_lessons_link()
    if at + 1 < len(slugs):
        _link(slugs[at + 1], "Next", ":material/arrow_forward:")


def _answer(scene: Scene) -> None:
    if isinstance(scene.picture, Dots):
        draw_dots(scene.picture)
    else:
        elements.chart(scene.picture.figure, alt=scene.picture.alt)
    if scene.table is not None:
        elements.table(scene.table)
    slip = f"<p><b>Remember.</b> {escape(scene.slip)}</p>" if scene.slip else ""
    st.html(
        f'<div class="fd-takeaway" role="status"><p><b>Takeaway.</b> {escape(scene.takeaway)}</p>{slip}</div>'
    )


def _further(position: Position, scene: Scene) -> None:
    with st.container(horizontal=True):
        if st.button("Open this in the dashboard", type="primary"):
            open_scene(position, scene)
            st.switch_page(page_path(scene.page), query_params=position.address())
        if state.presenting():
            return
        with st.expander("Formulas"):
            for sentence, formula in position.lesson.formulas.items():
                st.markdown(md(sentence))
                st.latex(formula)
    st.caption(md(f"{position.lesson.data} Brackets hold 95% intervals."))
