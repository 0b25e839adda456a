"""Leaving the protected attribute out does not stop a model from using it."""

from dataclasses import replace
from functools import cache

import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.data.hiring import PROXY, make_hiring
from fairdash.diagnosis.proxies import rank_proxies
from fairdash.lessons.common import percents, row
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Scene
from fairdash.metrics.criteria import Gap
from fairdash.reports.figures import gap_text, points
from fairdash.settings import Criterion

_APPLICANTS = 8_000
_MERITS = ("skills_test", "interview", "work_sample", "education", "referred")
_FEATURES = {"nothing": (*_MERITS, PROXY, "age_bracket"), "age": (*_MERITS, PROXY), "both": _MERITS}


@cache
def _analysis(hidden: str, strength: float) -> Analysis:
    applicants = make_hiring(_APPLICANTS, label_bias=0.6, oldest_share=0.3, proxy_strength=strength)
    settings = replace(DEMOS["hiring"].settings, features=_FEATURES[hidden], holdout=0.5)
    return analyse(Source(f"Hiring (synthetic), proxy at {strength:.0%}", applicants), settings)


@cache
def show(hidden: str, strength: float) -> Scene:
    analysis, seeing = _analysis(hidden, strength), _analysis("nothing", strength)
    audit, ranked = analysis.audit, rank_proxies(analysis.data)[:3]
    rows = [row("A model that sees age selects, of 100 applicants", seeing.audit, "selection_rate")]
    if hidden != "nothing":
        without = "age" if hidden == "age" else "age and graduation year"
        rows.append(row(f"Without {without}, it selects", audit, "selection_rate"))
    reveals = {
        p.feature: f"{p.reveals.value:.2f} ({p.reveals.low:.2f} to {p.reveals.high:.2f})" for p in ranked
    }
    gaps = (one.criteria[Criterion.DEMOGRAPHIC_PARITY] for one in (seeing.audit, audit))
    return Scene(
        picture=Dots(audit.tally.names, tuple(rows)),
        table=pd.DataFrame(
            [{"Most telling features": "Give away age (0.5 is guessing, 1 certain)", **reveals}]
        ),
        takeaway=_takeaway(hidden, *gaps),
        slip="Demographic parity is not the same as leaving the attribute out. It is about who gets selected, "
        "whatever the model reads.",
        situation=analysis,
        page="proxies",
    )


def _takeaway(hidden: str, seeing: Gap, gap: Gap) -> str:
    if hidden == "nothing":
        return f"The model reads age, and copies the biased record: the gap is {gap_text(gap)}. Now hide age."
    found = f"The gap is {gap_text(gap)}, against {points(seeing.gap)} with age in view."
    if hidden == "age" and gap.low:
        return (
            f"{found} Hiding age did not close it: the year of graduation is a proxy that stands in for age."
        )
    if gap.low:
        return f"{found} No feature follows age now, so what is left is an accident of this sample."
    return (
        f"{found} No clear gap is left, because no feature tells the model enough about age. That is easy in "
        "made-up data with one proxy. Real data has many, and the useful features are often among them."
    )


LESSON = Lesson(
    number=2,
    title="Hiding age does not help",
    question="Can a model discriminate by age if it is never told anyone's age?",
    prediction=Prediction(
        question="We delete the age column and train again. What happens to the gap?",
        options=("It disappears", "It halves", "Most of it stays"),
        answer="Most of it stays",
        shown_at={"hidden": "age", "strength": 1.0},
    ),
    controls=(
        Control(
            "hidden",
            "Hide from the model",
            {"nothing": "Nothing", "age": "Age", "both": "Age and graduation year"},
            "nothing",
        ),
        Control(
            "strength",
            "Applicants whose graduation year follows their age",
            percents((0, 0.25, 0.5, 0.75, 1.0)),
            1.0,
            True,
        ),
    ),
    show=show,
    formulas={
        "Leaving the attribute A out says only that the decision D comes from the other features X:": "D = f(X)",
        "Demographic parity asks for something else, which fails if X depends on A:": (
            r"P(D = 1 \mid A = a) = P(D = 1 \mid A = b)"
        ),
    },
    data=f"Synthetic: {_APPLICANTS:,} applicants, equally able at every age, with a biased record. Half "
    "are held out.",
)
