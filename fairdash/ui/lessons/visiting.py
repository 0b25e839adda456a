"""From a lesson into the dashboard and back. The user's own work waits, untouched, meanwhile."""

import streamlit as st

from fairdash.analysis.analysis import Analysis
from fairdash.lessons.catalog import lessons
from fairdash.lessons.lesson import Scene
from fairdash.ui import state
from fairdash.ui.language import try_it
from fairdash.ui.lessons.controls import Position
from fairdash.ui.lessons.work import finished
from fairdash.ui.navigation import page_path
from fairdash.ui.tab_bar import NEXT_TAB


def open_scene(position: Position, scene: Scene) -> None:
    space, situation = state.workspace(), scene.situation
    space.begin_visit(situation if isinstance(situation, Analysis) else space.analysis, position.address())
    space.results[NEXT_TAB] = scene.tab
    if not isinstance(situation, Analysis):
        try_it.open_on(situation)


def follow_lesson() -> None:
    """Open the scene that a dashboard page's address names, as after the browser's Forward or from a link."""
    space, address = state.workspace(), st.query_params.to_dict()
    if address["lesson"] not in lessons() or (space.visit and space.visit.address == address):
        return
    space.end_visit()
    position = Position.at(address)
    work, result = position.lesson.work, finished(position.slug)
    if work and work.needed and result is None:
        st.switch_page(page_path("learn"), query_params=address)
    position.move()
    open_scene(position, position.lesson.scene(position.values, result))
