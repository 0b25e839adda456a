"""The dashboard in real Chromium: `python -m benchmarks.dashboard [pages] [bar] [large]`."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Locator

from benchmarks.people import synthetic_people
from benchmarks.scale import ROLES, peak_memory
from fairdash.ui.navigation import SECTIONS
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


def pages(browser: Browser) -> None:
    with serving([*FAIRDASH, *QUIET]) as (url, _):
        tab = Tab(browser, url).open("?demo=adult")
        first, again = ({title: visit(tab, title) for title in (*PAGES[1:], PAGES[0])} for _ in range(2))
        tab.close()
    for title in PAGES:
        print(f"{title} on Adult: {first[title]:.2f} s at first, then {again[title]:.2f} s")


# Gives the seconds from the next key or click until the finding has changed and the page is drawn.
REDRAW = """() => {
  const finding = () => [...document.querySelectorAll(".fd-lead, .st-key-fd-criteria")]
    .map((part) => part.textContent).join();
  const old = finding();
  let start;
  for (const kind of ["keydown", "click"]) addEventListener(kind, () => (start ??= performance.now()), true);
  const drawn = () => finding() !== old && document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
  window.redrawn = (async () => {
    while (!drawn()) await new Promise((resolve) => setTimeout(resolve, 10));
    return (performance.now() - start) / 1000;
  })();
}"""


def _bar_times(tab: Tab, threshold: str) -> dict[str, float]:
    """The Overview's answer to each control of the bar. Both tables have a numeric `age`."""
    page, times = tab.page, {}

    def typed(name: str, box: Locator, text: str) -> None:
        box.click()
        box.fill(text)
        option = page.get_by_role("option", name=text, exact=True)
        choosing = box.get_attribute("role") == "combobox"
        if choosing:
            option.wait_for()
        page.evaluate(REDRAW)
        option.click() if choosing else box.press("Enter")
        times[name] = page.evaluate("window.redrawn")
        page.keyboard.press("Escape")
        tab.settle()

    typed("attribute", page.get_by_role("combobox", name="Groups by"), "age")
    typed("bands", tab.click("Bands").page.get_by_label("Cut age into bands at"), "30, 50")
    typed("threshold", page.get_by_label("Threshold", exact=True), threshold)
    typed(
        "filter",
        tab.click("Filter rows").choose("Filter rows by", "age").page.get_by_label("From", exact=True),
        "35",
    )
    return times


def bar(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "people.parquet"
        synthetic_people(1_000_000).to_parquet(path)
        trained = ["--protected", "group", "--label", "label", "--builtin", "boosting"]
        cases = {
            "Adult": ([], "?demo=adult"),
            "1M rows, a score column": ([path, *ROLES], ""),
            "1M rows, a built-in model": ([path, *trained], ""),
        }
        for name, (arguments, address) in cases.items():
            with serving([*FAIRDASH, *arguments, *QUIET]) as (url, _):
                runs = []
                for threshold in ("0.3", "0.4", "0.6"):
                    tab = Tab(browser, url).open(address)
                    runs.append(_bar_times(tab, threshold))
                    tab.close()
            print(
                name,
                *(f"{part} {np.median([run[part] for run in runs]):.2f} s" for part in runs[0]),
                sep="; ",
            )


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
    parts = {part.__name__: part for part in (pages, bar, large)}
    with chromium() as started:
        for name in sys.argv[1:] or parts:
            parts[name](started)
