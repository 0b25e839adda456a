"""How pages read and change the analysis. A change that fails leaves the open analysis as it was."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

import streamlit as st

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.questions import UnansweredError
from fairdash.settings import Settings
from fairdash.ui.workspace import Pending, Start, Work, Workspace, choices

T = TypeVar("T")
CACHED_VIEWS = 24
OPEN_TAB = "open tab"
"""Where the session holds the title of the tab last drawn, by its widget's key."""

_launched: Start | None = None
_starting = threading.Lock()
"""The first tab waits for the analysis that the server is working out, so that both have the same."""


def start_on(start: Start | None) -> None:
    """Make every new tab of this server open on this and not on the demo."""
    global _launched
    _launched = start


def starting_analysis() -> Analysis:
    with _starting:
        return _launched if isinstance(_launched, Analysis) else demo_analysis("hiring")


def new_workspace() -> Workspace:
    return Workspace(
        starting_analysis(),
        pending=_launched if isinstance(_launched, Pending) else None,
        arriving=_launched if isinstance(_launched, tuple) else None,
    )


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


def open_analysis(new: Analysis, *, elsewhere: bool = False) -> None:
    """Replace the analysis, with a change of it or with one from `elsewhere`: a file or a demo.

    Work that this would lose is set aside.
    """
    space = workspace()
    other = elsewhere or new.source.name != analysis().source.name
    if other and space.visit:
        space.end_visit(staying=True)
        st.query_params.clear()
    old = analysis()
    if new.scoring is not old.scoring or elsewhere:
        space.cache.clear()
    if new.people is not old.people or elsewhere:
        space.revision += 1
    if new.source.frame is not old.source.frame:
        space.of_table.clear()
    if other:
        space.aside = tuple(work for work in space.aside if work.analysis is not new)
        if choices(old) not in ((), choices(new)):
            space.set_aside(Work(old, old.source.demo is None, space.unsaved))
        space.arriving = None
    # Questions that still waited were about the analysis that goes.
    space.analysis, space.pending = new, None


def go_back(work: Work) -> None:
    """Reopen work that was set aside."""
    open_analysis(work.analysis, elsewhere=True)
    workspace().saved = () if work.unsaved else choices(work.analysis)


def open_demo(key: str) -> None:
    open_analysis(demo_analysis(key), elsewhere=True)


def mark_saved() -> None:
    workspace().saved = choices(analysis())


def update(change: Callable[[Analysis], Analysis]) -> None:
    """Change the analysis. The shell shows a refusal or any questions, and `refused` is true until then."""
    try:
        open_analysis(change(analysis()))
    except UnansweredError as error:
        workspace().pending = pending_change(error)
    except InputError as error:
        workspace().problem = error.message


def pending_change(error: UnansweredError) -> Pending:
    now = analysis()
    return Pending(
        now.source.name, error.questions, error.stated or now.settings, partial(now.changed, now.source)
    )


def resume(pending: Pending, stated: Settings) -> None:
    """Open what waited, or leave its further questions for the shell to show. After a refusal it still waits."""
    try:
        open_analysis(pending.reopen(stated), elsewhere=pending.elsewhere)
    except UnansweredError as error:
        workspace().pending = replace(pending, questions=error.questions, stated=stated)


def give_up(pending: Pending) -> None:
    """A launched table goes to the set-up page. Anything else leaves the open analysis as it was."""
    workspace().pending = None
    if pending.launched is not None:
        workspace().arriving = pending.launched, pending.stated


def refused() -> bool:
    return workspace().problem is not None or workspace().pending is not None


def change(**settings: Any) -> None:
    """Change fields of the settings."""
    update(lambda now: now.with_settings(**settings))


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
