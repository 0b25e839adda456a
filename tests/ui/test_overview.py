"""The Overview with several attributes and a rare harm."""

from itertools import product

import pandas as pd
import pytest

from fairdash.api.opening import analysis_of
from fairdash.criteria import Criterion
from fairdash.reports.findings import criteria_at_a_glance


def words(app):
    return " ".join(
        [*(one.proto.body for one in app.get("html")), *(one.value for one in (*app.markdown, *app.caption))]
    ).replace("\\", "")


@pytest.fixture(scope="module")
def flags():
    """Of every 1,000 women 30 are flagged, and of men 3. Race makes no difference."""
    rows = [
        (race, sex, score, outcome, n)
        for race, sex, outcome in product("pq", ("men", "women"), (0, 1))
        for score, n in zip((0.9, 0.1), (150, 4_850) if sex == "women" else (15, 4_985), strict=True)
    ]
    frame = pd.DataFrame(rows, columns=["race", "sex", "risk", "fraud", "n"])
    roles = {"score": "risk", "label": "fraud", "count": "n", "threshold": 0.5, "adverse": True}
    return analysis_of(frame, protected=["race", "sex"], **roles)


def test_the_attribute_that_fails_is_shown_first_and_the_crossing_is_one_click_away(render, flags):
    app = render("overview", flags)
    assert "30 and 3 of every 1,000 people were flagged, in “women” and in “men”" in words(app)
    (choice,) = (one for one in app.get("button_group") if one.key.startswith("overview-"))
    assert choice.value == "sex"
    assert " · women”" in words(choice.set_value("race \N{MULTIPLICATION SIGN} sex").run())


def test_a_failure_elsewhere_still_leads_when_another_attribute_is_chosen(render, flags):
    app = render("overview", flags)
    (choice,) = (one for one in app.get("button_group") if one.key.startswith("overview-"))
    said = words(choice.set_value("race").run())
    assert said.index("By sex, people in “women” are worse off") < said.index("By race, of every")


@pytest.mark.parametrize("page", ["overview", "metrics", "thresholds", "compare", "present", "report"])
def test_pages_can_lead_with_the_harm_ratio(render, flags, page):
    assert not render(page, flags.with_settings(lead_with=Criterion.HARM_RATIO, protected=("sex",))).error


def test_the_row_has_only_the_criteria_that_apply_and_none_twice():
    rows = [("a", 1, 1, 800), ("a", 0, 1, 200), ("a", 1, 0, 100), ("a", 0, 0, 900)]
    rows += [("b", 1, 1, 400), ("b", 0, 1, 600), ("b", 1, 0, 100), ("b", 0, 0, 900)]
    frame = pd.DataFrame(rows, columns=["g", "approved", "repaid", "n"])
    roles = {"protected": "g", "prediction": "approved", "count": "n"}
    assert criteria_at_a_glance(analysis_of(frame, label="repaid", **roles).audit) == [
        ["equal_opportunity", "equalized_odds"],
        ["demographic_parity"],
        ["four_fifths"],
    ]
    assert criteria_at_a_glance(analysis_of(frame, lead_with="four_fifths", **roles).audit) == [
        ["four_fifths"],
        ["demographic_parity"],
    ]


def test_caveats_take_one_line_and_the_picture_has_a_hundred_dots_a_group(render):
    app = render("overview", "compas")
    assert not app.warning
    assert "--filled: 59;" in words(app)
    assert "3 things to keep in mind" in [one.label for one in (*app.expander, *app.status)]
