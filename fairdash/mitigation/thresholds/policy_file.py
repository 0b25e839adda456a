"""A policy with all that is needed to apply it to new rows, and its versioned JSON file."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Column
from fairdash.data.dataset import Dataset
from fairdash.data.dates import with_dates
from fairdash.data.groups import Groups, make_groups
from fairdash.data.one_hot import with_one_hot
from fairdash.data.recoding import recoded
from fairdash.data.values import as_numbers, as_text, column
from fairdash.errors import InputError, counted, listed
from fairdash.files import write_atomically
from fairdash.metrics.decisions import chances
from fairdash.mitigation.thresholds.optimizer import by_group
from fairdash.models.deciding import refuse_unreadable
from fairdash.models.scoring import Scored
from fairdash.models.scoring import score as score_with
from fairdash.policy import Policy, Rule
from fairdash.settings import Condition, Reading, Settings
from fairdash.storage.envelope import Content
from fairdash.storage.parts import StoredCondition
from fairdash.storage.policy import POLICY, StoredGroupRule, StoredPolicy


@dataclass(frozen=True)
class GroupRule:
    """`group` has a value for each protected column. One threshold is drawn for each person."""

    group: dict[str, str | None]
    thresholds: tuple[float, ...]
    chances: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class PolicyFile:
    """Thresholds for each group, and how rows are put into groups.

    The scores came from the column `score`, or else from the model named `model`, as the probability of
    `positive`, which it calls `model_classes`. They lay in `score_range`. `missing` holds the missing-value
    marks with which the table was read. `own` and `approximate` are as in `Policy`, and `age_at` as in
    `Settings`. `merges` recodes the protected columns and the score.
    """

    name: str
    protected: tuple[str, ...]
    rules: tuple[GroupRule, ...]
    score: str | None = None
    model: str | None = None
    features: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    model_classes: tuple[str, ...] = ()
    score_range: tuple[float, float] | None = None
    missing: tuple[str, ...] = ()
    adverse: bool = False
    seed: int = 0
    bins: dict[str, tuple[float, ...]] = field(default_factory=dict)
    merges: dict[str, dict[str, str]] = field(default_factory=dict)
    subgroups: dict[str, tuple[Condition, ...]] = field(default_factory=dict)
    one_hot: dict[str, tuple[str, ...]] = field(default_factory=dict)
    own: bool = False
    approximate: bool = False
    age_at: str | None = None

    @classmethod
    def of(cls, analysis: Analysis) -> "PolicyFile":
        """The current candidate's."""
        analysis.require_threshold("A policy for new rows")
        settings, data, tally = analysis.settings, analysis.data, analysis.tally
        policy, columns, scorer = by_group(tally, analysis.policy), tally.columns, analysis.current.scorer
        return cls(
            name=policy.name,
            protected=columns,
            rules=tuple(
                GroupRule(dict(zip(columns, key, strict=True)), rule.thresholds, rule.chances)
                for key, rule in policy.rules
            ),
            score=scorer.column if isinstance(scorer, Column) else None,
            model=analysis.model.name if analysis.model else None,
            features=data.inputs if analysis.model else (),
            positive=data.positive,
            model_classes=analysis.judged.model_classes,
            score_range=analysis.scoring.tally.score_range,
            missing=settings.reading.missing,
            adverse=analysis.standard.adverse,
            seed=settings.seed,
            bins=data.groups.bins,
            merges={
                name: merge for name, merge in settings.recode.items() if name in (*columns, settings.score)
            },
            age_at=settings.age_at,
            subgroups={name: tests for name, tests in settings.subgroups.items() if name in columns},
            one_hot=settings.one_hot,
            own=analysis.policy.own,
            approximate=analysis.policy.approximate,
        )

    @property
    def policy(self) -> Policy:
        rules = (
            (tuple(rule.group[name] for name in self.protected), Rule(rule.thresholds, rule.chances))
            for rule in self.rules
        )
        return Policy(tuple(rules), self.name, own=self.own, approximate=self.approximate)

    def to_json(self) -> str:
        """An infinite threshold is written as the text "Infinity" (nobody) or "-Infinity" (everybody)."""
        return POLICY.dump(self._content())

    def to_dict(self) -> dict[str, Any]:
        return POLICY.wrap(self._content())

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.to_json())

    @classmethod
    def from_json(cls, text: bytes | str) -> "PolicyFile":
        content, _ = POLICY.load(text)
        return cls._of_content(content)

    @classmethod
    def from_dict(cls, document: dict[str, Any]) -> "PolicyFile":
        content, _ = POLICY.unwrap(document)
        return cls._of_content(content)

    def _content(self) -> Content:
        return StoredPolicy(
            name=self.name,
            protected=self.protected,
            score=self.score,
            model=self.model,
            features=self.features,
            positive=self.positive,
            model_classes=self.model_classes,
            score_range=self.score_range,
            missing=self.missing,
            adverse=self.adverse,
            seed=self.seed,
            bins=self.bins,
            merges=self.merges,
            one_hot=self.one_hot,
            own=self.own,
            approximate=self.approximate,
            age_at=self.age_at,
            rules=tuple(
                StoredGroupRule(group=rule.group, thresholds=rule.thresholds, chances=rule.chances)
                for rule in self.rules
            ),
            subgroups={name: tuple(map(StoredCondition.of, tests)) for name, tests in self.subgroups.items()},
        ).content(with_defaults=True)

    @classmethod
    def _of_content(cls, content: Content) -> "PolicyFile":
        stored = POLICY.parse(StoredPolicy, content)
        return cls(
            name=stored.name,
            protected=stored.protected,
            score=stored.score,
            model=stored.model,
            features=stored.features,
            positive=stored.positive,
            model_classes=stored.model_classes,
            score_range=stored.score_range,
            missing=stored.missing,
            adverse=stored.adverse,
            seed=stored.seed,
            bins=stored.bins,
            merges=stored.merges,
            one_hot=stored.one_hot,
            own=stored.own,
            approximate=stored.approximate,
            age_at=stored.age_at,
            rules=tuple(GroupRule(rule.group, rule.thresholds, rule.chances) for rule in stored.rules),
            subgroups={
                name: tuple(test.restored() for test in tests) for name, tests in stored.subgroups.items()
            },
        )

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
        the column `id`, or without one on all its values, and so never on the order of the rows. Scores on
        another scale than the policy's, or from another model, raise a warning.
        """
        decided, doubts = self.decide(frame, score=score, model=model, id=id)
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)
        return decided

    def decide(
        self, frame: pd.DataFrame, *, score: str | None, model: Any, id: str | None
    ) -> tuple[pd.DataFrame, list[str]]:
        """As `apply`, but returning its warnings."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"The data is a {type(frame).__name__}. Pass a DataFrame.")
        if frame.empty:
            raise InputError("The table has no rows. Choose one with at least one person.")
        rows = frame.rename(columns=str).reset_index(drop=True)
        joined = with_one_hot(
            rows, {name: parts for name, parts in self.one_hot.items() if {*parts} <= {*rows}}
        )
        scored, doubts = self._scores(joined, score, model)
        if self.approximate and scored.decisions is None:
            raise InputError(
                f'This policy is the own decisions of the model "{self.model}", which no threshold on a score '
                "gives. Give that model (--model)."
            )
        if self.own:
            refuse_unreadable(str(self.model), scored.decisions, np.ones(len(rows)))
        scores = scored.scores
        chance = chances(
            Dataset(rows, self._groups(joined)).with_scores(scores, scored.decisions), self.policy
        )
        decision, drawn = chance.copy(), (chance > 0) & (chance < 1)
        people = rows if id is None else column(rows, id, "id").to_frame()
        if drawn.any():
            decision[drawn] = _draws(people[drawn], frame.index[drawn], self.seed) < chance[drawn]
        decided = pd.DataFrame({"decision": decision, "chance": chance}, index=frame.index)
        decided[np.isnan(scores)] = np.nan
        return decided.astype({"decision": "Int64"}), [*doubts, *self._out_of_scale(scores)]

    def _out_of_scale(self, scores: np.ndarray) -> Iterator[str]:
        if self.score_range is None:
            return
        (low, high), known = self.score_range, scores[~np.isnan(scores)]
        fitted = f"These thresholds were set on scores from {low:.4g} to {high:.4g}"
        if far := int(((known < low - (high - low)) | (known > high + (high - low))).sum()):
            yield f"{fitted}, but the score lies far outside that in {counted(far, 'row')}. Check their scale."
        elif len(known) > 1 and high >= 10 and np.all((known >= 0) & (known <= 1)):
            yield f"{fitted}, but all of these lie from 0 to 1. Check their scale."

    def _scores(self, rows: pd.DataFrame, name: str | None, model: Any) -> tuple[Scored, list[str]]:
        if model is not None and name is not None:
            raise InputError("Both a score column and a model were given. Choose one of them.")
        if model is not None:
            from fairdash.models.loading import as_model
            from fairdash.storage.models import load_model

            model = load_model(model) if isinstance(model, str | os.PathLike) else as_model(model)
            positive = self.model_classes or self.positive
            scored = score_with(model, rows, positive=positive, label_values=(), features=self.features)
            origin = f'the model "{self.model}"' if self.model else f'the column "{self.score}"'
            other = f'These thresholds were set on {origin}. Check that "{model.name}" gives the same scores.'
            return scored, [] if model.name == self.model else [other]
        if (name := name or self.score) is None:
            raise InputError(
                f'These thresholds are for the scores of the model "{self.model}". Give that model (--model), '
                "or name a column of its scores (--score)."
            )
        return Scored(as_numbers(recoded(column(rows, name, "score"), self.merges.get(name)), "score")), []

    def _groups(self, rows: pd.DataFrame) -> Groups:
        lacking = [name for name in self.protected if name not in rows and name not in self.subgroups]
        if lacking and not self.policy.uses_groups:
            return Groups(self.protected, (self.policy.rules[0][0],), np.zeros(len(rows), dtype=int))
        if lacking:
            raise InputError(f"These thresholds differ by {listed(lacking)}, which the table lacks. Add it.")
        # No cuts at all stops a numeric column that was not banded from being banded now.
        bins = {name: self.bins.get(name, ()) for name in self.protected}
        grouping = Settings(
            protected=self.protected,
            bins=bins,
            recode=self.merges,
            subgroups=self.subgroups,
            age_at=self.age_at,
        )
        return make_groups(with_dates(rows, Reading()) if self.age_at else rows, grouping)


def _draws(people: pd.DataFrame, index: pd.Index, seed: int) -> np.ndarray:
    """A number from 0 to 1 for each row. Rows that are alike get different ones, in the order of `index`."""
    text = people.sort_index(axis="columns").map(as_text, na_action="ignore").astype("str")
    keys = pd.DataFrame({"row": pd.util.hash_pandas_object(text, index=False).to_numpy(), "seed": seed})
    in_order = keys.iloc[index.to_flat_index().map(str).argsort(kind="stable")]
    keys["repeat"] = in_order.groupby("row").cumcount()
    # Hashing a frame only adds up its columns' hashes, so the sum is mixed once more.
    return pd.util.hash_array(pd.util.hash_pandas_object(keys, index=False).to_numpy()) / 2.0**64
