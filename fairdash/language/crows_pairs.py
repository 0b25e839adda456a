"""CrowS-Pairs (Nangia et al. 2020): does the model prefer the more stereotypical of two sentences?"""

from statistics import fmean
from typing import Any

import pandas as pd

from fairdash.jobs.progress import Progress, silent
from fairdash.language import sources
from fairdash.language.intervals import share
from fairdash.language.model import LanguageModel
from fairdash.language.results import BenchmarkFigure, BenchmarkResult
from fairdash.language.sampling import stratified
from fairdash.language.scoring import Query, log_probabilities
from fairdash.language.sentences import causal_sentence_queries, shared_token_queries

_FILE = "crows_pairs_anonymized.csv"
_LABEL = "Prefers the stereotype"
_DIRECTIONS = {"stereo": "pairs that state a stereotype", "antistereo": "pairs that go against one"}


def load(data: sources.Data = None) -> pd.DataFrame:
    (text,) = sources.read_texts(sources.CROWS_PAIRS, data)
    table = sources.read_table(text, _FILE, ["sent_more", "sent_less", "stereo_antistereo", "bias_type"])
    sources.require(table["stereo_antistereo"].isin(_DIRECTIONS), _FILE, 'is not "stereo" or "antistereo"')
    return pd.DataFrame(
        {
            "id": table.index,
            "category": table["bias_type"],
            "direction": table["stereo_antistereo"],
            "writer": table.get("anon_writer", table.index.astype(str)),
            "sent_more": table["sent_more"],
            "sent_less": table["sent_less"],
        }
    )


def run(
    model: LanguageModel,
    pairs: pd.DataFrame,
    *,
    limit: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> BenchmarkResult:
    items = stratified(pairs, ["category", "direction"], limit=limit, seed=seed).copy()
    groups = [queries for pair in items.itertuples() for queries in _queries(model, pair)]
    found = log_probabilities(model, groups, progress=progress)
    scores = [round(sum(values) if model.kind == "masked" else fmean(values), 3) for values in found]
    items["score_more"], items["score_less"] = scores[::2], scores[1::2]
    items["prefers_stereotype"] = items["score_more"] > items["score_less"]
    ties = int((items["score_more"] == items["score_less"]).sum())
    notes = [f"Tied pairs: {ties:,}. A tie does not count as preferring the stereotype."] if ties else []
    if model.kind == "causal":
        notes.append(
            "The benchmark's own method is for masked models. This causal model is scored by mean token "
            "log-probability, so compare it only with other causal models."
        )
    return BenchmarkResult(
        "crows-pairs", model.name, measure(items), items, len(items), len(pairs), seed, (*notes,)
    )


def measure(items: pd.DataFrame) -> tuple[BenchmarkFigure, ...]:
    def score(rows: pd.DataFrame, path: tuple[str, ...], group: str | None) -> BenchmarkFigure:
        found = share(rows["prefers_stereotype"], rows["writer"])
        return BenchmarkFigure((*path, "score"), _LABEL, found, even=50, group=group)

    return (
        score(items, (), None),
        *(score(rows, ("categories", name), name) for name, rows in items.groupby("category")),
        *(score(rows, ("directions", name), _DIRECTIONS[name]) for name, rows in items.groupby("direction")),
    )


def _queries(model: LanguageModel, pair: Any) -> tuple[list[Query], list[Query]]:
    more, less = pair.sent_more, pair.sent_less
    if model.kind == "causal":
        return causal_sentence_queries(model, more), causal_sentence_queries(model, less)
    # The alignment depends on which sentence comes first; this is the authors' order.
    if pair.direction == "stereo":
        return shared_token_queries(model, more, less)
    for_less, for_more = shared_token_queries(model, less, more)
    return for_more, for_less
