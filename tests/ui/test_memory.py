import io

import pytest

from fairdash.errors import InputError
from fairdash.ui import memory
from fairdash.ui.workspaces import Workspaces
from tests.ui.test_workspace import Session, worked_on

MEGABYTE = 2**20


@pytest.fixture(autouse=True)
def used(monkeypatch):
    """A budget of 1,024 MB. `used["megabytes"]` are in use, and the clock stands at `used["seconds"]`."""
    used = {"megabytes": 824, "seconds": 0}
    monkeypatch.setenv(memory.VARIABLE, "1")
    monkeypatch.setattr(memory, "in_use", lambda: used["megabytes"] * MEGABYTE)
    monkeypatch.setattr(memory, "monotonic", lambda: used["seconds"])
    monkeypatch.setattr(memory, "_arriving", [])
    monkeypatch.setattr(memory, "WORKSPACES", Workspaces())
    return used


@pytest.fixture
def closed_tabs(used, monkeypatch):
    """Three, each with a file of 10 MB. Each one that is dropped frees 40 MB."""
    for token in "abc":
        space = worked_on()
        space.results["inputs"] = {"table": (None, io.BytesIO(bytes(10 * MEGABYTE)))}
        memory.WORKSPACES.keep(token, space, Session(connected=False))

    def left():
        return "".join(memory.WORKSPACES.closed())

    monkeypatch.setattr(memory, "in_use", lambda: (used["megabytes"] - 40 * (3 - len(left()))) * MEGABYTE)
    return left


@pytest.mark.slow
@pytest.mark.parametrize(("megabytes", "left"), [(50, "abc"), (55, "bc"), (75, "")])
def test_closed_tabs_give_way_to_a_file_only_as_far_as_it_needs(closed_tabs, megabytes, left):
    memory.admit(megabytes * MEGABYTE)
    assert closed_tabs() == left


@pytest.mark.slow
def test_no_tab_is_dropped_for_a_file_that_would_not_fit_anyway(closed_tabs):
    with pytest.raises(InputError, match="was not opened"):
        memory.admit(100 * MEGABYTE)
    assert closed_tabs() == "abc"


@pytest.mark.slow
def test_a_new_tab_drops_closed_ones_only_past_the_budget(closed_tabs, used):
    memory.make_room()
    assert closed_tabs() == "abc"
    used["megabytes"] = 1_030
    memory.make_room()
    assert closed_tabs() == "bc"


@pytest.mark.slow
def test_files_that_come_together_count_before_they_are_read(used):
    memory.admit(20 * MEGABYTE)
    memory.admit(20 * MEGABYTE)
    with pytest.raises(InputError, match=r"about 80\.0 MB .* only 40\.0 MB .* budget of 1 GB"):
        memory.admit(20 * MEGABYTE)
    used["seconds"] = 60
    memory.admit(50 * MEGABYTE)


@pytest.mark.parametrize("text", ["lots", "0", "nan"])
def test_a_faulty_budget_gets_a_message(monkeypatch, text):
    monkeypatch.setenv(memory.VARIABLE, text)
    with pytest.raises(InputError, match="number of gigabytes"):
        memory.budget()


def test_a_refused_upload_loses_nothing_and_can_be_tried_again(render, used):
    def upload(rows):
        app.file_uploader[0].upload(f"{rows}.csv", b"sex,hired\n" + b"F,1\nM,0\n" * (rows // 2), "text/csv")
        app.run()
        assert not app.exception
        return " ".join(element.value for element in (*app.success, *app.error))

    app = render("data")
    assert "Read 10 rows" in upload(10)
    used["megabytes"] = 1024
    refused = upload(20)
    assert "Read 10 rows" in refused
    assert "was not opened" in refused
    assert not app.file_uploader[0].value
    used["megabytes"] = 500
    accepted = upload(20)
    assert "Read 20 rows" in accepted
    assert "was not opened" not in accepted
