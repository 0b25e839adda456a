"""What the commands and the Python functions share besides the settings. Nothing heavy is imported here."""

from enum import StrEnum

RESULT_FILES = ("predictions.csv", "result.json", "model.fairdash")
PAIRED_OPTIONS = (
    "adverse",
    "selected",
    "tolerance",
    "threshold",
    "numeric",
    "by",
    "reference",
    "min_group",
    "wording",
    "seed",
)
"""The options that a paired test takes when it collects its own answers."""


class ReportKind(StrEnum):
    """A kind of file that `report` writes."""

    CARD = "card"
    BRIEF = "brief"
    IMPACT = "impact"
    LL144 = "ll144"
    MEMO = "memo"
    PAY = "pay"
    SLIDES = "slides"
    ANALYSIS = "analysis"
    EXPLORER = "explorer"
