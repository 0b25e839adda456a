"""The Overview with several attributes and a rare harm."""

from itertools import product

import pandas as pd
import pytest

from fairdash.api.opening import analysis_of
from fairdash.criteria import Criterion


def words(app):
    return " ".join(
        [*(one.proto.body for one in app.get("html")), *(one.value for one in app.markdown)]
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
