"""Which outcome each of a model's output columns stands for."""

from collections.abc import Sequence

import numpy as np

from fairdash.data.outcomes import obvious_positive
from fairdash.data.values import fold_outcome
from fairdash.errors import InputError, listed

# How many standard errors the scores must point the wrong way before an assumption is turned round.
_CLEARLY = 3.0


def name_classes(
    classes: Sequence[str],
    probabilities: np.ndarray,
    *,
    positive: Sequence[str],
    label_values: Sequence[str],
    labels: np.ndarray | None,
) -> tuple[list[str], list[bool], list[str]]:
    """Each column's outcome as the table spells it, whether it is positive, and what had to be assumed."""
    if not positive:
        if (obvious := obvious_positive(classes)) is None:
            raise InputError(
                f"The model predicts {listed(classes)}. Choose which is the positive outcome "
                f'(--positive "{classes[-1]}").'
            )
        positive = (obvious,)
    values = {fold_outcome(value): value for value in label_values or positive}
    wanted = {fold_outcome(value) for value in positive}
    folded = [fold_outcome(name) for name in classes]
    numbered = folded == [str(position) for position in range(len(folded))]
    # Classes 0 and 1 beside outcomes 1 and 2 share a "1" that need not mean the same.
    if wanted & set(folded) and (not numbered or set(values) <= set(folded) or set(folded) <= set(values)):
        notes = []
        if unknown := [value for key, value in values.items() if key not in folded]:
            notes.append(f"The model never predicts {listed(unknown)}.")
        names = [values.get(key, name) for key, name in zip(folded, classes, strict=True)]
        return names, [key in wanted for key in folded], notes
    if len(classes) == 2 and (yes := obvious_positive(classes)) is not None:
        return _two_classes(classes, folded.index(yes), probabilities, positive, label_values, labels)
    if numbered and len(classes) == len(values):
        names = _encoder_order(label_values)
        pairs = ", ".join(f'{position} as "{name}"' for position, name in enumerate(names))
        note = f"The model's classes are numbered. They are taken in sorted order: {pairs}."
        return names, [fold_outcome(name) in wanted for name in names], [note]
    raise InputError(
        f"The model predicts {listed(classes)}, but the outcomes are {listed(values.values())}. "
        "Choose the outcome column that it was fitted on, or spell the outcomes as the model does."
    )


def _two_classes(
    classes: Sequence[str],
    yes: int,
    probabilities: np.ndarray,
    positive: Sequence[str],
    label_values: Sequence[str],
    labels: np.ndarray | None,
) -> tuple[list[str], list[bool], list[str]]:
    wanted = {fold_outcome(value) for value in positive}
    rest = " or ".join(value for value in label_values if fold_outcome(value) not in wanted) or "other"
    said_yes = obvious_positive(label_values or positive)
    notes = []
    if said_yes is not None:
        chosen = yes if said_yes in wanted else 1 - yes
    else:
        turned = labels is not None and points_away(probabilities[:, yes], labels)
        chosen = 1 - yes if turned else yes
        reason = "because its probability is clearly higher for those people" if turned else "as is usual"
        notes.append(
            f"The model's classes are {listed(classes)}, which are not the table's outcomes. "
            f'Class "{classes[chosen]}" is taken to mean {listed(positive)}, {reason}. '
            "Check this against how the model was fitted."
        )
    names = [" or ".join(positive) if column == chosen else rest for column in range(2)]
    return names, [column == chosen for column in range(2)], notes


def points_away(scores: np.ndarray, labels: np.ndarray) -> bool:
    """Whether people with the positive outcome clearly have the lower scores."""
    scored = np.isfinite(scores)
    high, low = scores[scored & (labels == 1)], scores[scored & (labels == 0)]
    if min(len(high), len(low)) < 2:
        return False
    error = np.sqrt(high.var(ddof=1) / len(high) + low.var(ddof=1) / len(low))
    return bool(low.mean() - high.mean() > _CLEARLY * error + 1e-12)


def _encoder_order(values: Sequence[str]) -> list[str]:
    """As scikit-learn's LabelEncoder numbers them."""
    try:
        return sorted(values, key=float)
    except ValueError:
        return sorted(values)
