"""An ordinary table goes from upload to the right headline in five clicks at most."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_uploads import upload


def shares(groups, size, **columns):
    """`size` people in each group. Each column has (yes, no, the share of each group with a yes)."""
    frame = pd.DataFrame({"group": np.repeat(groups, size)})
    for name, (yes, no, rates) in columns.items():
        frame[name] = [yes if at < round(rate * size) else no for rate in rates for at in range(size)]
    return frame


def lending():
    frame = shares(["F", "M"], 1_500, approved=("Y", "N", (0.48, 0.72))).rename(columns={"group": "sex"})
    frame["default"] = np.where(frame["approved"] == "Y", np.arange(3_000) % 10 == 0, None)
    frame.loc[:99, "sex"] = "Female"
    return frame.assign(loan_id=np.arange(3_000), income=np.arange(3_000) * 37 % 90 + 20)


def hiring():
    frame = shares(["black", "white"], 400, status=("Hired", "Rejected", (0.2, 0.45)))
    waiting = pd.DataFrame({"group": ["black"] * 100, "status": ["Pending", "Withdrew"] * 50})
    frame = pd.concat([frame, waiting], ignore_index=True)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(900) % 4 * 31, unit="D")
    return pd.get_dummies(frame, columns=["group"], prefix="race", dtype=int).assign(
        applied=days.strftime("%Y-%m-%d")
    )


def pay():
    frame = pd.DataFrame(
        {"Gender": np.repeat(["Woman", "Man"], 100), "Salary": 40_000 + 100 * np.arange(200)}
    )
    frame = frame.assign(Employee=[f"E{number:04}" for number in range(200)], Grade=[1, 2, 3, 4] * 50)
    return pd.concat([frame, pd.DataFrame({"Salary": [frame["Salary"].sum()]})])


class Clicks:
    """Counts the clicks made after the upload."""

    def __init__(self, tab, name, frame):
        self.tab, self.made = tab.open("data"), 0
        upload(tab, "your own table", name, frame.to_csv(index=False).encode())
        tab.sees("What do you want to do with " + name).settle()

    def button(self, name):
        self.made += 1
        self.tab.click(name)
        return self

    def answer(self, text):
        self.made += 1
        self.tab.page.get_by_role("radiogroup").get_by_text(text).click()
        self.tab.settle()
        return self


def test_lending(tab):
    clicks = Clicks(tab, "loans.csv", lending()).button("Check decisions already made").button("Next")
    tab.sees("point in opposite directions")
    expect(tab.page.get_by_role("button", name="Run the audit")).to_have_count(0)
    expect(tab.page.get_by_role("tabpanel").last.get_by_role("radio", checked=True)).to_have_count(0)
    clicks.answer("Those who did not default")
    tab.sees("Of 3,000 applicants, 1,800 were approved, which is good for them.")
    clicks.button("Run the audit")
    tab.sees(
        "Applicants in “Female” are worse off. Of every 100 applicants, 72 were approved in “M” and 48 in “Female”."
    )
    assert clicks.made <= 5


def test_hiring_and_a_range_of_dates(tab):
    clicks = Clicks(tab, "hiring.csv", hiring()).button("Check decisions already made")
    tab.sees("“race” is joined from the columns race_black, race_white.")
    clicks.button("Next")
    tab.sees("Of 800 people, 260 were hired, which is good for them.").sees('being "Pending"')
    clicks.button("Run the audit")
    tab.sees("“black” are worse off. Of every 100 people, 45 were hired in “white” and 20 in “black”.")
    assert clicks.made <= 5

    tab.click("Filter rows").choose("Filter rows by", "applied")
    tab.type_date("From", "2024-02-01").type_date("Up to", "2024-03-03")
    tab.sees("applied is 2024-02-01 to 2024-03-03").sees("all 400 people")


def test_pay(tab):
    clicks = Clicks(tab, "pay.csv", pay()).button("Compare pay or prices").button("Next")
    tab.sees("of 200 people is 49,900. More is good for them.").sees("holds the sums of the others")
    clicks.button("Run the audit")
    tab.sees("“Woman” are worse off").sees("44,950").sees("54,950")
    assert clicks.made <= 5


def test_a_log_is_recognized_and_the_attribute_that_was_not_offered_is_one_click_away(tab, demo_data):
    people = pd.read_csv(demo_data / "applications.csv")
    stages = ["screen", "test", "interview", "offer"]
    log = people.melt(["applicant", "sex", "race"], stages, "stage", "result").dropna()
    clicks = Clicks(tab, "log.csv", log).button("Check decisions already made").button("Next")
    clicks.answer("Yes: screen, then test").button("Run the audit")
    tab.sees("In “interview”, people in “Female” are worse off").sees("Demographic parity in “interview”")
    tab.sees("Not in this audit").click("Audit by race").sees("Groups by race")
