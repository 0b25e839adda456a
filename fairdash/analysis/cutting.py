"""From an analysis of amounts to one of a yes or no, and back."""

from dataclasses import replace

from fairdash.analysis.analysis import Analysis
from fairdash.data.result_kind import for_task
from fairdash.errors import InputError
from fairdash.task import AMOUNTS, DECISIONS


def default_cutoff(analysis: Analysis) -> float:
    """The median prediction, as a round number."""
    low, high = analysis.tally.score_range
    median = analysis.tally.median
    rounded = (float(f"{median:.{digits}g}") for digits in range(2, 16))
    return next((cut for cut in rounded if abs(cut - median) <= (high - low) / 200), median)


def cut_in_two(analysis: Analysis, at: float) -> Analysis:
    """An amount of `at` or more is a yes, as a prediction and as an outcome. A built-in model is trained anew."""
    settings = for_task(analysis.settings, DECISIONS)
    trains = settings.builtin is not None
    low, high = analysis.scoring.tally.score_range
    if not (trains or low < at <= high):
        raise InputError(
            f"A cut at {at:g} leaves everyone on one side. Choose one above {low:g} and up to {high:g}."
        )
    cut = replace(settings, label_cut=at if settings.label else None, threshold=None if trains else at)
    return analysis.changed(analysis.source, cut)


def restore_regression(analysis: Analysis, amounts: Analysis) -> Analysis:
    """Back to the `amounts` that were cut, keeping what else has changed since."""
    old, plain = amounts.settings, for_task(analysis.settings, AMOUNTS)
    names = ("label", "score", "features", "drop", "other_outcome", "lead_with", "wording")
    return analysis.changed(analysis.source, replace(plain, **{name: getattr(old, name) for name in names}))
