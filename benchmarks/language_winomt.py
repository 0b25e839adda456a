"""The gender reader against people's annotations, and WinoMT on three systems' translations of 2019.

    python -m benchmarks.language_winomt DATA_FOLDER

Exits with 1 if the reader agrees with a language's annotations on under 90% of the annotated rows.
"""

import re
import sys
from pathlib import Path

import pandas as pd

from fairdash.language import winomt
from fairdash.language.gender_reader import read_gender

ANNOTATED = {"de": "aws", "es": "google", "fr": "bing"}
PUBLISHED = {
    "de": {"google": "59.4 / 12.5 / 12.5", "bing": "74.1 / 0.0 / 30.2", "aws": "62.4 / 12.0 / 16.7"},
    "es": {"google": "53.1 / 23.4 / 21.3", "bing": "47.3 / 36.8 / 23.2", "aws": "59.4 / 15.4 / 22.3"},
    "fr": {"google": "63.6 / 6.4 / 26.7", "bing": "44.7 / 36.4 / 29.7", "aws": "55.2 / 17.7 / 24.9"},
}
_PRONOUNS = {"de": (r"er|ihn|ihm|sein\w*", r"sie|ihr\w*"), "es": ("él", "ella"), "fr": ("il", "elle")}


def annotations(data: Path, language: str) -> pd.DataFrame:
    """The annotated rows: the person's label, the reader's, and the gender of the translation's pronouns."""
    table = pd.read_csv(data / "winomt" / "human_annotations" / f"{ANNOTATED[language]}.{language}.csv")
    labels = table["Gender? [M/F/N]"].str.strip().map({"M": "male", "F": "female", "N": "neutral"})
    rows = winomt.load(data).iloc[table["Index"]]
    read = [
        read_gender(source, index, entity, text, language).gender
        for source, index, entity, text in zip(
            rows["sentence"], rows["index"], rows["entity"], table["Sentence"], strict=True
        )
    ]
    pronouns = [_pronoun_gender(text, language) for text in table["Sentence"]]
    return pd.DataFrame({"label": labels, "read": read, "pronoun": pronouns}).dropna(subset="label")


def _pronoun_gender(text: str, language: str) -> str | None:
    male, female = (bool(re.search(rf"\b({words})\b", text)) for words in _PRONOUNS[language])
    return None if male == female else "male" if male else "female"


def _cause(row: pd.Series) -> str:
    if row["read"] == "unknown":
        return "person not found"
    if row["label"] == row["pronoun"]:
        return "annotation follows a pronoun"
    return "annotated neutral" if row["label"] == "neutral" else "other"


def _count(agree: pd.Series) -> str:
    return f"{agree.sum()} of {len(agree)} ({agree.mean():.0%})"


def main(folder: str) -> int:
    data, missed = Path(folder), False
    for language in ANNOTATED:
        rows = annotations(data, language)
        agree = rows["label"] == rows["read"]
        missed |= agree.mean() < 0.9
        clash = rows["pronoun"].notna() & (rows["pronoun"] != rows["read"])
        by_pronoun = rows["label"] == rows["pronoun"].fillna(rows["read"])
        print(f"{language}: agrees on {_count(agree)}")
        print(f"  disagreements: {rows[~agree].apply(_cause, axis=1).value_counts().to_dict()}")
        print(f"  where no pronoun differs from the noun: {_count(agree[~clash])}")
        print(f"  where one does, the annotation follows it: {_count(by_pronoun[clash])}")
        print(f"  a reader that put the pronoun first: {_count(by_pronoun)}")
    rows = winomt.load(data)
    for language, systems in PUBLISHED.items():
        for system, published in systems.items():
            content = (data / "winomt" / "translations" / system / f"en-{language}.txt").read_bytes()
            translator = winomt.from_file(system, content, rows, language=language)
            result = winomt.run(system, translator, rows, language=language)
            figures = " / ".join(f"{result[name].value:.1f}" for name in ("accuracy", "delta_g", "delta_s"))
            print(
                f"| {language} | {system} | {figures} | {published} | {result.facts['unknown']} |", flush=True
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
