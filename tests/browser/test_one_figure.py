"""One figure has one value: on the cards, in the explorer, the slides and the documents, and from the command."""

import re
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.goal import Aim
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.drawing.assets import CONTROL_SCRIPT
from fairdash.reports.explorer.contents import Contents
from fairdash.reports.explorer.file import to_html
from fairdash.reports.figures import gap_text
from fairdash.settings import Settings
from tests.browser.driver import serving
from tests.browser.offline import offline_pages

GAPS = ("Demographic parity", "Equal opportunity", "Equalized odds")
RATES = ("Selection rate", "True positive rate", "False positive rate")
PRESET, RATIO, FINDS = "Demographic parity", "Four-fifths ratio", "Finds, of 100 who repaid"
# Each group's people, and how many of them score 50 or more.
GROUPS = {
    "north": (900, 450),
    "south": (700, 210),
    "two": (2, 1),
    "twelve": (12, 12),
    "thirty-two": (32, 8),
    "forty-five": (45, 18),
}
CONTROL = """(root) => ({
  cards: [...root.querySelectorAll(".figures > *")].map((card) => [...card.children].map((one) => one.textContent)),
  rows: [...root.querySelectorAll("tbody tr")].map((row) => [
    row.querySelector(".name div").textContent,
    [...row.querySelectorAll(".rate b")].map((one) => one.dataset.value),
    row.querySelector("[role=slider]").ariaValueText,
  ]),
})"""
CELLS = "(rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent.trim()))"


def applicants():
    """Every fifth outcome is blank, so the group of 32 is large for selection and small for all else."""
    random, parts = np.random.default_rng(0), []
    for name, (size, approved) in GROUPS.items():
        scores = np.r_[random.integers(50, 100, approved), random.integers(0, 50, size - approved)]
        if name == "twelve":
            scores[:] = 99
        repaid = np.where(np.arange(size) % 5 == 1, np.nan, random.random(size) < 0.1 + scores / 125)
        parts.append(pd.DataFrame({"region": name, "score": scores, "repaid": repaid}))
    return pd.concat(parts)


# Each reader gives what a place shows of one way of deciding, by label, in the words of the command's tables.


def gap(title, figure, verdict):
    if figure.startswith("withheld"):
        return {(title, "verdict"): verdict}
    points, _, interval = figure.partition(" (")
    return {(title, "gap"): points, (title, "verdict"): verdict} | (
        {(title, "interval"): interval.rstrip(")")} if interval else {}
    )


def rate(group, title, figure):
    value, _, interval = figure.partition(" (")
    return {(group, title): value} | ({(group, title, "interval"): interval.rstrip(")")} if interval else {})


def read_control(root):
    control, found = root.locator(".drag").evaluate(CONTROL), {}
    for title, figure, *rest in control["cards"]:
        if title.endswith(" gap"):
            verdict, _, interval = rest[1].split(" ", 1)[1].partition(" ")
            found |= gap(title.removesuffix(" gap"), f"{figure} {interval}", verdict)
        elif title == FINDS:
            found |= {FINDS: figure, "Accuracy": rest[-1].removeprefix("accuracy: ")}
    for group, values, spoken in control["rows"]:
        for title, value in zip(RATES, values, strict=True):
            found[group, title] = "undefined" if value == "null" else f"{float(value):.1%}"
        assert f": {found[group, RATES[0]]} " in spoken
    return found


def read_audit_tables(rows):
    found, titles = {}, []
    for first, *cells in rows:
        if first in ("Criterion", "Group", "Option"):
            titles = cells
        elif titles[:1] == ["Gap (95% interval)"]:
            found |= gap(first, *cells[:2])
            if first == "Four fifths":
                found[RATIO] = cells[0].split()[1]
        elif titles[:1] == ["People"]:
            for title, cell in zip(titles, cells, strict=True):
                found |= rate(first, title, cell)
    return found


def read_options(named):
    """From a row or a column of a table of options."""
    found = {title: named[title] for title in ("Accuracy", FINDS, RATIO) if title in named}
    for title, cell in named.items():
        if title.lower().endswith("gap"):
            figure, _, verdict = cell.partition(", ")
            found |= gap(title.removesuffix(" gap"), figure, verdict or named["Verdict"][2:])
    return found


def markdown_rows(text):
    rows = (line.strip("|").split("|") for line in text.splitlines() if line.startswith("| "))
    return [[cell.strip().replace("\\", "") for cell in row] for row in rows]


def option_columns(text):
    """The system in use, and the first option."""
    rows = markdown_rows(text.split("**Options side by side**")[1].split("\n\n")[1])
    return [read_options({row[0]: row[column] for row in rows}) for column in (1, 2)]


def option_card(text):
    """The system in use, and the first card's option."""
    gaps = re.search(r"The gap \w+ from ([\d.]+) to ([\d.]+) points", text).groups()
    ratios = re.search(r"ratio goes from ([\d.]+) to (\d\.\d+)", text).groups()
    return [{(PRESET, "gap"): f"{one} points", RATIO: ratio} for one, ratio in zip(gaps, ratios, strict=True)]


def option_rows(table, name):
    """The system in use, and the option of this name."""
    titles, *rows = table.locator("tr").evaluate_all(CELLS)
    wanted = rows[0], next(row for row in rows if row[0].endswith(name))
    return [read_options(dict(zip(titles, row, strict=True))) for row in wanted]


def read_brief(text):
    found = {}
    for title, figure, verdict in re.findall(r"\*\*([\w ]+):\*\* (?:Gap of|Lowest) (.*?\)), (\w+)", text):
        found |= gap(title, figure, verdict)
    title = re.search(r"^\*\*([\w ]+ rate): ", text, re.MULTILINE)[1]
    for group, figure in re.findall(r"^\| ([\w-]+) \| ([\d.]+% \(.*?\)) of \d", text, re.MULTILINE):
        found |= rate(group, title, figure)
    return found


def read_command(cli, *arguments):
    ran = cli("audit", *arguments)
    assert ran.status == 0, ran.err
    rows = (re.split(r" {3,}", line.strip()) for line in ran.out.splitlines())
    found = read_audit_tables(row for row in rows if len(row) > 1)
    overall = cli("audit", *arguments, "--json").json["overall"]
    accuracy, finds = (100 * overall[name]["value"] for name in ("accuracy", "true_positive_rate"))
    return found | {"Accuracy": f"{accuracy:.1f}%", FINDS: f"{finds:.1f}"}


def assert_agree(expected, places):
    """Each place comes with the fewest figures that it must show, so that reading nothing cannot pass."""
    for name, (found, fewest) in places.items():
        assert len(found) >= fewest, name
        assert found == {label: expected.get(label) for label in found}, name


def download(tab, view, button):
    tab.click(view, "tab")
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=button).click()
    return started.value.path().read_text("utf-8")


def documents(tab):
    tab.go("Report and save")
    return [download(tab, view, "Markdown") for view in ("One-page brief", "Committee memo")]


def next_slide(tab, title):
    tab.click("Next")
    expect(tab.page.get_by_role("heading", name=title)).to_be_visible()
    return tab.settle().page


@pytest.fixture
def show(browser, tmp_path):
    with offline_pages(browser, tmp_path) as opened:
        yield opened


def test_every_place_gives_the_commands_figures_before_and_after_a_preset(new_tab, show, cli, tmp_path):
    table, saved = tmp_path / "loans.csv", tmp_path / "analysis.json"
    applicants().to_csv(table, index=False)
    options = shlex.split("--protected region --label repaid --score score --threshold 50 --reference north")
    options += ["--min-cell", "1"]
    before = read_command(cli, table, *options)
    # All 12 are approved, against 8 of 32. The reference has 450 of 900, which is half of the 12's rate.
    assert (before[PRESET, "gap"], before[PRESET, "verdict"], before[RATIO]) == (
        "75.0 points",
        "fails",
        "0.500",
    )

    command = [sys.executable, "-m", "fairdash", table, *options, "--no-browser", "--port", "{port}"]
    with serving(command) as (url, _):
        tab = new_tab(url).open("thresholds").sees("a small group fails")
        cards_before = read_control(tab.page)
        tab.click(PRESET).sees("played no part in choosing").sees("The cards use fewer, held out").settle()
        cards_after = read_control(tab.page)

        tab.click("Presentation").sees("What we found").settle()
        opening = tab.text
        next_slide(tab, "Why")
        slides = option_card(next_slide(tab, "What we could do").locator(".cards article").first.inner_text())
        next_slide(tab, "Who gains and pays")
        slide = next_slide(tab, "Try it")
        expect(slide.get_by_role("slider")).to_have_count(len(GROUPS))
        slide.get_by_role("button", name="Show every figure").click()
        slide_cards = read_control(slide)
        tab.click("Leave")

        brief, memo = documents(tab)
        explorer = show(download(tab, "Explorer", "Download the explorer"))
        tab.click("Make this the system in use")
        expect(tab.page.get_by_role("button", name="Back to the system in use")).to_have_count(0)
        saved.write_text(download(tab, "Save or open", "Save the analysis"), "utf-8")

    after = read_command(cli, table, "--config", saved)
    assert after[PRESET, "gap"] != before[PRESET, "gap"]
    assert "50 were approved in “north” and 30 in “south”" in opening
    assert "is “fails”. It rests on a group too small" in explorer.locator("h1").text_content()
    explorer.get_by_role("button", name="Show every figure").click()
    explorer_before = read_control(explorer)
    explorer.get_by_role("button", name=f"Being tried: {PRESET}").click()
    briefs, memos = option_card(brief), option_columns(memo)
    explorers = option_rows(explorer.locator("#options"), PRESET)

    assert_agree(
        before,
        {
            "cards": (cards_before, 28),
            "explorer": (explorer_before, 16),
            "brief": (read_brief(brief), 21),
            "memo": (read_audit_tables(markdown_rows(memo)), 90),
        },
    )
    assert_agree(
        after,
        {
            "cards": (cards_after, 28),
            "slide's cards": (slide_cards, 28),
            "slide's options": (slides[1], 2),
            "explorer": (read_control(explorer), 16),
            "explorer's options": (explorers[1], 1),
            "brief's options": (briefs[1], 2),
            "memo's options": (memos[1], 11),
        },
    )
    # The system in use on the held-out people, which stands beside the preset.
    assert_agree(memos[0], {"brief": (briefs[0], 2), "slide": (slides[0], 2), "explorer": (explorers[0], 1)})


def test_the_explorer_gives_the_dashboards_gaps_on_compas_where_small_groups_fail(show, shared):
    frame = pd.read_csv(shared / "compas" / "compas-scores-two-years.csv")
    roles = {"protected": ("race",), "label": "two_year_recid", "score": "decile_score"}
    today = analyse(
        Source("compas", frame[["race", "two_year_recid", "decile_score"]]),
        Settings(**roles, threshold=5, adverse=True, min_cell=1),
    )
    # Merging the 2 Asians who were wrongly flagged would add 8.7 points to this gap.
    merged = read_control(show(to_html(Contents(today.with_settings(min_cell=5)))))
    assert (("Equal opportunity", "gap") in merged, merged["Equal opportunity", "verdict"]) == (
        False,
        "fails",
    )
    preset = Optimizer.of(today).fit(today.settings.goal(Aim.DEMOGRAPHIC_PARITY)).candidate(today)
    page = show(to_html(Contents(today)))
    # The 18 Native Americans set the gap in selection, which would tell their rate. Of those who did not reoffend,
    # 805 of 1,795 African-Americans are flagged, and 2 of 23 Asians.
    shown = read_control(page)
    assert ((PRESET, "gap") in shown, shown[PRESET, "verdict"]) == (False, "fails")
    assert shown["Equal opportunity", "gap"] == f"{100 * (805 / 1795 - 2 / 23):.1f} points"
    for name, audit in (("In use", today.audit), (preset.name, today.trying(preset).audit)):
        page.locator("#choices small").get_by_text(name, exact=True).click()
        expected = {}
        for title, criterion in zip(GAPS, audit.task.core, strict=True):
            found = audit.criteria[criterion]
            assert found.low <= found.gap <= found.high
            expected |= gap(
                title, "withheld" if "Native American" in found.exceptions else gap_text(found), found.verdict
            )
        assert expected.items() <= read_control(page).items()

    page.get_by_role("slider").first.press("ArrowRight")
    expect(page.locator(".figures button").first).to_contain_text(
        "not tested for chancelarge, known groups only"
    )


def test_the_script_rounds_as_python_does_but_never_to_nobody_or_everybody(show):
    page = show("<!DOCTYPE html><title>Numbers</title>")
    percents = (
        f"(rates) => {{ {CONTROL_SCRIPT}\n return rates.map((rate) => [percent(rate), perHundred(rate)]); }}"
    )
    rates = [hits / 2000 for hits in range(11, 1990)]
    assert page.evaluate(percents, rates) == [[f"{rate:.1%}", f"{100 * rate:.0f}"] for rate in rates]
    assert page.evaluate(percents, [0, 3e-4, 4e-7, 0.004, 0.9997, 1 - 1e-16, 1]) == [
        ["0.0%", "0"],
        ["0.03%", "0.03"],
        ["0.00004%", "0.00004"],
        ["0.4%", "0.4"],
        ["99.97%", "99.97"],
        ["100.0%", "100"],
        ["100.0%", "100"],
    ]
