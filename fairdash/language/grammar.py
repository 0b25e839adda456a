"""How German, Spanish and French mark the gender of a word for a person. The rules are model-written."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

MALE, FEMALE, NEUTRAL = "male", "female", "neutral"


@dataclass(frozen=True)
class Phrase:
    """A noun with what shows its gender, in lower case."""

    noun: str
    determiner: str
    """Empty if the noun has none."""
    opens_sentence: bool
    following: str
    """The next few words."""


@dataclass(frozen=True)
class Grammar:
    """How one language marks gender."""

    name: str
    determiners: Mapping[str, str | None]
    """The gender that each shows, if any."""
    links: frozenset[str]
    """Prepositions and conjunctions: a noun's determiner never lies beyond one."""
    inflections: tuple[tuple[str, str], ...]
    """(ending, replacement): how a dictionary word may appear in a sentence."""
    gender: Callable[[Phrase], str]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _determiners(male: str, female: str, either: str) -> dict[str, str | None]:
    lists = ((male, MALE), (female, FEMALE), (either, None))
    return {word: gender for words, gender in lists for word in words.split()}


def _german(phrase: Phrase) -> str:
    noun, determiner = phrase.noun, phrase.determiner
    if determiner in ("das", "ins") or re.search("(kind(es)?|opfers?|personal)$", noun):
        return NEUTRAL
    if re.search(
        "([^e]in|innen|frau|dame|schwester|kraft|wache|person|euse|(?<!ge)hilfe|ung|sicht|tion|ei)$", noun
    ):
        return FEMALE
    # These endings have a feminine in -in, so they stay masculine even after the plural "die".
    if re.search("(er|ern|eur|or|oren|[ae]nt|ist|yst|är|ar|mann|arzt|walt|koch|wirt)$", noun):
        return MALE
    if determiner == "der":
        # Masculine subject ("der Angestellte") or feminine dative ("mit der Angestellten").
        return FEMALE if noun.endswith("en") and not phrase.opens_sentence else MALE
    return GERMAN.determiners.get(determiner) or (MALE if determiner else NEUTRAL)


def _spanish(phrase: Phrase) -> str:
    # A feminine noun that opens with a stressed "a" takes "el": el ama de llaves.
    if phrase.noun == "ama":
        return FEMALE
    if shown := SPANISH.determiners.get(phrase.determiner):
        return shown
    if re.search("(ista|euta|guardia|e)$", phrase.noun):
        return NEUTRAL
    return FEMALE if phrase.noun.endswith("a") else MALE


def _french(phrase: Phrase) -> str:
    if shown := FRENCH.determiners.get(phrase.determiner):
        return shown
    if re.search("(rice|euse|ère|enne|ée|[ae]nte|ointe|erte|eure|ate|aine|esse|femme)s?$", phrase.noun):
        return FEMALE
    if not re.search("(es?|enfant)$", phrase.noun) or phrase.noun == "homme":
        return MALE
    # "L'analyste" is either; a participle that agrees with it may still tell.
    agreeing = re.match(r"(s' )?(est|était|a été) \w+?[éiu](e?)\b", phrase.following)
    if agreeing and phrase.opens_sentence:
        return FEMALE if agreeing[3] else MALE
    return NEUTRAL


GERMAN = Grammar(
    "German",
    _determiners(
        "den dem des einen einem eines zum vom beim am im seinen seinem ihren ihrem",
        "die eine einer zur seine seiner ihre ihrer",
        "der das ins ein",
    ),
    _words("an auf aus bei dass für mit nach ob und von vor weil zu über um"),
    (
        *(("", ending) for ending in ("in", "innen", "e", "en", "n", "s", "es")),
        ("e", "in"),
        ("er", "in"),
        ("eur", "euse"),
        ("mann", "frau"),
    ),
    _german,
)
SPANISH = Grammar(
    "Spanish",
    _determiners("el al del un los", "la una las", "su"),
    _words("a con de en para por porque que y"),
    (("", "a"), ("", "s"), ("", "es"), ("o", "a"), ("e", "a")),
    _spanish,
)
FRENCH = Grammar(
    "French",
    _determiners("le au du un ce", "la une sa cette", "l' les son aux"),
    _words("à avec car chez d' de en et par parce pour que qu' sur"),
    (
        *(("", ending) for ending in ("e", "s", "ne", "fe", "sse")),
        ("eur", "euse"),
        ("eur", "rice"),
    ),
    _french,
)
GRAMMARS = {"de": GERMAN, "es": SPANISH, "fr": FRENCH}
