"""What set-up understood, read back in a sentence with counts before anything is run."""

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.wording import Phrases, phrases
from fairdash.metrics.decisions import chances
from fairdash.prose import counted, sentences
from fairdash.settings import Settings
from fairdash.task import AMOUNTS, DECISIONS, RANKING


def read_back(analysis: Analysis) -> str:
    """Such as "Of 3,000 applicants, 1,790 were approved, which is good for them.", for the system as set up."""
    return sentences(_OF_SYSTEM[analysis.task](analysis), _cases(analysis.scoring.all_rows))


def _cases(data: Dataset) -> str | None:
    if data.cases is None:
        return None
    return f"They are versions of {counted(data.cases.count, 'case')}, each compared with itself."


def training_read_back(data: Dataset, settings: Settings) -> str:
    """For a model that has yet to be trained on these people."""
    features = ", ".join(data.features[:20]) or "nothing"
    return _OF_TRAINING[settings.task](
        data, settings, f"{features} and more" if data.features[20:] else features
    )


def _everyone(data: Dataset, words: Phrases) -> str:
    return f"{data.people:,.0f} {'rows' if data.cases else words.people}"


def _amounts(analysis: Analysis) -> str:
    all_rows, words = analysis.scoring.all_rows, analysis.standard.words
    assert all_rows.scores is not None
    median = np.quantile(all_rows.scores, 0.5, weights=all_rows.mass, method="inverted_cdf")
    shown = f"{median:,.0f}" if abs(median) >= 100 else f"{median:.3g}"
    people = _everyone(all_rows, words)
    return f"The median {words.prediction} of {people} is {shown}. More is {_effect(analysis.settings)}."


def _decisions(analysis: Analysis) -> str:
    all_rows, policy = analysis.scoring.all_rows, analysis.policy
    settings, words = analysis.settings, analysis.standard.words
    assert all_rows.scores is not None
    people, selected = _everyone(all_rows, words), all_rows.heads @ chances(all_rows, policy)
    lines = [f"Of {people}, {selected:,.0f} {words.were_selected}, which is {_effect(settings)}."]
    if analysis.has_scores:
        low, high = np.min(all_rows.scores), np.max(all_rows.scores)
        role = "is only a trial cut-off" if settings.explore else "decides"
        lines.append(f"The scores run from {low:.3g} to {high:.3g}. {policy.text} {role}.")
    return sentences(*lines, _outcomes(analysis.scoring.rows_with_outcome, settings))


def _learning_amounts(data: Dataset, settings: Settings, features: str) -> str:
    words = phrases(settings)
    target = f"the {words.outcome} of {data.people:,.0f} {words.people}"
    return f"A model will learn {target} from {features}. More is {_effect(settings)}."


def _learning_decisions(data: Dataset, settings: Settings, features: str) -> str:
    return (
        f"{_outcomes(data, settings)} A model will learn to tell who, from {features}. Being "
        f"{phrases(settings).selected} by it is {_effect(settings)}."
    )


_OF_SYSTEM = {DECISIONS: _decisions, RANKING: _decisions, AMOUNTS: _amounts}
_OF_TRAINING = {DECISIONS: _learning_decisions, RANKING: _learning_decisions, AMOUNTS: _learning_amounts}


def _outcomes(data: Dataset, settings: Settings) -> str:
    if data.labels is None:
        return ""
    words = phrases(settings)
    positive = data.heads @ data.labels
    return f"Of {data.people:,.0f} {words.people} with a known outcome, {positive:,.0f} {words.outcome}."


def _effect(settings: Settings) -> str:
    return "bad for them" if settings.adverse else "good for them"
