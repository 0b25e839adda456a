"""Which outcome each of a model's output columns stands for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.data.outcomes import obvious_positive
from fairdash.data.values import fold_outcome
from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.questions import Question, UnansweredError, choosing

BEYOND_DOUBT = 4.0
"""The standard errors by which a class's probability must follow an outcome for the two to be matched unasked."""


@dataclass(frozen=True)
class NamedClasses:
    """A model's classes, matched with the table's outcomes.

    Each output column's outcome as the table spells it, and whether it is `positive`.

    `by_data` says that nothing but the people's outcomes showed which is which.
    """

    names: list[str]
    positive: list[bool]
    notes: tuple[str, ...] = ()
    by_data: bool = False


def name_classes(
    classes: Sequence[str],
    probabilities: np.ndarray,
    *,
    positive: Sequence[str],
    label_values: Sequence[str],
    labels: np.ndarray | None,
    selected: Sequence[str] = (),
    foreign: bool = True,
) -> NamedClasses:
    """Match a model's classes with the outcomes. `selected` are those of its classes that were said to be positive.

    Only a `foreign` model may have numbered the outcomes either way round.
    """
    if not positive:
        if (obvious := obvious_positive(classes)) is None:
            raise _which_class(
                f"The model predicts {listed(classes)}. Which counts as selected?", classes, "positive"
            )
        positive = (obvious,)
    values = {fold_outcome(value): value for value in label_values or positive}
    wanted = {fold_outcome(value) for value in positive}
    folded = [fold_outcome(name) for name in classes]
    numbered = folded == [str(position) for position in range(len(folded))]
    # Classes 0 and 1 beside outcomes 1 and 2 share a "1" that need not mean the same.
    if wanted & set(folded) and (not numbered or set(values) <= set(folded) or set(folded) <= set(values)):
        unknown = [value for key, value in values.items() if key not in folded]
        notes = (f"The model never predicts {listed(unknown)}.",) if unknown else ()
        names = [values.get(key, name) for key, name in zip(folded, classes, strict=True)]
        return NamedClasses(names, [key in wanted for key in folded], notes)

    rest = " or ".join(value for value in label_values if fold_outcome(value) not in wanted) or "other"

    def named(chosen: list[bool], *, by_data: bool = False) -> NamedClasses:
        names = [" or ".join(positive) if is_positive else rest for is_positive in chosen]
        if in_order and chosen == [fold_outcome(name) in wanted for name in in_order]:
            names = in_order
        return NamedClasses(names, chosen, by_data=by_data)

    in_order = _encoder_order(label_values) if numbered and len(classes) == len(label_values) else []
    stated = set(map(fold_outcome, selected))
    if stated and stated < set(folded):
        return named([key in stated for key in folded])
    if len(classes) == 2 and (yes := obvious_positive(classes)) is not None:
        is_yes = [key == yes for key in folded]
        is_no = [not one for one in is_yes]
        if (said_yes := obvious_positive(label_values or positive)) is not None:
            return named(is_yes if said_yes in wanted else is_no)
        readings = [is_yes, is_no]
    elif in_order:
        readings = [[fold_outcome(name) in wanted for name in in_order]]
    else:
        raise InputError(
            f"The model predicts {listed(classes)}, but the outcomes are {listed(values.values())}. "
            "Choose the outcome column that it was fitted on, or spell the outcomes as the model does."
        )
    for chosen in readings:
        if lean(probabilities[:, chosen].sum(axis=1), labels) > BEYOND_DOUBT:
            return named(chosen, by_data=foreign)
    if not foreign:
        return named(readings[0])
    raise _which_class(
        f"The model's classes are {listed(classes)}, and the outcomes do not show which stands for "
        f"{listed(positive)}. Which does?",
        classes,
        "selected",
    )


def _which_class(text: str, classes: Sequence[str], option: str) -> UnansweredError:
    return UnansweredError(Question(text, choosing(option, classes)))


def lean(scores: np.ndarray | None, labels: np.ndarray | None, people: np.ndarray | None = None) -> float:
    """By how many standard errors people with the label 1 have a higher mean score than those with 0.

    This is the correlation times the root of the number of people, which stays finite where the two agree fully.
    """
    if scores is None or labels is None:
        return 0.0
    labels = labels.astype(float)
    known = np.isfinite(scores + labels)
    weights = np.ones(known.sum()) if people is None else people[known]
    if known.sum() < 2 or np.ptp(scores[known]) == 0 or np.ptp(labels[known]) == 0:
        return 0.0
    (variance, covariance), (_, label_variance) = np.cov(
        scores[known], labels[known], aweights=weights, ddof=0
    )
    return float(covariance / (variance * label_variance) ** 0.5 * weights.sum() ** 0.5)


def _encoder_order(values: Sequence[str]) -> list[str]:
    """As scikit-learn's LabelEncoder numbers them."""
    try:
        return sorted(values, key=float)
    except ValueError:
        return sorted(values)
