import pytest

from fairdash.errors import InputError
from fairdash.ui import memory

MEGABYTE = 2**20


@pytest.fixture(autouse=True)
def used(monkeypatch):
    """A budget of 1,024 MB. `used["megabytes"]` are in use, and the clock stands at `used["seconds"]`."""
    used = {"megabytes": 824, "seconds": 0}
    monkeypatch.setenv(memory.VARIABLE, "1")
    monkeypatch.setattr(memory, "in_use", lambda: used["megabytes"] * MEGABYTE)
    monkeypatch.setattr(memory, "monotonic", lambda: used["seconds"])
    monkeypatch.setattr(memory, "_arriving", [])
    return used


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
