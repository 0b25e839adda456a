"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import copy
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 120_000
"""Only a failing test waits this long. It leaves room for a retrain on a slow and busy machine."""
expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("FAIRDASH_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command=None, *, env=None, cwd=None, port=None):
    """Start the dashboard, and yield its address and process. `command` has `{port}` where the port goes."""
    port = port or free_port()
    default = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.port", "{port}"]
    arguments = [str(part).replace("{port}", str(port)) for part in command or default]
    environment = {**os.environ, "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    process = subprocess.Popen(arguments, env=environment, cwd=cwd, stdout=subprocess.DEVNULL)
    url = f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not _answers(url):
            assert process.poll() is None, "the server ended"
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        yield url, process
    finally:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.wait()


def _answers(url):
    try:
        return urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).status == 200
    except OSError:
        return False


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


class Tab:
    """One user's browser tab. `page` is Playwright's. Requests to other hosts are stopped and recorded."""

    def __init__(self, browser, url, *, size=(1366, 768), **context):
        self.url, self.faults = url, []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **context)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.route(_is_foreign, self._stop)
        self._watch(self.context.new_page())

    def _watch(self, page):
        self.page = page
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("websocket", lambda opened: _is_foreign(opened.url) and self.faults.append(opened.url))

    def beside(self, *, duplicate=False):
        """Another tab of the same browser. One that a page opens inherits its sessionStorage, as a duplicate does."""
        other = copy.copy(self)
        with self.context.expect_page() as opened:
            if duplicate:
                self.page.evaluate("void window.open(location.href)")
            else:
                self.context.new_page()
        other._watch(opened.value)
        return other

    def _stop(self, route):
        self.faults.append(f"request to {route.request.url}")
        route.abort()

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.page.locator("h1").first.wait_for()
        return self.settle()

    def go(self, title):
        """Follow a link in the sidebar."""
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        return self.settle()

    def settle(self):
        """Wait until the script has stopped and everything is drawn, and fail on any exception shown."""
        self.page.wait_for_timeout(250)
        self.page.wait_for_function(
            """() => document.querySelector('[data-test-script-state="notRunning"]')
                && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')"""
        )
        self.check()
        return self

    def check(self):
        assert self.page.is_closed() or not self.page.get_by_test_id("stException").all_inner_texts()
        assert not self.faults

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def open_list(self, label):
        """Open the select box or multiselect with this label, and return its text box."""
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        # Playwright may scroll to reach the box. The page hears of that a frame later, and closes the list.
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        if box.get_attribute("aria-expanded") != "true":
            box.press("ArrowDown")
        return box

    def choose(self, label, option):
        """Pick an option in the select box or multiselect with this label."""
        self.open_list(label).fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def type_date(self, label, day):
        """Enter a date such as 2024-12-31 in the date box with this label."""
        box = self.page.get_by_test_id("stDateInput").filter(has_text=label).first
        box.get_by_role("spinbutton").first.click()
        self.page.keyboard.type(day.replace("-", ""))
        # Streamlit reports a typed date only when the calendar closes, so click in the gap above the box.
        place = box.bounding_box()
        self.page.mouse.click(place["x"] + 5, place["y"] - 5)
        return self.settle()

    def sees(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)
        return self

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def close(self):
        self.context.close()


def _is_foreign(url):
    parts = urlsplit(url)
    local = parts.hostname == "127.0.0.1" or f".{parts.hostname}".endswith(".localhost")
    return parts.scheme in ("http", "https", "ws", "wss") and not local
