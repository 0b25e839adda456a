"""A candidate made ready for new rows, and its file: a model that carries its own threshold."""

import json
import os
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.judging import scoring_for
from fairdash.errors import InputError
from fairdash.files import read_bytes, write_atomically
from fairdash.mitigation.alternatives.reading import score_source
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.base import Model
from fairdash.models.builtin import TrainedModel
from fairdash.models.deciding import USUAL_THRESHOLD, stated_threshold
from fairdash.models.loading import load_model
from fairdash.models.network import Network
from fairdash.models.scoring import score
from fairdash.models.sources import ModelScores, Thresholded
from fairdash.models.storing import EXTENSION, model_to_bytes

_SCORE = "fairdash score"


@dataclass(frozen=True, eq=False)
class Decider:
    """The `model` decides by itself, unless the `policy` that it was exported with differs by group."""

    model: Model
    policy: PolicyFile | None = None

    @classmethod
    def of(cls, analysis: Analysis, candidate: Candidate) -> "Decider":
        rule, tally = candidate.policy.common_rule, scoring_for(analysis.people, candidate).tally
        single = rule is not None and not rule.randomized and np.isfinite(rule.thresholds[0])
        model = Thresholded(
            name=candidate.scorer.name,
            source=score_source(analysis, candidate),
            classes=analysis.data.class_names if tally.probabilities else (),
            threshold=rule.thresholds[0] if rule and single else None,
        )
        return cls(model, PolicyFile.of(analysis.trying(candidate)))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trust: bool = False) -> "Decider":
        model = load_model(path, trust=trust)
        policy = json.loads(read_bytes(path)).get("policy") if isinstance(model, Thresholded) else None
        return cls(model, policy and PolicyFile.from_json(json.dumps(policy)))

    def to_bytes(self) -> bytes:
        """The model's file, with the policy's as its key `policy`. Reading it runs no code."""
        document = json.loads(model_to_bytes(self.model))
        policy = {"policy": self.policy.to_dict()} if self.policy else {}
        return json.dumps(document | policy, ensure_ascii=False).encode()

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.to_bytes())

    @property
    def missing(self) -> tuple[str, ...]:
        """The marks for a missing value with which its own table was read."""
        return self.policy.missing if self.policy else ()

    @property
    def positive(self) -> tuple[str, ...]:
        """The classes whose probability is the score."""
        return self.model.positive if isinstance(self.model, TrainedModel) else self.model.classes[1:]

    def decide(self, frame: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
        """Each row's `score` and `decision` (1 or 0) with the frame's index, and any warnings."""
        model, rows = self.model, frame.rename(columns=str).reset_index(drop=True)
        if rows.empty:
            raise InputError("The table has no rows. Choose one with at least one person.")
        if len(model.classes) > 2 and not isinstance(model, TrainedModel):
            raise InputError(
                f'The model "{model.name}" has more than two classes. Open it in the dashboard, choose the '
                f"positive ones, and download it as a {EXTENSION} file."
            )
        scored = score(model, rows, positive=self.positive, label_values=model.classes)
        notes = (*scored.notes, *_unfamiliar(model, rows))
        if self.policy is not None and stated_threshold(model) is None:
            with_scores = rows.assign(**{_SCORE: scored.scores})
            decided, doubts = self.policy.decide(with_scores, score=_SCORE, model=None, id=None)
            selected, notes = decided["decision"].to_numpy(dtype=int), (*notes, *doubts)
        else:
            selected = scored.own.selected if scored.own else scored.scores >= USUAL_THRESHOLD
        return pd.DataFrame({"score": scored.scores, "decision": selected.astype(int)}, frame.index), notes


def _unfamiliar(model: Model, rows: pd.DataFrame) -> tuple[str, ...]:
    if isinstance(model, Thresholded) and isinstance(model.source, ModelScores):
        model = model.source.model
    return model.encoding.unfamiliar(rows) if isinstance(model, Network) else ()
