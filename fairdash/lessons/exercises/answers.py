"""The files of answers that students download, gathered into one table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd
from pydantic import BaseModel, Field

from fairdash.errors import InputError
from fairdash.lessons.exercises.exercise import MOST_QUESTIONS, checked
from fairdash.prose import counted, listed
from fairdash.storage.formats import ANSWERS

LARGEST_FILE = 2_000_000


class StudentAnswer(BaseModel, frozen=True):
    """A student's answer to one question.

    `right` is None for free text and for no answer. `tries` counts the different answers checked.
    """

    question: str
    answer: str
    right: bool | None
    tries: int = Field(ge=0)

    @property
    def mark(self) -> str:
        if not self.tries:
            return "no answer"
        if self.right is None:
            return "to read"
        return f"{'right' if self.right else 'wrong'}, {counted(self.tries, 'try', 'tries')}"


class Answers(BaseModel, frozen=True):
    """One student's file. `exercise` identifies the questions together with the data that they were set on."""

    exercise: str
    title: str
    student: str
    answers: tuple[StudentAnswer, ...] = Field(max_length=MOST_QUESTIONS)

    @classmethod
    def from_json(cls, content: bytes) -> "Answers":
        if len(content) > LARGEST_FILE:
            raise InputError("It is over 2 MB, which no file of answers is. Ask for the downloaded file.")
        fields, _ = ANSWERS.load(content)
        return checked(cls, **fields)

    @property
    def paper(self) -> tuple[str, ...]:
        return self.exercise, *(answer.question for answer in self.answers)


@dataclass(frozen=True, eq=False)
class Marks:
    """A row for each student. `notes` name the files that are not in the table, and repeated names."""

    title: str
    questions: tuple[str, ...]
    table: pd.DataFrame
    notes: tuple[str, ...]


def collect(files: Iterable[tuple[str, bytes]]) -> Marks:
    """The answers to the exercise that most of these files belong to. A bad file loses no other."""
    read: dict[Answers, str] = {}
    notes = []
    for name, content in files:
        try:
            answers = Answers.from_json(content)
        except InputError as error:
            notes.append(f'"{name}" is left out. {error.message}')
            continue
        if answers in read:
            notes.append(f'"{name}" is left out, because it is a copy of "{read[answers]}".')
        read.setdefault(answers, name)
    if not read:
        return Marks("", (), pd.DataFrame(), tuple(notes))
    [(paper, _)] = Counter(answers.paper for answers in read).most_common(1)
    if others := [name for answers, name in read.items() if answers.paper != paper]:
        notes.append(f"Left out, as answers to another exercise or another version of it: {listed(others)}.")
    kept = sorted((one for one in read if one.paper == paper), key=lambda one: one.student.casefold())
    if twice := [name for name, count in Counter(one.student for one in kept).items() if count > 1]:
        notes.append(f"Several files bear the name {listed(twice)}. Each has its own row.")
    table = pd.DataFrame(_row(answers) | {"File": read[answers]} for answers in kept)
    return Marks(kept[0].title, paper[1:], table, tuple(notes))


def _row(handed_in: Answers) -> dict[str, object]:
    row = {"Student": handed_in.student, "Right": sum(answer.right is True for answer in handed_in.answers)}
    for number, answer in enumerate(handed_in.answers, start=1):
        row |= {f"Answer {number}": answer.answer, f"Mark {number}": answer.mark}
    return row
