"""What the user's own model leaves open: its columns, its classes, its scale and whether it saw these people."""

from collections.abc import Iterator

import numpy as np

from fairdash.analysis.setup.cut_off import which_cut_off
from fairdash.analysis.setup.evidence import CLEARLY, Evidence, Finding, Settled, as_it_is
from fairdash.analysis.setup.meaning import which_outcome
from fairdash.data.dataset import choose_features
from fairdash.data.outcomes import classes_of, obvious_positive
from fairdash.data.values import FILE, ROWS, column, fold_outcome
from fairdash.models.classes import lean
from fairdash.models.exported import Exported
from fairdash.models.foreign import ForeignModel, lacks_names
from fairdash.models.scoring import Scored
from fairdash.models.standalone import model_output, own_positive
from fairdash.prose import counted, listed
from fairdash.questions import Answer, Question, UnansweredError
from fairdash.task import RANKING

ALL_COLUMNS = "all"
"""As the only feature, it stands for every column but the outcome, in the table's order."""
_FAR_OFF = 0.75
"""The outcomes' standard deviations by which the typical prediction may miss the typical outcome."""
_NEARLY_PERFECT = 0.99
_LEAST_OF_EACH_OUTCOME = 30


def all_columns(evidence: Evidence) -> Iterator[Finding]:
    if evidence.settings.features == (ALL_COLUMNS,) and ALL_COLUMNS not in evidence.source.frame:
        yield Settled({"features": _every_column(evidence)})


def _every_column(evidence: Evidence) -> tuple[str, ...]:
    barred = {*evidence.settings.role_columns, FILE, ROWS}
    return tuple(name for name in evidence.source.frame if name not in barred)


def saved_positive(evidence: Evidence) -> Iterator[Finding]:
    """A model of ours selects for the outcome that it was made for, even if that is not the usual yes."""
    model, settings = evidence.source.model, evidence.settings
    if model is None or settings.label is None or settings.positive:
        return
    if settings.label_is_number:
        return
    saved = model.policy.positive if isinstance(model, Exported) else own_positive(model)
    wanted = set(map(fold_outcome, saved))
    classes = classes_of(column(evidence.frame, settings.label, "outcome")).names if saved else ()
    positive = tuple(name for name in classes if fold_outcome(name) in wanted)
    if positive and wanted != {obvious_positive(classes)}:
        yield Settled({"positive": positive}, f"The model was made to select for {listed(positive)}.")


def own_model(evidence: Evidence) -> Iterator[Finding]:
    """The model is tried on a sample of the rows."""
    model, settings = evidence.source.model, evidence.settings
    if model is None:
        return
    if lacks_names(model) and settings.features is None:
        yield _which_columns(evidence, model)
        return
    rows = evidence.sample
    if evidence.source.test is not None:
        rows = evidence.frame[evidence.frame.index >= len(evidence.source.frame)].head(len(rows))
    outcome = evidence.outcome(rows)
    if rows.empty or (settings.label is not None and outcome is None):
        return
    given = {*choose_features(rows, settings), *settings.withheld}
    inputs = tuple(name for name in rows if name in given)
    try:
        scored = model_output(
            model,
            rows,
            outcome,
            task=settings.task,
            positive=settings.selected or settings.positive,
            classes=settings.selected,
            inputs=settings.features or inputs,
        )
    except UnansweredError as error:
        yield from error.questions
        return
    if scored.matched_by_data:
        reason = f"The model's class {listed(scored.classes)} clearly stands for the positive outcome."
        yield Settled({"selected": scored.classes}, reason)
    outcomes = evidence.outcomes(rows)
    if settings.numeric:
        yield from _other_units(evidence, scored.scores, outcomes)
    else:
        yield from _scores(evidence, scored, outcomes, evidence.people(rows))


def _which_columns(evidence: Evidence, model: ForeignModel) -> Question:
    every = _every_column(evidence)
    plain = tuple(
        name for name in every if name not in (*evidence.settings.protected, *evidence.settings.drop)
    )
    answers = [Answer("These, in this order", blank="feature", choices=every)]
    if model.width in (None, len(plain)) and plain != every:
        answers.insert(0, Answer(listed(plain, limit=12), {"feature": list(plain)}))
    if model.width in (None, len(every)):
        answers.insert(
            0, Answer("Every column but the outcome, in the table's order", {"feature": ALL_COLUMNS})
        )
    takes = counted(model.width, "column") if model.width else "columns"
    return Question(
        f'The model "{model.name}" takes {takes} but does not store their names. Which was it fitted on, in which '
        "order?",
        tuple(answers),
    )


def _scores(
    evidence: Evidence, scored: Scored, outcomes: np.ndarray | None, people: np.ndarray
) -> Iterator[Question]:
    settings, scores = evidence.settings, scored.scores
    stated = settings.threshold is not None or settings.task == RANKING or settings.explore
    if not stated and scored.policy is None and (scores.min() < 0 or scores.max() > 1):
        yield which_cut_off("The model's scores", scores.min(), scores.max())
    if outcomes is None:
        return
    if (
        not evidence.confirmed(settings.label)
        and not scored.classes
        and lean(scores, outcomes, people) < -CLEARLY
    ):
        yield which_outcome(evidence, "The model gives lower scores to the people with the positive outcome.")
    unstated = settings.seen_in_training is None and evidence.source.test is None
    if unstated and _fits_nearly_perfectly(scores, outcomes):
        yield Question(
            "The model fits these people's outcomes almost perfectly. Was it trained on them?",
            (Answer("Yes", {"seen": True}), Answer("No, they are new to it", {"seen": False})),
        )


def _fits_nearly_perfectly(scores: np.ndarray, outcomes: np.ndarray) -> bool:
    """Whether some threshold is right for nearly everyone of each outcome."""
    positive, negative = scores[outcomes == 1], scores[outcomes == 0]
    if min(len(positive), len(negative)) < _LEAST_OF_EACH_OUTCOME:
        return False
    return bool(np.quantile(positive, 1 - _NEARLY_PERFECT) > np.quantile(negative, _NEARLY_PERFECT))


def units(evidence: Evidence) -> Iterator[Finding]:
    settings, rows = evidence.settings, evidence.sample
    if settings.score is not None and (predictions := evidence.results(rows)) is not None:
        yield from _other_units(evidence, predictions, evidence.outcomes(rows))


def _other_units(
    evidence: Evidence, predictions: np.ndarray, outcomes: np.ndarray | None
) -> Iterator[Question]:
    """Errors mean nothing between, say, a logarithm and money.

    A stray amount parts only the means, and outcomes that lie in heaps, as claims do at 0, only the medians.
    """
    label = evidence.settings.label
    if (
        outcomes is None
        or label is None
        or evidence.confirmed(label)
        or evidence.confirmed(evidence.settings.score)
    ):
        return
    known = ~np.isnan(predictions + outcomes)
    if known.sum() < 2:
        return
    predicted, actual = np.median(predictions[known]), np.median(outcomes[known])
    spread = np.subtract(*np.quantile(outcomes[known], [0.84, 0.16])) / 2
    apart = min(abs(predicted - actual), abs((predictions - outcomes)[known].mean()))
    if apart > _FAR_OFF * spread > 0:
        yield Question(
            f'The typical prediction is {predicted:.6g}, and the typical "{label}" is {actual:.6g}. Are they in the '
            "same units?",
            (Answer("No, compare the predictions alone", instead_of=("label",)), as_it_is("Yes", label)),
        )
