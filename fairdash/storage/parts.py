"""The stored forms of the small values that settings and policies hold."""

from math import isclose, isnan
from typing import Generic, Literal, Self, TypeVar

from pydantic import model_validator

from fairdash.condition import Condition, Period
from fairdash.goal import Aim, AttributeUse, Goal, Limits
from fairdash.policy import Rule
from fairdash.settings import Costs, Wording
from fairdash.storage.envelope import Schema

Use = Literal["neither", "infers", "reads"]
Group = TypeVar("Group")


class StoredCondition(Schema):
    """A test on one column."""

    column: str
    values: tuple[str | None, ...] = ()
    low: float | None = None
    high: float | None = None
    since: str | None = None
    before: str | None = None
    negated: bool = False
    period: Period | None = None

    @classmethod
    def of(cls, condition: Condition) -> Self:
        return cls(
            column=condition.column,
            values=condition.values,
            low=condition.low,
            high=condition.high,
            since=condition.since,
            before=condition.before,
            negated=condition.negated,
            period=condition.period,
        )

    def restored(self) -> Condition:
        return Condition(
            column=self.column,
            values=self.values,
            low=self.low,
            high=self.high,
            since=self.since,
            before=self.before,
            negated=self.negated,
            period=self.period,
        )


class StoredCosts(Schema):
    """What each kind of decision is worth."""

    true_positive_value: float = 0.0
    true_negative_value: float = 0.0
    false_positive_cost: float = 1.0
    false_negative_cost: float = 1.0
    capacity: float | None = None

    @classmethod
    def of(cls, costs: Costs) -> Self:
        return cls(
            true_positive_value=costs.true_positive_value,
            true_negative_value=costs.true_negative_value,
            false_positive_cost=costs.false_positive_cost,
            false_negative_cost=costs.false_negative_cost,
            capacity=costs.capacity,
        )

    def restored(self) -> Costs:
        return Costs(
            true_positive_value=self.true_positive_value,
            true_negative_value=self.true_negative_value,
            false_positive_cost=self.false_positive_cost,
            false_negative_cost=self.false_negative_cost,
            capacity=self.capacity,
        )


class StoredLimits(Schema):
    """The limits that presets work under."""

    max_gap: float | None = None
    ratio_gap: float | None = None
    floor: float = 0.0
    randomize: bool = False
    any_rate: bool = False

    @classmethod
    def of(cls, limits: Limits) -> Self:
        return cls(
            max_gap=limits.max_gap,
            ratio_gap=limits.ratio_gap,
            floor=limits.floor,
            randomize=limits.randomize,
            any_rate=limits.any_rate,
        )

    def restored(self) -> Limits:
        return Limits(
            max_gap=self.max_gap,
            ratio_gap=self.ratio_gap,
            floor=self.floor,
            randomize=self.randomize,
            any_rate=self.any_rate,
        )


class StoredWording(Schema):
    """The user's words."""

    people: str | None = None
    decision: str | None = None
    outcome: str | None = None
    opposite: str | None = None

    @classmethod
    def of(cls, wording: Wording) -> Self:
        return cls(
            people=wording.people,
            decision=wording.decision,
            outcome=wording.outcome,
            opposite=wording.opposite,
        )

    def restored(self) -> Wording:
        return Wording(
            people=self.people, decision=self.decision, outcome=self.outcome, opposite=self.opposite
        )


class StoredGoal(Schema):
    """What a remedy aimed for."""

    aim: Aim
    max_gap: float = 0.025
    floor: float = 0.0
    randomize: bool = False
    same_rate: bool = False
    allow: tuple[Use, ...] = ("neither", "infers", "reads")
    keep: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_a_goal(self) -> Self:
        self.restored()
        return self

    @classmethod
    def of(cls, goal: Goal) -> Self:
        return cls(
            aim=goal.aim,
            max_gap=goal.max_gap,
            floor=goal.floor,
            randomize=goal.randomize,
            same_rate=goal.same_rate,
            allow=tuple(use.value for use in goal.allow),
            keep=goal.keep,
        )

    def restored(self) -> Goal:
        return Goal(
            aim=self.aim,
            max_gap=self.max_gap,
            floor=self.floor,
            randomize=self.randomize,
            same_rate=self.same_rate,
            allow=tuple(map(AttributeUse, self.allow)),
            keep=self.keep,
        )


class StoredRule(Schema, Generic[Group]):
    """One group's threshold, or its lottery among several."""

    group: Group
    thresholds: tuple[float, ...]
    chances: tuple[float, ...] = (1.0,)

    @model_validator(mode="after")
    def _is_a_lottery(self) -> Self:
        if len(self.thresholds) != len(self.chances) or any(map(isnan, self.thresholds)):
            raise ValueError("each threshold must be a number with a chance")
        if min(self.chances, default=0) < 0 or not isclose(sum(self.chances), 1, abs_tol=1e-6):
            raise ValueError("the chances must be 0 or more and add up to 1")
        return self

    def restored(self) -> Rule:
        return Rule(thresholds=self.thresholds, chances=self.chances)
