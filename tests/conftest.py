"""Fixtures for all tests. With FAIRDASH_NO_SKIPS set, a skipped test fails."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from fairdash.cli.main import main

ROOT = Path(__file__).parent.parent

# OpenMP's threads spin while they wait. With a test on every core, that makes boosting a hundred times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Archives and workbooks hold the time of their making, so a file's bytes never go into a test's id."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test's fixtures tell whether it starts Chromium or runs a page."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        if "render" in item.fixturenames:
            item.add_marker(pytest.mark.page)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FAIRDASH_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def without_packaged_components():
    """Each AppTest would read every installed package's metadata in search of components. fairdash uses none."""
    with mock.patch("streamlit.components.v2.manifest_scanner.scan_component_manifests", return_value=[]):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets that lies beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def demo_data():
    return ROOT / "demo_data"


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "tests" / "fixtures"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run `fairdash` with these arguments in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Ran(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def render():
    """Run a page without a browser, on an analysis or a demo's name, and return the AppTest."""
    from streamlit.testing.v1 import AppTest

    from fairdash.ui.navigation import page_path
    from fairdash.ui.state import demo_analysis
    from fairdash.ui.workspace import Workspace

    def run(page, analysis="hiring", *, link=None, **query):
        """A `link` is the address that the session starts from."""
        app = AppTest.from_string("from fairdash.ui.shell import main; main()", default_timeout=120)
        app.session_state["workspace"] = Workspace(
            demo_analysis(analysis) if isinstance(analysis, str) else analysis
        )
        app.query_params.update(link or {})
        app.run()
        if page != "overview" or query:
            app.switch_page(str(page_path(page)))
            app.query_params.update(query)
            app.run()
        assert not app.exception, app.exception
        return app

    return run


@pytest.fixture
def ends_later(monkeypatch):
    """Jobs that pages start wait until this is called, and then run in this process."""
    from fairdash.jobs.queue import Job, State

    waiting = []

    def submit(function, *arguments):
        waiting.append((Job(b""), function, arguments))
        return waiting[-1][0]

    def end():
        while waiting:
            job, function, arguments = waiting.pop()
            job.result, job.state = function(*arguments), State.DONE

    monkeypatch.setattr("fairdash.ui.jobs.submit", submit)
    return end
