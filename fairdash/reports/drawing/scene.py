"""What the drag control is handed: exact counts at the stops, so that it can add them up itself.

A scene holds the `grid` of stops that all groups share. Each group has `extra` stops of its own, and at every
stop, in ascending order, the `people` and `weight` selected by outcome, and the `heads` and the `qualified`
selected among everyone, judged or not. Where some people have no outcome, `decided` has the people and weight that
selection counts. `counted` names the rates in which the group sets a gap.
A view is one way of deciding, as the control shows it at rest.
"""

from collections.abc import Iterable
from math import ceil, isinf
from typing import Any

import numpy as np

from fairdash.charts.theme import colour
from fairdash.criteria import Criterion, core_criteria
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.costs import Utility
from fairdash.metrics.criteria import Gap
from fairdash.metrics.eligibility import groups_in
from fairdash.metrics.tally import Tally
from fairdash.policy import Policy, Rule
from fairdash.reports.comparison import value_digits
from fairdash.reports.drawing.shown import ThresholdControlData
from fairdash.reports.drawing.stops import MOST_BARS, grid
from fairdash.reports.drawing.words import control_words
from fairdash.reports.findings import main_criterion
from fairdash.reports.price import measure_title

Plain = dict[str, Any]
_RATES = ("selection_rate", "true_positive_rate", "false_positive_rate")


def scene(
    shown: ThresholdControlData,
    measure: Utility,
    *,
    price: Utility,
    policies: Iterable[Policy] = (),
    capacity: float | None = None,
    stops: tuple[np.ndarray, bool] | None = None,
) -> Plain:
    """The counts of a candidate's scores. Its policy, the baseline's and the further `policies` are stops.

    The trade-off is drawn in `price`, which is `measure` unless today's volume is kept. The shared `stops` are by
    default the `grid` of its scores.
    """
    audit, tally, same_scores = shown.whole, shown.whole.tally, shown.moves is None
    cuts, discrete = stops or grid(audit.of_everyone.tally)
    resting = [audit.policy, *([shown.before.policy] if same_scores else []), *policies]
    counted = {rate: _counted(audit, rate).tolist() for rate in _RATES}
    groups = []
    for index, rules in enumerate(zip(*map(tally.rules, resting), strict=True)):
        extra = np.setdiff1d([cut for rule in rules for cut in rule.thresholds], cuts)
        groups.append(
            {
                "name": tally.names[index],
                "colour": colour(index),
                "counted": [rate for rate in _RATES if counted[rate][index]],
                "baseline": _rule(rules[1]) if same_scores else None,
                "extra": [plain(cut) for cut in extra],
                **_counts(shown, index, np.union1d(cuts, extra)),
            }
        )
    criteria = core_criteria(labelled=audit.has_usable_outcomes)
    return {
        "grid": [plain(cut) for cut in cuts],
        "discrete": discrete,
        "stopsPerBar": ceil((len(cuts) - 1) / MOST_BARS),
        "smallGroup": audit.standard.min_group,
        "adverse": audit.adverse,
        "labelled": tally.labelled,
        "tolerance": audit.tolerance,
        "capacity": capacity,
        "measure": _measure(measure, audit),
        "price": _measure(price, audit) if price.of_positives else None,
        "criteria": [_criterion(criterion, adverse=audit.adverse) for criterion in criteria],
        "criterion": first_criterion(shown.before).value,
        "words": control_words(audit.standard.words, adverse=audit.adverse),
        "before": point(audit.under(shown.before.policy) if same_scores else shown.before, measure),
        "groups": groups,
    }


def _measure(measure: Utility, audit: Audit) -> Plain:
    return {
        "name": measure_title(measure, audit.standard.words),
        "worth": measure.worth.tolist(),
        "ofPositives": measure.of_positives,
        "digits": value_digits(measure),
        "unit": "%" if measure.is_share and not measure.of_positives else "",
    }


def view(shown: ThresholdControlData, tally: Tally, measure: Utility) -> Plain:
    """How the control shows a candidate over the scene of this tally."""
    same_scores = shown.whole.tally is tally
    known: list[Plain] = [{} for _ in tally.keys]
    if shown.after.tally is not tally or shown.after.policy.approximate:
        for index, group in enumerate(known):
            group["counts"] = _judged_counts(shown.after, index)
    if shown.moves is not None:
        selected = shown.everyone.counts(shown.whole.policy).people[..., 1].sum(axis=1)
        for group, people, move in zip(known, selected.tolist(), shown.moves, strict=True):
            group["heads"] = {
                "selected": people,
                "gained": move.gained,
                "lost": move.lost,
                "gainedQualified": move.gained_qualified,
                "lostQualified": move.lost_qualified,
            }
    return {
        "rules": [_rule(rule) for rule in tally.rules(shown.whole.policy)] if same_scores else None,
        "known": known if any(known) else None,
        "apart": shown.after.people < shown.whole.people,
        "verdicts": verdicts(shown.after),
        "cells": result_cells(shown, measure),
        "before": point(shown.before, measure),
        "point": point(shown.whole, measure, without_small=True),
    }


def first_criterion(audit: Audit) -> Criterion:
    """The criterion whose dots and curve show until another is chosen."""
    criteria = core_criteria(labelled=audit.has_usable_outcomes)
    return main if (main := main_criterion(audit)) in criteria else criteria[0]


def verdicts(audit: Audit) -> Plain:
    gaps = {name.value: audit.criteria[name] for name in core_criteria(labelled=audit.has_usable_outcomes)}
    return {
        name: {
            "verdict": gap.verdict.value,
            "gap": gap.gap,
            "low": gap.low,
            "high": gap.high,
            "small": _small_groups(audit, gap),
        }
        for name, gap in gaps.items()
        if gap.gap is not None or gap.suppressed
    }


def _small_groups(audit: Audit, gap: Gap) -> str:
    """Whether a small group `fails` the criterion, or else whether any group with a rate is `left out` of it."""
    if gap.exceptions:
        return "fails"
    measured = {rate: (audit.by_group[rate].denominator > 0).sum() for rate in gap.compared}
    return "left out" if any(len(names) < measured[rate] for rate, names in gap.compared.items()) else ""


def result_cells(shown: ThresholdControlData, measure: Utility) -> list[list[float]] | None:
    """What gives the result on those who judge it. None where only head counts tell which decisions stand."""
    if shown.moves is not None and not shown.after.tally.labelled:
        return None
    return _cells(shown.after, measure)


def _cells(audit: Audit, measure: Utility) -> list[list[float]]:
    return [_short(row) for row in measure.outcomes(audit.tally).counts(audit.policy).weight.sum(axis=0)]


def point(audit: Audit, measure: Utility, *, without_small: bool = False) -> Plain:
    """The gaps, and the weight by outcome and decision, from which any costs give the result.

    `without_small` leaves out the small groups that clearly fail, as an optimizer and a drag do.
    """

    def gap(criterion: Criterion) -> float | None:
        found = audit.criteria[criterion]
        if not (without_small and found.exceptions):
            return found.gap
        rates = (audit.by_group[rate].value[_counted(audit, rate)] for rate in found.compared)
        return max(float(np.ptp(values)) for values in rates if len(values))

    criteria = core_criteria(labelled=audit.has_usable_outcomes)
    return {"gaps": {name.value: gap(name) for name in criteria}, "cells": _cells(audit, measure)}


def _counted(audit: Audit, rate: str) -> np.ndarray:
    """The groups that set the gap in this rate at any threshold, since none changes the people behind it."""
    rates = audit.by_group[rate]
    return groups_in(audit.roster.eligibility.pairs(rates.value, rates.denominator).counted)


def plain(threshold: float) -> float | str:
    """JSON has no infinity. Both JavaScript and Python read these words as it."""
    if isinf(threshold):
        return "Infinity" if threshold > 0 else "-Infinity"
    return float(threshold)


def _rule(rule: Rule) -> list[list[float | str]]:
    return [[plain(cut), chance] for cut, chance in zip(rule.thresholds, rule.chances, strict=True)]


def _short(amounts: np.ndarray) -> list[float]:
    """Whole numbers without a point, and others to twelve digits, which keeps a file small."""
    return [int(amount) if amount.is_integer() else float(f"{amount:.12g}") for amount in amounts.tolist()]


def _counts(shown: ThresholdControlData, group: int, cuts: np.ndarray) -> Plain:
    tally = shown.whole.tally
    above = [steps.above(cuts) for steps in tally.steps[group]]
    counts: Plain = {"people": [_short(amounts[0]) for amounts in above]}
    if tally.weighted:
        counts["weight"] = [_short(amounts[1]) for amounts in above]
    if tally.with_unknown is not None:
        people, weight, _ = tally.with_unknown.steps[group][0].above(cuts)
        counts["decided"] = {"people": _short(people), "weight": _short(weight)}
    if shown.everyone is not tally:
        counts["heads"] = _short(np.sum([s.above(cuts)[0] for s in shown.everyone.steps[group]], axis=0))
    if shown.known is not tally:
        counts["qualified"] = _short(shown.known.steps[group][not shown.whole.adverse].above(cuts)[0])
    return counts


def _judged_counts(audit: Audit, group: int) -> Plain:
    people, weight = audit.counts.people[group], audit.counts.weight[group]
    counts = {"people": _short(people[:, 1]), "of": _short(people.sum(axis=1))}
    if audit.tally.weighted:
        counts |= {"weight": _short(weight[:, 1]), "total": _short(weight.sum(axis=1))}
    if audit.with_unknown is not None:
        people, weight = (
            audit.with_unknown.counts.people[group, 0],
            audit.with_unknown.counts.weight[group, 0],
        )
        counts["decided"] = _short(np.array([people[1], people.sum(), weight[1], weight.sum()]))
    return counts


def _criterion(criterion: Criterion, *, adverse: bool) -> Plain:
    term = GLOSSARY[criterion]
    rates = criterion.rates(adverse=adverse)
    return {"key": criterion.value, "title": term.title, "meaning": term.meaning, "rates": rates}
