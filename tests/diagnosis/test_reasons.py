"""One person's reasons, and the changes that reverse their decision."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.analysis.saved import Saved
from fairdash.api.opening import analysis_of
from fairdash.diagnosis import walking
from fairdash.diagnosis.reasons import changes_for, reasons_for
from fairdash.errors import InputError


def points(rows):
    owns = rows["housing"] == "owns"
    return rows["income"] - 2 * rows["debts"] + 6 * owns + 50 * (rows["sex"] == "m") + rows["age"]


@pytest.fixture(scope="module")
def loans():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "sex": random.choice(["f", "m"], 400),
            "income": 2 * random.integers(10, 26, 400),
            "debts": random.integers(0, 6, 400),
            "housing": random.choice(["owns", "rents"], 400),
            "age": random.integers(20, 70, 400),
            "branch": random.choice(["north", "south"], 400),
        }
    )
    frame.loc[0] = ["f", 30, 4, "rents", 30, "north"]
    return frame


def analysed(loans, threshold):
    return analysis_of(
        loans, protected="sex", model=points, feature=list(loans), threshold=threshold, adverse=False
    )


def test_reasons_are_a_linear_models_terms_less_their_averages(loans):
    found = {reason.name: reason.effect for reason in reasons_for(analysed(loans, 57), 0)}
    assert list(found)[:2] == ["sex", "age"]
    assert found["debts"] == pytest.approx(-2 * (4 - loans["debts"].mean()))
    assert found["housing"] == pytest.approx(-6 * (loans["housing"] == "owns").mean())
    assert sum(found.values()) == pytest.approx(52 - points(loans).mean())
    assert found["branch"] == 0


def test_the_smallest_changes_use_the_tables_values_and_no_protected_attribute(loans):
    """The person has 52 points and needs 57. The table has no odd income."""
    changes = changes_for(analysed(loans, 57), 0)
    assert [change.values for change in changes] == [{"income": 36}, {"housing": "owns"}, {"debts": 1}]
    assert [(change.result.score, change.result.chance) for change in changes] == [(58, 1)] * 3


def test_fixed_columns_stay_and_are_saved_and_two_changes_are_found_where_one_is_too_little(loans):
    analysis = analysed(loans, 63).with_settings(fixed=("income",))
    assert [change.values for change in changes_for(analysis, 0)] in (
        [{"debts": 1, "housing": "owns"}],
        [{"housing": "owns", "debts": 1}],
    )
    assert Saved.from_json(Saved.of(analysis).to_json()).settings.fixed == ("income",)


def test_nothing_is_offered_where_only_protected_attributes_would_do(loans):
    assert changes_for(analysed(loans, 90), 0) == ()


def test_a_good_decision_can_be_reversed_too(loans):
    assert changes_for(analysed(loans, 51), 0)[0].values == {"income": 28}


def test_short_batches_give_the_same_reasons_and_changes(loans, monkeypatch):
    analysis = analysed(loans.head(60), 57)
    at_once = reasons_for(analysis, 0), changes_for(analysis, 0)
    monkeypatch.setattr(walking, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(walking, "_LEAST_ROWS_AT_ONCE", 7)
    assert changes_for(analysis, 0) == at_once[1]
    monkeypatch.setattr(walking, "_LEAST_ROWS_AT_ONCE", 700)
    assert reasons_for(analysis, 0) == at_once[0]


@pytest.mark.slow
def test_a_model_with_too_many_features_gets_no_reasons_or_parts_but_a_card(loans):
    wide = loans.join(pd.DataFrame(np.random.default_rng(0).normal(size=(400, 995))).add_prefix("x"))
    options = {"protected": "sex", "model": points, "feature": list(wide), "threshold": 57, "adverse": False}
    refusal = "reads 1,001 features, and its results can be split among 1,000 at most"
    with pytest.raises(InputError, match=refusal):
        reasons_for(analysed(wide, 57), 0)
    with pytest.raises(InputError, match=refusal):
        fairdash.explain(wide, **options)
    assert refusal in fairdash.report(wide, **options)._repr_html_()
