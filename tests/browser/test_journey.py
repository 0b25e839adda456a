"""The main job from end to end, as a newcomer does it."""

import re

import pytest

from tests.browser.driver import PATIENCE_MS


def cards(tab):
    """The gaps in points in the Overview's row of criteria, the leading one first."""
    return list(
        map(float, re.findall(r"([\d.]+) points", tab.page.locator(".st-key-fd-criteria").inner_text()))
    )


def test_the_app_opens_on_results_and_a_demo_takes_one_click(tab):
    tab.open().sees("Of every 100")
    assert len(cards(tab.settle())) == 2
    tab.go("Data and model").click("COMPAS risk scores").sees("flagged")
    tab.go("Metrics").sees("44.8% (42.6 to 47.2)")
    with tab.page.expect_download() as download:
        tab.click("Download as CSV")
    assert "African-American,3696," in download.value.path().read_text()


def test_a_bad_file_gets_a_message_and_the_open_analysis_stays(tab):
    before = cards(tab.open())
    tab.go("Data and model")
    tab.page.locator("input[type=file]").first.set_input_files(
        {"name": "empty.csv", "mimeType": "text/csv", "buffer": b""}
    )
    tab.sees("is empty")
    assert cards(tab.go("Overview")) == before


def test_upload_adult_train_move_a_threshold_and_retrain(tab, demo_data):
    tab.open("data")
    tab.page.locator("input[type=file]").first.set_input_files(demo_data / "adult.csv")
    tab.sees("to do with adult.csv").settle().click("Train a model").click("Next")
    tab.page.get_by_role("radiogroup").get_by_text('">50K"').click()
    tab.sees("A model will learn to tell who, from age").settle()
    tab.click("Run the audit").sees("Groups by sex")
    assert cards(tab.settle())[0] == pytest.approx(17.5, abs=1.5)
    at_a_half = cards(tab)

    handle = tab.go("Thresholds").page.get_by_role("slider").first
    handle.press("PageUp")
    tab.sees("being tried")
    assert cards(tab.settle().go("Overview"))[0] < at_a_half[0]

    tab.go("Retrain").page.get_by_test_id("stMain").get_by_role("button", name="Retrain").click()
    tab.sees("Cancel").go("Metrics").sees("Selection rate").go("Retrain")
    tab.page.get_by_text("With “New network").wait_for(timeout=2 * PATIENCE_MS)
    found = re.search(r"from (\S+) points to (\S+) points \(better\). It finds (\d+) of every 100", tab.text)
    before, after, finds = map(float, found.groups())
    assert before == pytest.approx(17.5, abs=2)
    assert after < 5
    assert finds > 50
    assert after in cards(tab.click("Try this network on every page").go("Overview"))
