"""A process with no bias at all still shows large gaps in small groups."""

from functools import cache

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.charts.lessons import chance_gaps
from fairdash.lessons.lesson import Control, Lesson, Plot, Prediction, Scene
from fairdash.metrics.criteria import Verdict, judge
from fairdash.metrics.rates import GroupRates
from fairdash.reports.figures import points
from fairdash.settings import Settings

_FIRMS, _LARGE, _CHANCE = 100, 10_000, 0.4
_NAMES = ("large group", "small group")
_SETTINGS = Settings(protected=("group",), prediction="hired", count="people")


@cache
def show(size: int, draw: int) -> Scene:
    sizes = np.array([_LARGE, size])
    hired = np.random.default_rng(draw).binomial(sizes, _CHANCE, size=(_FIRMS, 2))
    tolerance = _SETTINGS.tolerance
    gaps = [
        judge({"selection_rate": GroupRates(one / sizes, sizes, one, sizes)}, _NAMES, tolerance=tolerance)
        for one in hired
    ]
    signed = np.diff(hired / sizes).ravel()
    wide, failed = np.abs(signed) > tolerance, np.array([gap.verdict == Verdict.FAILS for gap in gaps])
    widest = hired[np.abs(signed).argmax()]
    frame = pd.DataFrame({"group": _NAMES * 2, "hired": [1, 1, 0, 0], "people": [*widest, *(sizes - widest)]})
    unsure = sum(gap.verdict == Verdict.INCONCLUSIVE for gap in gaps)
    advice = (
        "In a small group a wide gap proves little, and so does a narrow one. Read the interval."
        if wide.any()
        else "With this many people, chance alone makes only narrow gaps."
    )
    return Scene(
        picture=Plot(chance_gaps(signed, wide, failed, tolerance), "The gap that each firm shows by chance"),
        takeaway=f"No firm is biased, {'yet' if wide.any() else 'and'} {wide.sum()} of {_FIRMS} show a gap above "
        f"{100 * tolerance:g} points; the widest is {points(np.abs(signed).max())}. A verdict that allows "
        f"for chance says “fails” for {failed.sum()} and “inconclusive” for {unsure}. {advice}",
        situation=analyse(Source("The firm with the widest gap (synthetic)", frame), _SETTINGS),
        page="overview",
    )


LESSON = Lesson(
    number=7,
    title="Small groups",
    question=f"{_FIRMS} firms hire by pure lottery, with the same chance for all. How large do their gaps look?",
    prediction=Prediction(
        question="If one group has only 20 applicants, how many firms show a gap above the tolerance?",
        options=("Almost none", "About one in ten", "More than half"),
        answer="More than half",
        shown_at={"size": 20},
    ),
    controls=(
        Control(
            "size",
            "Applicants in the smaller group",
            {n: f"{n:,}" for n in (10, 20, 50, 100, 300, 1_000, 3_000)},
            1_000,
            True,
        ),
        Control("draw", "Run the lotteries again", {draw: f"Draw {draw}" for draw in range(1, 7)}, 1, True),
    ),
    show=show,
    formulas={
        "A rate p measured on n people typically misses by this much, so four times the people halve the noise:": (
            r"\sqrt{\frac{p \, (1 - p)}{n}}"
        ),
    },
    data=f"Synthetic: everyone is hired with a chance of {_CHANCE:.0%}, and the larger group has {_LARGE:,} "
    "applicants. The dashboard opens the firm with the widest gap.",
)
