"""The columns that are likely to have each role. They are only ever offered, for the user to confirm."""

from itertools import pairwise

import numpy as np
import pandas as pd

from fairdash.data.result_words import StageResult, meaning_of
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import categorize, codes_of, is_numeric
from fairdash.data.vocabulary import (
    AGES,
    BENEFITS,
    BONUSES,
    CHARGES,
    COSTS,
    COUNTED,
    DECISIONS,
    HARMS,
    OTHER_ATTRIBUTES,
    OUTCOMES,
    PAY,
    PREDICTIONS,
    RACES,
    SEXES,
    Words,
    names_attribute,
    names_one_group,
    words_in,
)

_MOST_RESULTS = 8
_MOST_ROWS_OF_SUMMARY = 2_000
_SCORES = Words("probability proba prob score risk punktzahl puntuacion")
_OF_A_SCORE = Words("score model risk decile final")
_STATUSES = Words("decision status result action entscheidung ergebnis resultado resultat statut estado")
_SHARES = Words("pct percent* share rate target")
_MARKS_A_GAP = Words("missing imputed unknown")


def named_columns(columns: list[str], words: str) -> list[str]:
    """The columns with one of these words in their name, the best word first."""
    parts = {name: words_in(name) for name in columns}
    return list(dict.fromkeys(name for word in words.split() for name in columns if word in parts[name]))


def protected_columns(columns: list[str]) -> list[str]:
    """Those whose names say that they are protected attributes, the likeliest first."""
    named = [
        name for words in (SEXES, RACES, AGES, OTHER_ATTRIBUTES) for name in columns if words.occur_in(name)
    ]
    return list(dict.fromkeys([*named, *filter(names_one_group, columns)]))


def _with_few_values(rows: pd.DataFrame) -> list[str]:
    free = (name for name in rows if not (names_attribute(name) or _MARKS_A_GAP.occur_in(name)))
    return [name for name in free if rows[name].notna().any() and codes_of(rows[name]).max() < _MOST_RESULTS]


def decision_columns(rows: pd.DataFrame) -> list[str]:
    """Those that are named like a decision, or hold words such as "Hired" and "Rejected"."""

    def holds_decisions(name: str) -> bool:
        values = categorize(rows[name].astype("str")).names
        return any(map(DECISIONS.occur_in, values)) and not OUTCOMES.occur_in(name)

    # Of several, the last is the final one.
    few = _with_few_values(rows)[::-1]
    named = [name for name in few if DECISIONS.occur_in(name) and not PREDICTIONS.occur_in(name)]
    plain = sorted(named, key=lambda name: not DECISIONS.make_up(name))
    return list(dict.fromkeys([*plain, *filter(holds_decisions, few)]))


def guess_decision(rows: pd.DataFrame) -> str | None:
    """Failing a plain decision, a prediction, a status, or whatever is named as good or bad for a person."""
    few = _with_few_values(rows)
    kinds = (PREDICTIONS, _STATUSES, HARMS, BENEFITS)
    others = (name for words in kinds for name in few if words.occur_in(name) and not OUTCOMES.make_up(name))
    return next(iter([*decision_columns(rows), *others]), None)


def guess_outcome(rows: pd.DataFrame, *, needed: bool) -> str | None:
    """A column named like what happened later. If one is `needed`, failing that a decision, or the last yes or no."""
    few = [name for name in _with_few_values(rows) if not PREDICTIONS.occur_in(name)]
    likely = [name for name in few if OUTCOMES.occur_in(name)]
    likely.sort(key=lambda name: not OUTCOMES.make_up(name))
    if needed:
        likely += [
            *decision_columns(rows),
            *(name for name in few[::-1] if rows[name].astype("str").nunique() == 2),
        ]
    return next(iter(likely), None)


def guess_score(rows: pd.DataFrame) -> str | None:
    """A "credit_score" or "test_score" is more often a feature than a system's output, so it comes last."""
    numbers = [name for name in rows if is_numeric(rows[name]) and rows[name].nunique() > 2]
    named = [name for name in numbers if _SCORES.occur_in(name) or PREDICTIONS.occur_in(name)]
    return min(named, key=lambda name: not is_model_score(rows[name]), default=None)


def is_model_score(values: pd.Series) -> bool:
    name = str(values.name)
    return (
        _OF_A_SCORE.make_up(name) or PREDICTIONS.occur_in(name) or bool(values.dropna().between(0, 1).all())
    )


def names_money(name: str) -> bool:
    return any(words.occur_in(name) for words in (PAY, CHARGES, COSTS))


def amount_columns(rows: pd.DataFrame) -> list[str]:
    """The numbers that could be audited as amounts, with pay and prices first, and among those bonuses last."""
    numbers = [name for name in rows if is_numeric(rows[name]) and rows[name].nunique() > 2]
    # Whole amounts can all differ, as ids do.
    fitting = [name for name in numbers if names_money(name) or not looks_like_id(rows[name])]
    fitting = [name for name in fitting if not names_attribute(name)]

    def rank(name: str) -> tuple[bool, bool, bool]:
        return not names_money(name), BONUSES.occur_in(name), not (PAY.make_up(name) or CHARGES.make_up(name))

    return sorted(fitting, key=rank)


def guess_bonus(amounts: list[str]) -> str | None:
    """The one column of bonuses among these. A share, as in "bonus %", is no amount."""
    named = [
        name for name in amounts if BONUSES.occur_in(name) and not ("%" in name or _SHARES.occur_in(name))
    ]
    return named[0] if len(named) == 1 else None


def guess_summary(frame: pd.DataFrame) -> tuple[str, str] | None:
    """In a table with a row for each group, the columns that count its people and those selected."""
    if len(frame) > _MOST_ROWS_OF_SUMMARY:
        return None
    numbers = [name for name in frame if is_numeric(frame[name])]
    whole = [name for name in numbers if frame[name].count() == len(frame) and (frame[name] % 1 == 0).all()]
    words = frame.drop(columns=numbers)
    if (
        words.columns.empty
        or words.astype("str").duplicated().any()
        or any(looks_like_id(words[one]) for one in words)
    ):
        return None
    for count in sorted(whole, key=lambda name: not COUNTED.occur_in(name)):
        fewer = [name for name in whole if name != count and frame[name].between(0, frame[count]).all()]
        fewer = [name for name in fewer if frame[name].max() > 1]
        named = [name for name in fewer if DECISIONS.occur_in(name)]
        if named or (
            len(fewer) == 1 and COUNTED.make_up(count) and len(whole) == 2 and not _SCORES.occur_in(fewer[0])
        ):
            return count, (named or fewer)[0]
    return None


def guess_stages(rows: pd.DataFrame) -> tuple[str, ...]:
    """Columns of results in which each is passed only by people who passed the one before."""
    passed = {}
    for name in _with_few_values(rows):
        found = categorize(rows[name].astype("str"))
        meanings = [meaning_of(value) for value in found.names]
        if None not in meanings and StageResult.PASSED in meanings and not OUTCOMES.occur_in(name):
            passed[name] = np.array([meaning == StageResult.PASSED for meaning in meanings] + [False])[
                found.codes
            ]
    chains: list[list[str]] = []
    for name in sorted(passed, key=lambda name: -passed[name].sum()):
        narrower = (
            chain
            for chain in chains
            if not (passed[name] & ~passed[chain[-1]]).any()
            and 5 <= passed[name].sum() < passed[chain[-1]].sum()
        )
        chains.append([*max(narrower, key=len, default=[]), name])
    longest = max(chains, key=len, default=[])
    blank_after_failing = all(rows[later].hasnans for _, later in pairwise(longest))
    return tuple(longest) if len(longest) > 2 or (len(longest) == 2 and blank_after_failing) else ()
