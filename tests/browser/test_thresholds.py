import json
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import fairdash
from fairdash.criteria import CORE_CRITERIA
from tests.analysis.test_unknown_outcomes import applicants
from tests.browser.driver import serving
from tests.mitigation.thresholds.people import table

RATES = ("selection_rate", "true_positive_rate", "false_positive_rate")


def figures(tab, name):
    cells = tab.page.locator(f'.drag [data-figure="{name}"]')
    return cells.evaluate_all("cells => cells.map(cell => Number(cell.dataset.value))")


def thresholds(tab):
    return tab.page.get_by_role("slider").evaluate_all("all => all.map(one => Number(one.dataset.threshold))")


def drag(tab, row, to):
    """Press a handle and move it to this share of the plot's width, without letting go."""
    plot = tab.page.locator(".drag .plot").nth(row)
    plot.scroll_into_view_if_needed()
    box, handle = plot.bounding_box(), plot.get_by_role("slider").bounding_box()
    height = box["y"] + box["height"] / 2
    tab.page.mouse.move(handle["x"] + handle["width"] / 2, height)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + to * box["width"], height, steps=3)


def settled(tab):
    expect(tab.page.locator(".drag")).to_have_attribute("data-moving", "false")
    return tab.settle()


def test_figures_in_mid_drag_equal_pythons_with_twenty_weighted_groups(browser, new_tab, tmp_path):
    frame = table(0, groups=20, size=2500, levels=None).replace({"g": {"g019": "z<img src=x>$a$"}})
    frame.to_parquet(tmp_path / "people.parquet")
    roles = {"protected": "g", "label": "y", "score": "s", "weight": "w"}
    options = [part for name, column in roles.items() for part in (f"--{name}", column)]
    command = [
        sys.executable,
        "-m",
        "fairdash",
        tmp_path / "people.parquet",
        *options,
        "--adverse",
        "--no-browser",
        "--port",
        "{port}",
    ]

    def check(tab):
        cuts = frame.g.map(dict(zip(sorted(frame.g.unique()), thresholds(tab), strict=True)))
        flagged = frame.s >= cuts
        audit = fairdash.audit(frame.assign(s=flagged * 1.0), adverse=True, **roles)
        for rate in RATES:
            assert figures(tab, rate) == pytest.approx(
                [group.rates[rate].value for group in audit.groups], abs=1e-9
            )
        for criterion in CORE_CRITERIA:
            assert figures(tab, criterion.value) == pytest.approx([audit.criteria[criterion].gap], abs=1e-9)
        assert figures(tab, "value") == pytest.approx([100 * audit.overall["accuracy"].value], abs=1e-7)
        assert figures(tab, "price") == pytest.approx(
            [100 * audit.overall["true_positive_rate"].value], abs=1e-7
        )
        dots = tab.page.locator('.drag [data-rate="selection_rate"] .fd-people')
        filled = dots.evaluate_all("all => all.map(one => Number(one.style.getPropertyValue('--filled')))")
        assert filled == [round(100 * group.rates["selection_rate"].value) for group in audit.groups]
        assert float(tab.page.locator(".curve g.now").get_attribute("data-value")) == pytest.approx(
            100 * audit.overall["true_positive_rate"].value
        )
        assert figures(tab, "selected") == [flagged.sum()]
        assert figures(tab, "moves") == ((frame.s >= 0.5) * 1 - flagged).groupby(frame.g).sum().tolist()

    with serving(command) as (url, _):
        tab, sent = new_tab(url), []
        tab.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
        tab.open("thresholds").sees("Threshold 0.5")
        expect(tab.page.get_by_role("slider")).to_have_count(20)
        sent.clear()
        drag(tab, 0, 0.3)
        assert thresholds(tab) == pytest.approx([0.3] * 20, abs=0.011)
        check(tab)
        assert not any(b"thresholds" in message for message in sent)
        tab.page.mouse.up()
        settled(tab).sees(f"Threshold {thresholds(tab)[0]}")
        assert any(b"thresholds" in message for message in sent)

        tab.page.get_by_label("One threshold for all groups").uncheck()
        drag(tab, 19, 0.8)
        assert np.argmax(thresholds(tab)) == 19
        check(tab)
        tab.page.mouse.up()
        settled(tab).sees("law forbids").sees("z<img src=x>$a$")
        tab.page.get_by_label("Threshold for g003, typed").fill("0.123456")
        tab.page.keyboard.press("Enter")
        assert thresholds(settled(tab))[3] == 0.123456
        check(tab)


@pytest.mark.parametrize("selective", [False, True])
def test_a_drag_counts_people_with_no_outcome_and_the_groups_that_python_does(
    browser, new_tab, tmp_path, selective
):
    frame = applicants(2_000)
    if not selective:
        frame["y"] = frame["y"].fillna(0).mask((frame["g"] == "b") & (frame.index % 3 == 0))
    others = pd.DataFrame({"g": ["few"] * 25 + ["Declined"] * 50, "s": [0.0] * 25 + [1.0] * 50})
    pd.concat([frame, others]).to_csv(tmp_path / "people.csv", index=False)
    options = ["--protected", "g", "--label", "y", "--score", "s", "--threshold", "0.4", "--no-browser"]
    with serving(
        [sys.executable, "-m", "fairdash", tmp_path / "people.csv", *options, "--port", "{port}"]
    ) as (url, _):
        tab = new_tab(url).open("thresholds").sees("a small group fails")
        assert sorted(figures(tab, "selection_rate")) == pytest.approx([0, 0.32, 0.6, 1])
        assert figures(tab, "demographic_parity") == pytest.approx([0.6])
        assert bool(figures(tab, "equal_opportunity")) != selective
        drag(tab, 0, 0.2)
        shares = (frame["s"] >= thresholds(tab)[0]).groupby(frame["g"]).mean()
        assert figures(tab, "demographic_parity") == pytest.approx([shares["a"] - shares["b"]])
        tab.sees("large, known groups only")
        tab.page.mouse.up()
        settled(tab).click("Demographic parity").sees("played no part in choosing")


def test_keys_presets_the_curve_and_the_export(tab):
    page = tab.open("thresholds?demo=fico").page
    page.get_by_role("slider").first.focus()
    for key in ("PageUp", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    settled(tab).sees("Threshold 54")
    page.keyboard.press("ArrowRight")
    assert thresholds(settled(tab)) == [54.5] * 4

    tab.click("Equal opportunity").sees("played no part in choosing")
    expect(page.get_by_label("One threshold for all groups")).not_to_be_checked()
    tab.click("Allowed gap").page.get_by_text("Allow a lottery").click()
    tab.settle().page.keyboard.press("Escape")
    tab.click("Demographic parity gap")
    page.get_by_role("button", name="Take: gap").first.press("Enter")
    tab.sees("Demographic parity (lottery)").sees("The cards use fewer, held out").settle()
    assert figures(tab, "demographic_parity")[0] < 0.02
    # The first point closes the gap at 70% of the maximum profit, which is 7.64, and the ring comes to rest by it.
    ring = page.locator(".curve g.now")
    assert float(ring.get_attribute("data-value")) == pytest.approx(0.7047 * 7.64, abs=0.1)
    assert float(page.locator(".curve g.baseline").get_attribute("data-gap")) == pytest.approx(58.35 - 14.8)

    tab.click("Scenarios and export", "tab")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the current policy").click()
    exported = json.loads(download.value.path().read_text())
    assert [min(rule["thresholds"]) for rule in exported["rules"]] == thresholds(tab)
    tab.go("Overview").sees("Demographic parity (lottery)")
