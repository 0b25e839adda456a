"""With unequal base rates, precision and both error rates cannot all be equal."""

from functools import cache

from fairdash.analysis.analysis import Analysis
from fairdash.lessons.common import by_hand, demo, row
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Row, Scene
from fairdash.metrics.audit import Audit
from fairdash.settings import Condition

_GROUPS = ("African-American", "Caucasian")
_RATES = {
    "precision": ("precision", "Of 100 flagged, so many were arrested again", "the maker's case"),
    "false_positive_rate": (
        "false alarms",
        "Of 100 not arrested again, so many were flagged",
        "ProPublica's case",
    ),
    "false_negative_rate": ("misses", "Of 100 arrested again, so many were not flagged", "ProPublica's case"),
}
_SCORES = {score: str(score) for score in range(2, 11)}


@cache
def _start() -> Analysis:
    return demo("compas", filters=(Condition(column="race", values=_GROUPS),))


def show(first: int, second: int) -> Scene:
    analysis = by_hand(_start(), (first, second))
    audit = analysis.audit
    rows: list[Row] = [row(title, audit, rate, side) for rate, (_, title, side) in _RATES.items()]
    return Scene(
        picture=Dots(audit.tally.names, tuple(rows)),
        takeaway=_takeaway(audit),
        slip="Neither side miscounted. The maker, Northpointe, asked what a flag means; ProPublica asked who "
        "bears the errors. And a new arrest reflects policing as well as conduct.",
        situation=analysis,
        page="metrics",
        tab="Rates",
    )


def _takeaway(audit: Audit) -> str:
    def values(rate: str) -> list[float]:
        return [group.rates[rate].value or 0 for group in audit.groups]

    gaps = {name: max(values(rate)) - min(values(rate)) for rate, (name, *_) in _RATES.items()}
    parts = []
    for title, close in (("Close", True), ("Far apart", False)):
        found = [
            f"{name} ({100 * gap:.1f} points)"
            for name, gap in gaps.items()
            if (gap <= audit.tolerance) == close
        ]
        parts += [f"{title}: {', '.join(found)}."] if found else []
    first, second = values("base_rate")
    return (
        f"{' '.join(parts)} The groups were arrested again at different rates, {first:.0%} and {second:.0%}. "
        "So no imperfect score that flags anyone can make all three rows equal. You must choose which matters."
    )


LESSON = Lesson(
    number=4,
    title="You can't have them all",
    question="ProPublica called the COMPAS risk score biased. Its maker said it was not. Who was right?",
    prediction=Prediction(
        question="We move one group's threshold until false alarms match. What happens to precision (top row)?",
        options=("It stays close", "It moves apart"),
        answer="It moves apart",
        shown_at={"first": 7, "second": 5},
    ),
    controls=tuple(
        Control(key, f"Flag {group} defendants from a score of", _SCORES, 5, True)
        for key, group in zip(("first", "second"), _GROUPS, strict=True)
    ),
    show=show,
    formulas={
        "The base rate p ties the three rates together in each group. If p differs and two of them are equal, "
        "the third cannot be, unless nobody is wrongly flagged:": (
            r"\text{false alarms} = \frac{p}{1 - p} \cdot \frac{1 - \text{precision}}{\text{precision}}"
            r" \cdot (1 - \text{misses})"
        ),
    },
    data="Real defendants in Florida, from ProPublica (2016). Scores run from 1 to 10. “Close” means within "
    "the usual tolerance, as measured.",
)
