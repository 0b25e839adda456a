"""An analysis's policy as a versioned JSON file, to be applied to new rows."""

import os
import warnings
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attribute_use import score_source
from fairdash.analysis.candidate import Candidate, ScoreColumn
from fairdash.analysis.judging import scoring_for
from fairdash.data.dates import holds_dates
from fairdash.data.values import FILE, fold_outcome
from fairdash.data.vocabulary import BIRTHS
from fairdash.errors import InputError
from fairdash.files import write_atomically
from fairdash.models.base import Model
from fairdash.models.exported import Exported, without_policy
from fairdash.models.saved_policy import GroupRule, SavedPolicy
from fairdash.models.scale import Scale
from fairdash.models.specimen import Specimen
from fairdash.models.standalone import Decided, decide_column, decide_rows, policy_scores
from fairdash.settings import Condition
from fairdash.storage.models import given_model
from fairdash.storage.policy import POLICY, policy_content, policy_in


@dataclass(frozen=True, kw_only=True)
class PolicyFile(SavedPolicy):
    """A policy apart from its model, which makes sure that it is given the scores that it was set on."""

    @classmethod
    def of(cls, analysis: Analysis, candidate: Candidate | None = None) -> Self:
        """The candidate's, or else the current one's."""
        analysis.task.require_threshold("A policy for new rows")
        candidate = candidate or analysis.current
        model, scorer, policy = candidate.model, candidate.scorer, candidate.policy
        if isinstance(model, Exported) and policy.own:
            return cls.copy_of(model.policy)
        settings, data = analysis.settings, analysis.usable_rows
        scoring = scoring_for(analysis.people, candidate)
        tally, where = scoring.tally, _fitted_where(analysis, candidate)
        columns, scale = tally.columns, Scale.of((scoring.unfocused or scoring).tally.pooled)
        recoded = {*columns, settings.score, settings.prediction, *(test.column for test in where)}
        source = None if model is None else score_source(analysis, candidate)
        return cls(
            name=policy.name,
            protected=columns,
            rules=tuple(
                GroupRule(dict(zip(columns, key, strict=True)), rule.thresholds, rule.chances)
                for key, rule in zip(tally.keys, tally.rules(policy), strict=True)
            ),
            score=scorer.column if isinstance(scorer, ScoreColumn) else None,
            model=model.name if model else None,
            features=source.features if source else (),
            positive=data.positive,
            model_classes=scoring.rows_with_outcome.model_classes,
            specimen=Specimen.of(source.of, scoring.rows_with_outcome.frame[list(source.features)])
            if source
            else None,
            score_range=(scale.low, scale.high),
            score_shares=scale.shares,
            where=where,
            missing=settings.reading.missing,
            adverse=analysis.standard.adverse,
            seed=settings.seed,
            bins=data.groups.bins,
            merges={name: merge for name, merge in settings.recode.items() if name in recoded},
            age_at=settings.age_at,
            subgroups={name: tests for name, tests in settings.subgroups.items() if name in columns},
            one_hot=settings.one_hot,
            own=policy.own,
            approximate=policy.approximate,
        )

    @classmethod
    def copy_of(cls, policy: SavedPolicy) -> Self:
        return cls(**vars(policy))

    @classmethod
    def from_json(cls, text: bytes | str) -> Self:
        content, _ = POLICY.load(text)
        return cls.copy_of(policy_in(content))

    def to_json(self) -> str:
        return POLICY.dump(policy_content(self))

    def to_dict(self) -> dict[str, Any]:
        return POLICY.wrap(policy_content(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.to_json())

    def apply(
        self,
        frame: pd.DataFrame,
        *,
        score: str | None = None,
        model: Any = None,
        id: str | None = None,
    ) -> pd.DataFrame:
        """Each row's `decision` (1 if selected) and its `chance` of one, with the frame's index.

        Both are missing where the score is. A lottery's draw depends on the seed and on the row's value in
        the column `id`, or without one on all its values, and so never on the order of the rows. Scores of
        another scale or model, rows outside its filter and a draw for one row with no id raise `InputError`.
        """
        decided = self.decide(frame, score=score, model=None if model is None else given_model(model), id=id)
        for note in decided.notes:
            warnings.warn(note, stacklevel=2)
        return decided.to_frame(frame.index)

    def decide(
        self, frame: pd.DataFrame, *, score: str | None, model: Model | None, id: str | None
    ) -> Decided:
        """As `apply`, with its warnings as notes."""
        if model is not None and score is not None:
            raise InputError("Both a score column and a model were given. Choose one of them.")
        if model is not None:
            return self._decide_with(model, frame, id)
        if (name := score or self.score) is None:
            raise InputError(
                f'These thresholds are for the scores of the model "{self.model}". Give that model, '
                "or name a column of its scores.",
                option=("model", "score"),
            )
        return decide_column(self, frame, name, id=id)

    def _decide_with(self, model: Model, frame: pd.DataFrame, id: str | None) -> Decided:
        joined = Exported(without_policy(model), self, self._positive_of(model))
        if self.specimen is not None:
            if not self.specimen.matches(partial(_scores, joined)):
                raise InputError(
                    f'These thresholds were set on the model "{self.model}", and the one given is another: it '
                    "scores the same rows differently. Give the model that they were set on, or set them again "
                    "on this one."
                )
            return decide_rows(joined, frame, id=id)
        decided = decide_rows(joined, frame, id=id)
        notes = self.check_scale(pd.Series(decided.scores), f'those of "{model.name}"')
        if model.name != self.model:
            origin = f'the model "{self.model}"' if self.model else f'the column "{self.score}"'
            notes += (
                f'These thresholds were set on {origin}. Check that "{model.name}" gives the same scores.',
            )
        return replace(decided, notes=tuple(dict.fromkeys((*decided.notes, *notes))))

    def _positive_of(self, model: Model) -> tuple[str, ...]:
        """An exported model may call its classes otherwise than the model inside it does."""
        if isinstance(model, Exported):
            theirs, ours = (set(map(fold_outcome, one.positive)) for one in (model.policy, self))
            if theirs == ours:
                return model.positive
        return self.model_classes or self.positive


def _scores(model: Exported, rows: pd.DataFrame) -> np.ndarray:
    return policy_scores(model, rows).scores


def _fitted_where(analysis: Analysis, candidate: Candidate) -> tuple[Condition, ...]:
    """The conditions that chose the people for whom the candidate was made.

    Left out are those that only chose the records to learn from: on the outcome, the files or a stretch of time.
    """
    settings, model, frame = analysis.settings, candidate.model, analysis.usable_rows.frame
    made_here = candidate.trained_on or candidate.tuned_on or candidate.by_hand
    records = {*settings.role_columns, FILE} - {settings.score}

    def is_about_people(test: Condition) -> bool:
        personal = test.column in settings.protected or BIRTHS.occur_in(test.column)
        return test.column not in records and (personal or not holds_dates(frame[test.column]))

    own = filter(is_about_people, (*(settings.filters if made_here else ()), *candidate.focus))
    inherited = model.policy.where if isinstance(model, Exported) else ()
    return tuple(dict.fromkeys((*inherited, *own)))
