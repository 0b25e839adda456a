"""A candidate made ready for new rows, and its file: a model that carries its own threshold."""

import os
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import score_source
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.judging import scoring_for
from fairdash.errors import InputError
from fairdash.files import write_atomically
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.base import Model
from fairdash.models.blanked import Blanked
from fairdash.models.corrected import Corrected
from fairdash.models.deciding import stated_threshold
from fairdash.models.inputs import model_input
from fairdash.models.network import Network
from fairdash.models.scoring import Scored, score
from fairdash.models.sources import ModelScores, Thresholded, unwrapped
from fairdash.models.standalone import decide_rows
from fairdash.storage.models import ModelFile, load_model_file

_SCORE = "fairdash score"


@dataclass(frozen=True, eq=False)
class Decider:
    """The `model` decides by itself, unless the `policy` that it was exported with differs by group."""

    model: Model
    policy: PolicyFile | None = None

    @classmethod
    def of(cls, analysis: Analysis, candidate: Candidate) -> "Decider":
        policy, rule = PolicyFile.of(analysis.trying(candidate)), candidate.policy.common_rule
        if candidate.model is not None and candidate.policy.approximate:
            return cls(candidate.model, policy)
        single = rule is not None and not rule.randomized and np.isfinite(rule.thresholds[0])
        chances = scoring_for(analysis.people, candidate).tally.probabilities
        model = Thresholded(
            name=candidate.scorer.name,
            source=score_source(analysis, candidate),
            classes=analysis.data.class_names if chances else (),
            threshold=rule.thresholds[0] if rule and single else None,
        )
        return cls(model, policy)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trust: bool = False) -> "Decider":
        """Any model file will do. One without a policy decides as its library does."""
        file = load_model_file(path, trust=trust)
        return cls(file.model, None if file.policy is None else PolicyFile.from_dict(file.policy))

    def to_bytes(self) -> bytes:
        """The model's file, with the policy's as its key `policy`. Reading it runs no code."""
        return ModelFile(self.model, None if self.policy is None else self.policy.to_dict()).to_bytes()

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.to_bytes())

    @property
    def missing(self) -> tuple[str, ...]:
        """The marks for a missing value with which its own table was read."""
        return self.policy.missing if self.policy else ()

    @property
    def corrected(self) -> bool:
        """Whether its scores were moved by a guess of the group, and so are no longer probabilities."""
        return isinstance(unwrapped(self.model), Corrected)

    def decide(self, frame: pd.DataFrame, *, positive: tuple[str, ...] = ()) -> tuple[Scored, np.ndarray]:
        """The scores with any warnings, and each row's decision, 0 or 1."""
        model, policy, rows = self.model, self.policy, frame.rename(columns=str).reset_index(drop=True)
        if rows.empty:
            raise InputError("The table has no rows. Choose one with at least one person.")
        if policy is None:
            return decide_rows(model, rows, positive=positive)
        if positive:
            raise InputError(f'"{model.name}" was saved with its positive outcome. Leave out --positive.')
        if policy.approximate or stated_threshold(model) is not None:
            scored, selected = decide_rows(
                model, rows, positive=policy.model_classes if policy.approximate else ()
            )
            return replace(scored, notes=_unfamiliar(model, rows)), selected
        scored = score(model, rows, positive=model.classes[1:], label_values=model.classes)
        decided, doubts = policy.decide(
            rows.assign(**{_SCORE: scored.scores}), score=_SCORE, model=None, id=None
        )
        notes = (*_unfamiliar(model, rows), *doubts)
        return replace(scored, notes=notes, policy=policy.policy), decided["decision"].to_numpy(dtype=int)


def _unfamiliar(model: Model, rows: pd.DataFrame) -> tuple[str, ...]:
    """Warnings about values that the innermost model has never seen."""
    while isinstance(model, Thresholded | Corrected) and isinstance(model.source, ModelScores):
        model = model.source.model
    if isinstance(model, Blanked):
        rows, model = rows.assign(**model.constants), model.model
    if isinstance(model, Network):
        return model.encoding.unfamiliar(rows)
    return tuple(model_input(model, rows, ())[1]) if model.features else ()
