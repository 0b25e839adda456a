"""How a model decides by itself. Audits, the commands, Python and the page all come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.outcomes import Outcome
from fairdash.data.recoding import recoded
from fairdash.data.values import as_numbers, column, fold_outcome
from fairdash.errors import InputError
from fairdash.jobs.progress import Progress
from fairdash.models.base import Model
from fairdash.models.blanked import Blanked
from fairdash.models.builtin import TrainedModel
from fairdash.models.corrected import Corrected
from fairdash.models.deciding import USUAL_THRESHOLD, refuse_unreadable
from fairdash.models.exported import Exported, without_policy
from fairdash.models.foreign import ForeignModel
from fairdash.models.inputs import model_input
from fairdash.models.network import Network
from fairdash.models.saved_policy import SavedPolicy
from fairdash.models.scale import Scale
from fairdash.models.scoring import Scored, predict_amounts, score
from fairdash.models.sources import ColumnScores, ModelScores, Thresholded, unwrapped
from fairdash.policy import OWN, Rule, ThresholdPolicy
from fairdash.task import AMOUNTS, Task


@dataclass(frozen=True)
class Decided:
    """New rows' scores, their `chances` of being selected and the `decisions` drawn: 1, 0, or NaN with no score.

    `classes` are as in `Scored`. `threshold` is the one for everyone, if that is how they were decided.
    """

    scores: np.ndarray
    chances: np.ndarray
    decisions: np.ndarray
    notes: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    threshold: float | None = None

    @property
    def drawn(self) -> int:
        """How many rows a lottery decided."""
        return int(((self.chances > 0) & (self.chances < 1)).sum())

    def to_frame(self, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(
            {"decision": pd.array(self.decisions, dtype="Int64"), "chance": self.chances}, index
        )


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """A user's frame, numbered from 0."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data is a {type(frame).__name__}. Pass a DataFrame.")
    if frame.empty:
        raise InputError("The table has no rows. Choose one with at least one person.")
    return frame.rename(columns=str).reset_index(drop=True)


def decide_rows(
    model: Model, frame: pd.DataFrame, *, positive: tuple[str, ...] = (), id: str | None = None
) -> Decided:
    """Decide new rows as the model does. `positive` names a class for a model that was saved without one."""
    rows = _numbered(frame)
    if not isinstance(model, Exported):
        notes = _check_corrected_scale(model, rows)
        scored = score(model, rows, positive=positive or own_positive(model), label_values=model.classes)
        notes = (*scored.notes, *notes, *_unfamiliar(model, rows))
    elif positive:
        raise InputError(
            f'"{model.name}" was saved with its positive outcome. Name none here.', option="positive"
        )
    else:
        prepared, notes = _admitted(model, rows)
        scored = _under_policy(model, prepared)
        notes = (*notes, *_unfamiliar(model.model, prepared))
    threshold = None if scored.decisions is not None else _threshold_of(model, scored)
    chances = (scored.scores >= threshold).astype(float) if scored.decisions is None else scored.decisions
    refuse_unreadable(model.name, chances, np.ones(len(rows)))
    decisions = chances
    if isinstance(model, Exported):
        decisions = model.policy.drawn(rows, chances, id=id, index=frame.index)
    return Decided(scored.scores, chances, decisions, tuple(dict.fromkeys(notes)), scored.classes, threshold)


def decide_column(policy: SavedPolicy, frame: pd.DataFrame, name: str, *, id: str | None = None) -> Decided:
    """Decide new rows by the scores in one of their columns. A row with no score gets no decision."""
    if policy.approximate:
        raise _needs_its_model(policy)
    rows = _numbered(frame)
    prepared = policy.prepared(rows)
    scores = pd.Series(as_numbers(recoded(column(prepared, name, "score"), policy.merges.get(name)), "score"))
    notes, scored = policy.check_scale(scores, f'those in "{name}"'), scores.notna().to_numpy()
    policy.refuse_outsiders(prepared[scored])
    chances = np.where(scored, policy.chances(prepared, scores.to_numpy()), np.nan)
    return Decided(scores.to_numpy(), chances, policy.drawn(rows, chances, id=id, index=frame.index), notes)


def model_output(
    model: Model,
    frame: pd.DataFrame,
    outcome: Outcome | None,
    *,
    task: Task,
    positive: tuple[str, ...],
    classes: tuple[str, ...],
    inputs: Sequence[str],
    progress: Progress | None = None,
) -> Scored:
    """The model's amounts or scores for an analysis's rows. It is never shown their outcome.

    `positive` serves where there is no outcome. `classes` are the model's own positive ones, if they are known.
    A lottery is not drawn: each row's decision is its chance.
    """
    if outcome is not None:
        if outcome.column in model.features:
            raise InputError(
                f'The model "{model.name}" reads "{outcome.column}", which is the outcome that it is judged by. '
                "Choose another outcome, or none."
            )
        frame = frame.drop(columns=[outcome.column], errors="ignore")
    if task == AMOUNTS:
        return predict_amounts(model, frame, features=inputs, progress=progress)
    positive = outcome.positive if outcome else positive or own_positive(model)
    labels = outcome.as_numbers if outcome and len(outcome.codes) == len(frame) else None
    values = outcome.classes if outcome else ()
    if not isinstance(model, Exported):
        notes = _check_corrected_scale(model, frame)
    else:
        frame, notes = _admitted(model, frame)
        inputs = model.policy.features
        if {*map(fold_outcome, positive)} == {*map(fold_outcome, model.policy.positive)}:
            classes = classes or model.positive
    scored = score(
        without_policy(model),
        frame,
        positive=positive,
        label_values=values,
        labels=labels,
        selected=classes,
        features=inputs,
        progress=progress,
    )
    if isinstance(model, Exported) and not _decides_alone(model):
        scored = _audited_under_policy(model, frame, scored)
    return replace(scored, notes=(*scored.notes, *notes))


def own_positive(model: Model) -> tuple[str, ...]:
    """The classes that a model of ours was made to select. Another library's does not say."""
    if isinstance(model, Exported | TrainedModel):
        return model.positive
    return model.classes[1:] if isinstance(model, Thresholded | Corrected | Network | Blanked) else ()


def _threshold_of(model: Model, scored: Scored) -> float:
    if scored.policy is not None and scored.policy.threshold is not None:
        return scored.policy.threshold
    if scored.classes and isinstance(model, TrainedModel | ForeignModel):
        return USUAL_THRESHOLD
    raise InputError(
        f'The model "{model.name}" gives scores, but has no threshold of its own. Export a policy for it, '
        "and use fairdash apply."
    )


def _admitted(model: Exported, frame: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The rows ready for the model, and notes. Rows or scores that its policy is not meant for are refused."""
    policy, inner = model.policy, unwrapped(model)
    rows = policy.prepared(frame)
    policy.refuse_outsiders(rows)
    source = inner.source if isinstance(inner, Thresholded | Corrected) else None
    if not isinstance(source, ColumnScores) or source.column not in rows:
        return rows, ()
    rows = rows.assign(**{source.column: recoded(rows[source.column], policy.merges.get(source.column))})
    if isinstance(inner, Corrected) or source.decisions is not None:
        return rows, _check_corrected_scale(inner, rows)
    return rows, policy.check_scale(pd.Series(source.of(rows), rows.index), f'those in "{source.column}"')


def _check_corrected_scale(model: Model, rows: pd.DataFrame) -> tuple[str, ...]:
    """A correction takes any score beyond its knots as the nearest, so another scale would pass unseen."""
    if not isinstance(model, Corrected) or not isinstance(source := model.source, ColumnScores):
        return ()
    if source.decisions is not None or source.column not in rows:
        return ()
    scores = pd.Series(source.of(rows), rows.index)
    return Scale(model.knots[0], model.knots[-1]).check(scores, f'those in "{source.column}"')


def _decides_alone(model: Exported) -> bool:
    """Whether the policy only restates how the model decides."""
    inner, policy = model.model, model.policy
    threshold = inner.threshold if isinstance(inner, Thresholded) else None
    return policy.own or (threshold is not None and policy.policy.common_rule == Rule((threshold,)))


def policy_scores(model: Exported, rows: pd.DataFrame) -> Scored:
    """The scores that the policy cuts."""
    return score(model.model, rows, positive=model.positive, label_values=(), features=model.policy.features)


def _under_policy(model: Exported, rows: pd.DataFrame) -> Scored:
    scored, policy = policy_scores(model, rows), model.policy
    if policy.own and scored.decisions is not None:
        return scored
    if policy.approximate:
        raise _needs_its_model(policy)
    rule = policy.policy.common_rule
    if rule is not None and not rule.randomized:
        return replace(scored, decisions=None, policy=ThresholdPolicy.single(rule.thresholds[0]))
    return replace(scored, decisions=policy.chances(rows, scored.scores))


def _needs_its_model(policy: SavedPolicy) -> InputError:
    return InputError(
        f'This policy is the own decisions of the model "{policy.model}", which no threshold on a score gives. '
        "Give that model.",
        option="model",
    )


def _audited_under_policy(model: Exported, rows: pd.DataFrame, scored: Scored) -> Scored:
    """The policy's decisions as the model's own. Where the other outcome is the positive one, they turn round."""
    turned = bool(scored.classes) and scored.classes != model.positive
    chances = model.policy.chances(rows, (policy_scores(model, rows) if turned else scored).scores)
    chances = 1 - chances if turned else chances
    start = float(np.quantile(scored.scores, 1 - chances.mean(), method="higher"))
    policy = ThresholdPolicy(model.policy.policy.rules, OWN, start, own=True, approximate=True)
    return replace(scored, decisions=chances, policy=policy, predicted=None)


def _unfamiliar(model: Model, rows: pd.DataFrame) -> tuple[str, ...]:
    """Warnings about values that the innermost model has never seen."""
    while isinstance(model, Thresholded | Corrected) and isinstance(model.source, ModelScores):
        model = model.source.model
    if isinstance(model, Blanked):
        rows, model = rows.assign(**model.constants), model.model
    if not model.features:
        return ()
    table, notes = model_input(model, rows, ())
    return model.encoding.unfamiliar(table) if isinstance(model, Network) else tuple(notes)
