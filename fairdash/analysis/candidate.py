"""A way of deciding: the system in use, or anything that might replace it."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from fairdash.condition import Condition
from fairdash.data.splits import SplitKey
from fairdash.goal import Goal
from fairdash.models.base import Model
from fairdash.policy import Policy
from fairdash.prose import lower_first
from fairdash.task import DECISIONS, RANKING


@dataclass(frozen=True)
class ScoreColumn:
    """A column of scores, of yes-or-no `decisions`, or of `amounts`. In a ranking it may put the `lowest_first`."""

    column: str
    decisions: bool = False
    amounts: bool = False
    lowest_first: bool = False

    @property
    def name(self) -> str:
        if self.lowest_first:
            return f'Lowest "{self.column}" first'
        if self.decisions:
            return f'Decisions in "{self.column}"'
        return f'{"Amounts" if self.amounts else "Scores"} in "{self.column}"'


Scorer: TypeAlias = ScoreColumn | Model


@dataclass(frozen=True)
class Candidate:
    """A source of scores, the policy that turns them into decisions, and what each was fitted on.

    `trained_on` is set for a model trained here, with the `features` that it was free to use. `tuned_on` is
    set for a policy that an optimizer chose, with its `goal`. `by_hand` marks a policy that was chosen with
    the results in view. `protected` names the attributes whose groups the policy has rules for, and
    `focus` the page's filter under which it was fitted or chosen.
    """

    name: str
    scorer: Scorer
    policy: Policy
    trained_on: SplitKey | None = None
    features: tuple[str, ...] = ()
    tuned_on: SplitKey | None = None
    goal: Goal | None = None
    by_hand: bool = False
    protected: tuple[str, ...] = ()
    focus: tuple[Condition, ...] = ()

    @property
    def model(self) -> Model | None:
        return None if isinstance(self.scorer, ScoreColumn) else self.scorer

    @property
    def has_scores(self) -> bool:
        """False where there are amounts, places or only yes-or-no decisions, to which no threshold applies."""
        decided = isinstance(self.scorer, ScoreColumn) and self.scorer.decisions
        return self.policy.task == DECISIONS and not decided

    @property
    def has_rule(self) -> bool:
        """Whether its policy is worth telling: a threshold, or the top of a list."""
        return self.has_scores or self.policy.task == RANKING

    @property
    def title(self) -> str:
        """Its name, with the threshold where the name does not tell it."""
        rule = self.policy.text
        if self.name == rule:
            return f"{self.scorer.name}, {lower_first(rule)}"
        told = not self.has_rule or rule.lower() in self.name.lower()
        return self.name if told else f"{self.name}, {lower_first(rule)}"

    def named(self, name: str) -> "Candidate":
        return replace(self, name=name, policy=replace(self.policy, name=name))

    def same_as(self, other: "Candidate") -> bool:
        """Whether the two differ by name at most."""
        return self.named("") == other.named("")

    def decides_as(self, other: "Candidate") -> bool:
        mine, theirs = (
            one.policy.approximate or one.policy.common_rule or one.policy.rules for one in (self, other)
        )
        return self.scorer == other.scorer and mine == theirs
