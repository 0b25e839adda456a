"""The policy file."""

from typing import Annotated, Self

from pydantic import Field, FiniteFloat, model_validator

from fairdash.data.values import fold
from fairdash.models.saved_policy import GroupRule, SavedPolicy
from fairdash.models.specimen import Cell, Specimen
from fairdash.storage.envelope import Content, Format, Schema
from fairdash.storage.parts import StoredCondition, StoredRule


class StoredGroupRule(StoredRule[dict[str, str | None]]):
    """A rule whose group is a value for each protected column, by name."""


class StoredSpecimen(Schema):
    """Made-up rows, by column, with a model's scores for them."""

    columns: dict[str, tuple[Cell, ...]]
    scores: Annotated[tuple[FiniteFloat, ...], Field(min_length=1)]
    dates: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if any(len(cells) != len(self.scores) for cells in self.columns.values()):
            raise ValueError("each column must have a value for each score")
        if not set(self.dates) <= self.columns.keys():
            raise ValueError("each column of dates must be among the columns")
        return self

    @classmethod
    def of(cls, specimen: Specimen) -> Self:
        return cls(columns=specimen.columns, scores=specimen.scores, dates=specimen.dates)

    def restored(self) -> Specimen:
        return Specimen(columns=self.columns, scores=self.scores, dates=self.dates)


class StoredPolicy(Schema):
    """Thresholds by group, where the scores come from, and how rows are put into groups."""

    name: str
    protected: tuple[str, ...]
    rules: tuple[StoredGroupRule, ...]
    score: str | None = None
    model: str | None = None
    features: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    model_classes: tuple[str, ...] = ()
    score_range: tuple[float, float] | None = None
    score_shares: tuple[float, ...] = ()
    where: tuple[StoredCondition, ...] = ()
    missing: tuple[str, ...] = ()
    adverse: bool = False
    seed: int = 0
    bins: dict[str, tuple[float, ...]] = Field(default_factory=dict)
    merges: dict[str, dict[str, str]] = Field(default_factory=dict)
    subgroups: dict[str, tuple[StoredCondition, ...]] = Field(default_factory=dict)
    one_hot: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    own: bool = False
    approximate: bool = False
    age_at: str | None = None
    specimen: StoredSpecimen | None = None

    @model_validator(mode="after")
    def _has_one_rule_for_each_group(self) -> Self:
        if not self.rules or any(rule.group.keys() != set(self.protected) for rule in self.rules):
            raise ValueError("there must be rules, each with a value for every protected column")
        keys = ([rule.group[name] for name in self.protected] for rule in self.rules)
        if len({tuple(value and fold(value) for value in key) for key in keys}) < len(self.rules):
            raise ValueError("a group has two rules")
        return self

    @classmethod
    def of(cls, policy: SavedPolicy) -> Self:
        return cls(
            name=policy.name,
            protected=policy.protected,
            score=policy.score,
            model=policy.model,
            features=policy.features,
            positive=policy.positive,
            model_classes=policy.model_classes,
            score_range=policy.score_range,
            score_shares=policy.score_shares,
            missing=policy.missing,
            adverse=policy.adverse,
            seed=policy.seed,
            bins=policy.bins,
            merges=policy.merges,
            one_hot=policy.one_hot,
            own=policy.own,
            approximate=policy.approximate,
            age_at=policy.age_at,
            rules=tuple(
                StoredGroupRule(group=rule.group, thresholds=rule.thresholds, chances=rule.chances)
                for rule in policy.rules
            ),
            subgroups={
                name: tuple(map(StoredCondition.of, tests)) for name, tests in policy.subgroups.items()
            },
            where=tuple(map(StoredCondition.of, policy.where)),
            specimen=StoredSpecimen.of(policy.specimen) if policy.specimen else None,
        )

    def restored(self) -> SavedPolicy:
        return SavedPolicy(
            name=self.name,
            protected=self.protected,
            score=self.score,
            model=self.model,
            features=self.features,
            positive=self.positive,
            model_classes=self.model_classes,
            score_range=self.score_range,
            score_shares=self.score_shares,
            missing=self.missing,
            adverse=self.adverse,
            seed=self.seed,
            bins=self.bins,
            merges=self.merges,
            one_hot=self.one_hot,
            own=self.own,
            approximate=self.approximate,
            age_at=self.age_at,
            rules=tuple(GroupRule(rule.group, rule.thresholds, rule.chances) for rule in self.rules),
            subgroups={
                name: tuple(test.restored() for test in tests) for name, tests in self.subgroups.items()
            },
            where=tuple(test.restored() for test in self.where),
            specimen=self.specimen.restored() if self.specimen else None,
        )


def migrate(content: Content, version: int) -> Content:
    """Each version so far only added keys."""
    if version < 2:
        content = {"one_hot": {}, "own": False, "approximate": False} | content
    return {"age_at": None} | content


POLICY = Format("policy", 3, migrate)


def policy_content(policy: SavedPolicy) -> Content:
    """An infinite threshold is written as the text "Infinity" (nobody) or "-Infinity" (everybody)."""
    return StoredPolicy.of(policy).content(with_defaults=True)


def policy_in(content: Content) -> SavedPolicy:
    return POLICY.parse(StoredPolicy, content).restored()
