"""The table of criteria: what each compares, its words, and whether remedies can optimize it.

Nothing heavy is imported here.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.rates import MEASURES


@dataclass(frozen=True, kw_only=True)
class CriterionDefinition:
    """A row of the table of criteria. `fits_when` completes "It fits when ...", for the guide to choosing one."""

    rates: tuple[str, ...]
    rates_if_adverse: tuple[str, ...] = ()
    compared_by: Literal["difference", "ratio", "difference at the same score"] = "difference"
    of_bad_result: bool = False
    optimizable: bool = False
    fits_when: str

    @property
    def needs_outcomes(self) -> bool:
        return any(MEASURES[rate].needs_outcomes for rate in self.rates)


class Criterion(StrEnum):
    """A definition of equal treatment. Each member is its name and its row of the table."""

    definition: CriterionDefinition

    def __new__(cls, name: str, *row: CriterionDefinition) -> "Criterion":
        member = str.__new__(cls, name)
        member._value_, (member.definition,) = name, row
        return member

    # fmt: off
    DEMOGRAPHIC_PARITY = "demographic_parity", CriterionDefinition(
        rates=("selection_rate",),
        optimizable=True,
        fits_when="every group should get its share, or the recorded outcomes may themselves be biased",
    )
    EQUAL_OPPORTUNITY = "equal_opportunity", CriterionDefinition(
        rates=("true_positive_rate",),
        rates_if_adverse=("false_positive_rate",),
        optimizable=True,
        fits_when="the worst mistake is to deny the good result to someone who merits it",
    )
    EQUALIZED_ODDS = "equalized_odds", CriterionDefinition(
        rates=("true_positive_rate", "false_positive_rate"),
        optimizable=True,
        fits_when="both kinds of mistake hurt people, and no group should bear more of either",
    )
    FOUR_FIFTHS = "four_fifths", CriterionDefinition(
        rates=("selection_rate",),
        compared_by="ratio",
        optimizable=True,
        fits_when="you are screening hiring or credit for adverse impact, or few people are selected",
    )
    HARM_RATIO = "harm_ratio", CriterionDefinition(
        rates=("selection_rate",),
        compared_by="ratio",
        of_bad_result=True,
        fits_when="the bad result is rare and serious, such as being flagged for fraud or dismissed",
    )
    PREDICTIVE_PARITY = "predictive_parity", CriterionDefinition(
        rates=("precision",),
        fits_when="others act on a positive decision, and it should be as often right in every group",
    )
    CALIBRATION = "calibration", CriterionDefinition(
        rates=("base_rate",),
        compared_by="difference at the same score",
        fits_when="people read the score itself as a risk, and it should mean the same in every group",
    )
    MEAN_PREDICTION = "mean_prediction", CriterionDefinition(
        rates=("mean_prediction",),
        fits_when="every group should get as much on average, or the recorded amounts may themselves be biased",
    )
    MEAN_RESIDUAL = "mean_residual", CriterionDefinition(
        rates=("mean_residual",),
        fits_when="no group should be overrated or underrated more than another",
    )
    MEAN_ABSOLUTE_ERROR = "mean_absolute_error", CriterionDefinition(
        rates=("mean_absolute_error",),
        fits_when="an error in either direction hurts, and every group should be predicted as well",
    )
    # fmt: on

    @classmethod
    def named(cls, name: str, *, purpose: str | None = None) -> "Criterion":
        """The criterion of this name. With a remedy's `purpose`, among those that can be optimized."""
        offered = [c for c in cls if purpose is None or c.definition.optimizable]
        if name not in offered:
            for_what = f" for {purpose}" if purpose else ""
            raise InputError(f'There is no criterion "{name}"{for_what}. Choose {listed(offered)}.')
        return cls(name)

    @property
    def needs_scores(self) -> bool:
        return self.definition.compared_by == "difference at the same score"

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")

    def rates(self, *, adverse: bool) -> tuple[str, ...]:
        """The rates that must be alike across groups."""
        if adverse and self.definition.rates_if_adverse:
            return self.definition.rates_if_adverse
        return self.definition.rates


CORE_CRITERIA = tuple(
    c for c in Criterion if c.definition.optimizable and c.definition.compared_by == "difference"
)
"""The differences that remedies can optimize. They come first, and comparisons report their changes."""


def core_criteria(*, labelled: bool) -> tuple[Criterion, ...]:
    """The core criteria that can be measured with outcomes, or without."""
    return tuple(c for c in CORE_CRITERIA if labelled or not c.definition.needs_outcomes)


def ratio_name(reference: str | None) -> str:
    """The lowest ratio, which four fifths judges. With a chosen `reference` it is to that group or from it."""
    return "four-fifths ratio" if reference is None else f"four-fifths ratio with “{reference}”"
