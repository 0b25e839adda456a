"""The three criteria, met by hand and then by the optimizer."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.hiring import BRACKETS
from fairdash.glossary import GLOSSARY, define
from fairdash.goal import Aim, Goal
from fairdash.lessons.common import NOT_JUST, by_hand, demo, row
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Scene
from fairdash.metrics.audit import Audit
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.figures import gap_text, percent
from fairdash.settings import Criterion


@dataclass(frozen=True)
class _Case:
    demo: str
    settings: dict[str, Any]
    threshold: float
    groups: tuple[str, ...]
    rows: tuple[str, str, str]


_CASES = {
    "hiring": _Case(
        "hiring",
        {},
        0.5,
        BRACKETS,
        (
            "Selected, of 100 applicants",
            "Of 100 whom the record calls good hires",
            "Of 100 whom it calls poor hires",
        ),
    ),
    "lending": _Case(
        "german",
        {"holdout": 0.5, "bins": {"age": (26.0, 40.0)}},
        0.7,
        ("under 26", "26 to 39", "40 and over"),
        ("Given a loan, of 100 applicants", "Of 100 who would repay", "Of 100 who would not repay"),
    ),
}
_RATES = ("selection_rate", "true_positive_rate", "false_positive_rate")
_THRESHOLDS = {step / 20: f"{step / 20:.2f}" for step in range(1, 20)}


@cache
def _start(case: str) -> Analysis:
    """The optimizer sees the same people as the learner does, so that their results can be compared."""
    return demo(_CASES[case].demo, policy_holdout=0.0, **_CASES[case].settings)


@cache
def _optimum(case: str, criterion: Criterion) -> Analysis:
    start = _start(case)
    optimizer, goal = Optimizer.of(start), Goal(Aim(criterion), start.settings.tolerance)
    fit = optimizer.fit(goal)
    return start.trying((fit if fit.met else optimizer.fit(replace(goal, randomize=True))).candidate(start))


def show(case: str, criterion: Criterion, optimum: bool, **thresholds: float) -> Scene:
    chosen = [thresholds[f"{case}_{at}"] for at in range(len(_CASES[case].groups))]
    analysis = _optimum(case, criterion) if optimum else by_hand(_start(case), chosen)
    audit, compared = analysis.audit, criterion.rates(adverse=False)
    rows = tuple(
        row(title, audit, rate, "make these equal" if rate in compared else "")
        for title, rate in zip(_CASES[case].rows, _RATES, strict=True)
    )
    result = _optimum_words(audit, criterion) if optimum else _hand_words(audit, criterion, case)
    return Scene(
        picture=Dots(audit.tally.names, rows),
        takeaway=f"{GLOSSARY[criterion].title}: {define(criterion).lower()} {result}",
        slip=_slip(audit, criterion),
        situation=analysis,
        page="thresholds",
    )


def _within(audit: Audit, criterion: Criterion) -> bool:
    # The margin is the optimizer's own, whose answers sit on the limit.
    return (audit.criteria[criterion].gap or 0) <= audit.tolerance + 1e-7


def _hand_words(audit: Audit, criterion: Criterion, case: str) -> str:
    gap, aim = gap_text(audit.criteria[criterion]), f"{100 * audit.tolerance:g} points"
    if not _within(audit, criterion):
        return f"Not yet: the gap is {gap}. Move the thresholds until it is at most {aim}."
    yours, best = (one.overall["accuracy"].value for one in (audit, _optimum(case, criterion).audit))
    return (
        f"You met it on these people: the gap is {gap}. Your accuracy is {percent(yours)}, and the optimizer's "
        f"{percent(best)}. {_others(audit, criterion)}"
    )


def _optimum_words(audit: Audit, criterion: Criterion) -> str:
    cuts = ", ".join(f"{rule.thresholds[0]:.2f}" for rule in audit.tally.rules(audit.policy))
    how = "draws lots between thresholds" if audit.policy.randomized else f"has thresholds of {cuts}"
    return (
        f"The optimum {how}: the gap is {gap_text(audit.criteria[criterion])} and accuracy "
        f"{percent(audit.overall['accuracy'].value)}. {_others(audit, criterion)}"
    )


def _others(audit: Audit, criterion: Criterion) -> str:
    missed = [other.words for other in CORE_CRITERIA if other != criterion and not _within(audit, other)]
    return f"Still not met: {' and '.join(missed)}." if missed else "The other two are met as well."


def _slip(audit: Audit, criterion: Criterion) -> str:
    if criterion == Criterion.DEMOGRAPHIC_PARITY:
        return "Demographic parity is not the same as leaving age out. This model never sees age."
    if criterion == Criterion.EQUAL_OPPORTUNITY:
        return f"{NOT_JUST} This one trusts the recorded outcomes, which can be biased themselves."
    accuracies = ", ".join(percent(group.rates["accuracy"].value) for group in audit.groups)
    return (
        "Equalized odds is not equal accuracy. It compares each kind of error apart, while accuracy (here "
        f"{accuracies}) mixes them by each group's base rate."
    )


LESSON = Lesson(
    number=3,
    title="Three criteria",
    question="“Treat the age groups alike” can mean three things. Can you meet each?",
    prediction=Prediction(
        question="We hire the same share of every age bracket. Do good hires then have equal chances too?",
        options=("Yes, that follows", "Not necessarily"),
        answer="Not necessarily",
        shown_at={"case": "hiring", "criterion": Criterion.DEMOGRAPHIC_PARITY, "optimum": True},
    ),
    controls=(
        Control("case", "Decision", {"hiring": "Hiring", "lending": "Lending"}, "hiring"),
        Control(
            "criterion",
            "Criterion",
            {c: GLOSSARY[c].title for c in CORE_CRITERIA},
            Criterion.DEMOGRAPHIC_PARITY,
        ),
        Control("optimum", "Thresholds", {False: "By hand", True: "Reveal the optimum"}, False),
        *(
            Control(
                f"{name}_{at}",
                f"Lowest score selected: {group}",
                _THRESHOLDS,
                case.threshold,
                True,
                {"case": name, "optimum": False},
            )
            for name, case in _CASES.items()
            for at, group in enumerate(case.groups)
        ),
    ),
    show=show,
    formulas={
        "Demographic parity, for the decision D and any groups a and b:": r"P(D = 1 \mid a) = P(D = 1 \mid b)",
        "Equal opportunity, where Y is the outcome:": r"P(D = 1 \mid Y = 1, a) = P(D = 1 \mid Y = 1, b)",
        "Equalized odds asks that for both outcomes:": r"P(D = 1 \mid Y = y, a) = P(D = 1 \mid Y = y, b)",
    },
    data="Hiring is synthetic; lending is the German credit data. Thresholds are chosen on the people shown, so "
    "gaps may be wider on new ones.",
)
