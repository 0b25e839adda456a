"""Whether the groups are known only as probabilities, and what cannot go with that."""

from collections.abc import Iterator

import pandas as pd

from fairdash.analysis.setup.evidence import SAMPLE_ROWS, Evidence, Finding, Settled, as_it_is
from fairdash.data import census
from fairdash.data.column_names import columns_named
from fairdash.data.membership import group_names_in
from fairdash.data.periods import date_columns
from fairdash.data.probability_columns import (
    area_column,
    attribute_of,
    holds_probabilities,
    probabilities_of_groups,
    probability_sets,
    surname_column,
)
from fairdash.data.reported import reported_groups
from fairdash.data.values import categorize, codes_of, column
from fairdash.data.vocabulary import mentions_group, names_attribute
from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.questions import Answer, Question
from fairdash.settings import SETTINGS, Settings
from fairdash.task import DECISIONS

_NEEDING_GROUPS = {
    "control": "Adjusting for controls",
    "within": "Pooling over strata",
    "period": "The test for change over time",
    "stage": "A funnel",
    "pair": "A paired test",
}
_FEW_ROWS = 200
_MOST_SPELLINGS = 30


def estimated_groups(evidence: Evidence) -> Iterator[Finding]:
    """Settle the attribute and any column of reported groups, and refuse what needs each person's group."""
    settings, attribute = evidence.settings, evidence.settings.estimated_attribute
    if settings.postcode and not settings.surname:
        raise InputError(
            "ZIP codes are used together with surnames. Name their column too.", option="surname"
        )
    if attribute is None:
        if settings.area or settings.reported:
            raise InputError(
                "Areas and reported groups go with groups that are estimated. Say what from.",
                option=("probabilities", "surname"),
            )
        return
    if len(settings.probabilities) + bool(settings.surname) > 1:
        raise InputError(
            "One attribute can be estimated at a time, in one way. Leave out the other.",
            option=("probabilities", "surname"),
        )
    if others := [name for name in settings.protected if name.casefold() != attribute.casefold()]:
        raise InputError(
            f'The estimated "{attribute}" cannot be crossed with {listed(others)}. Repeat the audit for each of its '
            "values, or audit it apart.",
            option="by",
        )
    yield Settled({"protected": (attribute,)})
    _refuse_other_options(evidence)
    _refuse_choosing_by_group(evidence)
    yield from _full_names(evidence)
    if settings.reported is None and (name := _likely_reported(evidence)):
        yield Settled(
            {"reported": name}, f'The groups in "{name}" are used only to check the probabilities.', name
        )


def _refuse_other_options(evidence: Evidence) -> None:
    settings, frame = evidence.settings, evidence.source.frame
    for option, what in _NEEDING_GROUPS.items():
        if getattr(settings, SETTINGS[option].field):
            raise InputError(
                f"{what} needs each person's group, but the groups are known only as probabilities. Leave it out, or "
                "repeat the audit by segment.",
                option=(option, "by"),
            )
    if dates := date_columns(frame.filter(settings.by)):
        raise InputError(
            f"The test for change over time needs each person's group, and {listed(dates)} holds dates. Keep the rows "
            "of one period instead.",
            option="where",
        )
    if settings.task != DECISIONS:
        raise InputError(
            f"With estimated groups only a yes or no can be audited, and not {settings.task.gives}. Cut the results at "
            "a number.",
            option="threshold",
        )


def _refuse_choosing_by_group(evidence: Evidence) -> None:
    frame = evidence.source.frame
    for name in columns_named(evidence.settings, ("by", "filters", "focus")):
        if (
            name in frame
            and not evidence.confirmed(name)
            and _names_groups(frame[name].head(SAMPLE_ROWS), evidence.settings)
        ):
            raise InputError(
                f'"{name}" tells people\'s group. Among those who are chosen by it the probabilities are wrong, so it '
                "can be no segment or filter. If it holds something else, confirm that.",
                option="confirm",
            )


def _full_names(evidence: Evidence) -> Iterator[Question]:
    """A first name would be looked up as a surname."""
    for name in evidence.newly_in("surname"):
        words = column(evidence.sample, name, "surname").dropna().astype("str").str.split().str.len()
        if (words > 1).mean() > 0.5 and not evidence.confirmed(name):
            others = tuple(other for other in evidence.source.frame if other != name)
            yield Question(
                f'Most values in "{name}" have several words. Are they surnames alone, without first names?',
                (
                    Answer(
                        "No, the surnames are in", blank="surname", choices=others, instead_of=("surname",)
                    ),
                    as_it_is("Yes, they are double surnames", name),
                ),
            )


def _likely_reported(evidence: Evidence) -> str | None:
    settings, frame = evidence.settings, evidence.sample
    for name in frame:
        is_free = name not in settings.role_columns and not evidence.confirmed(name)
        if (
            is_free
            and names_attribute(name)
            and _names_groups(frame[name], settings)
            and not _is_likeliest(frame, name)
        ):
            return name
    return None


def _names_groups(values: pd.Series, settings: Settings) -> bool:
    """Whether it has a few values, two of which are among the estimated groups."""
    if values.dtype.kind in "fiu" or values.astype("str").nunique() > _MOST_SPELLINGS:
        return False
    columns = next(iter(settings.probabilities.values()), ())
    names = group_names_in(columns) if columns else [*census.RACES.values()]
    found = reported_groups(categorize(values), names)
    return len({*found.tolist()} & {*range(len(names))}) >= min(len(names), 2)


def ways_to_estimate(frame: pd.DataFrame) -> Iterator[Answer]:
    """For a table in which no protected attribute was chosen."""
    for attribute, columns in probabilities_of_groups(frame).items():
        yield Answer(
            f"None, but {listed(columns, limit=3)} are their probabilities",
            {"probabilities": {attribute: columns}},
        )
    if surname := surname_column(frame):
        columns_of = {"surname": surname, "postcode": area_column(frame, postcode=True)}
        options = {option: name for option, name in columns_of.items() if name}
        yield Answer(f'None. Estimate race from "{surname}", by the US census', options)


def stand_ins(evidence: Evidence) -> Iterator[Finding]:
    """Bands of a probability, the likeliest group and probabilities as weights all shrink a gap, into a false pass."""
    settings, frame = evidence.settings, evidence.sample
    if settings.estimated_attribute is not None or evidence.counted_by_engine:
        return
    for name in evidence.newly_in("protected", "weight"):
        if name not in frame or evidence.confirmed(name) or (columns := _behind(frame, name)) is None:
            continue
        options = {"probabilities": {attribute_of(columns): columns}}
        replaced = ("protected", "weight") if name == settings.weight else ("protected",)
        yield Question(
            f'"{name}" seems to {"hold" if name in columns else "be the likeliest group by"} probabilities. Taken for '
            "the real group, they would make any gap look smaller than it is. Are the groups only estimated?",
            (
                Answer(f"Yes, by {listed(columns, limit=3)}", options, instead_of=replaced),
                as_it_is("No, use it as it is", name),
            ),
        )
        return


def _behind(frame: pd.DataFrame, name: str) -> tuple[str, ...] | None:
    """The probabilities that a column is one of, or was made from."""
    if frame[name].dtype.kind not in "fiu":
        return next(iter(probabilities_of_groups(frame).values())) if _is_likeliest(frame, name) else None
    own = next((columns for columns in probability_sets(frame) if name in columns), None)
    return own or ((name,) if holds_probabilities(frame[name]) and mentions_group(name) else None)


def _is_likeliest(frame: pd.DataFrame, name: str) -> bool:
    """Whether the column follows the highest probability more often than a real group could."""
    columns = next(iter(probabilities_of_groups(frame).values()), ())
    if not columns:
        return False
    rows = frame[[*columns, name]].dropna()
    if len(rows) < _FEW_ROWS or rows[name].nunique() > len(columns):
        return False
    chances = rows[list(columns)].to_numpy(dtype=float)
    table = pd.crosstab(codes_of(rows[name]), chances.argmax(axis=1)).to_numpy()
    expected_misses = (1 - chances.max(axis=1) / chances.sum(axis=1).clip(min=1e-9)).sum()
    return (
        len(table) > 1 and expected_misses > 10 and len(rows) - table.max(axis=1).sum() < expected_misses / 10
    )
