"""Proxies, and what dropping one does, in sentences and tables."""

import pandas as pd

from fairdash.data.wording import Phrases
from fairdash.diagnosis.features import SHUFFLED_ROWS, ProxyFindings
from fairdash.diagnosis.proxies import MOST_ROWS
from fairdash.metrics.audit import Audit
from fairdash.metrics.rates import Estimate
from fairdash.prose import listed
from fairdash.reports.figures import rate_text, ratio_text
from fairdash.reports.findings import main_criterion

_STRENGTHS = ((0.9, "almost fully"), (0.75, "largely"), (0.6, "partly"), (0.0, "faintly"))


def beats_guessing(auc: Estimate) -> bool:
    return (auc.low or 0) > 0.5


def proxies_headline(found: ProxyFindings, words: Phrases) -> str:
    first = found.features[0]
    if not beats_guessing(found.together):
        return "Taken together, the features were not shown to give away a person's group."
    strength = next(how for least, how in _STRENGTHS if (found.together.value or 0) >= least)
    which = (
        f"The strongest proxy is “{words.column(first.feature)}”."
        if beats_guessing(first.reveals)
        else "None does so alone."
    )
    return f"The features {strength} give away a person's group. {which}"


def proxies_detail(found: ProxyFindings) -> str:
    return (
        f"On held-out people, the features tell a member of a group from a non-member {times_in_100(found.together)}; "
        "a coin would manage 50."
    )


def gap_to_narrow(audit: Audit) -> str:
    """Nothing if there is no gap to tell."""
    criterion = main_criterion(audit)
    if (gap := audit.criteria[criterion].gap) is None:
        return ""
    return f"The gap in {audit.standard.words.name(criterion)} is {audit.task.units.size_text(gap)}."


def times_in_100(auc: Estimate) -> str:
    value, low, high = (100 * (number or 0) for number in (auc.value, auc.low, auc.high))
    return f"{value:.0f} times in 100 (95% interval {low:.0f} to {high:.0f})"


def proxies_cautions(found: ProxyFindings) -> tuple[str, ...]:
    cautions = []
    if found.read_directly:
        cautions.append(
            f"The model is also given {listed(found.read_directly)} itself, so it needs no proxy."
        )
    if found.sampled:
        cautions.append(
            f"What the features reveal was measured on a random sample of about {MOST_ROWS:,} people."
        )
    return tuple(cautions)


PROXY_METHOD = (
    "Reveals: the AUC of guessing the group from this feature alone, on held-out people; 0.5 is a coin and 1 is "
    "certain. A feature with many values, such as a postcode, is read value by value. "
    "Relies: the share of decisions that change, or the average change in an amount, when people get a random "
    "other person's value, on about "
    f"{SHUFFLED_ROWS:,} people at most. Brackets hold 95% intervals."
)


def features_table(found: ProxyFindings, words: Phrases) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Feature": words.column(role.feature),
            "Reveals the group (AUC)": ratio_text(role.reveals),
            "The model relies on it": rate_text(role.reliance) if role.reliance else "needs a model",
        }
        for role in found.features
    )
