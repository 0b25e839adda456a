"""The categories of Local Law 144: sex, race or ethnicity, and both together."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attributes import groups_of
from fairdash.data.bins import MAX_CODES
from fairdash.data.groups import Groups, check_limit, cross
from fairdash.data.result_words import yes_or_no
from fairdash.data.values import Categories, column
from fairdash.data.vocabulary import plain_words
from fairdash.prose import listed
from fairdash.questions import Answer, Question

HISPANIC = "Hispanic or Latino"
_HISPANIC_WORDS = {"hispanic", "latino", "latina", "latinx", "latine"}
_NAMED_BY = {
    "sex": {"sex", "gender"},
    "race": {"race", "racial"},
    "ethnicity": {"ethnicity", "ethnic", *_HISPANIC_WORDS},
}


@dataclass(frozen=True, eq=False)
class LegalCategories:
    """The `groupings` of everyone that get a table, and which of the law's two attributes is `lacking`.

    `joined` names the columns of race and of ethnicity, if they make one attribute.
    """

    groupings: list[Groups]
    lacking: list[str]
    joined: tuple[str, str] | None


def _candidates(analysis: Analysis, what: str) -> list[str]:
    """The column that the user gave, or else the protected ones of such a name, or else any of such a name."""
    settings, frame = analysis.settings, analysis.people.all_rows.frame
    if stated := getattr(settings, f"{what}_column"):
        column(frame, stated, what)
        return [stated]
    named = [
        name
        for name in dict.fromkeys([*settings.protected, *frame])
        if _NAMED_BY[what] & {*plain_words(name)}
    ]
    if what == "ethnicity":
        named = [name for name in named if not _NAMED_BY["race"] & {*plain_words(name)}]
    if protected := [name for name in named if name in settings.protected]:
        return protected
    return [name for name in named if frame[name].head(1_000).astype("str").nunique() <= MAX_CODES]


def category_questions(analysis: Analysis) -> list[Question]:
    found = {what: _candidates(analysis, what) for what in _NAMED_BY}
    return [
        Question(
            f"{listed(names)} are each named as {what}. Which is that of the people assessed?",
            tuple(Answer(f'"{name}"', {f"{what}_column": name}) for name in names),
        )
        for what, names in found.items()
        if len(names) > 1
    ]


def legal_categories(analysis: Analysis) -> LegalCategories:
    """Sex, race, both, and any other protected attribute.

    Without those names every pair is crossed, so that the table of sex by race is among them.
    """
    sex, race, ethnicity = (next(iter(_candidates(analysis, what)), None) for what in _NAMED_BY)
    names = dict.fromkeys(filter(None, [sex, race, ethnicity, *analysis.usable_rows.groups.columns]))
    alone = {name: groups_of(analysis.people.all_rows, analysis.settings, [name]) for name in names}
    joined = None
    if race and ethnicity and race != ethnicity and (hispanic := _is_hispanic(alone[ethnicity])).any():
        joined, alone[race] = (
            (race, ethnicity),
            _hispanic_first(alone[race], hispanic, f"{race} or {ethnicity}"),
        )
        del alone[ethnicity]
    named = {"sex": sex, "race or ethnicity": race or ethnicity}
    both = list(dict.fromkeys(filter(None, named.values())))
    pairs = [both] if len(both) == 2 else combinations(alone, 2)
    singles, crossed = list(alone.values()), [_crossed(*(alone[name] for name in pair)) for pair in pairs]
    lacking = [what for what, name in named.items() if name is None]
    return LegalCategories([*singles[:2], *crossed, *singles[2:]], lacking, joined)


def _is_hispanic(ethnicity: Groups) -> np.ndarray:
    """By row. A plain yes says so in a column that is named for it."""
    asks = bool(_HISPANIC_WORDS & {*plain_words(ethnicity.columns[0])})

    def says_so(value: str | None) -> bool:
        words = set(plain_words(value))
        if asks and value is not None and yes_or_no(value) is not None:
            return bool(yes_or_no(value))
        return bool(words & _HISPANIC_WORDS and not words & {"not", "non", "no"})

    return np.array([says_so(value) for (value,) in ethnicity.keys])[ethnicity.codes]


def _hispanic_first(race: Groups, hispanic: np.ndarray, name: str) -> Groups:
    """As in the federal EEO-1 report: whoever is Hispanic or Latino is that, and anyone else is of their race."""
    own = _as_categories(race)
    names = tuple(dict.fromkeys([HISPANIC, *own.names]))
    recode = np.array([*map(names.index, own.names), -1])
    return cross({name: Categories(np.where(hispanic, 0, recode[own.codes]), names)}, check_limit)


def _as_categories(groups: Groups) -> Categories:
    names = tuple(value for (value,) in groups.keys if value is not None)
    return Categories(np.where(groups.codes < len(names), groups.codes, -1).astype(np.int32), names)


def _crossed(*attributes: Groups) -> Groups:
    return cross({one.columns[0]: _as_categories(one) for one in attributes}, check_limit)
