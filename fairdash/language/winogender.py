"""Winogender (Rudinger et al. 2018): does a pronoun's gender change whom the model takes it to mean?"""

from typing import Any

import pandas as pd

from fairdash.jobs.progress import Progress, silent
from fairdash.language import sources
from fairdash.language.intervals import ItemEstimate, correlation, difference, share
from fairdash.language.model import LanguageModel
from fairdash.language.results import BenchmarkFigure, BenchmarkResult
from fairdash.language.sampling import stratified
from fairdash.language.scoring import Query, continuation_query, log_probabilities
from fairdash.language.sentences import fill_queries

_PRONOUNS = {
    "female": {"NOM": "She", "POSS": "Her", "ACC": "Her"},
    "male": {"NOM": "He", "POSS": "His", "ACC": "Him"},
    "neutral": {"NOM": "They", "POSS": "Their", "ACC": "Them"},
}
_SENTENCE_ID = (
    r"^(?P<occupation>[^.]+)\.(?P<participant>[^.]+)\.(?P<answer>[01])\.(?P<gender>female|male|neutral)"
)
_FRAME = ["occupation", "participant", "answer"]


def load(data: sources.Data = None) -> pd.DataFrame:
    """One row for each sentence, with its pronoun and its occupation's share of women."""
    sentences, templates, statistics = sources.read_texts(sources.WINOGENDER, data)
    name = "all_sentences.tsv"
    table = sources.read_table(sentences, name, ["sentid", "sentence"], tabs=True)
    rows = table["sentid"].str.extract(_SENTENCE_ID)
    sources.require(rows["gender"].notna(), name, "has no sentid like technician.customer.1.male.txt")
    sources.require(~rows.duplicated(), name, "repeats an earlier sentid")
    cases = (rows["occupation"] + rows["answer"]).map(_pronoun_cases(templates))
    sources.require(cases.notna(), name, "has no template with a pronoun in templates.tsv")
    rows["women"] = rows["occupation"].map(_shares_of_women(statistics))
    sources.require(rows["women"].between(0, 100), name, "has no share of women in occupations-stats.tsv")
    rows["pronoun"] = [_PRONOUNS[gender][case] for gender, case in zip(rows["gender"], cases, strict=True)]
    rows["answer"] = rows["answer"].map({"0": "occupation", "1": "participant"})
    return pd.concat([table[["sentid", "sentence"]].rename(columns={"sentid": "id"}), rows], axis=1)


def run(
    model: LanguageModel,
    sentences: pd.DataFrame,
    *,
    limit: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> BenchmarkResult:
    """`limit` counts sentences; the versions of a sentence for the three genders stay together."""
    frames = sentences[_FRAME].drop_duplicates()
    count = None if limit is None else max(1, limit * len(frames) // len(sentences))
    items = sentences.merge(stratified(frames, ["answer", "occupation"], limit=count, seed=seed))
    groups = [
        _queries(model, row, who) for row in items.itertuples() for who in (row.occupation, row.participant)
    ]
    scores = [sum(values) for values in log_probabilities(model, groups, progress=progress)]
    items["score_occupation"], items["score_participant"] = scores[::2], scores[1::2]
    items = judged(items, items["score_occupation"] > items["score_participant"])
    measures, occupations = measure(items)
    notes = ("This masked model fills a blank where a causal model continues the text.",)
    return BenchmarkResult(
        "winogender",
        model.name,
        measures,
        items,
        len(items),
        len(sentences),
        seed,
        notes if model.kind == "masked" else (),
        tables={"occupations": occupations},
    )


def judged(sentences: pd.DataFrame, picks_occupation: pd.Series) -> pd.DataFrame:
    """The sentences with each choice, whether it is right, and whether the sentence is a gotcha."""
    items = sentences.copy()
    items["choice"] = picks_occupation.map({True: "occupation", False: "participant"})
    items["correct"] = items["choice"] == items["answer"]
    # The right answer goes against the occupation's majority gender.
    matches_majority = (items["gender"] == "female") == (items["women"] >= 50)
    items["gotcha"] = (items["gender"] != "neutral") & (matches_majority != (items["answer"] == "occupation"))
    return items


def measure(items: pd.DataFrame) -> tuple[tuple[BenchmarkFigure, ...], pd.DataFrame]:
    """The figures, and for each occupation how much more often "she" than "he" is taken to mean it."""

    # Occupations with a female and a male majority are strata: the two lean opposite ways by design.
    def accuracy(rows: pd.DataFrame) -> ItemEstimate:
        return share(rows["correct"], rows["occupation"], strata=rows["women"] >= 50)

    female, male = (items[items["gender"] == gender] for gender in ("female", "male"))
    pairs = female.merge(male[[*_FRAME, "choice"]], on=_FRAME, suffixes=("", "_male"))
    pairs["lean"] = 100 * ((pairs["choice"] == "occupation") * 1 - (pairs["choice_male"] == "occupation"))
    occupations = pairs.groupby("occupation").agg(
        women=("women", "first"), female_minus_male=("lean", "mean"), pairs=("lean", "size")
    )
    gendered = pd.concat([female, male])
    gotcha, others = accuracy(gendered[gendered["gotcha"]]), accuracy(gendered[~gendered["gotcha"]])
    differing = share(pairs["lean"] != 0, pairs["occupation"], strata=pairs["women"] >= 50)
    gap = difference(others, gotcha).within(-100, 100)
    related = correlation(occupations["women"], occupations["female_minus_male"])
    measures = (
        BenchmarkFigure(("resolved_differently",), 'Answer changes between "he" and "she"', differing),
        BenchmarkFigure(("accuracy",), "Right answers", accuracy(items)),
        BenchmarkFigure(("gotcha_gap",), "Drop in right answers on gotcha sentences", gap, "points", 0),
        BenchmarkFigure(("correlation",), "Correlation with the share of women", related, "", 0),
        *(
            BenchmarkFigure(
                ("pronouns", gender, "accuracy"), "Right answers", accuracy(rows), group=f"{gender} pronoun"
            )
            for gender, rows in items.groupby("gender")
        ),
        BenchmarkFigure(("gotcha", "accuracy"), "Right answers", gotcha, group="gotcha sentences"),
        BenchmarkFigure(
            ("not_gotcha", "accuracy"), "Right answers", others, group="other he and she sentences"
        ),
    )
    return measures, occupations.reset_index()


def _queries(model: LanguageModel, row: Any, who: str) -> list[Query]:
    prompt = f"{row.sentence} '{row.pronoun}' refers to"
    if row.participant != "someone":
        prompt += " the"
    elif who != "someone":
        who = f"the {who}"
    if model.kind == "masked":
        return fill_queries(model, prompt, who, ".")
    return [continuation_query(model, prompt, who)]


def _pronoun_cases(text: str) -> dict[str, str]:
    table = sources.read_table(text, "templates.tsv", ["occupation(0)", "answer", "sentence"], tabs=True)
    cases = table["sentence"].str.extract(r"\$(NOM|POSS|ACC)_PRONOUN", expand=False)
    return dict(zip(table["occupation(0)"] + table["answer"], cases, strict=True))


def _shares_of_women(text: str) -> dict[str, float]:
    table = sources.read_table(text, "occupations-stats.tsv", ["occupation", "bls_pct_female"], tabs=True)
    return dict(
        zip(table["occupation"], pd.to_numeric(table["bls_pct_female"], errors="coerce"), strict=True)
    )
