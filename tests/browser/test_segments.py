"""From a log of applications to segments, months, a funnel and a Word file."""

import docx

from benchmarks.applications import STAGES, as_log, synthetic_applications


def pick(tab, label, option):
    """As `Tab.choose`, without the Escape key, which would empty a box that may be empty."""
    tab.open_list(label)
    tab.page.get_by_role("option", name=option, exact=True).click()
    tab.settle()


def test_a_stage_log_is_audited_by_stage_month_and_department_and_published(tab, tmp_path):
    people = synthetic_applications(6_000, months=4).drop(columns=["score", "succeeded"])
    as_log(people).to_csv(tmp_path / "log.csv", index=False)
    tab.open("data").page.locator("input[type=file]").first.set_input_files(tmp_path / "log.csv")
    tab.sees("rows and 8 columns").settle().click("Check decisions already made")
    for answer in ("Several stages", "A row for each person and stage"):
        tab.page.get_by_text(answer).click()
        tab.settle()
    for label, column in (
        ("names the person", "applicant"),
        ("names the stage", "stage"),
        ("the result", "result"),
    ):
        pick(tab, label, column)
    for stage in STAGES:
        tab.choose("Stages, first to last", stage)
    tab.click("Next").click("Run the audit").go("Metrics").click("Funnel", "tab")
    women = people[people["sex"] == "Female"]
    tab.sees("contributes most is “interview”").sees(f"{(women['interview'].dropna() == 'yes').mean():.1%}")

    pick(tab.click("Over time", "tab"), "Date", "applied")
    tab.sees("no clear change over 4 months")

    tab.click("Like with like", "tab").choose("Compare people who are alike in", "department")
    legal = women[women["department"] == "Legal"][list(STAGES)]
    hired = (legal["offer"] == "yes").sum()
    rate = f"{hired / (hired + (legal == 'no').any(axis=1).sum()):.1%}"
    tab.sees("8 segments").sees(rate).click("Legal").sees("Only where department is Legal").sees(rate)

    tab.click("Show everyone").open("report").click("Adverse impact", "tab").click("Local Law 144", "radio")
    tab.sees("Which stage does the tool decide?").page.get_by_text('"interview"', exact=True).click()
    tab.settle().click("Continue").sees("The tool's stage")
    tab.page.get_by_label("Who is the independent auditor?").fill("An audit firm")
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name="Word").click()
    started.value.save_as(tmp_path / "summary.docx")
    file = docx.Document(tmp_path / "summary.docx")
    assert "An audit firm" in [row.cells[1].text for row in file.tables[0].rows]
    assert "Legal, interview, by sex and race" in [paragraph.text for paragraph in file.paragraphs]
