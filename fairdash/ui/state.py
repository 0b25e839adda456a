"""How pages read and change the analysis. A change that fails leaves the open analysis as it was."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import streamlit as st

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError, without_flags
from fairdash.ui.text import md
from fairdash.ui.workspace import SetAside, Workspace

T = TypeVar("T")
CACHED_VIEWS = 24

_launched: Analysis | None = None


def start_on(analysis: Analysis | None) -> None:
    """Make every new tab of this server open on this analysis and not on the demo."""
    global _launched
    _launched = analysis


def starting_analysis() -> Analysis:
    return _launched or demo_analysis("hiring")


@cache
def demo_analysis(key: str) -> Analysis:
    """An analysis never changes, so all tabs can share a demo's."""
    return analyse(Source.of_demo(key), DEMOS[key].settings)


def workspace() -> Workspace:
    return st.session_state["workspace"]


def analysis() -> Analysis:
    return workspace().analysis


def presenting() -> bool:
    """Whether set-up controls should be hidden."""
    return workspace().presenting


def open_analysis(new: Analysis, *, lesson: bool = False) -> None:
    """Replace the analysis. Scenarios go when the scores or groups change, and card text with the table.

    Whatever goes is set aside, and so is the user's own table. A demo's work never displaces that table.
    """
    space = workspace()
    old, same_table = space.analysis, new.source.frame is space.analysis.source.frame
    work = SetAside(old, space.scenarios, space.card, space.own_data and old.source.demo is None)
    if new.scoring is not old.scoring:
        space.revision += 1
        space.cache.clear()
        same_scores = new.model is old.model and new.model_name == old.model_name
        if not (same_scores and same_table and new.tally.keys == old.tally.keys):
            space.scenarios = {}
    if not same_table:
        space.card, space.own_data = {}, not lesson
    lost = work.scenarios != space.scenarios or work.card != space.card or (work.own_data and not same_table)
    if lost and (work.own_data or not (space.aside and space.aside.own_data)):
        space.aside = work
    space.analysis = new


def go_back() -> None:
    """Reopen the work that was set aside."""
    space = workspace()
    work, space.aside = space.aside, None
    if work is not None:
        open_analysis(work.analysis, lesson=not work.own_data)
        space.scenarios, space.card = work.scenarios, work.card


def open_demo(key: str) -> None:
    open_analysis(demo_analysis(key))


def change(**settings: Any) -> None:
    """Change fields of the settings. If that fails, the shell shows why."""
    try:
        open_analysis(analysis().with_settings(**settings))
    except InputError as error:
        workspace().problem = str(error)


def cached(name: str, key: object, compute: Callable[[], T]) -> T:
    """Keep one result per `name` for as long as `key` is equal and the scores and groups stay the same."""
    store = workspace().cache
    if name in store and store[name][0] == key:
        return store[name][1]
    value = compute()
    store[name] = key, value
    store.move_to_end(name)
    while len(store) > CACHED_VIEWS:
        store.popitem(last=False)
    return value


@contextmanager
def guard() -> Iterator[None]:
    """Show bad input as a message, and go on after the block."""
    try:
        yield
    except InputError as error:
        st.error(md(without_flags(error)), icon=":material/error:")
