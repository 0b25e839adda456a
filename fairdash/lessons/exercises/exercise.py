"""An exercise's questions, and the file that keeps them."""

from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from fairdash.criteria import CORE_CRITERIA, Criterion
from fairdash.errors import InputError
from fairdash.storage.formats import EXERCISE

MOST_QUESTIONS = 30
MOST_LETTERS = 1_000
READY_DEMO = "fico"

Model = TypeVar("Model", bound=BaseModel)
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MOST_LETTERS)]


class _Asked(BaseModel):
    """The `explanation` is shown after a right answer, or after any free text."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    text: Text
    explanation: Text = ""

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not self.text:
            raise InputError("The question has no text. Write what you want to ask.")
        return self


class MultipleChoice(_Asked):
    """A question with options. `answer` is the position of the right option, from 0."""

    kind: Literal["choice"] = "choice"
    options: tuple[Text, ...]
    answer: int | None

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not 2 <= len(self.options) <= 8 or len(set(self.options)) < len(self.options):
            raise InputError("A multiple choice needs 2 to 8 different options. Write one on each line.")
        if self.answer not in range(len(self.options)):
            raise InputError("No option is marked as right. Choose the right one.")
        return self


class NumberQuestion(_Asked):
    """A question whose answer is a number."""

    kind: Literal["number"] = "number"
    answer: float
    margin: float = Field(ge=0)


class Target(_Asked):
    """Thresholds must leave at most `max_gap`, a share, and keep accuracy or profit at `min_value` or more."""

    kind: Literal["goal"] = "goal"
    criterion: Criterion
    max_gap: float = Field(ge=0, le=1)
    min_value: float

    @model_validator(mode="after")
    def _is_on_the_cards(self) -> Self:
        if self.criterion not in CORE_CRITERIA:
            raise InputError(f"The explorer does not show {self.criterion.words}. Choose another criterion.")
        return self


class FreeText(_Asked):
    """A question that the teacher marks."""

    kind: Literal["text"] = "text"


Question = MultipleChoice | NumberQuestion | Target | FreeText


class Exercise(BaseModel):
    """A teacher's questions.

    With `presets`, students are offered the presets and the pinned options, which can give a goal away.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: Text = ""
    introduction: Text = ""
    presets: bool = False
    questions: tuple[Annotated[Question, Field(discriminator="kind")], ...] = Field(
        default=(), max_length=MOST_QUESTIONS
    )

    def to_json(self) -> str:
        return EXERCISE.dump(self.model_dump(mode="json"))

    @classmethod
    def from_json(cls, content: bytes | str) -> "Exercise":
        fields, _ = EXERCISE.load(content)
        return checked(cls, **fields)


def checked(model: type[Model], /, **fields: object) -> Model:
    """The model with these fields, or an error that names the first fault."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
            raise cause from None
        where = ", ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        problem = "It is empty" if fault["input"] is None else fault["msg"]
        raise InputError(f'Check "{where.replace("_", " ")}". {problem}.') from error


def ready_exercise() -> Exercise:
    """The exercise that ships, which is set on the demo `READY_DEMO`."""
    return Exercise.from_json(Path(__file__).with_name("lending.json").read_bytes())
