"""Whatever was entered on Data and model stays, through mistakes, other pages and reloads."""

import numpy as np
import pandas as pd
import pytest
import skops.io
from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression

from tests.browser.test_uploads import MODEL, check_step, run_audit, set_up, upload


@pytest.fixture(scope="module")
def loans():
    random = np.random.default_rng(3)
    frame = pd.DataFrame(
        {
            "sex": random.choice(["F", "M"], 400),
            "age": random.integers(20, 70, 400),
            "income": random.normal(50, 10, 400).round(),
        }
    )
    return frame.assign(repaid=(frame["income"] + random.normal(0, 8, 400) > 48) * 1)


def enter(tab, label, text):
    box = tab.page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    return tab.settle()


def unfold(tab, title):
    tab.page.get_by_text(title).click()
    return tab.settle()


def next_button(tab):
    return tab.page.get_by_role("button", name="Next")


def test_a_mistake_another_page_and_a_reload_lose_no_answer_and_no_model(tab, loans):
    model = LogisticRegression().fit(loans[["income"]], loans["repaid"])
    selects = (model.predict_proba(loans[["income"]])[:, 1] >= 0.7).sum()
    set_up(tab.open("data"), "loans.csv", loans, MODEL).choose("Protected attributes", "age")
    upload(tab, "Model file", "bank.skops", skops.io.dumps(model))
    check_step(tab.sees("scored a few rows")).sees(
        f"Of 400 applicants, {model.predict(loans[['income']]).sum()} were"
    )
    enter(unfold(tab, "Put the results in your words"), "The people are", "tenants")
    enter(tab.click("Columns", "tab"), "Cut-off in use", "0.7")

    enter(tab, "Cut age into bands at", "forty").sees("is not a list of numbers")
    expect(next_button(tab)).to_be_disabled()
    enter(tab, "Cut age into bands at", "40")
    tab.go("Glossary").go("Data and model").sees("bank.skops")
    tab.open("data").sees("loans.csv").sees("under 40; 40 and over")
    check_step(tab).sees(f"Of 400 tenants, {selects} were")
    run_audit(tab).sees("bank.skops").sees("sex and age").sees("0.7")

    check_step(tab.go("Data and model"))
    expect(tab.page.get_by_label("The people are", exact=True)).to_have_value("tenants")
    upload(tab.click("Columns", "tab"), "Model file", "broken.skops", b"not a model")
    expect(next_button(tab)).to_be_disabled()


def test_the_file_can_be_read_another_way_after_the_audit_has_run(tab, loans):
    table = loans.assign(sex=loans["sex"].mask(loans.index < 50, "X"), score=loans["income"])
    enter(set_up(tab.open("data"), "scored.csv", table), "Cut-off in use", "55")
    check_step(tab).sees(f"Of 400 applicants, {(table['score'] >= 55).sum()} were")
    run_audit(tab).go("Data and model")
    unfold(tab, "Change how the file is read")
    enter(tab, "Missing-value marks", "X").sees("50 missing")
    run_audit(tab).sees("sex (missing)").sees("55")

    tab.go("Data and model").click("COMPAS risk scores").go("Data and model")
    assert "scored.csv" not in tab.text


def go_to_cell(tab, row, column):
    """The list of groups is a canvas, with a table behind it for screen readers."""
    canvas = tab.page.get_by_test_id("data-grid-canvas")
    tab.page.get_by_test_id("stDataFrame").click(position={"x": 20, "y": 50 + 30 * row})
    for position in range(column + 1):
        expect(canvas.get_by_test_id(f"glide-cell-{position}-{row}")).to_be_focused()
        if position < column:
            tab.page.keyboard.press("ArrowRight")


def test_groups_are_merged_and_marked_unknown_and_stay_so_under_a_filter(tab):
    race = np.repeat(["Asian", "Black", "Chinese", "Mixed", "White"], 100)
    table = pd.DataFrame(
        {"race": race, "hired": np.tile(np.arange(100), 5) < np.repeat([20, 60, 40, 5, 50], 100)}
    )
    check_step(set_up(tab.open("data"), "staff.csv", table))
    go_to_cell(tab, 2, 2)
    tab.page.keyboard.press("Enter")
    tab.page.locator("textarea.gdg-input").fill("Asian")
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_test_id("glide-cell-2-2")).to_have_text("Asian")
    go_to_cell(tab.settle(), 3, 3)
    tab.page.keyboard.press("Space")
    # The table for screen readers is rewritten only when the selection moves.
    tab.page.keyboard.press("ArrowUp")
    expect(tab.page.get_by_test_id("glide-cell-3-3")).to_have_text("true")

    unfold(tab.settle().click("Columns", "tab"), "More: filter rows").choose("Filter rows by", "race")
    for value in ("Asian", "Black", "Chinese", "Mixed"):
        tab.choose("These values", value)
    run_audit(tab.open("data")).sees("Of every 100 applicants, 60 were hired in “Black” and 30 in “Asian”.")
