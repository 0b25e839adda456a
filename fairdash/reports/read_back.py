"""What set-up understood, read back in a sentence with counts before anything is run."""

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.wording import phrases
from fairdash.metrics.decisions import chances
from fairdash.settings import Settings


def read_back(analysis: Analysis) -> str:
    """Such as "Of 3,000 applicants, 1,790 were approved, which is good for them.", for the system as set up."""
    everyone, policy = analysis.scoring.everyone, analysis.policy
    settings, words = analysis.settings, analysis.standard.words
    assert everyone.scores is not None
    people = f"{everyone.people:,.0f} {words.people}"
    if analysis.numeric:
        median = np.quantile(everyone.scores, 0.5, weights=everyone.mass, method="inverted_cdf")
        shown = f"{median:,.0f}" if abs(median) >= 100 else f"{median:.3g}"
        return f"The median {words.prediction} of {people} is {shown}. More is {_effect(settings)}."
    selected = f"{everyone.heads @ chances(everyone, policy):,.0f}"
    sentences = [f"Of {people}, {selected} {words.were_selected}, which is {_effect(settings)}."]
    if analysis.has_scores:
        low, high = np.min(everyone.scores), np.max(everyone.scores)
        role = "is only a trial cut-off" if settings.explore else "decides"
        sentences.append(f"The scores run from {low:.3g} to {high:.3g}. {policy.text} {role}.")
    return " ".join([*sentences, _outcomes(analysis.scoring.judged, settings)]).strip()


def training_read_back(data: Dataset, settings: Settings) -> str:
    """For a model that has yet to be trained on these people."""
    words = phrases(settings)
    features = ", ".join(data.features[:20]) + (" and more" if len(data.features) > 20 else "")
    if settings.numeric:
        target = f"the {words.outcome} of {data.people:,.0f} {words.people}"
        return f"A model will learn {target} from {features or 'nothing'}. More is {_effect(settings)}."
    return (
        f"{_outcomes(data, settings)} A model will learn to tell who, from {features or 'nothing'}. Being "
        f"{words.selected} by it is {_effect(settings)}."
    )


def _outcomes(data: Dataset, settings: Settings) -> str:
    if data.labels is None:
        return ""
    words = phrases(settings)
    positive = data.heads @ data.labels
    return f"Of {data.people:,.0f} {words.people} with a known outcome, {positive:,.0f} {words.outcome}."


def _effect(settings: Settings) -> str:
    return "bad for them" if settings.adverse else "good for them"
