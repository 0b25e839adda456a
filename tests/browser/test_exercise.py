import io
import json

import pandas as pd
from playwright.sync_api import expect

from tests.browser.offline import offline_pages
from tests.browser.test_explorer import HOSTILE, downloaded, open_loans


def add_question(tab, kind, fields, choices=None):
    tab.page.get_by_text(kind, exact=True).click()
    tab.settle()
    for label, text in fields.items():
        box = tab.page.get_by_label(label, exact=True)
        box.fill(text)
        box.blur()
    tab.settle()
    for label, option in (choices or {}).items():
        tab.choose(label, option)
    return tab.click("Add the question")


def check(page, number, feedback):
    question = page.locator("fieldset").nth(number - 1)
    question.get_by_role("button").click()
    expect(question.get_by_role("status")).to_contain_text(feedback)


def test_an_exercise_on_an_uploaded_table_is_answered_offline_and_collected(tab, browser, tmp_path, fixtures):
    open_loans(tab).go("Lessons").click("For teachers", "link").sees("the right answers are in the file")
    choice = {"Question": "Which is <b>lower</b>?", "Options, one on each line": "First\nSecond"}
    add_question(tab, "Multiple choice", choice).sees("No option is marked as right")
    tab.page.get_by_role("radiogroup", name="Right option").get_by_text("Second").click()
    tab.settle().click("Add the question")
    add_question(tab, "A number", {"Question": "The gap?", "Right answer": "33.3"})
    goal = {"Question": "Close it.", "Widest gap, in points": "1", "Least accuracy": "99"}
    add_question(tab, "A goal to reach", goal, {"Criterion": "Equal opportunity"})
    add_question(tab, "Free text", {"Question": "Why?"})
    tab.open("learn?lesson=exercises").sees("Which is <b>lower</b>?").sees("Why?")
    tab.page.get_by_label("Title", exact=True).fill("Loans <i>1</i>")
    html = downloaded(tab.page, "Download the exercise")

    with offline_pages(browser, tmp_path) as show:
        first, second = show(html), show(html, size=(360, 740))
        expect(first.locator("h1")).to_have_text("Loans <i>1</i>")
        expect(first.locator("#choices small")).to_have_text(["In use"])
        check(first, 1, "Pick one")
        first.get_by_label("Second").check()
        check(first, 1, "Right")
        first.get_by_label("Your number").fill("40")
        check(first, 2, "Too high")
        first.get_by_label("Your number").fill("33,5")
        check(first, 2, "Right")
        check(first, 3, "gap is too wide")
        first.get_by_role("slider").first.press("Home")
        check(first, 3, "Accuracy is too low")
        first.locator("#choices").get_by_role("button", name="In use").click()
        first.get_by_label("One threshold for all groups").uncheck()
        first.get_by_label(f"{HOSTILE[1]}, typed").fill("3")
        first.keyboard.press("Enter")
        expect(first.locator("fieldset").nth(2).get_by_role("status")).to_contain_text("Right")
        first.locator("#choices").get_by_role("button", name="In use").click()
        check(first, 3, "reached this goal earlier")
        first.get_by_label("Your name").fill("Student B")
        first.reload()
        first.get_by_label("Your answer").fill("=1+1")
        second.get_by_label("First").check()
        second.get_by_label("Your name").fill("Student A")
        expect(second.locator(".hand-in")).to_contain_text("Not answered yet: questions 2, 3 and 4.")
        files = [downloaded(page, "Download my answers") for page in (first, second)]
    kept = json.loads((fixtures / "answers-v1.json").read_text("utf-8"))
    assert {**json.loads(files[0]), "exercise": ""} == {**kept, "exercise": ""}

    tab.click("Collect answers", "tab").page.locator("input[type=file]").set_input_files(
        [
            {"name": f"{at}.json", "mimeType": "application/json", "buffer": text.encode()}
            for at, text in enumerate(files)
        ]
    )
    tab.sees("2 students").settle()
    marks = pd.read_csv(io.StringIO(downloaded(tab.page, "Download as CSV")), keep_default_na=False)
    assert marks.filter(regex="Student|Right|Mark|Answer 4").to_numpy().tolist() == [
        ["Student A", 0, "wrong, 1 try", "no answer", "no answer", "", "no answer"],
        ["Student B", 3, "right, 1 try", "right, 2 tries", "right, 3 tries", "'=1+1", "to read"],
    ]
