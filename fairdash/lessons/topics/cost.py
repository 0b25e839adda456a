"""What each criterion costs a lender and each group of borrowers, and levelling down."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect, effect_of
from fairdash.criteria import CORE_CRITERIA
from fairdash.data.demos import DEMOS
from fairdash.goal import Aim, Goal, Limits
from fairdash.lessons.common import NOT_JUST, about, demo, dots, drawn_groups, not_drawn, row, system_in_use
from fairdash.lessons.lesson import Control, Dots, Lesson, Prediction, Scene
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.policy import Policy, Rule, ThresholdPolicy
from fairdash.reports.comparison import effect_sentence, gap_sentence, value_text
from fairdash.settings import Criterion
from fairdash.units import points

_SINGLE, _DOWN = Aim.SINGLE_THRESHOLD.value, "down"
_RULES = {
    _SINGLE: "One threshold for all",
    **{criterion.value: criterion.words.capitalize() for criterion in CORE_CRITERIA},
    _DOWN: "Equal opportunity, by only raising thresholds",
}
_COSTS = DEMOS["fico"].settings.costs
_OPPORTUNITY = Criterion.EQUAL_OPPORTUNITY


def _rules_of(start: Analysis) -> Callable[[str], Candidate]:
    """Each rule, fitted when it is first asked for. The first is the system in use."""
    optimizer, settings = Optimizer.of(start), start.settings

    @cache
    def candidate(rule: str) -> Candidate:
        if rule in (_SINGLE, _DOWN):
            return start.baseline if rule == _SINGLE else start.rethresholded(_levelled_down(start))
        return optimizer.fit(settings.goal(Aim(rule))).candidate(start)

    return candidate


@cache
def _start() -> tuple[Analysis, Callable[[str], Candidate]]:
    """The system in use is the best single threshold."""
    analysis = demo("fico", policy_holdout=0.0)
    single = Optimizer.of(analysis).fit(Goal(Aim.SINGLE_THRESHOLD)).policy.common_rule
    assert single is not None
    analysis = analysis.with_settings(
        threshold=single.thresholds[0], limits=Limits(max_gap=0.0, randomize=True), lead_with=_OPPORTUNITY
    )
    return analysis, _rules_of(analysis)


def _levelled_down(start: Analysis) -> Policy:
    """Make each threshold harsher until those who merit the good result fare about as badly as the worst off."""
    audit = start.audit
    (rate,) = _OPPORTUNITY.rates(adverse=audit.adverse)
    harshest = max if audit.adverse else min
    rates = {at: g.rates[rate].value for at, g in enumerate(audit.groups) if g.counted}
    measured = {at: value for at, value in rates.items() if value is not None}
    rules = list(audit.tally.rules(audit.policy))
    for at, value in measured.items():
        if value != (worst := harshest(measured.values())):
            merited = audit.tally.steps[at][not audit.adverse]
            cut = np.r_[merited.scores, np.inf][np.abs(merited.weight / merited.weight[0] - worst).argmin()]
            rules[at] = Rule((float((min if audit.adverse else max)(cut, *rules[at].thresholds)),))
    return ThresholdPolicy(tuple(zip(audit.tally.keys, rules, strict=True)), "Levelled down")


def _table(effect: Effect, gain: str, lose: str, groups: list[int]) -> pd.DataFrame:
    shown = [effect.groups[at] for at in groups]
    return pd.DataFrame(
        {"People who": label, **{group.group: f"{getattr(group, name):,.0f}" for group in shown}}
        for label, name in ((gain, "gained"), (lose, "lost"))
    )


def _gaps(effect: Effect) -> list[float]:
    return [audit.criteria[_OPPORTUNITY].gap or 0 for audit in (effect.before, effect.after)]


def _levels_down(effect: Effect) -> bool:
    before, after = _gaps(effect)
    return effect.gained == 0 and effect.lost > 0 and after < before


@cache
def show(rule: str) -> Scene:
    start, candidate = _start()
    effect = effect_of(start, candidate(rule))
    rows = [
        row("With one threshold: given a loan, of 100 who would repay", effect.before, "true_positive_rate")
    ]
    table = None
    if rule != _SINGLE:
        rows.append(row("With this rule", effect.after, "true_positive_rate"))
        table = _table(effect, "gain a loan", "lose a loan", drawn_groups(start.audit))
    kept = effect.values[1] / effect_of(start, candidate(Aim.MAXIMUM_PROFIT.value)).values[1]
    return Scene(
        picture=Dots(start.tally.names, tuple(rows)),
        table=table,
        takeaway=f"The lender keeps {kept:.1%} of the largest possible profit. {_who_pays(rule, effect)}",
        slip=f"{NOT_JUST} A gap can close with nobody better off, and a loan that cannot be repaid is no gift.",
        situation=start.trying(effect.candidate),
        page="thresholds",
        tab="Who pays",
    )


def _who_pays(rule: str, effect: Effect) -> str:
    before, after = map(points, _gaps(effect))
    if rule == _SINGLE:
        return f"Good borrowers in some groups pay for that: their chances of a loan differ by {before}."
    if _levels_down(effect):
        return (
            f"The gap falls from {before} to {after}, but {effect.lost:,.0f} people lose a loan and nobody "
            "gains one. This is levelling down."
        )
    defaulting = effect.gained - sum(group.gained_qualified or 0 for group in effect.groups)
    return (
        f"Compared with one threshold, {effect.gained:,.0f} people gain a loan and {effect.lost:,.0f} lose one. "
        f"Of those who gain, {defaulting / effect.gained:.0%} will not repay it."
    )


def adapt(analysis: Analysis) -> Lesson:
    """The rules are the Thresholds page's presets, under the user's own costs and limits."""
    start = system_in_use(analysis, outcomes=True, scores=True)
    candidate, words, adverse = _rules_of(start), start.standard.words, start.standard.adverse

    @cache
    def show_own(rule: str) -> Scene:
        criterion = _OPPORTUNITY if rule in (_SINGLE, _DOWN) else Criterion(rule)
        effect = effect_of(start, candidate(rule))
        gaps = [audit.criteria[criterion] for audit in (effect.before, effect.after)]
        rate, groups = gaps[0].rate or criterion.rates(adverse=adverse)[0], drawn_groups(effect.after, *gaps)
        rows = [row(f"In use: {words.selected}, of 100 {words.among(rate)}", effect.before, rate)]
        if rule == _SINGLE:
            takeaway = (
                f"{effect.measure.name} is {value_text(effect.measure, effect.values[0])}, and the gap in "
                f"{criterion.words} is {points(gaps[0].gap)}. Choose a rule to see who pays for changing that."
            )
        else:
            rows.append(row("With this rule", effect.after, rate))
            down = (
                " Nobody gains, so this is levelling down." if rule == _DOWN and _levels_down(effect) else ""
            )
            takeaway = f"{gap_sentence(effect, criterion)} {effect_sentence(effect)}{down}"
        return Scene(
            picture=dots(effect.after, rows, groups),
            table=None if rule == _SINGLE else _table(effect, "gain", "lose", groups),
            takeaway=takeaway + not_drawn(effect.after, groups),
            slip=f"{NOT_JUST} A gap can close with nobody better off.",
            situation=start.trying(effect.candidate).with_settings(lead_with=criterion),
            page="thresholds",
            tab="Who pays",
        )

    rules = _RULES | {_SINGLE: "The system in use", _DOWN: "Equal opportunity, by only being harsher"}
    return replace(
        LESSON,
        question=f"A criterion changes which {words.people} are {words.selected}. Who pays for it?",
        prediction=replace(
            LESSON.prediction,
            question=f"Can the gap here be narrowed without helping any of the {words.people}?",
            answer="Yes" if _levels_down(effect_of(start, candidate(_DOWN))) else "No",
        ),
        controls=(Control("rule", "The rule", rules, _SINGLE),),
        show=show_own,
        formulas={
            "Each criterion is met at the least cost, under the costs and limits on the Thresholds page:": (
                r"\max \; \text{worth of the decisions} \quad \text{with} \quad \text{gap} \le \text{allowed gap}"
            )
        },
        data=f"{about(start)} Gains and losses count all the {words.people}. "
        "Fitted rules are measured on people who played no part in the fit."
        if start.settings.policy_holdout
        else f"{about(start)} Rules are fitted and judged on the same people.",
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
    adapt=adapt,
    formulas={
        "Each rule but the last is the most profitable one that meets its criterion exactly, with lotteries:": (
            rf"\text{{profit}} = {_COSTS.true_positive_value:g} \cdot \text{{repaid}} - "
            rf"{_COSTS.false_positive_cost:g} \cdot \text{{defaulted}}"
        ),
    },
    data="US credit scores from the Federal Reserve (2007), as in Hardt, Price and Srebro (2016). Rules are "
    "fitted and judged on everyone.",
)
