"""What set-up asks where a table can be read in two ways, and how each answer is spelled."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fairdash.errors import InputError, flag
from fairdash.prose import counted
from fairdash.settings import OPTIONS, Settings


@dataclass(frozen=True)
class Answer:
    """One reading of the table, as a change to the options, which are named as Python's keywords.

    The user fills in the option `blank`, from `choices` if there are any. The options in `instead_of` go.
    """

    text: str
    options: Mapping[str, Any] = field(default_factory=dict)
    blank: str | None = None
    choices: tuple[str, ...] = ()
    instead_of: tuple[str, ...] = ()

    def as_flags(self) -> str:
        parts = [flag for name, value in self.options.items() for flag in _flags(name, value)]
        if self.blank is not None:
            parts.append(f"{OPTIONS[self.blank].flag} {OPTIONS[self.blank].metavar}")
        return _replacing(" ".join(parts), (OPTIONS[name].flag for name in self.instead_of))

    def as_keywords(self) -> str:
        parts = [f"{name}={value!r}" for name, value in self.options.items()]
        if self.blank is not None:
            parts.append(f"{self.blank}=...")
        return _replacing(", ".join(parts), (f"{name}=" for name in self.instead_of))


@dataclass(frozen=True)
class Question:
    """A sentence in the user's words, with its possible answers."""

    text: str
    answers: tuple[Answer, ...]


def choosing(option: str, values: Sequence[str]) -> tuple[Answer, ...]:
    """The answers that give an option one of two values, or some of several."""
    if len(values) <= 2:
        return tuple(Answer(f'"{value}"', {option: value}) for value in values)
    return (Answer("One or several of them", blank=option, choices=tuple(values)),)


class UnansweredError(InputError):
    """Set-up has open questions about the `stated` settings, so there is no figure yet.

    The message spells the answers as Python's keywords.
    """

    def __init__(self, *questions: Question, stated: Settings | None = None) -> None:
        super().__init__(questions[0].text)
        self.questions, self.stated, self.args = questions, stated, questions

    def __str__(self) -> str:
        return self._listing(Answer.as_keywords)

    def for_terminal(self) -> str:
        return self._listing(Answer.as_flags)

    def _listing(self, spell: Callable[[Answer], str]) -> str:
        lines = [f"Answer {counted(len(self.questions), 'question')} first, by adding the options shown."]
        for question in self.questions:
            lines += [
                "",
                question.text,
                *(f"  {answer.text}: {spell(answer)}" for answer in question.answers),
            ]
        return "\n".join(lines)


def _flags(name: str, value: Any) -> list[str]:
    declared = OPTIONS[name]
    if isinstance(value, bool):
        return [declared.flag if value else flag(str(declared.option.opposite))]
    return [f"{declared.flag} {as_typed(text)}" for text in declared.option.form.to_terminal(value)]


def as_typed(text: str) -> str:
    """Quoted for a shell. Double quotes suit all, unless a Unix shell would expand a character within them."""
    if re.fullmatch(r"[\w.-]+", text):
        return text
    if re.search(r'["$`\\!]', text):
        return "'" + text.replace("'", "'\"'\"'") + "'"
    return f'"{text}"'


def _replacing(added: str, names: Iterable[str]) -> str:
    if not (replaced := " and ".join(names)):
        return added
    return f"{added} (in place of {replaced})" if added else f"leave out {replaced}"
