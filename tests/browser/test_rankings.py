"""An uploaded ranking, from set-up to a report."""

import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.rankings import vacancies
from tests.browser.test_report import download
from tests.browser.test_setup import enter
from tests.browser.test_uploads import check_step, run_audit, set_up


def test_an_uploaded_ranking_is_dragged_and_reported(tab, tmp_path):
    pool = vacancies(30, 20, penalty=0.8)
    women = pool[pool["sex"] == "female"]
    check_step(set_up(tab.open("data"), "pool.csv", pool)).sees("How many people are selected")
    expect(tab.page.get_by_role("button", name="Run the audit")).to_have_count(0)
    enter(tab.click("Columns", "tab"), "How many are taken from each list", "3")
    check_step(tab).sees(f"Of {len(pool)} people, 90 were")
    run_audit(tab).sees("Top 3 in each vacancy")

    tab.go("Thresholds").sees(f"{(women['rank'] <= 3).sum() / 90:.1%} of the top 3")
    slider = tab.page.get_by_role("slider", name="How many are taken from the top")
    box = slider.bounding_box()
    tab.page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + box["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2, steps=4)
    top = int(slider.input_value()) + 1
    expect(tab.page.locator("[data-figure=people]").first).to_have_text(str((women["rank"] <= top).sum()))
    tab.sees("Top 3 in each vacancy").page.mouse.up()
    tab.sees(f"Top {top} in each vacancy (being tried)").sees("count from the top 3").settle()
    enter(tab, "Top", "5").sees("of the top 5")
    expect(slider).to_have_value("4")

    tab.open("report").sees("being tried")
    brief = tab.page.frame_locator("iframe").locator("body")
    expect(brief).to_contain_text(re.compile(r"Before: .*top 3"))
    results = download(tab, "JSON", tmp_path / "brief.json")["results"]
    assert (results["audit"]["top"], results["options"][0]["after"]["top"]) == (3, 5)
    exposure = results["audit"]["groups"][0]["exposure"]["value"]
    assert np.isclose(exposure, (1 / np.log2(women["rank"] + 1)).mean())
