"""The policy file."""

from typing import Self

from pydantic import Field, model_validator

from fairdash.data.values import fold
from fairdash.storage.envelope import Content, Format, Schema
from fairdash.storage.parts import StoredCondition, StoredRule


class StoredGroupRule(StoredRule[dict[str, str | None]]):
    """A rule whose group is a value for each protected column, by name."""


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

    @model_validator(mode="after")
    def _has_one_rule_for_each_group(self) -> Self:
        if not self.rules or any(rule.group.keys() != set(self.protected) for rule in self.rules):
            raise ValueError("there must be rules, each with a value for every protected column")
        keys = ([rule.group[name] for name in self.protected] for rule in self.rules)
        if len({tuple(value and fold(value) for value in key) for key in keys}) < len(self.rules):
            raise ValueError("a group has two rules")
        return self


def migrate(content: Content, version: int) -> Content:
    """Each version so far only added keys."""
    if version < 2:
        content = {"one_hot": {}, "own": False, "approximate": False} | content
    return {"age_at": None} | content


POLICY = Format("policy", 3, migrate)
