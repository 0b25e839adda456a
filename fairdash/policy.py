"""How scores become decisions. A decision is positive when `score >= threshold`."""

from dataclasses import dataclass
from math import ceil, inf, isinf, nextafter
from typing import Any, ClassVar, NoReturn, TypeAlias

from fairdash.errors import InputError, NeedsDecisionsError
from fairdash.task import AMOUNTS, DECISIONS, RANKING, Task

GroupKey = tuple[str | None, ...]
"""One value per protected column; None where the person has no value."""
OWN = "The model's own decisions"
MOST_PLACES = 10**12


@dataclass(frozen=True)
class Rule:
    """One group's threshold, or a lottery among thresholds with chances that sum to 1.

    A threshold of `inf` selects nobody and one of `-inf` everybody.
    """

    thresholds: tuple[float, ...]
    chances: tuple[float, ...] = (1.0,)

    @property
    def randomized(self) -> bool:
        return len(self.thresholds) > 1

    @property
    def text(self) -> str:
        if not self.randomized:
            return threshold_text(self.thresholds[0])
        drawn = zip(self.thresholds, self.chances, strict=True)
        return " or ".join(f"{threshold_text(cut)} ({100 * chance:.3g}%)" for cut, chance in drawn)


@dataclass(frozen=True)
class ThresholdPolicy:
    """One `threshold` for everyone, or else a rule for each group.

    With `own`, a model decides as its library does, and `threshold` gives the same decisions. If none can, the
    policy is `approximate`: the decisions are still the model's, and `threshold` is only a place to start from.
    Its `rules` are then those that the model applies to groups of its own, if it has any.
    """

    task: ClassVar[Task] = DECISIONS
    rules: tuple[tuple[GroupKey, Rule], ...] = ()
    name: str = "Thresholds by group"
    threshold: float | None = None
    own: bool = False
    approximate: bool = False

    @classmethod
    def single(cls, threshold: float) -> "ThresholdPolicy":
        return cls(name="One threshold", threshold=float(threshold))

    def moved_to(self, threshold: float) -> "ThresholdPolicy":
        return ThresholdPolicy.single(threshold)

    @property
    def cut(self) -> float | None:
        """The one threshold that gives these very decisions, if there is one."""
        return None if self.approximate else self.threshold

    @property
    def common_rule(self) -> Rule | None:
        """The rule that everyone has, whatever their group. None if deciding needs the protected attribute."""
        if self.threshold is not None:
            return Rule((self.threshold,))
        rules = {rule for _, rule in self.rules}
        return rules.pop() if len(rules) == 1 else None

    @property
    def text(self) -> str:
        if self.own:
            return OWN if self.cut is None else f"{OWN} (threshold {threshold_text(self.cut)})"
        return self.name if self.threshold is None else f"Threshold {threshold_text(self.threshold)}"

    def rule_text(self, rule: Rule) -> str:
        """One group's rule, for a table."""
        return "none: the model decides" if self.approximate else rule.text

    @property
    def uses_groups(self) -> bool:
        return self.common_rule is None

    @property
    def randomized(self) -> bool:
        return any(rule.randomized for _, rule in self.rules)

    @property
    def as_settings(self) -> dict[str, Any]:
        """What set-up would state of it. Nothing where it takes more than one cut-off."""
        if self.threshold is None:
            return {}
        return {"threshold": None if self.own else self.threshold, "explore": False}


class _AlikeForAll:
    """What holds of a policy that is no model's own and knows no groups."""

    rules: ClassVar[tuple[tuple[GroupKey, Rule], ...]] = ()
    own = approximate = uses_groups = randomized = False


@dataclass(frozen=True)
class TopPolicy(_AlikeForAll):
    """The first `top` places of each list. `at_most` is the user's own cut-off, if that set the top."""

    task: ClassVar[Task] = RANKING
    top: float
    at_most: float | None = None
    name: str = "The top of the list"

    def __post_init__(self) -> None:
        if self.at_most is None and not 1 <= self.top <= MOST_PLACES:
            raise InputError(f"The top is {self.top:g}. Give the number of people taken, such as 10.")

    def moved_to(self, top: float) -> "TopPolicy":
        if self.at_most is not None:
            raise InputError(
                "These scores were turned into places. Audit again with another cut-off.", option="threshold"
            )
        return TopPolicy(top)

    @property
    def threshold(self) -> float:
        """In a ranking a score is minus a place."""
        return -float(self.top)

    @property
    def cut(self) -> float | None:
        return self.at_most

    @property
    def common_rule(self) -> Rule:
        return Rule((self.threshold,))

    @property
    def text(self) -> str:
        return f"Top {self.top:,.0f}" if self.at_most is None else f"Scores of {self.at_most:.6g} or less"

    def rule_text(self, rule: Rule) -> str:
        return self.text.lower()

    @property
    def as_settings(self) -> dict[str, Any]:
        return {"top": ceil(self.top), "threshold": None, "explore": False} if self.top else {}


@dataclass(frozen=True)
class AmountsPolicy(_AlikeForAll):
    """No decision at all: the scores themselves are the result."""

    task: ClassVar[Task] = AMOUNTS
    threshold = cut = common_rule = None
    name: str = "Amounts as predicted"

    def moved_to(self, threshold: float) -> NoReturn:
        raise NeedsDecisionsError("A threshold")

    @property
    def text(self) -> str:
        return self.name

    def rule_text(self, rule: Rule) -> NoReturn:
        raise NeedsDecisionsError("A threshold")

    @property
    def as_settings(self) -> dict[str, Any]:
        return {}


Policy: TypeAlias = ThresholdPolicy | TopPolicy | AmountsPolicy


def threshold_text(threshold: float) -> str:
    if isinf(threshold):
        return "nobody selected" if threshold > 0 else "everybody selected"
    text = f"{threshold:.6g}"
    # The next number up is how a threshold passes over the people who are exactly at it.
    return f"above {text}" if threshold == nextafter(float(text), inf) else text


AS_DECIDED = ThresholdPolicy.single(0.5)
"""For scores that are decisions already: 1 for positive and 0 for negative."""
AS_PREDICTED = AmountsPolicy()


def top_of(policy: Policy) -> float:
    """How many a ranking takes from each list."""
    assert isinstance(policy, TopPolicy)
    return policy.top
