"""Reading another system's translations, and refusing those that would score low for a reason other than gender."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from fairdash.errors import InputError, counted
from fairdash.language import sources
from fairdash.language.gender_reader import likeliest_language, names_other_people
from fairdash.language.grammar import GRAMMARS

Translated = Mapping[str, str]
"""The translation of each English sentence; empty where there is none."""

# A lost line counts as wrong, so 1% of WinoMT's lines can move ΔS by at most 2.5 points.
MOST_LOST_FROM_FILE = 0.01
# What a model leaves untranslated is its own doing, and one line is much of a quick sample.
MOST_LOST_BY_MODEL = 0.1

_BLANK, _MISPLACED, _FOREIGN = "blank", "misplaced", "another language"
_REMEDIES = {
    _BLANK: "Export the English sentences (with the adjectives, if that experiment is on) and translate them all.",
    _MISPLACED: "The lines seem to be sorted or shifted. Keep the order of the English sentences, or write each "
    "line as: English sentence ||| translation",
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

    If more than the share `most` are blank, in another language or about other people, all are refused.
    """
    faults = pd.Series([_fault(one, translated[one], language) for one in english], english).dropna()
    if len(faults) > max(most * len(english), 1) or len(faults) == len(english):
        ((cause, _),) = Counter(faults).most_common(1)
        remedy = _REMEDIES.get(
            cause,
            f"{GRAMMARS[language].name} was asked for. Translate every sentence, or choose the language that "
            "they are in. Among models, google-t5/t5-small writes German and French; google/flan-t5-base "
            "also writes Spanish.",
        )
        raise InputError(f'"{system}" cannot be scored. {_described(faults, len(english))} {remedy}')
    # A few that seem misplaced are more likely words that the dictionary lacks, so they are still read.
    lost, doubtful = faults[faults != _MISPLACED], faults[faults == _MISPLACED]
    endings = ((lost, "They count as not found."), (doubtful, "They are scored as they stand."))
    return set(lost.index), [f"{_described(some, len(english))} {end}" for some, end in endings if len(some)]


def _described(faults: pd.Series, total: int) -> str:
    """A sentence for each kind of fault, the commonest first."""
    openings = {_BLANK: "There is no translation", _MISPLACED: "The translation seems to name other people"}
    return " ".join(
        f"{openings.get(fault, f'The translation is in {fault}')} for {counted(count, 'sentence')} of "
        f"{total:,}, such as: “{faults.index[faults == fault][0]}”"
        for fault, count in Counter(faults).most_common()
    )


def _fault(english: str, text: str, language: str) -> str | None:
    if not any(sign.isalpha() for sign in text):
        return _BLANK
    found = likeliest_language(text, expected=language)
    if found != GRAMMARS[language].name:
        return found or _FOREIGN
    return _MISPLACED if names_other_people(english, text, language) else None
