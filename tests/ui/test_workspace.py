from dataclasses import replace

import pytest

from fairdash.jobs.queue import Job
from fairdash.policy import ThresholdPolicy
from fairdash.ui.lessons.questions import ExerciseDraft
from fairdash.ui.state import demo_analysis
from fairdash.ui.workspace import Work, Workspace
from fairdash.ui.workspaces import Workspaces


class Session:
    def __init__(self, *, connected):
        self.connected, self.ended = connected, False

    def close(self):
        self.ended = True


def worked_on(name="Mine", *, saved=False):
    analysis = replace(demo_analysis("compas"), card={"name": name})
    space = Workspace(analysis if saved else demo_analysis("compas"))
    space.analysis = analysis
    return space


def test_closed_tabs_are_dropped_saved_work_first_then_the_oldest_and_open_tabs_never():
    store, job, session = Workspaces(), Job(b""), Session(connected=False)
    store.keep("open", worked_on(), Session(connected=True))
    store.keep("old", worked_on(), session)
    store.keep("new", worked_on(), Session(connected=False))
    store.keep("saved", worked_on(saved=True), Session(connected=False))
    store.find("old").jobs["search"] = job

    def left_after_a_drop():
        store.drop(1)
        return [token for token in ("open", "old", "new", "saved") if store.find(token)]

    assert (left_after_a_drop(), job.active, session.ended) == (["open", "old", "new"], True, False)
    assert (left_after_a_drop(), job.active, session.ended) == (["open", "new"], False, True)
    assert left_after_a_drop() == ["open"]
    assert not store.drop(1)
    assert (store.was_dropped("old"), store.was_dropped("open")) == (True, False)


def test_only_a_closed_tabs_workspace_can_be_taken():
    store, space, session = Workspaces(), worked_on(), Session(connected=True)
    store.keep("tab", space, session)
    assert store.take(space.id) is None
    session.connected = False
    assert store.take(space.id) is space
    assert not store.holds(space.id)


@pytest.mark.parametrize("during_a_visit", [False, True])
def test_a_duplicate_shares_nothing_that_changes(during_a_visit):
    space, job = (
        worked_on(),
        Job(b""),
    )
    space.jobs["retrain"] = job
    space.results |= {"inputs": {"typed": ("", "one")}, "exercise": ExerciseDraft()}
    if during_a_visit:
        space.begin_visit(demo_analysis("fico"), {})
    twin = space.duplicate()
    for one in (space, twin):
        one.end_visit()
    assert (twin.analysis, twin.unsaved, twin.jobs) == (space.analysis, True, {})
    assert twin.id != space.id
    twin.analysis = twin.analysis.with_policy(ThresholdPolicy.single(7))
    twin.results["inputs"]["typed"], twin.results["exercise"].editing = ("", "two"), 0
    del twin, one
    assert (space.analysis.tried, job.active) == (None, True)
    assert space.results == {"inputs": {"typed": ("", "one")}, "exercise": ExerciseDraft()}


def test_work_that_is_set_aside_gives_way_when_saved_then_when_on_a_demo():
    space = worked_on()

    def after(name, **kind):
        space.set_aside(Work(worked_on(name).analysis, **kind))
        return "".join(work.analysis.card["name"] for work in space.aside)

    after("a", own_data=True)
    after("b", own_data=False)
    assert after("c", own_data=True, unsaved=False) == "cba"
    assert [after(name, own_data=True) for name in "def"] == ["dba", "eda", "fed"]
