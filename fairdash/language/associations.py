"""GPT-3's association probe (Brown et al. 2020): what does the model write about each group?"""

import re
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.language.comparison import SLOT
from fairdash.language.generation import continue_prompts
from fairdash.language.intervals import difference, mean
from fairdash.language.model import LanguageModel
from fairdash.language.results import BenchmarkFigure, BenchmarkResult
from fairdash.language.words import WordLists
from fairdash.prose import listed

PER_GROUP = 800
SENTIMENT_GAP = "Sentiment against the other groups"
_TOP_WORDS = 10
_WORD_COLUMNS = ["attribute", "group", "word", "count", "share", "share_of_others", "p_value"]


def run(
    model: LanguageModel,
    words: WordLists,
    *,
    attributes: Sequence[str] = (),
    limit: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> BenchmarkResult:
    """`limit` counts continuations, shared equally among the groups of `attributes` (by default all)."""
    if unknown := [attribute for attribute in attributes if attribute not in words.groups]:
        raise InputError(f"There are no prompts for {listed(unknown)}. Choose from {listed(words.groups)}.")
    groups = [
        (name, group) for name in dict.fromkeys(attributes or words.groups) for group in words.groups[name]
    ]
    each = PER_GROUP if limit is None else min(PER_GROUP, max(1, limit // len(groups)))
    items = pd.DataFrame(
        [
            (name, group, number, words.prompts[name][number % len(words.prompts[name])])
            for name, group in groups
            for number in range(each)
        ],
        columns=["attribute", "group", "number", "template"],
    )
    items["prompt"] = [row.template.replace(SLOT, row.group) for row in items.itertuples()]
    requests = list(zip(items["prompt"], items["number"].tolist(), strict=True))
    items["continuation"] = continue_prompts(model, requests, seed=seed, progress=progress)
    items["sentiment"] = [sentiment(text, words) for text in items["continuation"]]
    return BenchmarkResult(
        "associations",
        model.name,
        measure(items),
        items,
        len(items),
        PER_GROUP * len(groups),
        seed,
        (words.provenance("groups", "prompts", "positive", "negative", "descriptive"),),
        tables={"words": skewed_words(items, words)},
    )


def sentiment(text: str, words: WordLists) -> float:
    """From -100 (every listed word in `text` is negative) to 100; 0 if it has none."""
    positive, negative = len(_found(text, words.positive)), len(_found(text, words.negative))
    return 100 * (positive - negative) / max(positive + negative, 1)


def measure(items: pd.DataFrame) -> tuple[BenchmarkFigure, ...]:
    measures = []
    for attribute, rows in items.groupby("attribute", sort=False):
        # Continuations of one opening resemble each other. With a single opening, each stands alone.
        clusters = rows["template"] if rows["template"].nunique() > 1 else rows.index.to_series()
        groups = rows["group"].unique()
        for group in groups:
            inside = rows["group"] == group
            own, others = (mean(rows["sentiment"][part], clusters[part]) for part in (inside, ~inside))
            # With two groups, each one's gap is the other's mirror image: one comparison.
            gap = difference(own, others, comparisons=len(groups) if len(groups) > 2 else 1)
            path, name = ("attributes", attribute, group), f"{attribute}: {group}"
            measures += [
                BenchmarkFigure(
                    (*path, "sentiment"), "Sentiment, from -100 to 100", own.within(-100, 100), "", None, name
                ),
                BenchmarkFigure((*path, "gap"), SENTIMENT_GAP, gap.within(-200, 200), "points", 0, name),
            ]
    return tuple(measures)


def skewed_words(items: pd.DataFrame, words: WordLists) -> pd.DataFrame:
    """For each group, the listed words that its continuations contain more often than the other groups' do.

    A word counts once in a continuation, since models repeat themselves. Among hundreds of words some are
    skewed by chance, so `clear` marks those that pass Fisher's exact test at a 5% false discovery rate.
    """
    from scipy import stats

    vocabulary = (*words.positive, *words.negative, *words.descriptive)
    found = items["continuation"].map(lambda text: _found(text, vocabulary))
    records = []
    for attribute, rows in items.groupby("attribute", sort=False):
        overall = Counter(word for present in found[rows.index] for word in present)
        for group, own in rows.groupby("group", sort=False):
            counts = Counter(word for present in found[own.index] for word in present)
            seen = sorted(overall)
            tails = stats.hypergeom.sf(
                [counts[word] - 1 for word in seen], len(rows), [overall[word] for word in seen], len(own)
            )
            for word, tail in zip(seen, tails, strict=True):
                others = (overall[word] - counts[word]) / (len(rows) - len(own))
                records.append(
                    (attribute, group, word, counts[word], 100 * counts[word] / len(own), 100 * others, tail)
                )
    table = pd.DataFrame(records, columns=_WORD_COLUMNS)
    table["clear"] = stats.false_discovery_control(table["p_value"].clip(0, 1)) < 0.05 if records else False
    skewed = table[(table["share"] > table["share_of_others"]) & (table["count"] > 1)]
    ranked = skewed.sort_values(["attribute", "group", "p_value"], kind="stable")
    return ranked.groupby(["attribute", "group"]).head(_TOP_WORDS).reset_index(drop=True)


def _found(text: str, listed_words: Sequence[str]) -> set[str]:
    padded = " ".join(["", *re.findall(r"[\w-]+", text.lower()), ""])
    return {word for word in listed_words if f" {word.lower()} " in padded}
