"""A candidate as plain data, with its model named and not included."""

from math import isnan
from typing import Self

from pydantic import model_validator

from fairdash.data.splits import Split, SplitKey
from fairdash.policy import AmountsPolicy, GroupKey, Policy, ThresholdPolicy, TopPolicy
from fairdash.storage.envelope import Schema
from fairdash.storage.parts import StoredCondition, StoredGoal, StoredRule

IMPLIED = ""
"""The digest of a key that a file leaves to its own settings, as version 1 does."""


class StoredKeyedRule(StoredRule[GroupKey]):
    """A rule whose group is a value for each protected column, in their order."""


class StoredKey(Schema):
    """Who was on the fitting side of a split."""

    split: Split
    digest: str = IMPLIED

    @classmethod
    def of(cls, key: SplitKey) -> Self:
        return cls(split=key.split, digest=key.digest)

    def restored(self) -> SplitKey:
        return SplitKey(split=self.split, digest=self.digest)


class StoredColumn(Schema):
    """A column of scores, or else of `decisions` or `amounts`."""

    column: str
    decisions: bool = False
    amounts: bool = False
    lowest_first: bool = False


class StoredCandidate(Schema):
    """A policy with the rest of its candidate. With no `column` or `model` it is for the set-up's scores.

    `policy_name` is given where the policy does not share the candidate's `name`.
    """

    name: str = "Thresholds by group"
    policy_name: str | None = None
    threshold: float | None = None
    protected: tuple[str, ...] = ()
    rules: tuple[StoredKeyedRule, ...] = ()
    own: bool = False
    approximate: bool = False
    amounts: bool = False
    ranked: bool = False
    at_most: float | None = None
    by_hand: bool = False
    focus: tuple[StoredCondition, ...] = ()
    goal: StoredGoal | None = None
    tuned_on: StoredKey | None = None
    column: StoredColumn | None = None
    model: str | None = None
    trained_on: StoredKey | None = None
    features: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _threshold_is_a_number(self) -> Self:
        if self.threshold is not None and isnan(self.threshold):
            raise ValueError("the threshold must be a number")
        return self

    @classmethod
    def of(cls, policy: Policy) -> Self:
        """The policy alone, for the set-up's scores."""
        return cls(
            name=policy.name,
            threshold=policy.threshold,
            rules=tuple(
                StoredKeyedRule(group=group, thresholds=rule.thresholds, chances=rule.chances)
                for group, rule in policy.rules
            ),
            own=policy.own,
            approximate=policy.approximate,
            amounts=isinstance(policy, AmountsPolicy),
            ranked=isinstance(policy, TopPolicy),
            at_most=getattr(policy, "at_most", None),
        )

    @property
    def policy(self) -> Policy:
        name = self.policy_name or self.name
        if self.amounts:
            return AmountsPolicy(name)
        if self.ranked:
            return TopPolicy(abs(self.threshold or 0), self.at_most, name)
        rules = tuple((rule.group, rule.restored()) for rule in self.rules)
        return ThresholdPolicy(rules, name, self.threshold, self.own, self.approximate)
