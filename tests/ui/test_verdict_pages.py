"""Reference groups, limits, the guide and controls, on the pages and in what is made from them."""

import pandas as pd
import pytest

from fairdash.analysis.saved import Saved
from fairdash.api.audit import analysis_of
from fairdash.criteria import Criterion
from fairdash.reports.documents.brief import brief
from fairdash.reports.documents.card import model_card
from fairdash.reports.documents.markdown import to_markdown
from fairdash.task import DECISIONS

COMPAS = {"protected": "race", "label": "two_year_recid", "score": "decile_score", "count": "people"}


@pytest.fixture
def compas(demo_data):
    return analysis_of(pd.read_csv(demo_data / "compas.csv"), **COMPAS, threshold=5, adverse=True)


def opened(app):
    return app.session_state["workspace"].analysis


def test_the_overview_changes_what_leads_and_what_counts(render, compas):
    app = render("overview", compas)
    app.radio(key="setting-lead_with").set_value(Criterion.CALIBRATION).run()
    app.number_input(key="setting-min_group").set_value(40).run()
    assert "the same score" in " ".join(part.proto.body for part in app.get("html"))
    assert [group.name for group in opened(app).audit.left_out] == ["Asian", "Native American"]
    assert opened(app).scoring is compas.scoring


def test_a_reference_is_chosen_on_its_tab(render, compas):
    app = render("metrics", compas.with_settings(min_group=30), tab="Against a reference")
    app.selectbox(key="setting-reference").set_value("Caucasian").run()
    chosen = opened(app)
    assert chosen.audit.criteria["four_fifths"].ratio == pytest.approx(
        (1 - 2_174 / 3_696) / (1 - 854 / 2_454)
    )


def test_one_click_counts_an_unknown_group_as_missing(render):
    frame = pd.DataFrame({"g": ["a", "b", "Declined"] * 40, "p": [0, 1] * 60})
    app = render("overview", analysis_of(frame, protected="g", prediction="p"))
    next(button for button in app.button if "as missing" in button.label).click().run()
    assert opened(app).tally.keys == (("a",), ("b",), (None,))


@pytest.mark.slow
def test_every_choice_is_saved_and_reaches_the_documents(compas):
    choices = {
        "reference": "Caucasian",
        "min_group": 30,
        "min_ratio": 0.9,
        # A control that only repeats the strata is left out of a document that withholds one of their cells.
        "min_cell": 1,
        "lead_with": Criterion.FOUR_FIFTHS,
    }
    chosen = compas.with_settings(**choices, controls=("age_band",), within=("age_band", "sex"))
    assert Saved.from_json(Saved.of(chosen).to_json()).settings == chosen.settings
    odds = chosen.full_audit.to_dict()["controlled"][0]["odds_ratio"]["value"]
    card = to_markdown(model_card(chosen))
    for expected in ("ratio 0.632", f"{odds:.3f}", "carry bias", "Predictive parity", "age_band · sex"):
        assert expected.replace("_", "") in card.replace("_", "").replace("\\", "")
    assert "Four fifths fails" in to_markdown(brief(chosen))


@pytest.mark.slow
@pytest.mark.parametrize("criterion", DECISIONS.criteria)
def test_any_criterion_can_lead_a_brief(compas, criterion):
    text = to_markdown(brief(compas.with_settings(lead_with=criterion)))
    assert f"**{criterion.words.capitalize()}" in text


def test_other_groups_drop_the_reference_and_a_control_that_now_makes_them(compas):
    chosen = compas.with_settings(reference="Caucasian", controls=("sex", "age_band"))
    regrouped = chosen.with_settings(protected=("sex",))
    assert (regrouped.audit.reference.name, regrouped.settings.controls) == ("Male", ("age_band",))
