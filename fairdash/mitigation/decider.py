"""A candidate or a model file, ready to decide new rows and to be saved with its policy."""

import os
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import score_source
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.judging import scoring_for
from fairdash.files import write_atomically
from fairdash.mitigation.thresholds.policy_file import PolicyFile
from fairdash.models.corrected import Corrected
from fairdash.models.exported import Exported
from fairdash.models.network import Network
from fairdash.models.predictor import Predictor
from fairdash.models.saved_policy import SavedPolicy
from fairdash.models.sources import Thresholded, exported, unwrapped
from fairdash.models.standalone import Decided, decide_rows
from fairdash.storage.models import load_model, model_to_bytes


@dataclass(frozen=True, eq=False)
class Decider(Predictor):
    """A model that decides as its file does, or will once it is saved."""

    @classmethod
    def of(cls, analysis: Analysis, candidate: Candidate) -> "Decider":
        policy, model, rule = (
            PolicyFile.of(analysis, candidate),
            candidate.model,
            candidate.policy.common_rule,
        )
        if model is not None and candidate.policy.own:
            return cls(model if isinstance(model, Exported) else exported(model, policy))
        holds_its_threshold = isinstance(model, Network) and candidate.policy.threshold == model.threshold
        if (
            model is not None
            and holds_its_threshold
            and not (policy.where or policy.missing or policy.one_hot)
        ):
            return cls(model)
        single = rule is not None and not rule.randomized and np.isfinite(rule.thresholds[0])
        chances = scoring_for(analysis.people, candidate).tally.probabilities
        thresholded = Thresholded(
            name=candidate.scorer.name,
            source=score_source(analysis, candidate),
            classes=analysis.usable_rows.class_names if chances else (),
            threshold=rule.thresholds[0] if rule and single else None,
        )
        return cls(exported(thresholded, policy))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, trust: bool = False) -> "Decider":
        """Any model file will do. One without a policy decides as its library does."""
        return cls(load_model(path, trust=trust))

    def to_bytes(self) -> bytes:
        """The model's file, with its policy. Reading it runs no code."""
        return model_to_bytes(self.model)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.to_bytes())

    @property
    def policy(self) -> SavedPolicy | None:
        return self.model.policy if isinstance(self.model, Exported) else None

    @property
    def missing(self) -> tuple[str, ...]:
        """The marks for a missing value with which its own table was read."""
        return self.policy.missing if self.policy else ()

    @property
    def randomized(self) -> bool:
        return self.policy is not None and self.policy.policy.randomized

    @property
    def corrected(self) -> bool:
        """Whether its scores were moved by a guess of the group, and so are no longer probabilities."""
        return isinstance(unwrapped(self.model), Corrected)

    def decide(
        self, frame: pd.DataFrame, *, positive: tuple[str, ...] = (), id: str | None = None
    ) -> Decided:
        """`id` names the column that a lottery's draws are tied to."""
        return decide_rows(self.model, frame, positive=positive, id=id)

    def columns(self, decided: Decided) -> dict[str, np.ndarray]:
        """What is added to the rows."""
        added = {"score": decided.scores, "decision": decided.decisions.astype(int)}
        return added | {"chance": decided.chances} if self.randomized else added
