"""What each estimator finds alone, where the groups are known only as probabilities."""

from collections.abc import Sequence
from typing import Any

from fairdash.data.reported import LEAST_REPORTED
from fairdash.metrics.audit import Audit
from fairdash.metrics.estimators import Method
from fairdash.metrics.ranged import RangedRates
from fairdash.metrics.rates import Estimate
from fairdash.metrics.reference import differences, ratios


def by_method(audit: Audit, rate: str) -> dict[Method, RangedRates]:
    """Empty where the groups are recorded."""
    tally = audit.of_everyone.tally if rate == audit.task.parity_rate else audit.tally
    rates = audit.measure(rate)
    if tally.estimators is None or not isinstance(rates, RangedRates):
        return {}
    return {method: rates.alone(at) for at, method in enumerate(tally.estimators.recipes)}


def estimation_dict(audit: Audit) -> dict[str, Any]:
    """The keys that an audit of estimated groups adds for the whole."""
    estimators = audit.of_everyone.tally.estimators
    if estimators is None:
        return {}
    content: dict[str, Any] = {
        "estimators": [
            {"method": method.value, "groups": _groups(audit, rates)}
            for method, rates in by_method(audit, audit.task.parity_rate).items()
        ],
        "sharpness": dict(
            zip(audit.tally.names, estimators.sharpness[: estimators.known].tolist(), strict=False)
        ),
    }
    if (check := estimators.check) and check.people >= LEAST_REPORTED:
        content["reported"] = [
            {
                "name": name,
                "expected": one.expected,
                "found": one.found,
                "slope": Estimate(*one.slope or [None] * 3).to_dict(),
            }
            for name, one in zip(audit.tally.names, check.groups, strict=False)
        ]
    return content


def _groups(audit: Audit, rates: RangedRates) -> list[dict[str, Any]]:
    alpha, reference = audit.standard.alpha, audit.roster.reference or 0
    figures: dict[str, Sequence[Estimate]] = {
        "selection_rate": rates.rates(alpha),
        "difference": differences(rates, reference, tolerance=0, alpha=alpha),
        "ratio": ratios(rates.beneficial(adverse=audit.adverse), reference, least=0, most=0, alpha=alpha),
    }
    return [
        {"name": name, **{key: Estimate.to_dict(each[at]) for key, each in figures.items()}}
        for at, name in enumerate(audit.tally.names)
    ]
