"""Whether the rows are a paired test, which names stood for its groups, and what cannot go with one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairdash.analysis.setup.evidence import Evidence, Finding, Settled, as_it_is
from fairdash.data.cases import Cases
from fairdash.data.values import codes_of, column
from fairdash.data.vocabulary import NAMES
from fairdash.errors import InputError
from fairdash.prose import counted
from fairdash.questions import Answer, Question
from fairdash.settings import SETTINGS
from fairdash.task import DECISIONS, RANKING

_LEAST_CASES = 20
_MOST_ROWS_OF_A_CASE = 50
_NEARLY_ALL = 0.9
_RECORDED = "it judges the answers that are recorded in a column"
_ONE_ANSWER = "each row is one answer"
_LIKE_WITH_LIKE = "each case is compared with itself already"
_NOT_WITH_PAIRS = {
    "label": (
        "outcome",
        "the versions of a case have the same one. To audit each outcome apart, make it a segment",
    ),
    "other_outcome": ("other outcome", "the versions of a case have the same one"),
    "builtin": ("built-in model", _RECORDED),
    "stage": ("funnel", _RECORDED),
    "count": ("counts", _ONE_ANSWER),
    "weight": ("weights", _ONE_ANSWER),
    "person": ("person column", _ONE_ANSWER),
    "control": ("controls", _LIKE_WITH_LIKE),
    "within": ("strata", _LIKE_WITH_LIKE),
}


def paired_test(evidence: Evidence) -> Iterator[Finding]:
    """Refuse what a paired test cannot use, and settle the column of its names."""
    settings = evidence.settings
    if settings.pair is None:
        if settings.signal is not None:
            raise InputError(
                "Names that stood for the groups belong to a paired test. Name its cases too.", option="pair"
            )
        return
    _refuse_other_options(evidence)
    cases, groups = Cases.of(evidence.frame, settings), evidence.group_codes(evidence.frame)
    if cases is None or groups is None:
        return
    if groups.max() > 0 and pd.Series(groups).groupby(cases.ids).nunique().max() < 2:
        raise InputError(
            f'No value of "{settings.pair}" occurs under two groups, so nothing is paired. Choose the column that '
            "has one value for all the versions of a case.",
            option="pair",
        )
    if settings.signal is None and (name := _likely_signal(evidence, groups)):
        yield Settled({"signal": name}, f'The intervals allow for the choice of names in "{name}".', name)


def _refuse_other_options(evidence: Evidence) -> None:
    settings = evidence.settings
    for option, (what, reason) in _NOT_WITH_PAIRS.items():
        if getattr(settings, SETTINGS[option].field):
            raise InputError(
                f"A paired test takes no {what}, since {reason}. Leave out one or the other.",
                option=(option, "pair"),
            )
    if evidence.source.model is not None or settings.task == RANKING:
        raise InputError(
            "A paired test judges a recorded decision, score or amount in each row, and no model or ranking. Put "
            "the answers in a column, and name it.",
            option=("prediction", "score"),
        )
    if settings.lead_with not in (None, settings.task.parity):
        raise InputError(
            f"In a paired test only {settings.task.parity.words} has a verdict. Lead with that.",
            option="lead_with",
        )


def _likely_signal(evidence: Evidence, groups: np.ndarray) -> str | None:
    """A column of names, each within one group. Allowing for names only widens an interval, so it is safe."""
    for name in filter(NAMES.make_up, evidence.without_role()):
        values = evidence.frame[name]
        if (
            not values.hasnans
            and (pd.Series(groups).groupby(codes_of(values)).nunique() == 1).mean() >= _NEARLY_ALL
        ):
            return name
    return None


def matched_cases(evidence: Evidence) -> Iterator[Finding]:
    """Taking the versions of a case for different people can hide a difference that pairing makes plain."""
    settings, frame = evidence.settings, evidence.frame
    has_other_design = any(getattr(settings, SETTINGS[option].field) for option in _NOT_WITH_PAIRS)
    if settings.pair or has_other_design or evidence.counted_by_engine or settings.task == RANKING:
        return
    if settings.task == DECISIONS and settings.score and settings.threshold is None:
        return
    for name in evidence.without_role():
        if _may_be_cases(evidence, name) and _pairing_matters(evidence, column(frame, name, "pair")):
            yield Question(
                f'Each of the {counted(frame[name].nunique(), "value")} of "{name}" recurs under several groups. '
                "Are the rows with one value one case, such as a CV sent under several names?",
                (
                    Answer("Yes, this is a paired test", {"pair": name}),
                    as_it_is("No, each row is another person", name),
                ),
            )
            return


def _may_be_cases(evidence: Evidence, name: str) -> bool:
    """A quick look at the sample, which has few rows of any case."""
    values = evidence.sample[name]
    if values.hasnans or values.dtype.kind == "f":
        return False
    sizes = np.bincount(codes_of(values))
    return len(sizes) >= _LEAST_CASES and 1 < sizes.max() <= _MOST_ROWS_OF_A_CASE


def _pairing_matters(evidence: Evidence, ids: pd.Series) -> bool:
    """Whether the large groups are balanced within the ids, and most of the results' variance lies between them."""
    results, groups = evidence.results(evidence.frame), evidence.group_codes(evidence.frame)
    if results is None or groups is None or ids.hasnans:
        return False
    rows = pd.DataFrame({"case": codes_of(ids), "group": groups, "result": results})
    is_large = np.bincount(groups) > np.bincount(groups).max() / 2
    if is_large.sum() < 2:
        return False
    rows = rows[is_large[groups]]
    sizes = rows.groupby(["case", "group"]).size().groupby("case").agg(["size", "min", "max"])
    is_balanced = (sizes["size"] == is_large.sum()) & (sizes["min"] == sizes["max"])
    within = rows.groupby("case")["result"].var().mean()
    return bool(is_balanced.mean() >= _NEARLY_ALL and within < rows["result"].var() / 2)
