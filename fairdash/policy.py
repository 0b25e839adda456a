"""How scores become decisions. A decision is positive when `score >= threshold`."""

from dataclasses import dataclass
from math import inf, isinf, nextafter

from fairdash.errors import InputError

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


@dataclass(frozen=True)
class Policy:
    """One `threshold` for everyone, or else a rule for each group.

    With `own`, a model decides as its library does, and `threshold` gives the same decisions. If none can, the
    policy is `approximate`: the decisions are still the model's, and `threshold` is only a place to start from.
    Its `rules` are then those that the model applies to groups of its own, if it has any.
    With `amounts` nothing is decided: the scores themselves are the result.
    In a `ranked` list a score is minus a place. `at_most` is then the user's own cut-off, if that set the top.
    """

    rules: tuple[tuple[GroupKey, Rule], ...] = ()
    name: str = "Thresholds by group"
    threshold: float | None = None
    own: bool = False
    approximate: bool = False
    amounts: bool = False
    ranked: bool = False
    at_most: float | None = None

    @classmethod
    def single(cls, threshold: float) -> "Policy":
        return cls(name="One threshold", threshold=float(threshold))

    @classmethod
    def best(cls, top: float, *, at_most: float | None = None) -> "Policy":
        """Select the first `top` places of each list."""
        if at_most is None and not 1 <= top <= MOST_PLACES:
            raise InputError(f"The top is {top:g}. Give the number of people taken, such as 10.")
        return cls(name="The top of the list", threshold=-float(top), ranked=True, at_most=at_most)

    @property
    def top(self) -> float | None:
        return abs(self.threshold or 0) if self.ranked else None

    @property
    def cut(self) -> float | None:
        """The one threshold that gives these very decisions, if there is one."""
        return self.at_most if self.ranked else None if self.approximate else self.threshold

    @property
    def common_rule(self) -> Rule | None:
        """The rule that everyone has, whatever their group. None if deciding needs the protected attribute."""
        if self.amounts:
            return Rule((inf,))
        if self.threshold is not None:
            return Rule((self.threshold,))
        rules = {rule for _, rule in self.rules}
        return rules.pop() if len(rules) == 1 else None

    @property
    def text(self) -> str:
        if self.ranked:
            return f"Top {self.top:,.0f}" if self.at_most is None else f"Scores of {self.at_most:.6g} or less"
        if self.own:
            return OWN if self.cut is None else f"{OWN} (threshold {threshold_text(self.cut)})"
        return self.name if self.threshold is None else f"Threshold {threshold_text(self.threshold)}"

    @property
    def uses_groups(self) -> bool:
        return self.common_rule is None

    @property
    def randomized(self) -> bool:
        return any(rule.randomized for _, rule in self.rules)


def threshold_text(threshold: float) -> str:
    if isinf(threshold):
        return "nobody selected" if threshold > 0 else "everybody selected"
    text = f"{threshold:.6g}"
    # The next number up is how a threshold passes over the people who are exactly at it.
    return f"above {text}" if threshold == nextafter(float(text), inf) else text


AS_DECIDED = Policy.single(0.5)
"""For scores that are decisions already: 1 for positive and 0 for negative."""
AS_PREDICTED = Policy(name="Amounts as predicted", amounts=True)
