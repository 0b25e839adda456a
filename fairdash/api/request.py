"""The options that describe an analysis, with the words that the commands' help and Python's both show.

Nothing heavy is imported here, so that a command's help appears at once.
"""

import functools
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from fairdash.criteria import Criterion
from fairdash.settings import Builtin, Period


def _option(panel: str, text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


_role = functools.partial(_option, "Columns", metavar="COL")
_model = functools.partial(_option, "Decisions")
_file = functools.partial(_option, "Reading files")
_parts = functools.partial(_option, "Segments, periods and stages")
_other = functools.partial(_option, "Analysis")
RESULT_FILES = ("predictions.csv", "result.json", "model.fairdash")


class ReportKind(StrEnum):
    CARD = "card"
    BRIEF = "brief"
    IMPACT = "impact"
    LL144 = "ll144"
    MEMO = "memo"
    ANALYSIS = "analysis"
    EXPLORER = "explorer"


@dataclass(frozen=True)
class Request:
    """What the user typed. `fairdash.cli.opening` turns it into an analysis."""

    data: Annotated[
        list[Path] | None,
        typer.Argument(help="A table, several of one layout, or a folder of Parquet files."),
    ] = None
    protected: Annotated[list[str] | None, _role("Protected attribute; repeat for an intersection.")] = None
    label: Annotated[str | None, _role("The true outcome.")] = None
    positive: Annotated[
        list[str] | None, _role("The outcome that a high score predicts.", metavar="VALUE")
    ] = None
    label_cut: Annotated[float | None, _role("A numeric outcome is positive from here up.", metavar="N")] = (
        None
    )
    numeric: Annotated[
        bool | None, _role("Score and label are amounts, such as pay.", "--numeric", metavar=None)
    ] = None
    other_outcome: Annotated[str | None, _role("With --numeric, compare this at the same prediction.")] = None
    bins: Annotated[list[str] | None, _role("Cut a number into bands.", metavar="COL=25,40,60")] = None
    count: Annotated[str | None, _role("How many people each row stands for.")] = None
    weight: Annotated[str | None, _role("Survey weights.")] = None
    person: Annotated[str | None, _role("Rows with one value here are one person.")] = None
    one_hot: Annotated[
        list[str] | None, _role("Join 0/1 columns into the column NAME.", metavar="NAME=COL,COL")
    ] = None
    feature: Annotated[list[str] | None, _role("Train on only these columns; repeat it.")] = None
    drop: Annotated[list[str] | None, _role("Do not train on this column; repeat it.")] = None

    score: Annotated[str | None, _model("A column of scores.", metavar="COL")] = None
    prediction: Annotated[str | None, _model("A column of decisions.", metavar="COL")] = None
    selected: Annotated[
        list[str] | None, _model("A value of that column that selects; repeat it.", metavar="VALUE")
    ] = None
    model: Annotated[Path | None, _model("A saved model.", metavar="FILE")] = None
    trust: Annotated[bool, _model("Load a model file that can run code.", "--trust")] = False
    seen: Annotated[
        bool | None, _model("Whether the model was trained on these rows.", "--seen/--unseen")
    ] = None
    builtin: Annotated[Builtin | None, _model("With none of those, train this (default: boosting).")] = None
    threshold: Annotated[float | None, _model("Select at or above this score.", metavar="T")] = None
    top: Annotated[int | None, _model("A ranking: select the best K, with any tied.", metavar="K")] = None
    lower_is_better: Annotated[
        bool | None, _model("A ranking in which the lowest score comes first.", "--lower-is-better")
    ] = None
    adverse: Annotated[bool | None, _model("A positive decision harms the person.", "--adverse")] = None

    within: Annotated[
        list[str] | None,
        _parts("Also compare people who are alike in this column; several are crossed.", metavar="COL"),
    ] = None
    by: Annotated[
        list[str] | None, _parts("Repeat the audit for each value; several are crossed.", metavar="COL")
    ] = None
    period: Annotated[Period | None, _parts("Repeat it for each such period of the date.")] = None
    stage: Annotated[list[str] | None, _parts("A stage of a funnel; repeat it, in order.", metavar="COL")] = (
        None
    )
    passed: Annotated[
        list[str] | None, _parts("A result that passes a stage; repeat it.", metavar="VALUE")
    ] = None
    stage_log: Annotated[
        str | None, _parts("In a log, the column whose values --stage names. Needs --person.", metavar="COL")
    ] = None
    stage_result: Annotated[str | None, _parts("In a log, each row's result.", metavar="COL")] = None

    test: Annotated[Path | None, _file("Judge on this table; train on DATA.", metavar="FILE")] = None
    scores: Annotated[Path | None, _file("A second table of scores, joined by --id.", metavar="FILE")] = None
    id: Annotated[str | None, _file("The column that both tables share.", metavar="COL")] = None
    sheet: Annotated[str | None, _file("The sheet of a workbook.", metavar="NAME")] = None
    header: Annotated[bool | None, _file("Whether a row names the columns.", "--header/--no-header")] = None
    names: Annotated[str | None, _file("Names for the columns.", metavar="A,B,C")] = None
    separator: Annotated[str | None, _file("What divides the columns.", metavar="CHAR")] = None
    decimal: Annotated[str | None, _file("The decimal mark: . or ,", metavar="CHAR")] = None
    day_first: Annotated[
        bool | None, _file("How to read a date such as 01/02/2024.", "--day-first/--month-first")
    ] = None
    missing: Annotated[list[str] | None, _file("A mark for a missing value, such as ?.", metavar="MARK")] = (
        None
    )

    tolerance: Annotated[
        float | None,
        _other(
            "The largest acceptable gap (default: 0.05; for amounts, in their units, a tenth of their SD).",
            metavar="G",
        ),
    ] = None
    reference: Annotated[
        str | None, _other("The group to compare with (default: the largest known).", metavar="GROUP")
    ] = None
    min_ratio: Annotated[float | None, _other("The limit of four fifths (default: 0.8).", metavar="R")] = None
    min_group: Annotated[
        int | None, _other("Leave smaller groups, and unknown ones, out of the criteria.", metavar="N")
    ] = None
    control: Annotated[
        list[str] | None, _other("Adjust for this column by regression; repeat it.", metavar="COL")
    ] = None
    wording: Annotated[
        list[str] | None,
        _other("Your words for the people, decision or outcome; repeat it.", metavar="people=applicants"),
    ] = None
    lead_with: Annotated[
        Criterion | None, _other("The criterion of the main finding.", metavar="CRITERION")
    ] = None
    seed: Annotated[int | None, _other("Seed for every random choice (default: 0).", metavar="N")] = None
    config: Annotated[Path | None, _other("A saved analysis; other options override it.", metavar="FILE")] = (
        None
    )
    # Last, because it hides the type of the same name from any field below it.
    list: Annotated[str | None, _model("Rank within each value of this column.", metavar="COL")] = None

    @property
    def inputs(self) -> tuple[Path | None, ...]:
        """The tables and the model that are read."""
        return *(self.data or ()), self.test, self.scores, self.model
