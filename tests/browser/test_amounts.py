"""An uploaded table of amounts, from set-up to a report."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_report import download
from tests.browser.test_uploads import MODEL, run_audit, set_up


def test_a_table_of_salaries_goes_from_upload_to_report(tab, tmp_path):
    random = np.random.default_rng(0)
    sex, years = random.choice(["F", "M"], 500), random.integers(0, 30, 500)
    salary = (40_000 + 900 * years + random.normal(0, 3_000, 500)).round()
    frame = pd.DataFrame({"sex": sex, "years": years, "salary": salary})
    frame["predicted_salary"] = 40_000 + 900 * years + np.where(sex == "F", -4_000, 1_500)
    errors = (frame["predicted_salary"] - frame["salary"]).groupby(sex).mean()
    finding = f"salary is {errors['M']:,.0f} too high in “M” and {-errors['F']:,.0f} too low in “F”"
    # The five lowest and five highest salaries are the outer 1%.
    clipped = salary.clip(*np.sort(salary)[[5, -6]])

    set_up(tab.open("data"), "staff.csv", frame, MODEL)
    expect(tab.page.get_by_role("radio", name="An amount")).to_be_checked()
    run_audit(tab).sees(finding).sees(f"The tolerance, {clipped.std(ddof=1) / 10:.1f},")

    tab.go("Metrics").click("At the same prediction", "tab").choose("Outcome to compare", "years")
    tab.sees("“years” is on average")
    tab.go("Thresholds").click("Cut it in two here").sees("Of every 100").click("Back to amounts")
    tab.open("report")
    expect(tab.page.frame_locator("iframe").first.locator("body")).to_contain_text(finding)
    audit = download(tab, "JSON", tmp_path / "brief.json")["results"]["audit"]
    np.testing.assert_allclose([group["mean_residual"]["value"] for group in audit["groups"]], errors)
    assert audit["at_same_prediction"]["outcome"] == "years"
