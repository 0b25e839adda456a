"""The declaration of an option, from which its flag, its keyword, its help and its stored name all follow."""

from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto
from typing import Any, get_args

from fairdash.errors import flag
from fairdash.options.forms import Form


class Panel(StrEnum):
    """The headings of a command's help."""

    COLUMNS = "Columns"
    ROWS = "Rows and values"
    DECISIONS = "Decisions"
    PARTS = "Segments, periods and stages"
    FILES = "Reading files"
    ANALYSIS = "Analysis"
    DOCUMENTS = "Documents"


class Invalidates(Enum):
    """What must be worked out again when a setting changes."""

    FIGURES = auto()
    """Nobody is scored again."""
    FOCUS = auto()
    """The same people and scores are narrowed."""
    GROUPS = auto()
    """The same people are grouped again, and keep a model's outputs."""
    PEOPLE = auto()
    """Everything. It is the default, since it can cost time but never a wrong figure."""


@dataclass(frozen=True)
class Option:
    """The annotation of a field of the settings. One with no `help` has no flag or keyword.

    `name` is the keyword and the stored name, if that is not the field's own. The flag is that name with hyphens,
    and `opposite` names the flag that turns a switch off. Help names another option by its keyword, in backticks.
    `in_python` is the help for a keyword that is given otherwise
    than its flag. A change of one that is `part_of_rule` describes another system in use.
    """

    form: Form = field(default_factory=Form)
    help: str | None = None
    panel: Panel = Panel.ANALYSIS
    metavar: str | None = None
    name: str | None = None
    opposite: str | None = None
    in_python: str | None = None
    invalidates: Invalidates = Invalidates.PEOPLE
    part_of_rule: bool = False
    for_amounts: bool = True
    for_frames: bool = True


@dataclass(frozen=True)
class Declared:
    """A field, with its type and its option."""

    field: str
    type: Any
    option: Option

    @property
    def name(self) -> str:
        return self.option.name or self.field

    @property
    def flag(self) -> str:
        return flag(self.name)

    @property
    def metavar(self) -> str | None:
        return self.option.metavar or self.option.form.metavar


def declared_in(owner: type) -> dict[str, Declared]:
    """The annotated fields of a dataclass, by their public names."""
    annotated = (Declared(one.name, *get_args(one.type)) for one in fields(owner))
    return {one.name: one for one in annotated}
