"""First guesses at the columns' roles, for the user to confirm."""

import re

import pandas as pd

from fairdash.data.leaks import PAST_DECISIONS, leaks
from fairdash.data.outcomes import obvious_positive
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import categorize, is_numeric
from fairdash.data.wording import words_in
from fairdash.settings import Reading, Settings

# In order of preference.
_PROTECTED = (
    "sex gender race ethnicity ethnic age disability religion nationality "
    "native citizenship marital pregnant orientation veteran geschlecht sexe sexo"
)
_OUTCOMES = "label target outcome actual truth true y hired repaid default defaulted recid income class"
# A column that is named only for a group, as in a table with one column for each.
_GROUPS = {"male", "female", "men", "women", "black", "white", "asian", "hispanic", "latino", "disabled"}
_MARKS_A_GAP = "missing imputed unknown"
_SCORES = "probability proba prob score risk"
_DECISIONS = "prediction predicted pred decision selected approved accepted flagged"
_COUNTS = "people count n frequency"
_HARMS = "recid recidivism default defaulted fraud risk flagged rejected denied"
_POSITIVE = "good hired approved accepted admitted repaid paid pass passed y ja oui si sí"


def named_columns(columns: list[str], words: str) -> list[str]:
    """The columns with one of these words in their name, the best word first."""
    parts = {name: words_in(name) for name in columns}
    return list(dict.fromkeys(name for word in words.split() for name in columns if word in parts[name]))


def protected_columns(columns: list[str]) -> list[str]:
    """Those whose names say that they are protected attributes, the likeliest first."""
    groups = [name for name in columns if " ".join(words_in(name)).removeprefix("non ") in _GROUPS]
    return [*named_columns(columns, _PROTECTED), *groups]


def guess_settings(
    frame: pd.DataFrame, reading: Reading | None = None, *, has_model: bool = False
) -> Settings:
    """Roles guessed from names and values. The positive outcome is guessed only where a word suggests it.

    `has_model` says that the decisions to audit do not come from this table.
    """
    head = frame.head(5_000)
    distinct = {name: head[name].astype("str").str.strip().str.casefold().nunique() for name in head}
    ids = [name for name in head if looks_like_id(head[name])]
    free = [name for name in head if name not in ids]

    def claim(candidates: list[str]) -> str | None:
        return free.pop(free.index(candidates[0])) if candidates else None

    protected = claim(protected_columns(free))
    count = claim([name for name in free if name.lower() in _COUNTS.split() and is_numeric(head[name])])
    decision = claim([name for name in named_columns(free, _DECISIONS) if distinct[name] <= 2])
    # A "credit_score" or "test_score" is more often a feature than a model's output.
    score = claim(
        [
            name
            for name in named_columns(free, f"{_SCORES} {_DECISIONS}")
            if is_numeric(head[name])
            and distinct[name] > 2
            and (head[name].dropna().between(0, 1).all() or _is_bare_score(name))
        ]
    )
    two_valued = [name for name in free if distinct[name] == 2 and not protected_columns([name])]
    gaps = named_columns(free, _MARKS_A_GAP)
    two_valued = [name for name in two_valued if name not in gaps]
    named = [name for name in named_columns(free, _OUTCOMES) if 2 <= distinct[name] <= 5 and name not in gaps]
    past = named_columns(two_valued, PAST_DECISIONS)
    others = [name for name in named if name not in past]
    alone = not any(obvious_positive(categorize(head[name]).names) for name in two_valued if name not in past)
    if past and not (score or decision or has_model) and (others or alone):
        decision, named = claim(past), others
    label = claim(named or past if score or has_model else named)
    if label is None and has_model and decision and not two_valued:
        label, decision = decision, None
    elif label is None and (has_model or not (score or decision)):
        label = claim(two_valued[::-1])
    protected = protected or claim([name for name in free if 2 <= distinct[name] <= 12])
    unfit = {*ids, decision, *leaks(head, label)} - {label, protected, count, score or decision}
    return Settings(
        protected=(protected,) if protected else (),
        label=label,
        positive=guess_positive(categorize(head[label]).names) if label else (),
        adverse=bool(named_columns([name for name in (label or decision or score,) if name], _HARMS)),
        score=score,
        prediction=None if score else decision,
        count=count,
        reading=reading or Reading(),
        drop=tuple(name for name in head if name in unfit),
    )


def _is_bare_score(name: str) -> bool:
    return re.sub(r"model|risk|decile|final|[^a-z]", "", name.lower()) == "score"


def guess_positive(values: tuple[str, ...]) -> tuple[str, ...]:
    likely = {obvious_positive(values), *_POSITIVE.split()}
    return tuple(value for value in values if value.casefold() in likely or value.startswith(">"))[:1]
