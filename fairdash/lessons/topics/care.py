"""A model can predict well for every group and still predict the wrong thing."""

from dataclasses import replace
from functools import cache

import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.charts.amounts import outcome_by_prediction
from fairdash.criteria import Criterion
from fairdash.data.care import ILLNESS, make_care
from fairdash.data.demos import DEMOS
from fairdash.lessons.common import percents
from fairdash.lessons.lesson import Control, Lesson, Plot, Prediction, Scene
from fairdash.metrics.criteria import Verdict
from fairdash.reports.amounts import same_prediction_finding
from fairdash.reports.figures import gap_text
from fairdash.settings import Wording
from fairdash.units import percent

_PROGRAMME = 0.1
_HEALTH = ("age", "conditions_last_year")
# The outcome, its name, and the features.
_MODELS = {
    "cost": ("cost_next_year", "cost", (*_HEALTH, "cost_last_year")),
    "illness": (ILLNESS, "illness", (*_HEALTH, "cost_last_year")),
    "health": (ILLNESS, "illness", _HEALTH),
}


def _analysis(predicts: str, gap: float) -> Analysis:
    label, noun, features = _MODELS[predicts]
    settings = replace(
        DEMOS["care"].settings,
        label=label,
        features=features,
        drop=(),
        wording=Wording(people="patients", outcome=noun),
    )
    return analyse(
        Source(f"Care costs (synthetic), {gap:.0%} less spent on B", make_care(spending_gap=gap)), settings
    )


@cache
def show(predicts: str, gap: float) -> Scene:
    analysis = _analysis(predicts, gap)
    audit, people = analysis.audit, analysis.audited_rows
    assert audit.same_prediction is not None
    residual = audit.criteria[Criterion.MEAN_RESIDUAL]
    in_b = pd.Series(people.frame["group"].to_numpy() == "B")
    admitted = pd.Series(people.scores).nlargest(round(_PROGRAMME * len(people)), keep="all").index
    figure = outcome_by_prediction(audit.same_prediction, (0, 1), audit.standard.words, own=False)
    return Scene(
        picture=Plot(
            figure.update_layout(height=270), "Next year's illness at each prediction, for each group"
        ),
        table=pd.DataFrame(
            [
                {
                    "Gap in mean residual": f"{gap_text(residual)}, {residual.verdict}",
                    "B's share of patients": percent(in_b.mean()),
                    f"B's share of the top {_PROGRAMME:.0%}, who get extra care": percent(
                        in_b[admitted].mean()
                    ),
                }
            ]
        ),
        takeaway=f"{same_prediction_finding(audit)} {_why(predicts, gap, residual.verdict)}",
        slip="Errors that are alike in every group show only that the model copies its outcome evenly. They cannot "
        "show that it is the right outcome.",
        situation=analysis,
        page="metrics",
        tab="At the same prediction",
    )


def _why(predicts: str, gap: float, residual: Verdict) -> str:
    if not gap:
        return "As much is spent on both groups, so cost stands for illness equally well in each."
    if predicts == "cost":
        even = (
            "The model is as right about cost in both groups. But"
            if residual == Verdict.HOLDS
            else "That is because"
        )
        return f"{even} less is spent on B, so a patient there must be sicker to rank as high."
    if predicts == "illness":
        return "The model now predicts illness, but it still reads last year's cost, which understates B's."
    return "Neither the outcome nor a feature now depends on what was spent."


LESSON = Lesson(
    number=10,
    title="Predicting the wrong thing",
    question="A hospital gives extra care to the patients with the highest predicted cost. Can an accurate model "
    "still shut one group out?",
    prediction=Prediction(
        question="Less is spent on group B at the same illness, and the model predicts cost as well for B as for A. "
        "At the same predicted cost, who is sicker?",
        options=("Group A", "Neither", "Group B"),
        answer="Group B",
        shown_at={"predicts": "cost", "gap": 0.3},
    ),
    controls=(
        Control(
            "gap", "Less spent on group B, at the same illness", percents((0, 0.1, 0.2, 0.3, 0.4)), 0, True
        ),
        Control(
            "predicts",
            "The model predicts",
            {"cost": "Cost", "illness": "Illness", "health": "Illness, without reading costs"},
            "cost",
        ),
    ),
    show=show,
    formulas={
        "The prediction R can be right about the cost C in every group A:": r"E[R - C \mid A = a] = 0",
        "while the illness H at the same prediction differs:": r"E[H \mid R = r, A = a] \ne E[H \mid R = r, A = b]",
    },
    data="Synthetic: 12,000 patients, as ill in one group as in the other, of whom 30% are held out. It imitates the "
    "mechanism that Obermeyer and colleagues reported in 2019, and none of their figures.",
)
