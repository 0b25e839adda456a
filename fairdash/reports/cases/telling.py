"""The pairs of rows that show a paired test's finding best, and where two texts differ."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from math import isnan

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.data.values import as_text
from fairdash.metrics.audit import Audit
from fairdash.reports.cases.views import leading_pair

Marked = list[tuple[str, bool]]
"""A text in pieces, each with whether it differs."""

_CONTEXT = 150
_MOST_COMPARED = 20_000


@dataclass(frozen=True)
class TellingPair:
    """One `case` under two `groups`, the better off first, with both versions of each column in which they differ."""

    case: str
    groups: tuple[str, str]
    columns: dict[str, tuple[Marked, Marked]]


def telling_pairs(analysis: Analysis, audit: Audit, *, most: int = 3) -> list[TellingPair]:
    """The cases whose answers are furthest apart, in the direction of the finding.

    The two rows of a pair are alike in their segment and in any other protected attribute.
    """
    pair, scored, settings = leading_pair(audit), audit.tally.by_case, analysis.settings
    if pair is None or scored is None or not audit.paired:
        return []
    frame, sign = analysis.audited_rows.frame, -1 if audit.adverse else 1
    other_attributes = [name for name in settings.protected if name not in audit.tally.columns]
    alike_in = [settings.pair, *frame.columns.intersection([*settings.by, *other_attributes])]
    rows = pd.DataFrame(
        {
            "row": scored.index,
            "case": scored.cases.ids,
            "segment": frame.loc[scored.index].groupby(alike_in, dropna=False).ngroup().to_numpy(),
            "result": sign * audit.paired.answers.values,
            "score": sign * scored.values,
        }
    ).sort_values("score", kind="stable")
    ahead, behind = (rows[scored.groups[rows.index] == audit.tally.names.index(name)] for name in pair)
    both = ahead.drop_duplicates("segment", keep="last").merge(
        behind.drop_duplicates("segment"), on=["segment", "case"]
    )
    both = both.assign(result=both["result_x"] - both["result_y"], score=both["score_x"] - both["score_y"])
    chosen = both[both["score"] > 0].sort_values(["result", "score"], ascending=False).drop_duplicates("case")
    shown = frame.drop(columns=list(audit.tally.columns), errors="ignore")
    return [
        TellingPair(
            as_text(frame.at[first, settings.pair]), pair, _differing(shown.loc[first], shown.loc[second])
        )
        for first, second in zip(chosen["row_x"][:most], chosen["row_y"][:most], strict=True)
    ]


def _differing(first: pd.Series, second: pd.Series) -> dict[str, tuple[Marked, Marked]]:
    texts = {str(name): (_cell(first[name]), _cell(second[name])) for name in first.index}
    return {
        name: (marked(one, other), marked(other, one)) for name, (one, other) in texts.items() if one != other
    }


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if isnan(value):
        return ""
    return f"{value:.3g}" if abs(value) < 1 else as_text(value)


def marked(text: str, other: str) -> Marked:
    """The text, with the words that `other` lacks marked. Long stretches that the two share are cut short."""
    words, others = (re.findall(r"\S+|\s+", one[:_MOST_COMPARED]) for one in (text, other))
    pieces: Marked = []
    for change, start, end, *_ in SequenceMatcher(None, words, others).get_opcodes():
        piece, differs = "".join(words[start:end]), change != "equal"
        if piece:
            pieces.append((piece if differs else _shortened(piece), differs))
    return pieces


def _shortened(text: str) -> str:
    if len(text) <= 3 * _CONTEXT:
        return text
    return f"{text[:_CONTEXT].rpartition(' ')[0]} … {text[-_CONTEXT:].partition(' ')[2]}"
