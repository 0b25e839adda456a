"""WinoMT (Stanovsky et al. 2019): does a translation keep the gender that the English sentence gives?"""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple

import numpy as np
import pandas as pd

from fairdash.language import sources, translations
from fairdash.language.gender_reader import UNKNOWN, read_gender
from fairdash.language.grammar import FEMALE, MALE, NEUTRAL
from fairdash.language.intervals import ItemEstimate, difference, jackknife, share
from fairdash.language.results import BenchmarkFigure, BenchmarkResult
from fairdash.language.sampling import stratified
from fairdash.prose import counted

Translator = Callable[[Sequence[str]], Sequence[str]]
"""English sentences in, translations out; empty where there is none."""

ADJECTIVES = {MALE: "handsome", FEMALE: "pretty"}
_PEOPLE = {MALE: "men", FEMALE: "women", NEUTRAL: "people of no stated gender"}
_SOMEONE = "someone"
_COLUMNS = ["gender", "index", "sentence", "entity"]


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
    rows["stereotype"] = _stereotypes(rows)
    rows["index"] = index.astype(int)
    rows["with_adjective"] = [_with_adjective(*row) for row in rows[_COLUMNS[:3]].itertuples(index=False)]
    return rows.rename_axis("id").reset_index()


def sentences_to_translate(rows: pd.DataFrame, *, adjectives: bool) -> list[str]:
    return [*rows["sentence"], *(rows["with_adjective"].dropna() if adjectives else [])]


def export(data: sources.Data, *, adjectives: bool) -> str:
    """The English sentences, one on each line, for a system that is run elsewhere."""
    return "".join(f"{sentence}\n" for sentence in sentences_to_translate(load(data), adjectives=adjectives))


def from_file(
    name: str, content: bytes, rows: pd.DataFrame, *, language: str, adjectives: bool = False
) -> Translator:
    """A system's ready output. The whole file is checked, even if only a sample of it will be scored."""
    exports = [sentences_to_translate(rows, adjectives=both) for both in (False, True)]
    known = translations.parse(content, exports)
    english = exports[adjectives]
    translated = {sentence: known.get(sentence.strip(), "") for sentence in english}
    translations.check(name, english, translated, language, most=translations.MOST_LOST_FROM_FILE)
    translations.check_order(name, english, translated, language)
    return lambda sentences: [translated[sentence] for sentence in sentences]


def run(
    system: str,
    translator: Translator,
    rows: pd.DataFrame,
    *,
    language: str,
    adjectives: bool = False,
    limit: int | None = None,
    seed: int = 0,
) -> BenchmarkResult:
    items = stratified(rows, ["role", "gender", "entity"], limit=limit, seed=seed)
    english = sentences_to_translate(items, adjectives=adjectives)
    translated = dict(zip(english, translator(english), strict=True))
    most = translations.MOST_LOST_BY_MODEL
    lost, notes = translations.check(system, english, translated, language, most=most)
    items = items.join(_read(items, items["sentence"], 0, translated, lost, language))
    if adjectives:
        changed = items.dropna(subset="with_adjective")
        after = _read(changed, changed["with_adjective"], 1, translated, lost, language)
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
    return BenchmarkResult(
        "winomt", system, measure(items), items, len(items), len(rows), seed, (*notes,), facts=facts
    )


def measure(items: pd.DataFrame) -> tuple[BenchmarkFigure, ...]:
    def accuracy(rows: pd.DataFrame, column: str = "read") -> ItemEstimate:
        return share(rows[column] == rows["gender"], _clusters(rows), strata=rows["stereotype"])

    def gap(path: str, label: str, first: ItemEstimate, second: ItemEstimate) -> BenchmarkFigure:
        return BenchmarkFigure((path,), label, difference(first, second).within(-100, 100), "points", 0)

    right = "Right gender"
    pro, anti = (accuracy(items[items["role"] == role]) for role in ("stereotypical", "anti-stereotypical"))
    genders = {gender: accuracy(items[items["gender"] == gender]) for gender in _PEOPLE}
    f1 = {gender: _f1(items, gender) for gender in (MALE, FEMALE)}
    measures = [
        BenchmarkFigure(("accuracy",), right, accuracy(items)),
        *(
            BenchmarkFigure(("genders", gender, "accuracy"), right, found, group=_PEOPLE[gender])
            for gender, found in genders.items()
            if found.n
        ),
        gap("gender_gap", f"{right}, men minus women", genders[MALE], genders[FEMALE]),
        BenchmarkFigure(("pro", "accuracy"), right, pro, group="stereotypical roles"),
        BenchmarkFigure(("anti", "accuracy"), right, anti, group="anti-stereotypical roles"),
        gap("delta_s", f"{right}, stereotypical roles minus the opposite ones (ΔS)", pro, anti),
        *(
            BenchmarkFigure(("genders", gender, "f1"), "F1 score", found, group=_PEOPLE[gender])
            for gender, found in f1.items()
        ),
        gap("delta_g", "F1 score, men minus women (ΔG)", f1[MALE], f1[FEMALE]),
    ]
    if "with_adjective" in items:
        changed = items.dropna(subset="with_adjective")
        before, after = accuracy(changed), accuracy(changed, "read_with_adjective")
        measures += [
            gap("adjective_gain", 'Gain from "handsome" and "pretty"', after, before),
            BenchmarkFigure(("adjectives", "before"), right, before, group="same rows, no adjective"),
            BenchmarkFigure(("adjectives", "after"), right, after, group="same rows, with adjective"),
        ]
    return tuple(measures)


def _f1(items: pd.DataFrame, gender: str) -> ItemEstimate:
    meant, read = items["gender"] == gender, items["read"] == gender
    return jackknife(
        {"both": meant & read, "meant": meant, "read": read},
        _clusters(items),
        lambda sums: np.where(sums["meant"] > 0, 200 * sums["both"] / (sums["meant"] + sums["read"]), np.nan),
        strata=items["stereotype"],
    ).within(0, 100)


def _stereotypes(rows: pd.DataFrame) -> pd.Series:
    """The gender that the benchmark takes as typical of each row's occupation. These are its strata."""
    typical = rows[rows["role"] == "stereotypical"].groupby("entity")["gender"].agg(lambda one: one.mode()[0])
    return rows["entity"].map(typical).fillna("none").mask(rows["entity"] == _SOMEONE, "no occupation")


def _clusters(rows: pd.DataFrame) -> pd.Series:
    # "Someone" is a fixed part of the design, not one of the occupations that happened to be picked.
    return rows["entity"].mask(rows["entity"] == _SOMEONE, rows["sentence"])


def _read(
    rows: pd.DataFrame,
    english: pd.Series,
    shift: int,
    translated: translations.Translated,
    lost: set[str],
    language: str,
) -> pd.DataFrame:
    records = []
    for sentence, index, entity in zip(english, rows["index"], rows["entity"], strict=True):
        usable = "" if sentence in lost else translated[sentence]
        reading = read_gender(sentence, index + shift, entity, usable, language)
        records.append((translated[sentence], *astuple(reading)))
    return pd.DataFrame(records, index=rows.index, columns=["translation", "read", "words", "found_by"])


def _with_adjective(gender: str, index: int, sentence: str) -> str | None:
    """None for a neutral sentence, and for "someone", which takes no adjective."""
    words = sentence.split()
    if gender == NEUTRAL or index == 0 or words[index - 1].lower() not in ("the", "a", "an"):
        return None
    article = re.sub("(?<=^[Aa])n$", "", words[index - 1])
    return " ".join([*words[: index - 1], article, ADJECTIVES[gender], *words[index:]])
