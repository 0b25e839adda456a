"""What surrounds every page: navigation, the workspace, the presentation switch and errors."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import streamlit as st

from fairdash.reports.drawing.assets import MARK, PICTURES_STYLE
from fairdash.reports.findings import which_analysis
from fairdash.ui import jobs, state, tab, tab_bar
from fairdash.ui.address import follow_address, update_address
from fairdash.ui.guard import guard
from fairdash.ui.navigation import SECTIONS, TAB_ADDRESSES, page_path
from fairdash.ui.questions import questions_first
from fairdash.ui.text import md

_STYLE = Path(__file__).with_name("style.css")
_PRESENTING = Path(__file__).with_name("presentation") / "presenting.css"
_LOGO = Path(__file__).with_name("logo.svg")
_SEQUENCE = "present"


@asynccontextmanager
async def warming_up(_app: st.App) -> AsyncIterator[None]:
    """Work out the first analysis while the browser is still loading the page."""
    threading.Thread(target=state.starting_analysis, daemon=True).start()
    yield


def main() -> None:
    st.set_page_config(page_title="fairdash", page_icon=MARK, layout="wide", initial_sidebar_state=230)
    st.logo(_LOGO, icon_image=MARK, size="large")
    pages = {
        section: [
            st.Page(page_path(name), title=title, icon=f":material/{icon}:", default=name == "overview")
            for name, (title, icon) in entries.items()
        ]
        for section, entries in SECTIONS.items()
    }
    pages["Act"].append(st.Page(page_path(_SEQUENCE), title="Presentation", visibility="hidden"))
    pages["Explain"] += [
        st.Page(partial(tab_bar.go_to, *place), title=place[1], url_path=address, visibility="hidden")
        for address, place in TAB_ADDRESSES.items()
    ]
    page = st.navigation(pages, expanded=True)
    st.session_state["page"] = page.url_path
    st.html(_STYLE)
    st.html(f"<style>{PICTURES_STYLE}</style>")
    # Containers keep the page's place among the elements fixed, so that its tabs and charts keep their state.
    notices = st.container()
    with notices:
        if not tab.attach_workspace():
            st.caption("Opening fairdash…")
            return
        follow_address()
        _visit(page.url_path)
        jobs.keep_results()
        _presentation_switch(page.url_path)
        _start_at_the_top(page.url_path)
        _earlier_work()
    space = state.workspace()
    if space.arriving and not st.session_state.get("arrived"):
        st.session_state["arrived"] = True
        if page.url_path != "data":
            st.switch_page(page_path("data"))
    with guard():
        if space.pending is None:
            page.run()
        else:
            questions_first(space.pending)
    _way_back()
    if space.problem:
        # It stays in view, since the control that was refused may be far down the page.
        notices.container(key="fd-refusal").error(md(space.problem), icon=":material/error:")
        space.problem = None
    update_address()
    tab.copy_to_browser()


def _earlier_work() -> None:
    if st.session_state.get(tab.COPIES) or st.session_state.get(tab.DROPPED):
        from fairdash.ui.recovery import offer_work_back

        offer_work_back()


def _start_at_the_top(page: str) -> None:
    """Streamlit keeps the scroll position from one page to the next. The script runs when its text changes."""
    script = f"""/* {page} */ document.querySelector('[data-testid="stMain"]').scrollTo(0, 0)"""
    with st.container(key="fd-unseen"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _visit(page: str) -> None:
    """A lesson's situation stays open until the user is back among the lessons."""
    space = state.workspace()
    if page == "learn":
        space.end_visit()
    elif "lesson" in st.query_params:
        from fairdash.ui.lessons.visiting import follow_lesson

        with guard():
            follow_lesson()
    if space.visit:
        with st.container(horizontal=True, vertical_alignment="center", key="fd-visit"):
            if st.button("Back to the lesson", icon=":material/arrow_back:"):
                st.switch_page(page_path("learn"), query_params=space.visit.address)
            st.caption(
                "This is the lesson's situation. Your own work is unchanged, and returns with the lesson."
            )


def _way_back() -> None:
    for place, work in enumerate(state.workspace().aside):
        source = work.analysis.source
        what = "my earlier work" if source.name == state.analysis().source.name else source.name
        st.sidebar.button(
            md(f"Back to {what}"),
            icon=":material/undo:",
            key=f"back-{place}",
            on_click=state.go_back,
            args=(work,),
            help=md(which_analysis(work.analysis)),
            width="stretch",
        )


def _presentation_switch(page: str) -> None:
    """A lesson is presented as it is. From any other page, the sequence starts, and leaving it leads back."""
    space = state.workspace()
    if page == _SEQUENCE:
        space.presenting = True
    if not space.presenting:
        tip = "For a meeting or a class: larger, and without the sidebar."
        if not st.sidebar.button("Presentation", icon=":material/slideshow:", help=tip, width="stretch"):
            return
        space.presenting, space.results[_SEQUENCE] = True, page
        if page not in SECTIONS["Learn"]:
            st.switch_page(page_path(_SEQUENCE))
    st.html(_PRESENTING)
    if st.button(
        "Leave", key="fd-leave", icon=":material/close:", type="tertiary", help="Leave the presentation"
    ):
        space.presenting = False
        if page == _SEQUENCE:
            st.switch_page(page_path(space.results.get(_SEQUENCE) or "overview"))
        st.rerun()
