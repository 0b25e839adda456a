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
    """A rule for each group.

    `fitted` says that an optimizer chose the rules, so they are judged on people it did not see.
    `by_hand` says that someone moved them while looking at the results.
    """

    rules: tuple[tuple[GroupKey, Rule], ...]
    name: str = "Thresholds by group"
    fitted: bool = False
    by_hand: bool = False

    @property
    def randomized(self) -> bool:
        return any(rule.randomized for _, rule in self.rules)

    @property
    def uses_groups(self) -> bool:
        """Whether deciding needs the protected attribute."""
        return len({rule for _, rule in self.rules}) > 1
