"""What each criterion costs a lender and each group of borrowers, and levelling down."""

from functools import cache

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.demos import DEMOS
from fairdash.goal import Aim, Goal, Limits
from fairdash.lessons.common import NOT_JUST, demo, row
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Scene
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import Policy, Rule
from fairdash.reports.figures import points
from fairdash.settings import Criterion

_SINGLE, _DOWN = Aim.SINGLE_THRESHOLD.value, "down"
_RULES = {
    _SINGLE: "One threshold for all",
    **{criterion.value: criterion.words.capitalize() for criterion in CORE_CRITERIA},
    _DOWN: "Equal opportunity, by only raising thresholds",
}
_COSTS = DEMOS["fico"].settings.costs


@cache
def _start() -> tuple[Analysis, Optimizer]:
    """The system in use is the best single threshold."""
    analysis = demo("fico", policy_holdout=0.0)
    single = Optimizer.of(analysis).fit(Goal(Aim.SINGLE_THRESHOLD)).policy.common_rule
    assert single is not None
    analysis = analysis.with_settings(
        threshold=single.thresholds[0], limits=Limits(max_gap=0.0, randomize=True)
    )
    return analysis, Optimizer.of(analysis)


@cache
def _candidate(rule: str) -> Candidate:
    start, optimizer = _start()
    if rule in (_SINGLE, _DOWN):
        return start.baseline if rule == _SINGLE else start.rethresholded(_levelled_down())
    return optimizer.fit(start.settings.limits.goal(Aim(rule), start.settings.tolerance)).candidate(start)


def _levelled_down() -> Policy:
    """Raise each threshold until its group's good borrowers fare about as badly as the worst-off group's."""
    audit = _start()[0].audit
    worst = min(group.rates["true_positive_rate"].value or 0 for group in audit.groups)
    rules = []
    for key, (_, repaid) in zip(audit.tally.keys, audit.tally.steps, strict=True):
        closest = np.abs(repaid.weight[:-1] / repaid.weight[0] - worst).argmin()
        rules.append((key, Rule((float(repaid.scores[closest]),))))
    return Policy(tuple(rules), "Levelled down")


@cache
def show(rule: str) -> Scene:
    start, optimizer = _start()
    candidate = _candidate(rule)
    effect = effect_of(start, candidate)
    rows = [
        row("With one threshold: given a loan, of 100 who would repay", effect.before, "true_positive_rate")
    ]
    table = None
    if rule != _SINGLE:
        rows.append(row("With this rule", effect.after, "true_positive_rate"))
        table = pd.DataFrame(
            {"People who": label, **{group.group: f"{getattr(group, name):,.0f}" for group in effect.groups}}
            for label, name in (("gain a loan", "gained"), ("lose a loan", "lost"))
        )
    kept = optimizer.value(candidate.policy) / optimizer.value(_candidate(Aim.MAXIMUM_PROFIT.value).policy)
    return Scene(
        picture=Dots(start.tally.names, tuple(rows)),
        table=table,
        takeaway=f"The lender keeps {kept:.1%} of the largest possible profit. {_who_pays(rule, effect)}",
        slip=f"{NOT_JUST} A gap can close with nobody better off, and a loan that cannot be repaid is no gift.",
        situation=start.trying(candidate),
        page="thresholds",
    )


def _who_pays(rule: str, effect: Effect) -> str:
    gaps = [
        points(audit.criteria[Criterion.EQUAL_OPPORTUNITY].gap) for audit in (effect.before, effect.after)
    ]
    if rule == _SINGLE:
        return f"Good borrowers in some groups pay for that: their chances of a loan differ by {gaps[0]}."
    if effect.gained < 0.5:
        return (
            f"The gap falls from {gaps[0]} to {gaps[1]}, but {effect.lost:,.0f} people lose a loan and nobody "
            "gains one. This is levelling down."
        )
    defaulting = effect.gained - sum(group.gained_qualified or 0 for group in effect.groups)
    return (
        f"Compared with one threshold, {effect.gained:,.0f} people gain a loan and {effect.lost:,.0f} lose one. "
        f"Of those who gain, {defaulting / effect.gained:.0%} will not repay it."
    )


LESSON = Lesson(
    number=5,
    title="What it costs, and who pays",
    question="A lender agrees to meet a criterion. Who pays for it?",
    prediction=Prediction(
        question="Can the gap between groups be closed without helping a single person?",
        options=("Yes", "No"),
        answer="Yes",
        shown_at={"rule": _DOWN},
    ),
    controls=(Control("rule", "The lender's rule", _RULES, _SINGLE),),
    show=show,
    formulas={
        "Each rule but the last is the most profitable one that meets its criterion exactly, with lotteries:": (
            rf"\text{{profit}} = {_COSTS.true_positive_value:g} \cdot \text{{repaid}} - "
            rf"{_COSTS.false_positive_cost:g} \cdot \text{{defaulted}}"
        ),
    },
    data="US credit scores from the Federal Reserve (2007), as in Hardt, Price and Srebro (2016). Rules are "
    "fitted and judged on everyone.",
)
