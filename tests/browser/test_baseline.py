"""One story from the system in use: on the page, in the documents, and after saving and reopening."""

import io
import json
import sys

import numpy as np
import pandas as pd
import pytest
import skops.io
from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression

from tests.browser.driver import serving
from tests.browser.test_setup import enter
from tests.browser.test_uploads import run_audit, set_up, upload


@pytest.fixture(scope="module")
def loans():
    """Synthetic, with six regions."""
    random, size = np.random.default_rng(5), 3_000
    sex, income = random.choice(["F", "M"], size), random.normal(size=size)
    score = (55 + 12 * income + 6 * (sex == "M") + random.normal(0, 5, size)).round()
    return pd.DataFrame(
        {
            "sex": sex,
            "age": random.integers(20, 70, size),
            "region": random.choice([f"Region {letter}" for letter in "ABCDEF"], size),
            "income": income.round(2),
            "score": score,
            "repaid": (income + random.normal(size=size) > -0.3) * 1,
        }
    )


def started(tab, loans):
    """On the uploaded table, with a cut-off of 55 in use."""
    enter(set_up(tab.open("data"), "loans.csv", loans), "Cut-off in use", "55")
    return run_audit(tab)


def try_threshold(tab, threshold):
    box = tab.page.locator(".st-key-fd-bar").get_by_label("Threshold", exact=True)
    box.fill(str(threshold))
    box.press("Enter")
    return tab.sees(f"Threshold {threshold} (being tried)").settle()


def downloaded(tab, name):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=name).click()
    return started.value.path().read_bytes()


def between(loans, low, high):
    return int(loans.score.between(low, high, inclusive="left").sum())


def test_every_before_is_the_cut_off_in_use_and_a_double_click_removes_one_option(tab, loans):
    started(tab, loans).go("Thresholds").click("Scenarios and export", "tab")
    for threshold in (50, 60, 67):
        try_threshold(tab, threshold).click("Pin")
    lost = between(loans, 55, 60)
    row = tab.page.get_by_role("row", name="Threshold 60")
    expect(row.get_by_role("cell", name=f"{lost:,}", exact=True)).to_be_visible()

    options = json.loads(downloaded(tab.go("Report and save"), "JSON"))["results"]["options"]
    assert [option["before"]["threshold"] for option in options] == [55] * 3
    moves = [
        [sum(group[side] for group in option["groups"]) for side in ("gained", "lost")] for option in options
    ]
    assert moves == [[between(loans, 50, 55), 0], [0, lost], [0, between(loans, 55, 67)]]

    tab.go("Thresholds").click("Scenarios and export", "tab")
    rows = pd.read_csv(io.BytesIO(downloaded(tab, "each person's decision")))
    assert (rows.decision_before - rows.decision).sum() == between(loans, 55, 67)
    tab.settle().page.get_by_role("button", name="Remove it").dblclick(delay=150)
    tab.sees("bring back “Threshold 50”").settle()
    expect(tab.page.get_by_role("row", name="Threshold 6")).to_have_count(2)
    tab.click("Undo")
    expect(tab.page.get_by_role("row", name="Threshold 50")).to_have_count(1)


def test_saving_restarting_and_opening_keeps_the_preset_its_limits_and_who_loses(new_tab, loans, tmp_path):
    def story(tab):
        who = tab.go("Thresholds").page.get_by_text("Newly ").inner_text()
        tab.click("Allowed gap")
        limits = [
            tab.page.get_by_label(name, exact=True).input_value()
            for name in ("Allowed gap, in points", "Floor, in per cent")
        ]
        tab.page.keyboard.press("Escape")
        expect(tab.page.get_by_role("button", name="Demographic parity", exact=True).first).to_have_attribute(
            "kind", "primary"
        )
        return who, limits

    first = started(new_tab(), loans).go("Thresholds").click("Allowed gap")
    enter(enter(first, "Allowed gap, in points", "1"), "Floor, in per cent", "70").page.keyboard.press(
        "Escape"
    )
    told = story(first.click("Demographic parity"))
    assert told[1] == ["1", "70"]
    first.click("Unsaved work", "link").sees("It contains people's rows")
    settings, project = downloaded(first, "Save the analysis"), tmp_path / "loans.fairdash-project"
    project.write_bytes(downloaded(first.settle(), "Save the project"))
    expect(first.settle().page.get_by_role("link", name="Unsaved work")).to_have_count(0)

    with serving([sys.executable, "-m", "fairdash", project, "--no-browser", "--port", "{port}"]) as (url, _):
        second = new_tab(url).open()
        assert story(second) == told

        third = new_tab().open("data")
        upload(third, "a saved project", project.name, project.read_bytes())
        assert story(third.sees("Opened loans.fairdash-project").settle()) == told

        # The settings alone, over another table.
        other = pd.DataFrame({"sex": list("FMFM"), "score": [0.1, 0.4, 0.6, 0.9]})
        run_audit(set_up(second.go("Data and model"), "other.csv", other)).go("Report and save").click(
            "Save or open", "tab"
        )
        upload(second, "Open a project", "analysis.json", settings)
        upload(
            second.sees("It does not open on other.csv"),
            "The table",
            "loans.csv",
            loans.to_csv(index=False).encode(),
        )
        second.sees("Read 3,000 rows").settle().click("Open the analysis").sees("Opened analysis.json")
        assert story(second) == told


def test_a_card_downloaded_straight_after_typing_has_the_answer(tab):
    tab.open("report?demo=compas").click("Model card", "tab")
    for name in ("First name", "Second name"):
        tab.settle().page.get_by_label("What is the model called").fill(name)
        assert json.loads(downloaded(tab, "JSON"))["title"] == f"Model card: {name}"


def test_two_rivals_of_one_file_name_both_stay(tab, loans):
    started(tab, loans).open("compare")
    for name, columns in (("rival.skops", ["income"]), ("rival.skops (2)", ["income", "age"])):
        model = LogisticRegression().fit(loans[columns], loans.repaid)
        upload(
            tab.click("Rivals and pinned options", "tab"), "model file", "rival.skops", skops.io.dumps(model)
        )
        expect(tab.page.get_by_role("combobox", name="Look at")).to_have_value(name)
        tab.settle()
    tab.click("Side by side", "tab")
    expect(tab.page.get_by_role("row", name="rival.skops")).to_have_count(2)
