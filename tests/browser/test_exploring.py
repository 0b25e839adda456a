"""The bar and the presentation, on an uploaded table."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_baseline import between, loans, started, try_threshold  # noqa: F401
from tests.browser.test_setup import enter


def parity_gap(people, by, threshold=55):
    rates = (people.score >= threshold).groupby(by).mean()
    return f"{100 * (rates.max() - rates.min()):.1f} points"


def test_the_bar_changes_groups_bands_rows_and_the_threshold_in_place(tab, loans):  # noqa: F811
    started(tab, loans).sees(parity_gap(loans, loans.sex))
    tab.click("Scan all").page.get_by_role("dialog").get_by_role("button", name="age", exact=True).click()
    tab.sees("Groups by age").settle().click("Bands")
    enter(tab, "Cut age into bands at", "forty").sees("is not a list of numbers")
    enter(tab, "Cut age into bands at", "45").sees(parity_gap(loans, loans.age >= 45)).page.keyboard.press(
        "Escape"
    )

    tab.click("Filter rows").choose("Filter rows by", "region").choose("These values", "Region B")
    region = loans[loans.region == "Region B"]
    tab.sees("region is Region B").sees(parity_gap(region, region.age >= 45)).page.keyboard.press("Escape")
    try_threshold(tab, 62).sees(parity_gap(region, region.age >= 45, 62))
    tab.go("Thresholds").go("Causes").click("Sizes and base rates", "tab").sees("region is Region B")
    expect(tab.page.locator(".st-key-fd-bar").get_by_role("button", name="Remove age")).to_be_visible()
    tab.open("metrics").sees("region is Region B").sees("Threshold 62")
    tab.click("Show everyone").click("Back to the system in use").go("Overview")
    tab.sees(parity_gap(loans, loans.age >= 45)).sees("Threshold 55")


def test_the_presentation_moves_by_key_and_every_step_fits_with_six_groups(new_tab, loans):  # noqa: F811
    tab = started(new_tab(), loans).choose("Groups by", "region")
    tab.page.locator(".st-key-fd-bar").get_by_role("button", name="Remove sex").click()
    tab.sees("Groups by region").settle().go("Thresholds").click("Scenarios and export", "tab")
    for preset in ("Demographic parity", "Equal opportunity", "Four fifths"):
        tab.click(preset).click("Pin")
    try_threshold(tab, 60).click("Presentation")
    expect(tab.page.get_by_test_id("stSidebar")).to_be_hidden()

    for size, key in (((1366, 768), "ArrowRight"), ((1280, 720), "ArrowLeft")):
        tab.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        steps = [
            "What we found",
            "Why",
            "What we could do",
            "Who gains and pays",
            "Try it",
            "What we recommend",
        ]
        for step in steps if key == "ArrowRight" else steps[::-1]:
            expect(tab.page.get_by_role("heading", name=step)).to_be_visible()
            main = tab.settle().page.get_by_test_id("stMain")
            assert main.evaluate(
                "main => [main.scrollHeight - main.clientHeight, main.scrollWidth - main.clientWidth]"
            ) == [0, 0], step
            if step == "Who gains and pays":
                tab.page.get_by_text("Raise the cut-off for everyone, to 60").first.click()
                tab.sees(f"No longer approved: {between(loans, 55, 60):,}.").settle().page.get_by_role(
                    "heading", name=step
                ).click()
            tab.page.keyboard.press(key)
    tab.click("Leave")
    expect(tab.page.get_by_role("heading", name="Thresholds")).to_be_visible()


@pytest.mark.parametrize("demo", ["hiring", "compas", "care"])
def test_the_overview_opens_on_its_sentence_its_picture_and_the_ways_to_begin(tab, demo):
    page = tab.open(f"?demo={demo}").page
    for part in (".fd-lead", ".fd-groups, .js-plotly-plot", ".st-key-fd-criteria"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    tab.click("Demos").click("German credit").sees("Demo: German credit")
    tab.click("Use your own data").sees("Upload your own table")


def test_on_a_phone_the_title_and_the_bar_stay_within_the_screen(new_tab):
    tab = new_tab(size=(390, 800)).open("?demo=german")
    try_threshold(tab, 0.6).sees("Make this the system in use")
    for part in tab.page.locator(":is(.st-key-fd-header, .st-key-fd-bar) :is(h1, p, button, input)").all():
        box = part.bounding_box()
        assert box is None or (box["x"] >= 0 and box["x"] + box["width"] <= 390)
    assert tab.page.locator(".st-key-fd-header").get_by_text("Demo: German").bounding_box()["width"] > 300


def test_a_group_is_renamed_on_the_page_and_stays_so_after_a_reload(tab):
    tab.open("?demo=compas").click("Rename").page.get_by_role("textbox", name="African").fill("Black <b>")
    tab.click("Use these names").sees("Defendants in “Black <b>” are worse off").page.reload()
    tab.sees("Defendants in “Black <b>” are worse off")
