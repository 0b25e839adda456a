"""How long each lesson takes, in a browser, from a key press to its new answer. No position is shown twice."""

import statistics
import time

from fairdash.lessons.catalog import lessons
from tests.browser.driver import Tab, chromium, serving

# Timed inside the page, so that the driver's own round trips do not count.
_WATCH = """() => {
    const answer = () => [...document.querySelectorAll(".fd-dots, .fd-takeaway")].map(e => e.textContent).join();
    const before = answer();
    window.took = new Promise(done => addEventListener("keydown", () => {
        const start = performance.now();
        const look = () => answer() === before ? requestAnimationFrame(look) : done(performance.now() - start);
        look();
    }, {once: true, capture: true}));
}"""


def main() -> None:
    with serving() as (url, _), chromium() as browser:
        tab = Tab(browser, url)
        for slug, lesson in lessons().items():
            start = time.perf_counter()
            tab.open(f"learn?lesson={slug}").page.locator(".fd-takeaway").wait_for()
            opened, times = time.perf_counter() - start, []
            for control in reversed([one for one in lesson.controls if one.applies(lesson.defaults)]):
                widget = tab.settle().page.locator(f".st-key-lesson-{slug}-{control.key}")
                widget.locator("[role=slider], input[type=range], input:checked").first.focus()
                tab.page.evaluate(_WATCH)
                tab.page.keyboard.press(
                    "ArrowLeft" if control.default == list(control.options)[-1] else "ArrowRight"
                )
                times.append(round(tab.page.evaluate("took")))
            print(f"{slug:14} opens in {opened:4.1f} s; median {statistics.median(times):4.0f} ms of {times}")


if __name__ == "__main__":
    main()
