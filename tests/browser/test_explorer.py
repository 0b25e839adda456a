import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from fairdash.analysis.candidate import ScoreColumn
from fairdash.analysis.comparison import effect_of
from fairdash.builtin import Builtin
from fairdash.criteria import core_criteria
from fairdash.goal import aims_for
from fairdash.mitigation.thresholds.frontier import preset_fits
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import Rule, ThresholdPolicy
from fairdash.reports.explorer.contents import Contents
from fairdash.reports.explorer.file import to_html
from fairdash.settings import Costs
from tests.browser.offline import offline_pages
from tests.browser.test_lessons import AXE
from tests.browser.test_thresholds import RATES
from tests.browser.test_uploads import run_audit, set_up
from tests.mitigation.thresholds.people import analysis, table

READ = """() => {
  const figures = {};
  const all = (selector, pick) => [...document.querySelectorAll(selector)].map(pick);
  all("[data-figure]", ({ dataset }) => (figures[dataset.figure] ??= []).push(dataset.value));
  const cuts = all("[role=slider]", (one) => one.dataset.threshold);
  return { figures, cuts, notes: all(".figures button", (one) => one.textContent) };
}"""
WALK = f"""(row) => {{
  const handle = document.querySelectorAll("[role=slider]")[row];
  const press = (key) => (handle.dispatchEvent(new KeyboardEvent("keydown", {{ key }})), ({READ})());
  return [press("Home"), ...Array.from({{ length: +handle.ariaValueMax }}, () => press("ArrowRight"))];
}}"""
HOSTILE = [
    "</script><script>alert(1)</script>",
    '<img src="//example.invalid/x" onerror=alert(2)>',
    "{{ 7*7 }} &amp; `${x}`",
]


@pytest.fixture
def show(browser, tmp_path):
    with offline_pages(browser, tmp_path) as opened:
        yield opened


def in_full(page):
    page.get_by_role("button", name="Show every figure and control").click()
    return page


def assert_equal(read, opened, candidate, *, judged=True):
    """What the page shows equals Python's comparison of this candidate with the baseline."""
    effect = effect_of(opened, candidate)
    audit, labelled = effect.after, effect.after.tally.labelled
    selected = effect.new.scoring.all_rows_tally.counts(candidate.policy).people[..., 1].sum()
    expected = {
        **{
            rate: [group.rates[rate].value for group in audit.groups]
            for rate in RATES[: 3 if labelled else 1]
        },
        **{name.value: [audit.criteria[name].gap] for name in core_criteria(labelled=labelled)},
        **{side: [getattr(group, side) for group in effect.groups] for side in ("gained", "lost")},
        "selected": [selected],
        "value": [effect.values[1]],
    }
    if labelled:
        expected["gainedQualified"] = [group.gained_qualified for group in effect.groups]
        expected["lostQualified"] = [group.lost_qualified for group in effect.groups]
    for name, values in expected.items():
        assert [float(value) for value in read["figures"][name]] == pytest.approx(values, abs=1e-7), name
    for name, note in zip(core_criteria(labelled=labelled), read["notes"], strict=True):
        gap = audit.criteria[name]
        verdict = f"{gap.verdict} ({100 * gap.low:.1f} to {100 * gap.high:.1f})"
        assert (verdict if judged else "not tested for chance") in note


def with_gaps_and_a_rival():
    frame = table(2, size=300, levels=None)
    frame = frame.assign(
        y=frame.y.mask(frame.index % 5 == 0), s=(frame.s * 80).round(), rival=frame.s + frame.w / 9
    )
    costs = Costs(true_positive_value=2, false_positive_cost=3, false_negative_cost=0.5)
    opened = analysis(frame, weight="w", adverse=True, threshold=41.5, costs=costs, policy_holdout=0.5)
    return opened.pinning(opened.candidate(ScoreColumn("rival"), ThresholdPolicy.single(0.7)))


CASES = {
    "weights, unknown outcomes, harm and a rival": with_gaps_and_a_rival,
    "no outcomes": lambda: analysis(table(3, size=200), label=None, count="n", policy_holdout=0.5),
    "a model trained here": lambda: analysis(
        table(4, groups=2, size=600, levels=4),
        score=None,
        features=("s",),
        builtin=Builtin.LOGISTIC,
        policy_holdout=0.5,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_numbers_equal_pythons_at_every_stop_and_option(show, case):
    opened = CASES[case]().with_settings(min_cell=1)
    between = opened.policy.threshold * 0.9876
    opened = opened.pinning(opened.rethresholded(ThresholdPolicy.single(between)).named("Lower"))
    page = in_full(show(to_html(Contents(opened))))

    goals = map(
        opened.settings.goal,
        aims_for(labelled=opened.tally.labelled, costed=not opened.settings.keeps_volume),
    )
    presets = [fit.candidate(opened) for fit in preset_fits(Optimizer.of(opened), goals)[0]]
    candidates = [opened.baseline, *opened.pinned, *presets]
    for chip, candidate in zip(page.locator("#choices button").all(), candidates, strict=True):
        chip.dispatch_event("click")
        assert_equal(page.evaluate(READ), opened, candidate)

    page.get_by_role("button", name="Keep things as they are").click()
    stops = page.evaluate(WALK, 0)
    assert {opened.policy.threshold, between} <= {float(stop["cuts"][0]) for stop in stops}
    assert (stops[0]["figures"]["selection_rate"][0], stops[-1]["figures"]["selection_rate"][0]) == ("1", "0")
    for stop in stops:
        assert_equal(stop, opened, opened.rethresholded(ThresholdPolicy.single(float(stop["cuts"][0]))))

    expect(page.locator(".drag")).to_have_attribute("data-moving", "false")
    page.get_by_role("button", name="Keep things as they are").click()
    page.get_by_label("One threshold for all groups").uncheck()
    stops = page.evaluate(WALK, 1)
    own = {cut for one in presets for cut in opened.tally.rules(one.policy)[1].thresholds}
    assert own <= {float(stop["cuts"][1]) for stop in stops}
    for stop in stops:
        rules = tuple(zip(opened.tally.keys, (Rule((float(cut),)) for cut in stop["cuts"]), strict=True))
        assert_equal(
            stop, opened, opened.rethresholded(ThresholdPolicy(rules)), judged=len(set(stop["cuts"])) == 1
        )


def test_two_hundred_weighted_groups_fit_in_a_megabyte_and_can_be_dragged(show):
    opened = analysis(table(0, groups=200, size=70, levels=None), weight="w", min_cell=1, policy_holdout=0.5)
    html = to_html(Contents(opened))
    assert len(html.encode()) < 1_000_000
    page = show(html)
    page.locator("[role=slider]").last.press("PageDown")
    read = page.evaluate(READ)
    assert float(read["cuts"][0]) < 0.5
    assert_equal(read, opened, opened.rethresholded(ThresholdPolicy.single(float(read["cuts"][0]))))


def loans():
    """Scores 1 to 10. In the first group 20 people have each, and in the others 10; those from 5 up repaid."""
    sizes = dict(zip(HOSTILE, (20, 10, 10), strict=True))
    rows = [(name, score) for name, size in sizes.items() for score in range(1, 11) for _ in range(size)]
    frame = pd.DataFrame([*rows, *[("<b>few</b>", 10)] * 7], columns=["race", "score"])
    frame["repaid"] = (frame.score >= 5) * 1
    frame.loc[frame.race == HOSTILE[1], "score"] -= 2
    return frame


def open_loans(tab):
    cut_off = set_up(tab.open("data"), "loans.csv", loans()).page.get_by_label("Cut-off in use", exact=True)
    cut_off.fill("5")
    cut_off.press("Enter")
    return run_audit(tab)


def downloaded(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path().read_text("utf-8")


def shown(page, name):
    return [float(value) for value in page.evaluate(READ)["figures"][name]]


def test_an_uploaded_table_is_explored_offline_by_keyboard_and_touch(tab, show):
    open_loans(tab).go("Report and save").click("Explorer", "tab").sees("It is not anonymous")
    html = downloaded(tab.page, "Download the explorer")
    page = show(html)
    expect(page.get_by_label("One threshold for all groups")).to_be_hidden()
    expect(page.get_by_role("button", name="approval rate for every group").first).to_contain_text("Catch")
    in_full(page)
    assert sorted(page.locator(".drag tbody .name div").all_text_contents()) == sorted(HOSTILE)
    expect(page.locator("#small")).to_contain_text("<b>few</b> (7)")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    # 120 + 40 + 60 score 5 or more, and the 20 who repaid in vain are the only errors among 400.
    assert (shown(page, "selected"), shown(page, "value")) == ([220], [95])
    assert shown(page, "equal_opportunity") == pytest.approx([1 / 3])

    slider = page.get_by_role("slider", name=f"Threshold for {HOSTILE[1]}")
    page.get_by_label("One threshold for all groups").press("Space")
    slider.press("ArrowLeft")
    slider.press("ArrowLeft")
    expect(slider).to_have_attribute("aria-valuetext", "3: 60.0% approved")
    expect(page.locator("#effect")).to_contain_text("20 applicants gain (newly approved) and 0 lose")
    expect(page.locator("#cautions")).to_contain_text("law forbids")
    page.get_by_label("Value of one approved").fill("3")
    assert shown(page, "value") == [100 * 3 * 240 / 400]
    page.get_by_label("Value of one approved").fill("-1")
    expect(page.locator("#costs-note")).to_contain_text("0 or more")
    typed = page.get_by_label(f"{HOSTILE[1]}, typed")
    typed.fill("4.2")
    typed.press("Enter")
    expect(typed).to_have_value("5")
    expect(page.get_by_role("button", name="Keep things as they are")).to_have_attribute(
        "aria-pressed", "true"
    )

    phone = show(html, size=(360, 740), has_touch=True, is_mobile=True, color_scheme="dark")
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    plot = phone.locator(".plot").first
    plot.evaluate("plot => plot.scrollIntoView({ block: 'center' })")
    box, start = plot.bounding_box(), plot.get_by_role("slider").bounding_box()
    touch = phone.context.new_cdp_session(phone)
    # The stops are -1 to 10 and "nobody", so 8 lies three quarters of the way along.
    for step, x in enumerate(np.linspace(start["x"] + start["width"] / 2, box["x"] + 0.75 * box["width"], 4)):
        finger = [{"x": x, "y": box["y"] + box["height"] / 2}]
        touch.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": finger}
        )
    # A finger that lifts while it moves starts a fling, which swallows the next tap.
    phone.wait_for_timeout(300)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(phone.locator("#effect")).to_contain_text("0 applicants gain (newly approved) and 120 lose")
    preset = phone.get_by_role("button", name="Four fifths").first
    # 120 of 220 no longer selected, which the preset undoes.
    assert shown(phone, "selected") == [100]
    preset.tap()
    expect(preset).to_have_attribute("aria-pressed", "true")
    assert shown(phone, "selected")[0] > 150

    if not AXE.is_file():
        pytest.skip("needs axe-core: run `npm install --no-save axe-core`, or give its path in FAIRDASH_AXE")
    for one in (
        show(html, bypass_csp=True),
        show(html, bypass_csp=True, size=(360, 740), color_scheme="dark"),
    ):
        one.evaluate(AXE.read_text(encoding="utf-8"))
        assert (
            one.evaluate("async () => (await axe.run()).violations.map((v) => [v.id, v.nodes[0].html])") == []
        )
