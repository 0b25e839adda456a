"""The optimizer and the drag control at a million rows and eight groups.

python -m benchmarks.thresholds [optimizer] [page]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import median

from benchmarks.people import synthetic_people
from fairdash.api.audit import analysis_of
from fairdash.goal import Aim, Goal
from fairdash.mitigation.thresholds.frontier import frontier
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.settings import Costs

ROWS = 1_000_000
RUNS = 5
SHARE = 0.3
ROLES = {"protected": "group", "label": "label", "score": "score"}
CASES = {
    "parity": (Goal(Aim.DEMOGRAPHIC_PARITY), Costs()),
    "parity, same volume": (Goal(Aim.DEMOGRAPHIC_PARITY, same_rate=True), Costs()),
    "equalized odds, lottery": (Goal(Aim.EQUALIZED_ODDS, randomize=True), Costs()),
    "equalized odds, plain": (Goal(Aim.EQUALIZED_ODDS), Costs()),
    "parity, 200,000 places": (Goal(Aim.DEMOGRAPHIC_PARITY), Costs(capacity=200_000)),
}

# The pointer is down. Every frame moves it to another stop, and only frames with new figures count.
DRAG = """async (plot) => {
  const { left, width } = plot.getBoundingClientRect();
  const figure = plot.getRootNode().querySelector('[data-figure="selected"]');
  const start = performance.now();
  let drawn = 0;
  for (let frame = 0; frame < 120; frame++) {
    const before = figure.textContent;
    plot.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX: left + width * (0.15 + frame / 180) }));
    await new Promise(requestAnimationFrame);
    drawn += figure.textContent !== before;
  }
  return (1000 * drawn) / (performance.now() - start);
}"""
# From the release until the server's answer is drawn, its script has ended and nothing is stale.
WATCH = """(plot) => {
  window.settling = new Promise((resolve) => plot.addEventListener("pointerup", async (event) => {
    const settled = () => plot.closest(".drag").dataset.moving === "false"
      && document.querySelector('[data-test-script-state="notRunning"]')
      && !document.querySelector('[data-stale="true"]');
    while (!settled()) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    resolve(performance.now() - event.timeStamp);
  }, { once: true }));
}"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_optimizer() -> None:
    """Each run has a new optimizer, so it pays for all the work that follows the tally."""
    tally = analysis_of(synthetic_people(ROWS), **ROLES).tally
    solver = seconds(lambda: import_module("fairdash.mitigation.thresholds.lottery"))
    print(f"Importing the linear-programming solver, once for each process: {solver:.2f} s")
    for name, (goal, costs) in CASES.items():
        one = median(
            seconds(lambda g=goal, c=costs: Optimizer(tally, c, share=SHARE).fit(g)) for _ in range(RUNS)
        )
        many = median(
            seconds(lambda g=goal, c=costs: frontier(Optimizer(tally, c, share=SHARE), g)) for _ in range(3)
        )
        print(f"{name}: one optimum {one:.3f} s, 30-point frontier {many:.2f} s")


def time_page() -> None:
    from tests.browser.driver import Tab, chromium, serving

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "people.parquet"
        synthetic_people(ROWS).to_parquet(path)
        options = [part for name, column in ROLES.items() for part in (f"--{name}", column)]
        command = [sys.executable, "-m", "fairdash", path, *options, "--no-browser", "--port", "{port}"]
        with serving(command) as (url, _), chromium() as browser:
            page = Tab(browser, url).open("thresholds").page
            plot = page.locator(".drag .plot").first
            for linked in (True, False):
                page.get_by_label("One threshold for all groups").set_checked(linked)
                rates, waits = [], []
                for run in range(RUNS):
                    plot.hover()
                    page.mouse.down()
                    rates.append(plot.evaluate(DRAG))
                    plot.hover(position={"x": 120 + 30 * run, "y": 10})
                    plot.evaluate(WATCH)
                    page.mouse.up()
                    waits.append(page.evaluate("window.settling"))
                print(
                    f"{'Linked' if linked else 'Separate'}: {median(rates):.0f} fps (lowest {min(rates):.0f}), "
                    f"settled in {median(waits):.0f} ms (slowest {max(waits):.0f})"
                )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("optimizer", "page"):
        {"optimizer": time_optimizer, "page": time_page}[part]()
