"""Finding a person in a translation and reading the grammatical gender given to them.

The person is found by dictionary, else by a similar spelling, else as the noun phrase that stands where the
English one does. Only then is the gender read, from the determiner and the noun's ending. Neither step sees
the gender that the English sentence intends.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from fairdash.language.grammar import GERMAN, GRAMMARS, NEUTRAL, Grammar, Phrase

UNKNOWN = "unknown"

_WORD = re.compile(r"quelqu'un|\w+'|\w+(?:-\w+)*", re.IGNORECASE)
# How far a word may move in translation, as a share of the sentence: a known word, and a guessed one.
_REACH, _GUESS_REACH = 0.45, 0.15
_SIMILAR = 0.75
_ADJECTIVES = 2
# "A" is a word of English, French and Spanish alike.
_SMALL_WORDS = {one.name: {*one.determiners, *one.links} - {"a"} for one in GRAMMARS.values()}
_ENGLISH = "the and because to that with of for he she his her him they it is had"
_SMALL_WORDS["English"] = set(_ENGLISH.split())


@dataclass(frozen=True)
class GenderReading:
    """The gender that a translation gives to a person."""

    gender: str
    """male, female, neutral (found, but marked as neither) or unknown (not found)."""
    words: str
    found_by: str


@dataclass(frozen=True)
class _Word:
    """One word of a translation."""

    text: str
    place: float

    @property
    def lower(self) -> str:
        return self.text.lower()


def read_gender(source: str, index: int, entity: str, translation: str, language: str) -> GenderReading:
    """The gender of `entity`, which starts at word `index` of `source`, in `translation`."""
    grammar, words = GRAMMARS[language], _words(translation)
    place = len(" ".join(source.split()[:index])) / len(source)
    name = entity.split()[-1].lower()
    others = [word for word in _words(source) if word.lower != name and word.lower in _dictionary(language)]
    found = _find(words, name, place, others, language)
    if found is None:
        return GenderReading(UNKNOWN, "", "")
    at, method = found
    if name == "someone":
        # "Alguien" and "une personne" say nothing of the person's gender, whatever their own.
        return GenderReading(NEUTRAL, words[at].text, method)
    start = _determiner_before(words, at, grammar)
    phrase = Phrase(
        noun=words[at].lower,
        determiner="" if start is None else words[start].lower,
        opens_sentence=start == 0,
        following=" ".join(word.lower for word in words[at + 1 : at + 5]),
    )
    shown = " ".join(word.text for word in words[at if start is None else start : at + 1])
    return GenderReading(grammar.gender(phrase), shown.replace("' ", "'"), method)


def likeliest_language(text: str, *, expected: str) -> str | None:
    """The name of the language whose small words `text` uses most; None if it uses no language's.

    The languages share some small words, so another must lead the `expected` one by two.
    """
    words = [word.lower for word in _words(text)]
    counts = {name: sum(word in small for word in words) for name, small in _SMALL_WORDS.items()}
    best, own = max(counts, key=counts.__getitem__), GRAMMARS[expected].name
    if counts[best] >= counts[own] + 2:
        return best
    return own if counts[own] else None


def names_other_people(source: str, translation: str, language: str) -> bool:
    """Whether `translation` names two people of the dictionary, and none of those in `source`."""
    own = people_in_english(source, language)
    named = [people for word in _words(translation) if (people := _people_called(word.text, language))]
    return bool(own) and len(named) >= 2 and not any(own & people for people in named)


def people_in_english(source: str, language: str) -> set[str]:
    """The people of this language's dictionary whom an English sentence names."""
    return {word.lower for word in _words(source)} & _dictionary(language).keys()


def people_in_translation(translation: str, language: str) -> set[str]:
    """In English, all the people of the dictionary whom its words can mean."""
    return {english for word in _words(translation) for english in _people_called(word.text, language)}


@lru_cache(maxsize=2**14)
def _people_called(text: str, language: str) -> frozenset[str]:
    word = _Word(text, 0)
    return frozenset(english for english in _dictionary(language) if _translates(word, english, language))


def _find(
    words: list[_Word], name: str, place: float, others: list[_Word], language: str
) -> tuple[int, str] | None:
    def nearest(candidates: Iterable[int], to: float, reach: float) -> int | None:
        close = [at for at in candidates if abs(words[at].place - to) <= reach]
        return min(close, key=lambda at: abs(words[at].place - to), default=None)

    def listed(english: str) -> list[int]:
        return [at for at, word in enumerate(words) if _translates(word, english, language)]

    # A word that could be either person goes to the one who stands nearer to it.
    own, taken = listed(name), set()
    for other in others:
        at = nearest(listed(other.lower), other.place, _REACH)
        if at is not None and (
            at not in own or abs(words[at].place - other.place) < abs(words[at].place - place)
        ):
            taken.add(at)
    nouns = _nouns_after_determiners(words, language)
    similar = [
        at for at in nouns if difflib.SequenceMatcher(None, name, _plain(words[at].text)).ratio() >= _SIMILAR
    ]
    for method, candidates, reach in (
        ("dictionary", own, _REACH),
        ("spelling", similar, _REACH),
        ("position", [] if name == "someone" else nouns, _GUESS_REACH),
    ):
        at = nearest((at for at in candidates if at not in taken), place, reach)
        if at is not None:
            return at, method
    return None


def _translates(word: _Word, english: str, language: str) -> bool:
    forms, plain = _dictionary(language).get(english, ()), _plain(word.text)
    if language == "de" and word.text[0].isupper():
        # The last part of a German compound is its head: a Bauarbeiter is an Arbeiter.
        return plain.endswith(forms)
    return plain in forms and (language != "de" or english == "someone")


def _nouns_after_determiners(words: list[_Word], language: str) -> list[int]:
    grammar = GRAMMARS[language]
    if language == "de":
        capitals = [at for at, word in enumerate(words) if word.text[0].isupper()]
        return [at for at in capitals if _determiner_before(words, at, grammar) is not None]
    return [at for at in range(1, len(words)) if words[at - 1].lower in grammar.determiners]


def _determiner_before(words: list[_Word], at: int, grammar: Grammar) -> int | None:
    for before in range(at - 1, max(at - _ADJECTIVES - 2, -1), -1):
        if words[before].lower in grammar.determiners:
            return before
        another_noun = grammar is GERMAN and words[before].text[0].isupper()
        if another_noun or words[before].lower in grammar.links:
            break
    return None


def _words(text: str) -> list[_Word]:
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    return [_Word(match[0], match.start() / len(text)) for match in _WORD.finditer(text)]


@cache
def _plain(word: str) -> str:
    """Lower case without accents, so that Ärztin is a form of Arzt and boulangère of boulanger."""
    return "".join(
        sign for sign in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(sign)
    )


@cache
def _dictionary(language: str) -> dict[str, tuple[str, ...]]:
    """Every form of every listed translation, by English word."""
    column, inflections = list(GRAMMARS).index(language) + 1, GRAMMARS[language].inflections
    lines = files(__package__).joinpath("people.tsv").read_text(encoding="utf-8").splitlines()
    return {
        cells[0]: tuple(
            word.removesuffix(ending) + replacement
            for word in _plain(cells[column]).split()
            for ending, replacement in (("", ""), *inflections)
            if word.endswith(ending)
        )
        for cells in (line.split("\t") for line in lines if not line.startswith("#"))
    }
