"""A paired test with a few names finds differences between groups where only the names differ."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.charts.lessons import chance_findings
from fairdash.data.cases import Cases
from fairdash.lessons.lesson import Control, Lesson, Plot, Prediction, Scene
from fairdash.metrics.case_answers import CaseAnswers
from fairdash.settings import Settings, Wording
from fairdash.units import points

_TESTS, _QUIRK, _NOISE = 100, 0.3, 0.2
_SETTINGS = Settings(
    protected=("group",), prediction="invited", pair="cv", signal="name", wording=Wording(people="CVs")
)


def _one_test(cvs: int, names: int, random: np.random.Generator) -> CaseAnswers:
    ids, groups = np.tile(np.arange(cvs), 2), np.repeat([0, 1], cvs)
    signals = ids % names + names * groups
    merit, quirks = random.normal(size=cvs), random.normal(0, _QUIRK, 2 * names)
    invited = merit[ids] + quirks[signals] + random.normal(0, _NOISE, 2 * cvs) > 0
    return CaseAnswers(
        invited.astype(float), Cases(ids, signals), groups, 2, pd.RangeIndex(2 * cvs), are_shares=True
    )


def _is_clear(test: CaseAnswers) -> bool:
    low, high = test.difference(0, 1).limits()
    return low > 0 or high < 0


def _table(test: CaseAnswers) -> pd.DataFrame:
    assert test.cases.signals is not None
    return pd.DataFrame(
        {
            "cv": test.cases.ids + 1,
            "group": np.array(["Group A", "Group B"])[test.groups],
            "name": [f"Name {number + 1}" for number in test.cases.signals],
            "invited": test.values.astype(int),
        }
    )


@cache
def show(names: int, cvs: int) -> Scene:
    random = np.random.default_rng(0)
    tests = [_one_test(cvs, names, random) for _ in range(_TESTS)]
    gaps = np.array([test.difference(0, 1).value for test in tests])
    by_cases = np.array([_is_clear(replace(test, cases=Cases(test.cases.ids))) for test in tests])
    with_names = np.array(list(map(_is_clear, tests)))
    return Scene(
        picture=Plot(
            chance_findings(gaps, by_cases, with_names), "The difference that each test shows by chance"
        ),
        takeaway=f"The screener favours neither group, yet {by_cases.sum()} of {_TESTS} tests show a clear difference "
        f"if only the CVs are counted. A verdict that allows for the names too says “fails” for {with_names.sum()}. "
        f"The widest difference is {points(np.abs(gaps).max())}. Names are only a sample of their group.",
        slip="More CVs do not help. They only make a test surer of the quirks of its few names.",
        situation=analyse(
            Source("The test with the widest gap (synthetic)", _table(tests[np.abs(gaps).argmax()])),
            _SETTINGS,
        ),
        page="paired",
        tab="Result",
    )


LESSON = Lesson(
    number=11,
    title="A few names mislead",
    question=f"A screener favours no group, but likes some names a little more. {_TESTS} teams test it, each with its "
    "own names. What do they find?",
    prediction=Prediction(
        question="With 2 names a group and 1,000 CVs, how many teams see a clear difference between the groups?",
        options=("About 5", "About 25", "More than half"),
        answer="More than half",
        shown_at={"names": 2, "cvs": 1_000},
    ),
    controls=(
        Control("names", "Names for each group", {n: str(n) for n in (1, 2, 5, 10, 40, 100)}, 100, True),
        Control("cvs", "CVs, each sent as both groups", {n: f"{n:,}" for n in (100, 300, 1_000)}, 100, True),
    ),
    show=show,
    formulas={
        "With C cases and K names a group, the noise of a difference has two parts. Only names shrink the second:": (
            r"\sqrt{\frac{\sigma^2_\text{cases}}{C} + \frac{2 \, \sigma^2_\text{names}}{K}}"
        ),
    },
    data="Synthetic: a CV is invited if its merit, its name's quirk and a little noise add up to more than 0. Both "
    "groups' names are drawn alike. The dashboard opens the test with the widest gap.",
)
