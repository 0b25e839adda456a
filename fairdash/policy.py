"""How scores become decisions. A decision is positive when `score >= threshold`."""

from dataclasses import dataclass

GroupKey = tuple[str | None, ...]
"""One value per protected column; None where the person has no value."""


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

    `fitted` says that an optimizer chose the rules, so they are judged on people it did not see.
    `by_hand` says that someone moved them while looking at the results.
    """

    rules: tuple[tuple[GroupKey, Rule], ...] = ()
    name: str = "Thresholds by group"
    fitted: bool = False
    by_hand: bool = False
    threshold: float | None = None

    @classmethod
    def single(cls, threshold: float) -> "Policy":
        return cls(name="One threshold", threshold=float(threshold))

    @property
    def common_rule(self) -> Rule | None:
        """The rule that everyone has, whatever their group. None if deciding needs the protected attribute."""
        if self.threshold is not None:
            return Rule((self.threshold,))
        rules = {rule for _, rule in self.rules}
        return rules.pop() if len(rules) == 1 else None

    @property
    def uses_groups(self) -> bool:
        return self.common_rule is None

    @property
    def randomized(self) -> bool:
        return any(rule.randomized for _, rule in self.rules)


AS_DECIDED = Policy.single(0.5)
"""For scores that are decisions already: 1 for positive and 0 for negative."""
