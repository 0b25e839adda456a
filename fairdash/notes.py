"""Facts that travel with a result: what each is about, and how much it matters.

A note stays true of a right figure. Where a figure may be wrong, it is put right, withheld or asked about instead.
"""

from collections.abc import Collection, Iterable
from enum import Enum, IntEnum
from typing import Self

from fairdash.errors import flag, with_options_named


class Severity(IntEnum):
    """How much a note matters."""

    DETAIL = 0
    CAUTION = 1
    SERIOUS = 2


class Kind(Enum):
    """What a note is about, with its severity."""

    CONTEXT = "the figures cannot be understood without it", Severity.SERIOUS
    OPTIMISTIC = "the figures are of people who had a say in what is judged", Severity.SERIOUS
    UNMEASURED = "a figure cannot be worked out", Severity.CAUTION
    UNCERTAIN = "a figure rests on few people", Severity.CAUTION
    LEFT_OUT = "some people are not in a figure", Severity.CAUTION
    ASSUMED = "how the table was read", Severity.DETAIL

    @property
    def severity(self) -> Severity:
        return self.value[1]


class Note(str):
    """A sentence with its kind, and the keywords of the `options` that remedy it.

    It is text, so it goes wherever a sentence does, and a plain sentence counts as a note of kind `ASSUMED`.
    The options are named only by `with_flags`, since a screen has no command line. A note about `columns` is left
    out of an analysis that uses none of them.
    """

    kind: Kind
    options: tuple[str, ...]
    columns: tuple[str, ...]

    def __new__(
        cls, kind: Kind, sentence: str, option: str | tuple[str, ...] = (), columns: Iterable[str] = ()
    ) -> Self:
        note = super().__new__(cls, sentence)
        note.kind, note.columns = kind, tuple(columns)
        note.options = (option,) if isinstance(option, str) else option
        return note

    def __getnewargs__(self) -> tuple[Kind, str]:  # type: ignore[override]
        return self.kind, str(self)


def options_of(note: str) -> tuple[str, ...]:
    return note.options if isinstance(note, Note) else ()


def kind_of(note: str) -> Kind:
    return note.kind if isinstance(note, Note) else Kind.ASSUMED


def prefixed(place: str, note: str) -> Note:
    """The same note, said of this place."""
    columns = note.columns if isinstance(note, Note) else ()
    return Note(kind_of(note), f"{place}: {note}", options_of(note), columns)


def bearing_on(columns: Collection[str], notes: Iterable[str]) -> tuple[str, ...]:
    """The notes that are about one of these columns, or about none in particular."""
    return tuple(
        note
        for note in notes
        if not (isinstance(note, Note) and note.columns) or any(name in columns for name in note.columns)
    )


def by_severity(notes: Iterable[str]) -> tuple[str, ...]:
    """Each note once, the most severe first."""
    return tuple(sorted(dict.fromkeys(notes), key=lambda note: -kind_of(note).severity))


def with_flags(notes: Iterable[str]) -> tuple[str, ...]:
    """Plain sentences for a terminal or JSON, each closing with the flags of its options."""
    return tuple(with_options_named(note, map(flag, options_of(note))) for note in notes)
