from functools import partial

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import demographic_parity_difference

from fairdash.analysis.candidate import ScoreColumn
from fairdash.analysis.comparison import compare
from fairdash.analysis.rivals import borrowed_columns, possible_rivals, rival_candidate
from fairdash.api.audit import analysis_of
from fairdash.builtin import Builtin
from fairdash.charts.alternatives import price_against_gap
from fairdash.goal import Aim, Goal
from fairdash.models.loading import as_model
from fairdash.policy import ThresholdPolicy
from fairdash.reports.alternatives import finding
from fairdash.reports.comparison import comparison_cautions
from fairdash.settings import Criterion

PARITY = Criterion.DEMOGRAPHIC_PARITY
# In each ten: `old` is right on 10 with a gap of 80 - 20 points; `even` on 7 with a gap of 60 - 40.
TEN = pd.DataFrame(
    {
        "g": list("aaaaabbbbb"),
        "y": [1, 1, 1, 1, 0, 1, 0, 0, 0, 0],
        "old": [0.9, 0.8, 0.7, 0.6, 0.1, 0.9, 0.4, 0.3, 0.2, 0.1],
        "even": [0.9, 0.8, 0.7, 0.2, 0.1, 0.4, 0.8, 0.7, 0.2, 0.1],
        "said": ["yes", "no"] * 5,
        "city": ["x", "y"] * 5,
    }
)
PEOPLE = pd.concat([TEN] * 40, ignore_index=True)


def contest(frame, rivals, **options):
    analysis = analysis_of(frame, protected="g", **{"label": "y", "score": "old", **options})
    build = {True: partial(rival_candidate, analysis), False: analysis.candidate}
    return compare(
        analysis, [build[isinstance(rival, Builtin)](rival).named(name) for name, rival in rivals.items()]
    )


def figures(held):
    audits = (held.baseline.audit, *(effect.after for effect in held.effects))
    return [(audit.overall["accuracy"].value, audit.criteria[PARITY].gap) for audit in audits]


def test_columns_and_models_meet_on_one_chart_with_their_intervals():
    held = contest(PEOPLE, {"even": ScoreColumn("even"), "model": as_model(lambda rows: 1 - rows["old"])})
    assert figures(held) == [pytest.approx(pair) for pair in [(1, 0.6), (0.6, 0.2), (0, 0.6)]]
    traces, gap = (
        price_against_gap(held, Goal(Aim(PARITY)), shown="even").data,
        held.effects[0].after.criteria[PARITY],
    )
    point, _in_use = (trace for trace in traces if trace.error_x.array)
    assert (point.x[0], point.y[0]) == pytest.approx((20, 0.6))
    assert point.x[0] + point.error_x.array[0] == pytest.approx(100 * gap.high)
    assert finding(held, PARITY) == (
        "“even” narrows the gap most. The gap in demographic parity goes from 60.0 points to 20.0 points (better). "
        "It finds 60 of every 100 people who are marked “y”, where today's finds 100. The number selected stays 200. "
        'Clearly wider gap in equal opportunity and equalized odds: "even". '
        'Clearly less accurate: "even" and "model".'
    )


def test_a_small_difference_among_few_people_is_not_called_a_gain():
    held = contest(TEN, {"even": ScoreColumn("even")})
    assert finding(held, PARITY).startswith("Nothing here has a clearly smaller gap")
    assert held.effects[0].changes.gaps[PARITY].word == "no clear change"


def test_a_row_that_one_model_does_not_score_is_left_out_for_all():
    frame = PEOPLE.assign(
        even=PEOPLE["even"].mask(PEOPLE.index < 10), old=PEOPLE["old"].mask(PEOPLE.index >= 380)
    )
    held = contest(frame, {"even": ScoreColumn("even")})
    assert (held.baseline.audit.people, held.effects[0].after.people, held.effects[0].people) == (
        370,
        370,
        370,
    )
    assert held.basis == "the 370 people who have a score from all of these"


def test_beside_a_model_trained_here_everyone_is_judged_on_its_held_out_people():
    held = contest(PEOPLE, {"logistic": Builtin.LOGISTIC}, feature=["even"])
    rows = analysis_of(PEOPLE, protected="g", label="y", score="old").held_out_rows.frame
    assert held.basis == "120 held-out people who played no part in any fitting"
    assert held.baseline.audited_rows.frame.index.equals(rows.index)
    expected = demographic_parity_difference(rows["y"], rows["old"] >= 0.5, sensitive_features=rows["g"])
    assert figures(held)[0] == pytest.approx((1, expected))


def test_counts_give_the_figures_of_the_people_they_stand_for():
    rivals = {"even": ScoreColumn("even")}
    assert np.allclose(
        figures(contest(TEN.assign(n=40), rivals, count="n")), figures(contest(PEOPLE, rivals))
    )


def test_a_rivals_threshold_can_be_set_and_selecting_nobody_is_pointed_out():
    analysis = analysis_of(PEOPLE, protected="g", label="y", score="old")
    tried = analysis.trying(analysis.candidate(ScoreColumn("even"))).with_policy(ThresholdPolicy.single(0.95))
    held = compare(tried, tried.options)
    assert figures(held) == [(1, pytest.approx(0.6)), (0.5, 0)]
    assert any("everybody or nobody" in caution for caution in comparison_cautions(held))


def test_only_columns_that_could_be_a_models_output_are_offered():
    analysis = analysis_of(PEOPLE, protected="g", label="y", score="old")
    rivals = possible_rivals(analysis)
    assert [r for r in rivals.values() if isinstance(r, ScoreColumn)] == [
        ScoreColumn("even"),
        ScoreColumn("said", decisions=True),
    ]
    for rival in (ScoreColumn("even"), Builtin.LOGISTIC):
        analysis = analysis.pinning(rival_candidate(analysis, rival))
    assert '"even"' in borrowed_columns(analysis)[0]


@pytest.mark.parametrize("label", ["y", None])
def test_the_page_compares_a_chosen_column(render, label):
    app = render("compare", analysis_of(PEOPLE, protected="g", label=label, score="old", feature=[]))
    app.selectbox[0].set_value(PARITY).run()
    app.selectbox(key="rival").set_value('Scores in "even"').run()
    assert "from 60.0 points to 20.0 points" in " ".join(element.proto.body for element in app.get("html"))
