"""The dashboard started from Python and from the terminal."""

import pickle
import socket
import sys
import threading

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import fairdash
from tests.browser.driver import serving
from tests.browser.test_uploads import check_step, run_audit

# The model selects 3 of 4 women and 1 of 4 men.
PEOPLE = pd.DataFrame(
    {"sex": list("FFFFMMMM"), "test": [9, 8, 7, 1, 9, 3, 2, 1], "hired": [1, 1, 1, 0, 1, 0, 0, 0]}
)


def test_launch_opens_on_a_function_that_exists_only_in_the_caller(new_tab):
    scale = 10
    dashboard = fairdash.launch(PEOPLE, model=lambda rows: rows["test"] / scale, browser=False, block=False)
    try:
        tab = new_tab(dashboard.url).open().sees("What do you want to do with Your data")
        check_step(tab).sees("Of 8 people, 4 were").sees("The groups of sex")
        run_audit(tab).sees("50.0 points")
    finally:
        dashboard.stop()
    assert dashboard.url.startswith("http://127.0.0.1:")
    assert dashboard.url in dashboard._repr_html_()


def test_the_command_that_a_refused_upload_suggests_works(new_tab, tmp_path):
    PEOPLE.to_csv(tmp_path / "people.csv", index=False)
    (tmp_path / "m.pkl").write_bytes(
        pickle.dumps(DecisionTreeClassifier().fit(PEOPLE[["test"]], PEOPLE["hired"]))
    )
    program = [sys.executable, "-c", "from fairdash.cli.main import main; main()"]
    options = [
        tmp_path / "people.csv",
        "--model",
        tmp_path / "m.pkl",
        "--trust",
        "--no-browser",
        "--port",
        "{port}",
    ]
    with serving([*program, *options]) as (url, _):
        run_audit(new_tab(url).open().sees("Using m.pkl")).sees("m.pkl").sees("50.0 points")


def test_a_model_that_cannot_be_copied_gets_a_message():
    lock = threading.Lock()
    with pytest.raises(fairdash.InputError, match="cannot be copied"):
        fairdash.launch(PEOPLE, protected="sex", model=lambda rows: lock and rows["test"], browser=False)


def test_a_busy_port_gets_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        ran = cli("--port", busy.getsockname()[1], "--no-browser")
    assert ran.status == 2
    assert "Choose another port" in ran.err
