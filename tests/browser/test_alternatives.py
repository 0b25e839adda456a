"""A search as a background job, and its pick on new rows."""

import pandas as pd

import fairdash


def test_search_reload_download_and_score_new_rows(new_tab, demo_data, tmp_path):
    tab = new_tab().open("compare?demo=german").sees("Is there a less discriminatory alternative?")
    tab.click("Limit the search").page.get_by_text("Neither reads nor infers it").click()
    tab.settle().page.keyboard.press("Escape")
    tab.page.get_by_test_id("stMain").get_by_role("button", name="Search", exact=False).first.click()
    tab.sees("Cancel").page.reload()
    tab.sees("The aim was").settle()
    tab.choose("Look at", "Thresholds by group for demographic parity").sees("a threshold for each group")
    tab.choose("Look at", "Scores adjusted for demographic parity").sees("infers it from the features")

    with tab.page.expect_download() as model:
        tab.click("Download it")
    new = pd.read_csv(demo_data / "german.csv").head(50)
    new = new[list(fairdash.load_model(model.value.path()).features)]
    assert "age" not in new
    new.to_csv(tmp_path / "new.csv", index=False)
    tab.click("Score new rows", role="tab").choose("Decide with", "Scores adjusted for demographic parity")
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "new.csv")
    tab.sees("of 50 rows are").settle()
    with tab.page.expect_download() as decided:
        tab.click("Download the decisions")
    expected = fairdash.score(new, model=model.value.path())
    assert pd.read_csv(decided.value.path()).decision.tolist() == expected.decision.tolist()

    tab.page.locator(".scatterlayer .trace").nth(1).locator(".point").first.click(force=True)
    tab.sees("The same scores, with a threshold for each group").settle()
    tab.click("Try it on every page").click("Make this the system in use").sees("is now the system in use")
