"""The words for one person's result, by the kind of result."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.ranking import NOT_RANKED
from fairdash.data.values import as_text
from fairdash.diagnosis.person import PersonResult
from fairdash.metrics.decisions import chances
from fairdash.task import AMOUNTS, DECISIONS, RANKING, Task
from fairdash.units import amount


@dataclass(frozen=True)
class DecisionWords:
    """Phrases about a person who got a yes or a no."""

    analysis: Analysis

    changing = "score and the decision"
    neighbour = "with the opposite decision"
    no_neighbour = (
        "Everybody got the same decision, so there is nobody to compare with. Try another threshold."
    )
    alike = (
        "They are alike in every feature, so something else sets them apart, such as their group's threshold."
    )

    def decision(self, chance: float) -> str:
        words = self.analysis.standard.words
        if chance in (0, 1):
            return words.selected if chance else words.not_selected
        return f"{words.selected} with a chance of {chance:.0%}"

    def score(self, score: float) -> str:
        """Three decimals, or more where rounding would carry the score onto or over 0 or a threshold."""
        rules = self.analysis.tally.rules(self.analysis.policy)
        marks = np.array([0, *(mark for rule in rules for mark in rule.thresholds)])
        rounded = (round(score, digits) for digits in range(3, 12))
        return as_text(
            next((r for r in rounded if (np.sign(r - marks) == np.sign(score - marks)).all()), score)
        )

    def result(self, result: PersonResult) -> str:
        """`scores 0.42 and is not selected`."""
        decision = f"is {self.decision(result.chance)}"
        return f"scores {self.score(result.score)} and {decision}" if self.analysis.has_scores else decision

    def outcome(self, outcome: str) -> str:
        words = self.analysis.standard.words
        did = words.who_did if outcome in self.analysis.usable_rows.positive else words.who_did_not
        return f"They are among the {words.people} {did}."

    def change(self, before: PersonResult, after: PersonResult) -> str:
        return "The decision stays the same." if after.chance == before.chance else "The decision changes."

    def side(self, result: PersonResult, from_average: float) -> int:
        """Whether the person's result is a high one, 1, or a low one, -1."""
        return 1 if result.chance >= 0.5 else -1

    def column(self, people: Dataset) -> Any:
        """Each row's result, for a table."""
        return list(map(self.decision, chances(people, self.analysis.policy)))


class PlaceWords(DecisionWords):
    """Phrases about a person in a ranking."""

    def result(self, result: PersonResult) -> str:
        place = "is not ranked" if result.score == NOT_RANKED else f"is in place {-result.score:,.0f}"
        return f"{place} and is {self.decision(result.chance)}"


@dataclass(frozen=True)
class AmountWords:
    """Phrases about a person who got an amount."""

    analysis: Analysis

    changing = "amount"
    neighbour = "of another group"
    no_neighbour = "Everybody is in one group, so there is nobody to compare with."
    alike = "They are alike in every feature."

    def score(self, score: float) -> str:
        return amount(score)

    def result(self, result: PersonResult) -> str:
        return f"gets {amount(result.score)} as their {self.analysis.standard.words.prediction}"

    def outcome(self, outcome: str) -> str:
        return f"Their actual {self.analysis.standard.words.outcome} is {amount(float(outcome))}."

    def change(self, before: PersonResult, after: PersonResult) -> str:
        size = amount(abs(after.score - before.score))
        if size == "0":
            return "The amount stays the same."
        return f"The amount {'rises' if after.score > before.score else 'falls'} by {size}."

    def side(self, result: PersonResult, from_average: float) -> int:
        return 1 if from_average >= 0 else -1

    def column(self, people: Dataset) -> Any:
        return people.scores


_WORDS: dict[Task, type[DecisionWords | AmountWords]] = {
    DECISIONS: DecisionWords,
    RANKING: PlaceWords,
    AMOUNTS: AmountWords,
}


def person_words(analysis: Analysis) -> DecisionWords | AmountWords:
    return _WORDS[analysis.task](analysis)
