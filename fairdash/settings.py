"""The one description of an analysis that the pages, the commands, Python, saved files and reports share.

Each option is declared here, once. None, or an empty value, means that it was not stated.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated, Any, Literal

from fairdash.builtin import Builtin
from fairdash.condition import Condition, Period
from fairdash.criteria import Criterion
from fairdash.errors import InputError, NotOfferedError
from fairdash.goal import Aim, Goal, Limits
from fairdash.options import forms
from fairdash.options.declaring import Declared, Invalidates, Option, Panel, declared_in
from fairdash.policy import MOST_PLACES
from fairdash.prose import listed
from fairdash.task import AMOUNTS, DECISIONS, RANKING, Task

FIGURES, FOCUS, GROUPS = Invalidates.FIGURES, Invalidates.FOCUS, Invalidates.GROUPS


class ColumnType(StrEnum):
    """What a column's numbers are, or that the column plays no part."""

    CATEGORY = "category"
    AMOUNT = "amount"
    IGNORE = "ignore"


def _of_files(form: forms.Form, text: str, metavar: str | None = None, name: str | None = None) -> Option:
    return Option(form, text, Panel.FILES, metavar, name, for_frames=False)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Reading:
    """How a file becomes a table. Whatever is None is worked out from the file.

    `types` overrules whether a column's cells are parsed as numbers or kept as text.
    """

    sheet: Annotated[str | None, _of_files(forms.Form(), "The sheet of a workbook.", "NAME")] = None
    header: Annotated[bool | None, Option(
        forms.Switch(), "Whether a row names the columns.", Panel.FILES, opposite="no_header", for_frames=False,
    )] = None
    names: Annotated[tuple[str, ...], _of_files(forms.CommaSeparated(), "Names for the columns.", "A,B,C")] = ()
    separator: Annotated[str | None, _of_files(forms.Form(), "What divides the columns.", "CHAR")] = None
    decimal: Annotated[Literal[".", ","] | None, _of_files(
        forms.DecimalMark(), "The decimal mark: . or ,", "CHAR",
    )] = None
    encoding: Annotated[str | None, _of_files(forms.Form(), "The text's encoding, such as cp1251.", "NAME")] = None
    missing: Annotated[tuple[str, ...], _of_files(
        forms.Values(), "A mark for a missing value, such as ?.", "MARK",
    )] = ()
    types: Annotated[dict[str, Literal["number", "text"]], Option()] = field(default_factory=dict)
    join_on: Annotated[str | None, _of_files(
        forms.Column(), "The column that DATA and `scores` share.", name="id",
    )] = None
    day_first: Annotated[bool | None, Option(
        forms.Switch(), "How to read a date such as 01/02/2024.", Panel.FILES, opposite="month_first",
    )] = None
# fmt: on


@dataclass(frozen=True, kw_only=True)
class Costs:
    """What each kind of decision is worth, and at most how many positive ones can be made."""

    true_positive_value: float = 0.0
    true_negative_value: float = 0.0
    false_positive_cost: float = 1.0
    false_negative_cost: float = 1.0
    capacity: float | None = None


@dataclass(frozen=True, kw_only=True)
class Wording:
    """The user's words in "Of 100 `people` who `outcome`, 83 were `decision`". Whatever is None is guessed.

    `opposite` is what the people without the outcome did, such as "did not repay".
    """

    people: str | None = None
    decision: str | None = None
    outcome: str | None = None
    opposite: str | None = None


class WordingForm(forms.Pairs):
    """Words that are laid over the saved ones, part by part."""

    def laid_over(self, saved: Wording, given: dict[str, str]) -> Wording:
        if given.keys() - vars(saved):
            raise InputError(
                f"The wording has the parts {listed(vars(saved))}. Give each by name.",
                option="wording",
                example="people=applicants",
            )
        if "outcome" in given:
            # The opposite of an earlier outcome would not be this one's.
            saved = replace(saved, opposite=None)
        return replace(saved, **given)


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Settings:
    """Column roles, groups, the source of scores and the cut-off in use. Each option's help says what it means.

    These have no option. `focus` only narrows the view, so models and splits stay as they are, while `filters`
    leave rows out of everything. `subgroups` defines further columns, by name, that say whether a row meets all
    their conditions. `withheld` names the columns that set-up keeps from models trained here.
    `settled` has the field, the column and the reason for each thing that set-up settled and the user should know.
    The tolerance for amounts is `amount_tolerance`, in their units, or `percent_tolerance` of the reference's mean.
    That for the rates of a paired test is `paired_tolerance`.
    `holdout` is the share of people kept from a model trained here, and `policy_holdout` the share of the audited
    people kept from a threshold optimizer. `fixed` names the columns that a person cannot change.
    `scoring_rate` and `exclude_small` shape the adverse-impact tables, and only `report` has options for them.
    """

    protected: Annotated[tuple[str, ...], Option(
        forms.Columns(), "Protected attribute; repeat for an intersection.", Panel.COLUMNS, invalidates=GROUPS,
    )] = ()
    label: Annotated[str | None, Option(forms.Column(), "The true outcome.", Panel.COLUMNS)] = None
    positive: Annotated[tuple[str, ...], Option(
        forms.Values(), "The outcome that a high score predicts.", Panel.COLUMNS, for_amounts=False,
    )] = ()
    label_cut: Annotated[float | None, Option(
        forms.Number(), "A numeric outcome is positive from here up.", Panel.COLUMNS, "N", for_amounts=False,
    )] = None
    numeric: Annotated[bool, Option(
        forms.Switch(), "Score and label are amounts, such as pay.", Panel.COLUMNS, part_of_rule=True,
    )] = False
    other_outcome: Annotated[str | None, Option(
        forms.Column(), "With `numeric`, compare this at the same prediction.", Panel.COLUMNS, invalidates=FIGURES,
    )] = None
    bins: Annotated[dict[str, tuple[float, ...]], Option(
        forms.Cuts("age=25,40,60"), "Cut a number into bands.", Panel.COLUMNS, "COL=25,40,60", invalidates=GROUPS,
        in_python='Cut a number into left-closed bands, as in {"age": [25, 40]}.',
    )] = field(default_factory=dict)
    one_hot: Annotated[dict[str, tuple[str, ...]], Option(
        forms.Joins("race=black,white"), "Join 0/1 columns into the column NAME.", Panel.COLUMNS, "NAME=COL,COL",
        in_python='Join 0/1 columns into one, as in {"race": ["black", "white"]}.',
    )] = field(default_factory=dict)
    probabilities: Annotated[dict[str, tuple[str, ...]], Option(
        forms.Joins("race=p_black,p_white"), "The attribute NAME is known only as these probabilities.", Panel.COLUMNS,
        "NAME=COL,COL", part_of_rule=True,
        in_python='An attribute known only as probabilities, as in {"race": ["p_black", "p_white"]}.',
    )] = field(default_factory=dict)
    surname: Annotated[str | None, Option(
        forms.Column(), "Estimate race from these surnames, by the US census.", Panel.COLUMNS, part_of_rule=True,
    )] = None
    postcode: Annotated[str | None, Option(
        forms.Column(), "With `surname`, the US ZIP codes.", Panel.COLUMNS,
    )] = None
    area: Annotated[str | None, Option(
        forms.Column(), "With estimated groups, the places behind the probabilities (default: `postcode`).",
        Panel.COLUMNS,
    )] = None
    reported: Annotated[str | None, Option(
        forms.Column(), "With estimated groups, the group that some people gave, as a check.", Panel.COLUMNS,
    )] = None
    age_at: Annotated[str | None, Option(
        forms.Column(), "Birth dates among the protected or control columns become the age on this date.",
        Panel.COLUMNS, "COL|DATE", invalidates=GROUPS,
    )] = None
    features: Annotated[tuple[str, ...] | None, Option(
        forms.Columns(), "Train on only these columns; repeat it.", Panel.COLUMNS, name="feature", invalidates=GROUPS,
    )] = None
    drop: Annotated[tuple[str, ...], Option(
        forms.Columns(), "Do not train on this column; repeat it.", Panel.COLUMNS,
    )] = ()
    confirm: Annotated[tuple[str, ...], Option(
        forms.MoreColumns(), "This column's role is right, whatever it looks like; repeat it.", Panel.COLUMNS,
        invalidates=FIGURES,
    )] = ()

    count: Annotated[str | None, Option(forms.Column(), "How many people each row stands for.", Panel.ROWS)] = None
    selected_count: Annotated[str | None, Option(
        forms.Column(), "With `count`, how many of each row's people were selected.", Panel.ROWS, for_amounts=False,
    )] = None
    weight: Annotated[str | None, Option(forms.Column(), "Survey weights.", Panel.ROWS)] = None
    person: Annotated[str | None, Option(
        forms.Column(), "Rows with one value here are one person.", Panel.ROWS,
    )] = None
    pair: Annotated[str | None, Option(
        forms.Column(), "A paired test: rows with one value here are one case, under different groups.", Panel.ROWS,
        part_of_rule=True,
    )] = None
    signal: Annotated[str | None, Option(
        forms.Column(), "With `pair`, the name that stood for the group.", Panel.ROWS,
    )] = None
    filters: Annotated[tuple[Condition, ...], Option(
        forms.Conditions(), "Keep the rows where COL=A,B, COL!=A, COL>=X or COL<X; repeat it.", Panel.ROWS,
        "CONDITION", name="where",
    )] = ()
    recode: Annotated[dict[str, dict[str, str]], Option(
        forms.Recodes("sex:F=Female"), "Read OLD as NEW. An empty OLD is a blank cell, and an empty NEW is missing.",
        Panel.ROWS, "COL:OLD=NEW", invalidates=GROUPS,
        in_python='Read values as others, as in {"sex": {"F": "Female"}}. "" is a blank or missing value.',
    )] = field(default_factory=dict)
    types: Annotated[dict[str, ColumnType], Option(
        forms.ChoiceByColumn("job=category", forms.Choice(ColumnType, "type of column")),
        "A column's numbers are a category's codes, or an amount; or ignore the column.", Panel.ROWS, "COL=TYPE",
        name="type", invalidates=GROUPS,
        in_python='Each column\'s "category", "amount" or "ignore", as in {"job": "category"}.',
    )] = field(default_factory=dict)

    score: Annotated[str | None, Option(
        forms.Column(), "A column of scores.", Panel.DECISIONS,
        in_python="A column of scores, or a Series that is joined by index.",
    )] = None
    prediction: Annotated[str | None, Option(
        forms.Column(), "A column of decisions.", Panel.DECISIONS, for_amounts=False,
        in_python="A column of decisions, or a Series that is joined by index.",
    )] = None
    selected: Annotated[tuple[str, ...], Option(
        forms.Values(), "A value of that column, or a model's class, that selects; repeat it.", Panel.DECISIONS,
        for_amounts=False,
    )] = ()
    seen_in_training: Annotated[bool | None, Option(
        forms.Switch(), "Whether the model was trained on these rows.", Panel.DECISIONS, name="seen",
        opposite="unseen",
    )] = None
    builtin: Annotated[Builtin | None, Option(
        forms.Choice(Builtin, "built-in model"), "Train this model here, and audit it.", Panel.DECISIONS,
    )] = None
    threshold: Annotated[float | None, Option(
        forms.Number(), "Select at or above this score.", Panel.DECISIONS, "T", invalidates=FIGURES,
        part_of_rule=True, for_amounts=False,
    )] = None
    explore: Annotated[bool, Option(
        forms.Switch(), "No cut-off is in use: start from the middle, with no gate or legal table.", Panel.DECISIONS,
        invalidates=FIGURES,
    )] = False
    top: Annotated[int | None, Option(
        forms.WholeNumber(), "A ranking: select the best K, with any tied.", Panel.DECISIONS, "K", part_of_rule=True,
    )] = None
    lower_is_better: Annotated[bool, Option(
        forms.Switch(), "A ranking in which the lowest score comes first.", Panel.DECISIONS,
    )] = False
    list_by: Annotated[str | None, Option(
        forms.Column(), "Rank within each value of this column.", Panel.DECISIONS, name="list", part_of_rule=True,
    )] = None
    adverse: Annotated[bool | None, Option(
        forms.Switch(), "Whether being selected, or a higher amount, harms a person or helps.", Panel.DECISIONS,
        opposite="beneficial", invalidates=FIGURES,
        in_python="True if being selected, or a higher amount, harms a person, and False if it helps.",
    )] = None

    within: Annotated[tuple[str, ...], Option(
        forms.Columns(), "Also compare people who are alike in this column; several are crossed.", Panel.PARTS,
        invalidates=FIGURES,
    )] = ()
    by: Annotated[tuple[str, ...], Option(
        forms.Columns(), "Repeat the audit for each value; several are crossed.", Panel.PARTS, invalidates=FIGURES,
    )] = ()
    period: Annotated[Period | None, Option(
        forms.Choice(Period, "period"), "Repeat it for each such period of the date.", Panel.PARTS,
        invalidates=FIGURES,
    )] = None
    stages: Annotated[tuple[str, ...], Option(
        forms.Columns(), "A stage of a funnel; repeat it, in order.", Panel.PARTS, name="stage",
    )] = ()
    passed: Annotated[tuple[str, ...], Option(
        forms.Values(), "A result that passes a stage; repeat it.", Panel.PARTS,
    )] = ()
    stage_log: Annotated[str | None, Option(
        forms.Column(), "In a log, the column whose values `stage` names. Needs `person`.", Panel.PARTS,
    )] = None
    stage_result: Annotated[str | None, Option(forms.Column(), "In a log, each row's result.", Panel.PARTS)] = None

    tolerance: Annotated[float, Option(
        forms.NumberOrPercentage(),
        "The largest acceptable gap (default: 0.05; for amounts, in their units or as 5%, a tenth of their SD).",
        metavar="G", invalidates=FIGURES,
    )] = 0.05
    reference: Annotated[str | None, Option(
        forms.GroupName(), "The group to compare with (default: the largest known).", metavar="GROUP",
        invalidates=FIGURES,
    )] = None
    min_ratio: Annotated[float, Option(
        forms.Number(), "The limit of four fifths (default: 0.8).", metavar="R", invalidates=FIGURES,
    )] = 0.8
    min_group: Annotated[int, Option(
        forms.WholeNumber(), "A rate on fewer people sets a gap only if it clearly fails (default: 30).",
        invalidates=FIGURES,
    )] = 30
    controls: Annotated[tuple[str, ...], Option(
        forms.Columns(), "Adjust for this column by regression; repeat it.", name="control", invalidates=FIGURES,
    )] = ()
    wording: Annotated[Wording, Option(
        WordingForm("people=applicants"), "Your words for the people, decision or outcome; repeat it.",
        metavar="people=applicants", invalidates=FIGURES,
        in_python='Your words for the people, decision or outcome, as in {"people": "applicants"}.',
    )] = Wording()
    rename: Annotated[dict[str, str], Option(
        forms.NameByColumn("ltv=loan-to-value"), "Show a column under this name; repeat it.", metavar="COL=NAME",
        invalidates=GROUPS, in_python='Names to show for columns, as in {"ltv": "loan-to-value"}.',
    )] = field(default_factory=dict)
    rename_group: Annotated[dict[str, dict[str, str]], Option(
        forms.Recodes("sex:F=Women"), "Show a protected column's value under this name; repeat it.",
        metavar="COL:VALUE=NAME", invalidates=GROUPS,
        in_python='Names to show for groups, as in {"sex": {"F": "Women"}}. "" is a blank.',
    )] = field(default_factory=dict)
    lead_with: Annotated[Criterion | None, Option(
        forms.Choice(Criterion, "criterion"), "The criterion of the main finding.", metavar="CRITERION",
        invalidates=FIGURES,
    )] = None
    seed: Annotated[int, Option(forms.WholeNumber(), "Seed for every random choice (default: 0).")] = 0

    min_cell: Annotated[int, Option(
        forms.WholeNumber(), "Documents withhold figures that rest on fewer people (default: 5).", Panel.DOCUMENTS,
        invalidates=FIGURES,
    )] = 5
    sex_column: Annotated[str | None, Option(
        forms.Column(), "For Local Law 144, the column of the candidates' sex.", Panel.DOCUMENTS, invalidates=FIGURES,
    )] = None
    race_column: Annotated[str | None, Option(
        forms.Column(), "For Local Law 144, the column of their race.", Panel.DOCUMENTS, invalidates=FIGURES,
    )] = None
    ethnicity_column: Annotated[str | None, Option(
        forms.Column(), "For Local Law 144, the column that says who is Hispanic or Latino.", Panel.DOCUMENTS,
        invalidates=FIGURES,
    )] = None
    tool_stage: Annotated[str | None, Option(
        forms.Form(), "For Local Law 144, the stage of the funnel that the tool decides.", Panel.DOCUMENTS, "STAGE",
        invalidates=FIGURES,
    )] = None
    bonus: Annotated[str | None, Option(
        forms.Column(), "For a pay report, the column of bonuses or other variable pay.", Panel.DOCUMENTS,
        invalidates=FIGURES,
    )] = None

    focus: Annotated[tuple[Condition, ...], Option(forms.Conditions(), invalidates=FOCUS)] = ()
    subgroups: Annotated[dict[str, tuple[Condition, ...]], Option(invalidates=GROUPS)] = field(default_factory=dict)
    withheld: Annotated[tuple[str, ...], Option(invalidates=GROUPS)] = ()
    settled: Annotated[tuple[tuple[str, str | None, str], ...], Option(invalidates=FIGURES)] = ()
    amount_tolerance: Annotated[float | None, Option(invalidates=FIGURES)] = None
    percent_tolerance: Annotated[float | None, Option(invalidates=FIGURES)] = None
    paired_tolerance: Annotated[float | None, Option(invalidates=FIGURES)] = None
    fixed: Annotated[tuple[str, ...], Option(invalidates=FIGURES)] = ()
    costs: Annotated[Costs, Option(invalidates=FIGURES)] = Costs()
    limits: Annotated[Limits, Option(invalidates=FIGURES)] = field(default_factory=Limits)
    scoring_rate: Annotated[bool, Option(invalidates=FIGURES)] = False
    exclude_small: Annotated[bool, Option(invalidates=FIGURES)] = False
    holdout: Annotated[float, Option()] = 0.3
    policy_holdout: Annotated[float, Option()] = 0.5
    reading: Annotated[Reading, Option()] = field(default_factory=Reading)
    # fmt: on

    def __post_init__(self) -> None:
        if self.score is not None and self.prediction is not None:
            raise InputError("Both a score column and a decision column were given. Choose one of them.")
        if self.threshold is not None and self.threshold != self.threshold:
            raise InputError("The threshold is not a number. Give one on the scale of the scores.")
        for share in (self.tolerance, self.paired_tolerance or 0):
            if not 0 <= share < 1:
                raise InputError(f"The tolerance is {share:g}. Give a share from 0 to 1, such as 0.05.")
        for tolerance in (self.amount_tolerance, self.percent_tolerance):
            if tolerance is not None and not 0 <= tolerance < float("inf"):
                raise InputError(f"The tolerance is {tolerance:g}. Give an amount of 0 or more.")
        if self._ranks:
            self._check_ranking()
        if not 0 < self.min_ratio <= 1:
            raise InputError(
                f"The lowest ratio is {self.min_ratio:g}. Give one above 0 and up to 1, such as 0.8."
            )
        if not self.min_group >= 1:
            raise InputError(f"The smallest group is {self.min_group}. Give a number of people, such as 30.")
        if not self.min_cell >= 1:
            raise InputError(f"The smallest cell is {self.min_cell}. Give a number of people, such as 5.")
        for share in (self.holdout, self.policy_holdout):
            if not 0 <= share < 1:
                raise InputError(f"The held-out share is {share:g}. Give a share below 1, such as 0.3.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed is {self.seed}. Give a whole number from 0 to {2**32 - 1}.")

    def _check_ranking(self) -> None:
        for option, what in (("numeric", "amounts"), ("prediction", "decisions")):
            if getattr(self, option):
                raise InputError(
                    f"A ranking orders people by a score, but these are {what}. Leave out one or the other.",
                    option=("top", "lower_is_better", "list", option),
                )
        if self.lower_is_better and self.score is None:
            raise InputError("Only a column can be ranked with the lowest first. Name it.", option="score")
        if self.top is not None and not 1 <= self.top <= MOST_PLACES:
            raise InputError(f"The top is {self.top}. Give the number of people taken, such as 10.", option="top")
        if self.threshold is not None and (self.top or self.list_by):
            raise InputError(
                "A threshold selects by score, and the top of a list by place. Give either the threshold, "
                "or the number taken from each list.", option=("threshold", "top")
            )

    def regrouped_from(self, old: "Settings") -> "Settings":
        """Without a control that now makes the groups, if `old` had other groups."""
        if [*map(str.casefold, self.protected)] == [*map(str.casefold, old.protected)]:
            return self
        return replace(self, controls=tuple(name for name in self.controls if name not in self.protected))

    def without_stale_reasons(self) -> "Settings":
        """A reason goes once its field is empty, or no longer names its column."""

        def holds(name: str, column: str | None) -> bool:
            value: Any = getattr(self, name, None)
            if name == "withheld" and self.builtin is None:
                return False
            return bool(value) and (column is None or column in ((value,) if isinstance(value, str) else value))

        return replace(self, settled=tuple(entry for entry in self.settled if holds(*entry[:2])))

    @property
    def keeps_volume(self) -> bool:
        """Whether remedies select as many people as the system in use: until costs or a capacity say otherwise."""
        return self.costs == Costs() and not self.limits.any_rate

    def goal(self, aim: Aim) -> Goal:
        """This aim under the saved limits. One with no criterion exists to move the volume."""
        limits = self.limits
        gap = limits.ratio_gap if aim == Aim.FOUR_FIFTHS else limits.max_gap
        if gap is None:
            gap = aim.default_gap(self.tolerance, self.min_ratio)
        same_rate = self.keeps_volume and aim.criterion is not None
        return Goal(aim, gap, limits.floor, limits.randomize, same_rate)

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(reason for _, _, reason in self.settled)

    @property
    def _ranks(self) -> bool:
        return self.top is not None or self.lower_is_better or self.list_by is not None

    @property
    def task(self) -> Task:
        """The kind of result that these settings audit."""
        if self.numeric:
            return AMOUNTS
        return RANKING if self._ranks else DECISIONS

    @property
    def any_difference_fails(self) -> bool:
        """Only the group differs within a case, so a paired test tolerates no clear gap until it is told to."""
        stated = (self.amount_tolerance, self.percent_tolerance) if self.numeric else (self.paired_tolerance,)
        return self.pair is not None and all(tolerance is None for tolerance in stated)

    @property
    def estimated_attribute(self) -> str | None:
        """The protected attribute, if it is known only as probabilities."""
        return next(iter(self.probabilities), "race" if self.surname else None)

    @property
    def has_people_in_groups(self) -> bool:
        """Whether the rows are real people, each with a recorded group."""
        return self.pair is None and self.estimated_attribute is None

    def require_people_in_groups(self, what: str) -> None:
        """Refuse a paired test, and estimated groups. `what` begins the sentence "... needs"."""
        if self.pair is not None:
            raise NotOfferedError(
                f"{what} needs decisions about real people, but this is a paired test, in which each case appears "
                "under several groups. Use a table with one row for each person.", option="pair",
            )
        if self.estimated_attribute is not None:
            raise NotOfferedError(
                f"{what} needs each person's group, but here the groups are known only as probabilities. Use a "
                "table that records them.", option="protected",
            )

    @property
    def has_recorded_amounts(self) -> bool:
        """Whether the amounts are what people really got, such as their pay, and no prediction of an outcome."""
        return self.numeric and self.score is not None and self.label is None

    @property
    def label_is_number(self) -> bool:
        """Whether the outcome's column holds amounts, which may be cut in two, and not classes."""
        return self.numeric or self.label_cut is not None

    @property
    def role_columns(self) -> set[str | None]:
        """The columns that can be neither a feature nor a protected attribute."""
        results = {self.label, self.score, self.prediction, self.selected_count}
        of_groups = {self.surname, self.reported, *(name for names in self.probabilities.values() for name in names)}
        return results | of_groups | {self.count, self.weight, self.person, self.pair}


SETTINGS = declared_in(Settings)
READING = declared_in(Reading)
OPTIONS: dict[str, Declared] = {
    name: one for name, one in (*SETTINGS.items(), *READING.items()) if one.option.help is not None
}
"""All that has a flag, by its keyword."""


def fields_invalidating(*what: Invalidates) -> tuple[str, ...]:
    return tuple(one.field for one in SETTINGS.values() if one.option.invalidates in what)
