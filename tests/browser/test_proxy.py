"""The dashboard behind nginx, under another name and a base path, set up as docs/install.md says."""

import re
import shutil
import socket
import subprocess

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import fairdash
from fairdash.ui.serving import wait_until_serving
from tests.browser.driver import ROOT, free_port
from tests.browser.test_launching import PEOPLE

NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; TEMPORARY server { listen 127.0.0.1:PORT; LOCATION } }"""


def documented(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs" / "install.md").read_text("utf-8"), re.S)[1]


@pytest.fixture
def proxied(tmp_path, monkeypatch):
    """The port of nginx. Browsers take any name under .localhost for this computer."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("needs nginx")
    inner, outer = free_port(), free_port()
    (tmp_path / ".streamlit").mkdir()
    settings = documented("toml").replace("tools.example.org", "tools.localhost").replace("8501", str(inner))
    (tmp_path / ".streamlit" / "config.toml").write_text(settings)
    temporary = "".join(
        f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        NGINX.replace("TEMPORARY", temporary)
        .replace("PORT", str(outer))
        .replace("LOCATION", documented("nginx").replace("8501", str(inner)))
    )
    monkeypatch.chdir(tmp_path)
    dashboard = fairdash.launch(
        PEOPLE, protected="sex", score="test", threshold=5, browser=False, block=False
    )
    nginx = subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf"])
    try:
        assert dashboard.url == f"http://127.0.0.1:{inner}/fairdash"
        assert wait_until_serving("127.0.0.1", outer, alive=lambda: nginx.poll() is None)
        yield outer
    finally:
        nginx.terminate()
        nginx.wait()
        dashboard.stop()


def test_pages_uploads_and_downloads_pass_through_and_other_names_are_refused(new_tab, proxied, demo_data):
    tab = new_tab(f"http://tools.localhost:{proxied}/fairdash").open("metrics").sees("75")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download").first.click()
    assert download.value.failure() is None
    tab.go("Data and model").page.locator("input[type=file]").first.set_input_files(demo_data / "adult.csv")
    tab.sees("48,842")

    with socket.create_connection(("127.0.0.1", proxied)) as line, pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://other.localhost:{proxied}/fairdash/_stcore/stream", sock=line)
