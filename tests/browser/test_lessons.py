import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fairdash.lessons.catalog import lessons
from tests.browser.driver import ROOT, serving

AXE = Path(os.environ.get("FAIRDASH_AXE", ROOT / "node_modules" / "axe-core" / "axe.min.js"))
FITS = """() => { const main = document.querySelector('[data-testid="stMain"]');
    return main.scrollWidth <= main.clientWidth; }"""
# What fairdash draws itself: everything given to Streamlit as HTML, and the charts.
SERIOUS = """async () => (await axe.run('[data-testid="stHtml"], [data-testid="stPlotlyChart"]')).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes[0].html.slice(0, 200)}`)"""


def test_every_lesson_from_a_cold_link_by_keyboard_and_under_axe(new_tab):
    if not AXE.is_file():
        pytest.skip("needs axe-core: run `npm install --no-save axe-core`, or give its path in FAIRDASH_AXE")
    with serving() as (url, _):
        tab = new_tab(url).open(f'learn?lesson={next(iter(lessons()))}&demo=compas&view={{"threshold":7}}')
        tab.page.evaluate(AXE.read_text(encoding="utf-8"))
        for at, (slug, lesson) in enumerate(lessons().items()):
            if at:
                tab.page.get_by_role("link", name="Next").press("Enter")
            expect(tab.page.locator("h1")).to_contain_text(lesson.title)
            expect(tab.page).to_have_url(re.compile(f"lesson={slug}"))
            tab.page.locator(".fd-takeaway").wait_for()
            check_looks(tab.settle(), slug)
            # Later controls first, since moving an earlier one can hide them.
            for control in reversed([one for one in lesson.controls if one.applies(lesson.defaults)]):
                press(tab, slug, control)
        tab_to(tab, f"lesson-{slug}-guess")
        tab.page.keyboard.press("Space")
        tab.sees("The controls moved to show it").go("Overview").sees("COMPAS").sees("Threshold 7")
        tab.page.goto("about:blank")


def check_looks(tab, slug):
    """On a phone in the dark, and then on a laptop in the light."""
    for theme, width, height in (("dark", 390, 844), ("light", 1366, 768)):
        tab.page.emulate_media(color_scheme=theme)
        tab.page.set_viewport_size({"width": width, "height": height})
        expect(tab.page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        tab.page.wait_for_function(FITS)
        assert tab.page.evaluate(SERIOUS) == [], slug
    box = tab.page.locator(".fd-takeaway").bounding_box()
    assert box["y"] + box["height"] < height, f"{slug} needs scrolling"


def press(tab, slug, control):
    """Move a control by one step, and wait for the answer to change."""
    answer = tab.page.locator(".st-key-lesson [data-testid=stColumn]").last
    before = answer.inner_text()
    tab_to(tab, f"lesson-{slug}-{control.key}")
    tab.page.keyboard.press("ArrowLeft" if control.default == list(control.options)[-1] else "ArrowRight")
    expect(answer).not_to_have_text(before, use_inner_text=True)
    tab.settle()


def tab_to(tab, key):
    """Press Tab from the lesson's first link until the focus is inside the widget with this key."""
    tab.page.locator(".st-key-lesson").get_by_role("link").first.focus()
    for _ in range(15):
        tab.page.keyboard.press("Tab")
        if tab.page.evaluate("key => !!document.activeElement.closest(`.st-key-${key}`)", key):
            return
    pytest.fail(f"{key} cannot be reached by keyboard")


def test_the_dashboard_and_back_by_button_and_by_the_browser(tab):
    tab.open('thresholds?demo=compas&view={"threshold":7}').go("Lessons").click("5. What it costs", "link")
    tab.page.get_by_text("by only raising thresholds").click()
    tab.sees("nobody gains one").settle()
    lesson = f"{tab.url}/learn?lesson=cost&rule=down"
    expect(tab.page).to_have_url(lesson)
    tab.click("Open this in the dashboard").sees("Newly approved: 0 people").settle()
    tab.page.go_back()
    tab.sees("nobody gains one").settle().page.go_forward()
    tab.sees("Newly approved: 0 people").go("Metrics").sees("FICO").click("Back to the lesson")
    expect(tab.sees("nobody gains one").page).to_have_url(lesson)
    tab.page.get_by_text("On the open analysis").click()
    tab.sees("which defendants are flagged").settle().click("Presentation")
    tab.click("Open this in the dashboard").sees("Threshold 7").click("Back to the lesson").click("Leave")
    tab.go("Overview").sees("COMPAS").sees("Threshold 7")
