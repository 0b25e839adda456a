"""The dashboard in real Chromium: `python -m benchmarks.dashboard [start] [pages] [large]`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from benchmarks.peer_runs import timed
from benchmarks.people import synthetic_people
from benchmarks.scale import ROLES, peak_memory
from fairdash.ui.shell import SECTIONS
from tests.browser.driver import Tab, chromium, serving

FAIRDASH = [sys.executable, "-m", "fairdash"]
QUIET = ["--port", "{port}", "--no-browser"]
PAGES = [title for section in SECTIONS.values() for title, _ in section.values()]

# Clicks a link in the sidebar. Gives the seconds until its page's script has ended and its charts are drawn.
VISIT = """async (link) => {
  const start = performance.now();
  const old = document.querySelector("h1").textContent;
  const drawn = () => (document.querySelector("h1")?.textContent ?? old) !== old
    && document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
    && [...document.querySelectorAll('[data-testid="stPlotlyChart"]')]
      .every((c) => !c.offsetParent || c.querySelector("svg"));
  link.click();
  while (!drawn()) await new Promise((resolve) => setTimeout(resolve, 10));
  return (performance.now() - start) / 1000;
}"""


def visit(tab: Tab, title: str) -> float:
    seconds = tab.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).evaluate(VISIT)
    tab.check()
    return seconds


def start(browser: Browser) -> None:
    seconds, _ = timed(lambda: subprocess.check_output([*FAIRDASH, "--help"]), 7)
    print(f"fairdash --help: {seconds:.2f} s")
    waits = []
    for _ in range(3):
        tab, began = Tab(browser, ""), time.perf_counter()
        with serving([*FAIRDASH, *QUIET]) as (url, _):
            tab.page.goto(url, wait_until="commit")
            tab.page.wait_for_function("document.querySelectorAll('.fd-figure').length === 3")
            waits.append(time.perf_counter() - began)
        tab.close()
    print(f"From the command to the first results: {np.median(waits):.1f} s")


def pages(browser: Browser) -> None:
    with serving([*FAIRDASH, *QUIET]) as (url, _):
        tab = Tab(browser, url).open("?demo=adult")
        first, again = ({title: visit(tab, title) for title in (*PAGES[1:], PAGES[0])} for _ in range(2))
        tab.close()
    for title in PAGES:
        print(f"{title} on Adult: {first[title]:.2f} s at first, then {again[title]:.2f} s")


def large(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "people.parquet"
        synthetic_people(10_000_000).to_parquet(path)
        with serving([*FAIRDASH, path, *ROLES, *QUIET]) as (url, server), peak_memory(server.pid) as peak:
            tab = Tab(browser, url).open()
            print(f"10M rows, Overview: peak {peak[0]:.2f} GB")
            for title in PAGES[1:11]:
                print(f"10M rows, {title}: {visit(tab, title):.1f} s, peak so far {peak[0]:.2f} GB")
            tab.close()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, pages, large)}
    with chromium() as started:
        for name in sys.argv[1:] or parts:
            parts[name](started)
