"""Whatever was entered on Data and model stays, through mistakes, other pages and reloads."""

import numpy as np
import pandas as pd
import pytest
import skops.io
from playwright.sync_api import expect
from sklearn.linear_model import LogisticRegression

from tests.browser.test_uploads import run_audit, upload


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


def run_button(tab):
    return tab.page.get_by_role("button", name="Run the audit")


def test_a_mistake_another_page_and_a_reload_lose_no_answer_and_no_model(tab, loans):
    model = LogisticRegression().fit(loans[["income"]], loans["repaid"])
    selects = (model.predict_proba(loans[["income"]])[:, 1] >= 0.7).mean()
    tab.open("data")
    upload(tab, "your own table", "loans.csv", loans.to_csv(index=False).encode())
    tab.sees("Read 400 rows").settle().choose("Protected attributes", "age")
    tab.page.get_by_text("My own model").click()
    upload(tab, "Model file", "bank.skops", skops.io.dumps(model))
    tab.sees(f"The model selects {model.predict(loans[['income']]).mean():.1%} of 400").settle()
    enter(enter(tab, "Cut-off in use", "0.7"), "The people are", "tenants")

    enter(tab, "Cut age into bands at", "forty").sees("is not a list of numbers")
    expect(run_button(tab)).to_be_disabled()
    enter(tab, "Cut age into bands at", "40")
    tab.go("Glossary").go("Data and model").sees("bank.skops")
    tab.open("data").sees("loans.csv").sees(f"That selects {selects:.1%} of 400").sees(
        "under 40; 40 and over"
    )
    run_audit(tab).sees("bank.skops").sees("sex and age").sees("0.7")

    tab.go("Data and model")
    expect(tab.page.get_by_label("The people are", exact=True)).to_have_value("tenants")
    upload(tab, "Model file", "broken.skops", b"not a model")
    expect(run_button(tab)).to_be_disabled()


def test_the_file_can_be_read_another_way_after_the_audit_has_run(tab, loans):
    table = loans.assign(sex=loans["sex"].mask(loans.index < 50, "X"), score=loans["income"])
    tab.open("data")
    upload(tab, "your own table", "scored.csv", table.to_csv(index=False).encode())
    tab.sees("Read 400 rows").settle()
    enter(tab, "Cut-off in use", "55").sees(f"That selects {(table['score'] >= 55).mean():.1%} of 400")
    run_audit(tab).go("Data and model")
    tab.page.get_by_text("Change how the file is read").click()
    enter(tab, "Missing-value marks", "X").sees("50 missing")
    run_audit(tab).sees("sex (missing)").sees("55")

    tab.go("Data and model").click("COMPAS risk scores").go("Data and model")
    assert "scored.csv" not in tab.text
