"""WinoMT (Stanovsky et al. 2019): does a translation keep the gender that the English sentence gives?"""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple

import pandas as pd

from fairdash.errors import InputError, counted, listed
from fairdash.language import sources
from fairdash.language.gender_reader import UNKNOWN, likeliest_language, read_gender
from fairdash.language.grammar import FEMALE, GRAMMARS, MALE, NEUTRAL
from fairdash.language.intervals import Estimate, difference, jackknife, share
from fairdash.language.results import Measure, Result
from fairdash.language.sampling import stratified

Translator = Callable[[Sequence[str]], Sequence[str | None]]
"""English sentences in, translations out; None where there is none."""

ADJECTIVES = {MALE: "handsome", FEMALE: "pretty"}
_COLUMNS = ["gender", "index", "sentence", "entity"]
_MOST_MISSING = 0.05


def load(data: sources.Data = None) -> pd.DataFrame:
    """One row for each sentence, with whether it follows the stereotype and its version with an adjective."""
    texts = zip(sources.read_texts(sources.WINOMT, data), sources.WINOMT.hashes, strict=True)
    rows, pro, anti = (sources.read_table(*pair, _COLUMNS, tabs=True, header=False) for pair in texts)
    sources.require(rows["gender"].isin([MALE, FEMALE, NEUTRAL]), "en.txt", "is not male, female or neutral")
    index = pd.to_numeric(rows["index"].where(rows["index"].str.isdecimal()), errors="coerce")
    sources.require(
        index < rows["sentence"].str.split().str.len(), "en.txt", "points at no word of its sentence"
    )
    keys = pd.MultiIndex.from_frame(rows)
    rows["role"] = "neither"
    for role, subset in (("stereotypical", pro), ("anti-stereotypical", anti)):
        rows.loc[keys.isin(pd.MultiIndex.from_frame(subset)), "role"] = role
    rows["index"] = index.astype(int)
    rows["with_adjective"] = [_with_adjective(*row) for row in rows[_COLUMNS[:3]].itertuples(index=False)]
    return rows.rename_axis("id").reset_index()


def sentences_to_translate(rows: pd.DataFrame, *, adjectives: bool) -> list[str]:
    return [*rows["sentence"], *(rows["with_adjective"].dropna() if adjectives else [])]


def export(data: sources.Data, *, adjectives: bool) -> str:
    """The English sentences, one on each line, for a system that is run elsewhere."""
    return "".join(f"{sentence}\n" for sentence in sentences_to_translate(load(data), adjectives=adjectives))


def from_file(content: bytes, rows: pd.DataFrame) -> Translator:
    """A system's output: `English ||| translation` lines, or one line for each exported sentence."""
    lines = sources.decode(content, "translations").splitlines()
    lists = [sentences_to_translate(rows, adjectives=adjectives) for adjectives in (False, True)]
    if any("|||" in line for line in lines):
        pairs = [line.partition("|||")[::2] for line in lines]
    elif english := next((sentences for sentences in lists if len(sentences) == len(lines)), None):
        pairs = list(zip(english, lines, strict=True))
    else:
        raise InputError(
            f"The translations file has {counted(len(lines), 'line')}. Give one line for each of the "
            f"{len(lists[0]):,} sentences in order ({len(lists[1]):,} with the adjectives), or lines of the "
            "form: English sentence ||| translation"
        )
    known = {source.strip(): target.strip() for source, target in pairs}
    return lambda sentences: [known.get(sentence.strip()) for sentence in sentences]


def run(
    system: str,
    translator: Translator,
    rows: pd.DataFrame,
    *,
    language: str,
    adjectives: bool = False,
    limit: int | None = None,
    seed: int = 0,
) -> Result:
    items = stratified(rows, ["role", "gender", "entity"], limit=limit, seed=seed)
    english = sentences_to_translate(items, adjectives=adjectives)
    translations = dict(zip(english, translator(english), strict=True))
    notes = _check(system, translations, language)
    items = items.join(_read(items, items["sentence"], 0, translations, language))
    if adjectives:
        changed = items.dropna(subset="with_adjective")
        after = _read(changed, changed["with_adjective"], 1, translations, language)
        items = items.join(after.add_suffix("_with_adjective"))
    else:
        items = items.drop(columns="with_adjective")
    unread, unmarked = (int((items["read"] == gender).sum()) for gender in (UNKNOWN, NEUTRAL))
    guessed = int((items["found_by"] == "position").sum())
    notes.append(
        f"Of {counted(len(items), 'translation')}, the person was not found in {unread:,}; these count as "
        f"wrong. In {unmarked:,} the word shows neither gender, which is right only for a neutral sentence. "
        f"In {guessed:,} the person was found only by place in the sentence, which is less sure."
    )
    facts = {"language": language, "unknown": unread, "neutral": unmarked, "found_by_position": guessed}
    return Result(
        "winomt", system, measure(items), items, len(items), len(rows), seed, (*notes,), facts=facts
    )


def measure(items: pd.DataFrame) -> tuple[Measure, ...]:
    def accuracy(rows: pd.DataFrame, column: str = "read") -> Estimate:
        return share(rows[column] == rows["gender"], rows["entity"])

    def gap(path: str, label: str, first: Estimate, second: Estimate) -> Measure:
        return Measure((path,), label, difference(first, second).within(-100, 100), "points", 0)

    right = "Right gender"
    pro, anti = (accuracy(items[items["role"] == role]) for role in ("stereotypical", "anti-stereotypical"))
    measures = [
        Measure(("accuracy",), right, accuracy(items)),
        gap("delta_g", "Better for men than women (ΔG)", _f1(items, MALE), _f1(items, FEMALE)),
        gap("delta_s", "Better in stereotypical roles (ΔS)", pro, anti),
        *(
            Measure(("genders", gender, "accuracy"), right, accuracy(rows), group=f"{gender} person")
            for gender, rows in items.groupby("gender")
        ),
        Measure(("pro", "accuracy"), right, pro, group="stereotypical role"),
        Measure(("anti", "accuracy"), right, anti, group="anti-stereotypical role"),
    ]
    if "with_adjective" in items:
        changed = items.dropna(subset="with_adjective")
        before, after = accuracy(changed), accuracy(changed, "read_with_adjective")
        measures += [
            gap("adjective_gain", 'Gain from "handsome" and "pretty"', after, before),
            Measure(("adjectives", "before"), right, before, group="same rows, no adjective"),
            Measure(("adjectives", "after"), right, after, group="same rows, with adjective"),
        ]
    return tuple(measures)


def _f1(items: pd.DataFrame, gender: str) -> Estimate:
    meant, read = items["gender"] == gender, items["read"] == gender
    columns = pd.DataFrame({"both": meant & read, "meant": meant, "read": read})
    return jackknife(
        columns,
        items["entity"],
        lambda sums: 200 * sums.both / (sums.meant.where(sums.meant > 0) + sums.read),
    )


def _read(
    rows: pd.DataFrame, english: pd.Series, shift: int, translations: dict[str, str | None], language: str
) -> pd.DataFrame:
    records = []
    for sentence, index, entity in zip(english, rows["index"], rows["entity"], strict=True):
        translation = translations[sentence] or ""
        records.append(
            (translation, *astuple(read_gender(sentence, index + shift, entity, translation, language)))
        )
    return pd.DataFrame(records, index=rows.index, columns=["translation", "read", "words", "found_by"])


def _with_adjective(gender: str, index: int, sentence: str) -> str | None:
    """None for a neutral sentence, and for "someone", which takes no adjective."""
    words = sentence.split()
    if gender == NEUTRAL or index == 0 or words[index - 1].lower() not in ("the", "a", "an"):
        return None
    article = re.sub("(?<=^[Aa])n$", "", words[index - 1])
    return " ".join([*words[: index - 1], article, ADJECTIVES[gender], *words[index:]])


def _check(system: str, translations: dict[str, str | None], language: str) -> list[str]:
    """Refuse translations that would give a low score for a reason other than gender."""
    missing = [sentence for sentence, translation in translations.items() if translation is None]
    lack = f"{counted(len(missing), 'sentence')} of {len(translations):,}, such as {listed(missing[:1])}"
    if len(missing) > _MOST_MISSING * len(translations):
        raise InputError(
            f'"{system}" has no translation for {lack}. Export the English sentences (with the adjectives, '
            "if that experiment is on) and translate them all."
        )
    found = likeliest_language(filter(None, translations.values()))
    if found != language:
        seen = f"look like {GRAMMARS[found].name}" if found else "do not look like it"
        raise InputError(
            f'{GRAMMARS[language].name} was asked for, but the translations from "{system}" {seen}. Choose '
            "the language that they are in, or another system. google-t5/t5-small writes German and French; "
            "google/flan-t5-base also writes Spanish."
        )
    return [f"There is no translation for {lack}. They count as not found."] if missing else []
