import pandas as pd
import pytest
import statsmodels.formula.api as smf

from fairdash.data.care import make_care
from fairdash.data.demos import DEMOS
from fairdash.lessons.catalog import lessons


def test_the_demo_is_what_the_generator_draws():
    pd.testing.assert_frame_equal(DEMOS["care"].load(), make_care(), check_dtype=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("predicts", "gap", "verdict", "said"),
    [
        ("cost", 0, "holds", "As much is spent"),
        ("cost", 0.3, "fails", "as right about cost in both groups"),
        ("illness", 0.3, "fails", "still reads last year's cost"),
        ("health", 0.3, "holds", "Neither the outcome nor a feature"),
    ],
)
def test_the_takeaway_agrees_with_a_regression_on_the_rows(predicts, gap, verdict, said):
    scene = lessons()["care"].scene({"predicts": predicts, "gap": gap})
    people = scene.situation.audited_rows
    fit = smf.ols("conditions_next_year ~ group + bs(p, df=8)", people.frame.assign(p=people.scores)).fit()
    found = scene.situation.full_audit.to_dict()["at_same_prediction"]["groups"][0]["difference"]
    assert found["value"] == pytest.approx(fit.params["group[T.B]"], abs=0.03)
    assert found["verdict"] == verdict
    assert said in scene.takeaway
