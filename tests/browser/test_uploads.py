import pickle

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder


def upload(tab, label, name, content):
    box = tab.page.get_by_test_id("stFileUploader").filter(has_text=label).first
    box.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


DECISIONS, MODEL = "Check decisions already made", "Test a model"


def set_up(tab, name, frame, purpose=DECISIONS):
    """Upload the table on the open set-up page, and go on to its columns."""
    upload(tab, "your own table", name, frame.to_csv(index=False).encode())
    return tab.sees(f"What do you want to do with {name}").settle().click(purpose)


def check_step(tab):
    return tab.settle().click("Check and run", "tab")


def run_audit(tab):
    check_step(tab).click("Run the audit")
    tab.page.get_by_role("heading", name="Overview").wait_for()
    return tab.settle()


@pytest.fixture(scope="module")
def clean():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "sex": random.choice(["Männlich", "Weiblich"], 400),
            "city": random.choice(["Köln", "Zürich", "Graz"], 400),
            "grade": random.uniform(1, 4, 400).round(2),
        }
    )
    frame["grade"] = (frame["grade"] + 0.5 * (frame["sex"] == "Weiblich")).round(2)
    return frame.assign(hired=(frame["grade"] + (frame["city"] == "Köln") + random.normal(size=400) > 3) * 1)


def test_a_windows_export_and_a_boosting_pipeline_give_the_clean_files_numbers(tab, clean):
    columns = make_column_transformer((OneHotEncoder(), ["city"]), remainder="passthrough")
    model = make_pipeline(columns, GradientBoostingClassifier(n_estimators=10, random_state=0))
    model.fit(clean[["grade", "city"]], clean["hired"])
    selected = pd.Series(model.predict(clean[["grade", "city"]])).groupby(clean["sex"]).mean()
    export = "Bewerbungen, Frühjahr;;;\r\n" + clean.to_csv(
        sep=";", decimal=",", index=False, lineterminator="\r\n"
    )

    tab.open("data")
    upload(tab, "your own table", "export.csv", export.encode("cp1252"))
    tab.sees("Read 400 rows and 4 columns").sees("Bewerbungen, Frühjahr").sees("Zürich").settle().click(MODEL)
    upload(tab, "Model file", "model.pkl", pickle.dumps(model))
    tab.sees("fairdash export.csv --model model.pkl --trust")
    upload(tab, "Model file", "model.skops", skops.io.dumps(model))
    tab.sees("holds standard model parts").settle().click("I trust this file").sees("scored a few rows")
    run_audit(tab).sees(f"{100 * abs(selected.diff().iloc[-1]):.1f} points")
    for group, rate in selected.items():
        tab.sees(group).sees(f"{rate:.1%}")

    tab.go("Alternatives").sees("all 400 people").settle()
    upload(tab, "Or a model file", "second.skops", skops.io.dumps(model))
    tab.click("I trust this file").sees("Nothing here has a clearly smaller gap").sees(
        "Nobody's decision changes"
    )


HOSTILE = ["<img src=x onerror=alert(1)>", "**b** [l](x) :red[r]", "$x^2$ and $y$", "=1+1"]
COLUMN = "sex <b>`_g_`</b> $a$"


def test_names_appear_as_typed_and_only_in_their_own_tab(tab, new_tab, clean):
    people = pd.DataFrame({"id": range(1000, 1400), COLUMN: np.resize(HOSTILE, 400), "hired": clean["hired"]})
    scores = pd.DataFrame({"id": people["id"], "score": (clean["grade"] / 5).round(3)})[::-1]
    dialogs = []
    tab.page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))

    tab.open("data")
    upload(tab, "your own table", "secret.csv", people.to_csv(index=False).encode())
    tab.sees("Read 400 rows and 3 columns").settle()
    tab.page.get_by_text("Add more files").click()
    upload(tab, "Scores file", "scores.csv", scores.to_csv(index=False).encode())
    tab.sees("Read 400 rows and 4 columns").sees(COLUMN).settle().click(MODEL)
    run_audit(tab)
    for page in ("Overview", "Metrics", "Thresholds"):
        tab.go(page).sees(COLUMN)
        for name in HOSTILE:
            tab.sees(name)
        assert not tab.page.locator('img[src="x"], .katex, a[href="x"]').count()
    assert not dialogs

    other = new_tab().open("data")
    assert "Demo: " in other.text
    assert not any(secret in other.page.content() for secret in ("secret", "onerror"))
