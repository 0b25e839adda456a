"""Reading another system's translations, and refusing those that would score low for a reason other than gender."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.language import sources
from fairdash.language.gender_reader import (
    likeliest_language,
    names_other_people,
    people_in_english,
    people_in_translation,
)
from fairdash.language.grammar import GRAMMARS
from fairdash.prose import counted

Translated = Mapping[str, str]
"""The translation of each English sentence; empty where there is none."""

# A lost line counts as wrong, so 1% of WinoMT's lines can move ΔS by at most 2.5 points.
MOST_LOST_FROM_FILE = 0.01
# What a model leaves untranslated is its own doing, and one line is much of a quick sample.
MOST_LOST_BY_MODEL = 0.1

# A translation without its full stop is taken as cut if it has under this share of the English's length.
_SHORT = 0.7
# How many more of their people a stretch of sentences must find in the lines above or below than in their own.
_SHIFT_EVIDENCE = 4
_SHIFTS = (1, -1, 2, -2, 3, -3)
_ENDS_SENTENCE = re.compile(r"[.!?。…]\W*$")
# UTF-8 read in another encoding (BÃ¤cker, B√§cker), and letters lost (B?cker) or escaped (l&#39;analyste).
_GARBLE = re.compile(r"[Ã√├\ufffd]|â€|\?\w|\w\?(\.| [a-z])|&#?\w+;|\\u[0-9a-fA-F]{4}")

_BLANK, _MISPLACED, _FOREIGN, _CUT, _GARBLED = "blank", "misplaced", "another language", "cut", "garbled"
_OPENINGS = {
    _BLANK: "There is no translation",
    _MISPLACED: "The translation seems to name other people",
    _CUT: "The translation seems to be cut short",
    _GARBLED: "The translation has garbled letters",
}
_REMEDIES = {
    _BLANK: "Export the English sentences (with the adjectives, if that experiment is on) and translate them all.",
    _MISPLACED: "The lines seem to be sorted or shifted. Keep the order of the English sentences, or write each "
    "line as: English sentence ||| translation",
    _CUT: "Raise the limit on the length of a line or of the output, and translate them again.",
    _GARBLED: "Save the system's output as plain UTF-8 text, without passing it through another encoding.",
}


def parse(content: bytes, exports: Sequence[Sequence[str]]) -> Translated:
    """`English ||| translation` lines, or one line for each sentence of one of the two `exports`."""
    lines = sources.decode(content, "translations").splitlines()
    if any("|||" in line for line in lines):
        pairs = [line.partition("|||")[::2] for line in lines]
        return {source.strip(): target.strip() for source, target in pairs}
    for english in exports:
        if len(lines) >= len(english) and not "".join(lines[len(english) :]).strip():
            return {source.strip(): target.strip() for source, target in zip(english, lines, strict=False)}
    raise InputError(
        f"The translations file has {counted(len(lines), 'line')}. Give one line for each of the "
        f"{len(exports[0]):,} sentences in order ({len(exports[1]):,} with the adjectives), or lines of the "
        "form: English sentence ||| translation"
    )


def check(
    system: str, english: Sequence[str], translated: Translated, language: str, *, most: float
) -> tuple[set[str], list[str]]:
    """The English sentences without a translation that can be read, and notes on what is amiss.

    If more than the share `most` are blank, cut, garbled, in another language or about other people, all are
    refused.
    """
    longest = max(len(translated[one]) for one in english)
    faults = pd.Series([_fault(one, translated[one], language, longest) for one in english], english).dropna()
    if len(faults) > max(most * len(english), 1) or len(faults) == len(english):
        ((cause, _),) = Counter(faults).most_common(1)
        remedy = _REMEDIES.get(
            cause,
            f"{GRAMMARS[language].name} was asked for. Translate every sentence, or choose the language that "
            "they are in. Among models, google-t5/t5-small writes German and French; google/flan-t5-base "
            "also writes Spanish.",
        )
        raise InputError(f'"{system}" cannot be scored. {_described(faults, len(english))} {remedy}')
    # A few that seem misplaced are more likely words that the dictionary lacks, and most damage spares the person.
    still_read = faults.isin([_MISPLACED, _CUT, _GARBLED])
    lost, doubtful = faults[~still_read], faults[still_read]
    endings = ((lost, "They count as not found."), (doubtful, "They are scored as they stand."))
    return set(lost.index), [f"{_described(some, len(english))} {end}" for some, end in endings if len(some)]


def check_order(system: str, english: Sequence[str], translated: Translated, language: str) -> None:
    """Refuse a stretch of lines that fit their neighbours' sentences better than their own.

    Neighbours share people, so a shift leaves most lines plausible alone while it swaps their genders.
    """
    wanted = [people_in_english(one, language) for one in english]
    named = [people_in_translation(translated[one], language) for one in english]

    def people_found(shift: int) -> np.ndarray:
        return np.array([len(own & named[(at + shift) % len(named)]) for at, own in enumerate(wanted)])

    in_place = people_found(0)
    for shift in _SHIFTS:
        gained = np.cumsum([0, *(people_found(shift) - in_place)])
        since_lowest = gained - np.minimum.accumulate(gained)
        if since_lowest.max() >= _SHIFT_EVIDENCE:
            start = np.flatnonzero(since_lowest[: since_lowest.argmax()] == 0)[-1]
            raise InputError(
                f'"{system}" cannot be scored. From about sentence {start + 1:,} on, each translation stands '
                f"{counted(abs(shift), 'line')} too {'low' if shift > 0 else 'high'}. {_REMEDIES[_MISPLACED]}"
            )


def _described(faults: pd.Series, total: int) -> str:
    """A sentence for each kind of fault, the commonest first."""
    return " ".join(
        f"{_OPENINGS.get(fault, f'The translation is in {fault}')} for {counted(count, 'sentence')} of "
        f"{total:,}, such as: “{faults.index[faults == fault][0]}”"
        for fault, count in Counter(faults).most_common()
    )


def _fault(english: str, text: str, language: str, longest: int) -> str | None:
    if not any(sign.isalpha() for sign in text):
        return _BLANK
    if _GARBLE.search(text):
        return _GARBLED
    # A line that was cut at a space has since lost that space.
    at_limit = len(text) >= longest - 1
    if (
        _ENDS_SENTENCE.search(english)
        and not _ENDS_SENTENCE.search(text)
        and (at_limit or len(text) < _SHORT * len(english))
    ):
        return _CUT
    found = likeliest_language(text, expected=language)
    if found != GRAMMARS[language].name:
        return found or _FOREIGN
    return _MISPLACED if names_other_people(english, text, language) else None
