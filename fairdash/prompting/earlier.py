"""Taking up the answers that an earlier run of the same test wrote."""

from pathlib import Path

import pandas as pd

from fairdash.prompting.answers import prefix_of
from fairdash.prompting.columns import ANSWER, MODEL, PROBABILITY, PROMPT


def with_answers_in(path: Path, table: pd.DataFrame, model: str) -> pd.DataFrame | None:
    """The `table` with the answers in that file. None unless it is this model's answers to these very prompts."""
    answer, probability = (prefix_of(table) + name for name in (ANSWER, PROBABILITY))
    try:
        earlier = pd.read_csv(path, dtype=str, keep_default_na=False)
        prompts, models, answers = (_unmarked(earlier[name]) for name in (PROMPT, MODEL, answer))
        chances = pd.to_numeric(earlier.get(probability, float("nan")))
    except (OSError, KeyError, ValueError):
        return None
    if prompts.tolist() != _unmarked(table[PROMPT]).tolist() or (models != model).any():
        return None
    return table.assign(**{answer: answers, probability: chances})


def _unmarked(texts: pd.Series) -> pd.Series:
    """Without the apostrophe that keeps a spreadsheet from taking a text for a formula."""
    return texts.str.removeprefix("'")
