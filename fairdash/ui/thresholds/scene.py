"""What the drag control is sent: exact counts at the cuts it snaps to, so that it can add them up itself."""

from math import ceil, floor, isinf, log10
from typing import Any

import numpy as np

from fairdash.charts.theme import colour
from fairdash.glossary import GLOSSARY
from fairdash.metrics.costs import Measure
from fairdash.metrics.criteria import compared_rates
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.tally import CumulativeCounts, Tally
from fairdash.mitigation.thresholds.cuts import distinct_scores, spaced
from fairdash.policy import Policy, Rule
from fairdash.reports.comparison import value_digits
from fairdash.reports.thresholds import rule_text
from fairdash.settings import Criterion

MOST_BARS = 60
MOST_STOPS = 250


def stops(tally: Tally) -> np.ndarray:
    """The thresholds that a handle can rest on, from selecting everybody to selecting nobody.

    They are the scores themselves where those are few, and otherwise round numbers at equal steps.
    """
    parts = [steps for pair in tally.steps for steps in pair if len(steps.scores)]
    scores = distinct_scores(parts, MOST_BARS)
    if scores is not None:
        return np.r_[scores, np.inf]
    lowest, highest = tally.score_range
    low, high = _bulk(parts) or (lowest, highest)
    if highest - lowest < 3 * (high - low):
        low, high = lowest, highest
    rough = (high - low) / MOST_STOPS
    if all((spaced(steps, 100) % 1 == 0).all() for steps in parts):
        rough = max(rough, 1)
    power = floor(log10(rough))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= rough)
    cuts = (np.arange(floor(low / step), ceil(high / step) + 1) * step).round(max(-power, 0))
    return np.r_[
        cuts[0] if cuts[0] <= lowest else -np.inf, cuts[1:-1], cuts[-1] if cuts[-1] > highest else np.inf
    ]


def _bulk(parts: list[CumulativeCounts]) -> tuple[float, float] | None:
    """The range without its outliers, which would squeeze everyone else into one bar."""
    ends = [spaced(steps, 200) for steps in parts if steps.people[0] >= SMALL_GROUP]
    inner = np.concatenate([[], *(scores[1:-1] for scores in ends)])
    return (inner.min(), inner.max()) if len(inner) and np.ptp(inner) else None


def scene(
    tally: Tally, policy: Policy, baseline: Policy, measure: Measure, *, adverse: bool
) -> dict[str, Any]:
    cuts = stops(tally)
    criteria = list(Criterion) if tally.labelled else [Criterion.DEMOGRAPHIC_PARITY]
    worth = {"name": measure.name, "worth": measure.worth.tolist(), "digits": value_digits(measure)}
    return {
        "cuts": [_plain(cut) for cut in cuts],
        "stopsPerBar": ceil((len(cuts) - 1) / MOST_BARS),
        "linked": len(set(tally.rules(policy))) == 1 and not tally.rules(policy)[0].randomized,
        "smallGroup": SMALL_GROUP,
        "adverse": adverse,
        "labelled": tally.labelled,
        "measure": worth | {"unit": "%" if measure.is_share else ""} if tally.labelled else None,
        "criteria": [
            {
                "key": criterion.value,
                "title": GLOSSARY[criterion].title,
                "meaning": GLOSSARY[criterion].meaning,
                "rates": compared_rates(criterion, adverse=adverse),
            }
            for criterion in criteria
        ],
        "meanings": {name: GLOSSARY[name].meaning for name in ("true_positive_rate", "false_positive_rate")},
        "groups": [
            {
                "name": name,
                "colour": colour(index),
                "people": [steps.above(cuts)[0].tolist() for steps in pair],
                "weight": [steps.above(cuts)[1].tolist() for steps in pair] if tally.weighted else None,
                "rule": _choices(pair, rule),
                "ruleText": rule_text(rule),
                "baseline": _choices(pair, before),
            }
            for index, (name, pair, rule, before) in enumerate(
                zip(tally.names, tally.steps, tally.rules(policy), tally.rules(baseline), strict=True)
            )
        ],
    }


def _choices(pair: tuple[CumulativeCounts, CumulativeCounts], rule: Rule) -> list[dict[str, Any]]:
    """A rule's thresholds need not be stops, so each brings its own counts, by outcome."""
    return [
        {
            "threshold": _plain(threshold),
            "chance": chance,
            "people": [float(steps.above(threshold)[0]) for steps in pair],
            "weight": [float(steps.above(threshold)[1]) for steps in pair],
        }
        for threshold, chance in zip(rule.thresholds, rule.chances, strict=True)
    ]


def _plain(threshold: float) -> float | str:
    """JSON has no infinity. Both JavaScript and Python read these words as it."""
    return ("Infinity" if threshold > 0 else "-Infinity") if isinf(threshold) else float(threshold)
