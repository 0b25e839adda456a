from dataclasses import replace

from fairdash.jobs.queue import Job
from fairdash.ui.state import demo_analysis
from fairdash.ui.workspace import Workspace, Workspaces


def test_the_oldest_closed_workspace_is_forgotten_and_its_job_cancelled():
    store, job, still_open = Workspaces(most=2), Job(b""), Workspace(demo_analysis("compas"))
    store.keep("open", still_open)
    store.keep("closed", Workspace(demo_analysis("compas"), jobs={"retrain": job}))
    store.keep("third", Workspace(demo_analysis("compas")))
    assert store.find("closed") is not None
    assert job.active
    store.keep("fourth", Workspace(demo_analysis("compas")))
    assert store.find("closed") is None
    assert job.state == "cancelled"
    assert store.find("open") is still_open


def test_unsaved_work_outlasts_any_number_of_other_tabs():
    store, working = Workspaces(most=2), Workspace(demo_analysis("compas"))
    working.analysis = replace(working.analysis, card={"name": "Mine"})
    store.keep("closed", working)
    del working
    for visitor in "abcd":
        store.keep(visitor, Workspace(demo_analysis("compas")))
    assert store.find("closed").analysis.card == {"name": "Mine"}
    assert [visitor for visitor in "abcd" if store.find(visitor)] == ["d"]
