"""What a row stands for: several people, a share of a population, or one of a person's records."""

from collections.abc import Iterator
from math import prod

import numpy as np
import pandas as pd

from fairdash.analysis.setup.evidence import CLEARLY, SAMPLE_ROWS, Evidence, Finding, Settled, as_it_is
from fairdash.data.dates import holds_dates
from fairdash.data.values import as_numbers, codes_of, is_numeric
from fairdash.data.vocabulary import (
    AGES,
    COUNTED,
    COUNTS,
    IDS,
    NOT_PERSONS,
    PERSONS,
    SAMPLING,
    WEIGHTS,
    names_attribute,
)
from fairdash.prose import counted
from fairdash.questions import Answer, Question

_MOST_COLUMNS_OF_COUNTS = 12
_EXPECTED_TWINS = 8
"""With this many pairs of equal rows expected by chance, finding none shows that the rows were grouped."""
_LARGE_COUNT = 5
_SHIFT = 0.1
"""The standard deviations by which weights must move a group's result before they matter."""
_PROBED_IDS = 2_000
_LEAST_IDS = 10
_TELLING_REPEATS = 50
_DESIGN_EFFECT = 1.5
"""How much larger the variance must be, if the rows with one value are one person's, before that matters."""


def counts(evidence: Evidence) -> Iterator[Finding]:
    settings, frame = evidence.settings, evidence.frame
    if settings.count is not None:
        yield from _weights_as_counts(evidence, settings.count)
    if settings.count or settings.person or settings.pair or evidence.counted_by_engine:
        return
    head = frame.head(SAMPLE_ROWS)
    for name in _sizes(evidence):
        grouped = _is_grouped(head, name, evidence)
        if grouped and COUNTED.make_up(name):
            yield Settled({"count": name}, f'Each row stands for the number of people in "{name}".', name)
            return
        if grouped or _may_be_counts(evidence, name):
            people = f"{counted(len(frame), 'row')} would be {counted(frame[name].sum(), 'person', 'people')}"
            yield Question(
                f'Does "{name}" say how many people each row stands for? Then {people}.',
                (Answer("Yes", {"count": name}), as_it_is("No, each row is one person", name)),
            )
            return


def _may_be_counts(evidence: Evidence, name: str) -> bool:
    """Leaving out small counts that move no result only widens the intervals, which is safe."""
    rows = evidence.sample
    if not COUNTS.make_up(name) or evidence.id_columns - {name}:
        return False
    return rows[name].mean() >= _LARGE_COUNT or _moves_results(evidence, name, beyond_noise=False)


def _sizes(evidence: Evidence) -> list[str]:
    """The columns without a role that could be counts or weights, those named so first."""
    frame, model = evidence.sample, evidence.source.model
    free = [name for name in evidence.without_role() if model is None or name not in model.features]
    if frame.shape[1] > _MOST_COLUMNS_OF_COUNTS:
        free = [name for name in free if COUNTED.make_up(name) or WEIGHTS.occur_in(name)]
    sizes = [name for name in free if _could_be_sizes(frame[name])]
    return sorted(sizes, key=lambda name: not COUNTED.make_up(name))


def _could_be_sizes(values: pd.Series) -> bool:
    if not is_numeric(values):
        return False
    numbers = values.to_numpy(dtype=float, na_value=np.nan)
    return bool((numbers >= 0).all() and (numbers > 0).any() and (numbers != 1).any())


def _is_grouped(rows: pd.DataFrame, name: str, evidence: Evidence) -> bool:
    """Whether there is one row for each combination of group, result and the other columns, as people never are."""
    settings = evidence.settings
    results = [
        one for one in (settings.score, settings.prediction, settings.label, *settings.stages) if one in rows
    ]
    if rows.shape[1] > _MOST_COLUMNS_OF_COUNTS or rows[name].sum() < 2 * len(rows) or WEIGHTS.occur_in(name):
        return False
    codes = {one: codes_of(values) for one, values in rows.items() if one != name}
    sizes = list(map(np.bincount, codes.values()))
    pairs = len(rows) * (len(rows) - 1) / 2
    twins = pairs * prod((size @ (size - 1)) / (2 * pairs) for size in sizes) if pairs else 0
    every_combination = len(rows) == prod(int(np.count_nonzero(size)) for size in sizes)
    complete = every_combination and rows[name].mean() >= _LARGE_COUNT
    if not (twins >= _EXPECTED_TWINS or complete) or (keys := pd.DataFrame(codes)).duplicated().any():
        return False
    # In a log or a ranking, other columns tell the rows apart already.
    needed = (keys.columns.difference(results), keys.columns.difference(settings.protected))
    return all(len(others) and keys[others].duplicated().any() for others in needed)


def _weights_as_counts(evidence: Evidence, name: str) -> Iterator[Question]:
    """A long table of counts has some small ones, and none are fractions."""
    if evidence.confirmed(name) or evidence.settings.selected_count or evidence.settings.weight:
        return
    sizes = as_numbers(evidence.frame[name], "count")
    unlike_counts = (sizes % 1 != 0).any() or (len(sizes) >= 200 and sizes.min() >= 10)
    if WEIGHTS.occur_in(name) or (
        unlike_counts and not (COUNTED.occur_in(name) or evidence.counted_by_engine)
    ):
        yield Question(
            f'"{name}" looks like survey weights. Does the table hold {counted(len(sizes), "respondent")}, or '
            f"{counted(sizes.sum(), 'person', 'people')}?",
            (
                Answer("Respondents, each with a weight", {"weight": name}, instead_of=("count",)),
                as_it_is("People, so many in each row", name),
            ),
        )


def weights(evidence: Evidence) -> Iterator[Finding]:
    """A "weight" may be a body's, so one that is not plainly a survey's is asked about only if it matters."""
    if evidence.settings.weight or evidence.settings.pair:
        return
    for name in _sizes(evidence):
        if WEIGHTS.occur_in(name) and (
            SAMPLING.occur_in(name) or _moves_results(evidence, name, beyond_noise=True)
        ):
            yield Question(
                f'Is "{name}" a survey weight?',
                (
                    Answer("Yes, weight the figures by it", {"weight": name}),
                    as_it_is("No, count all alike", name),
                ),
            )
            return


def _moves_results(evidence: Evidence, name: str, *, beyond_noise: bool) -> bool:
    rows = evidence.sample
    results, groups = evidence.results(rows), evidence.group_codes(rows)
    if (
        results is None
        or groups is None
        or name in (*evidence.settings.drop, *(evidence.settings.features or ()))
    ):
        return False
    table = pd.DataFrame(
        {"group": groups, "result": results, "weight": as_numbers(rows[name], "weight")}
    ).dropna()
    spread = table["result"].std()
    for _, group in table.groupby("group"):
        relative = group["weight"] / group["weight"].mean()
        shift = (relative * group["result"]).mean() - group["result"].mean()
        noise = CLEARLY * relative.std(ddof=0) / len(group) ** 0.5 if beyond_noise else 0
        if abs(shift) > spread * max(_SHIFT, noise) > 0:
            return True
    return False


def persons(evidence: Evidence) -> Iterator[Finding]:
    """A column whose values recur within one group may be a person, but also a postcode."""
    settings, frame = evidence.settings, evidence.frame
    if settings.person or settings.count or settings.pair or evidence.counted_by_engine:
        return
    found = {
        name: rows for name in evidence.without_role() if (rows := _recurring(evidence, name)) is not None
    }
    # The finest division comes first: a person has one postcode, and a postcode many people.
    for name in sorted(
        found, key=lambda name: (not _named_as_person(name), -evidence.sample[name].nunique())
    ):
        sure = _named_as_person(name) or _fixes_other_attributes(found[name], name, evidence)
        if sure and not frame[name].hasnans:
            yield Settled({"person": name})
            return
        if sure or _results_cluster(found[name], name, evidence):
            yield Question(
                f'"{name}" has {frame[name].nunique():,} different values in {len(frame):,} rows, each within one '
                "group. Are the rows with one value one person's?",
                (Answer("Yes", {"person": name}), as_it_is("No, each row is another person", name)),
            )
            return


def _named_as_person(name: str) -> bool:
    if NOT_PERSONS.occur_in(name):
        return False
    return IDS.make_up(name) or PERSONS.make_up(name) or (IDS.occur_in(name) and PERSONS.occur_in(name))


def _recurring(evidence: Evidence, name: str) -> pd.DataFrame | None:
    """All rows of a sample of the column's values, if those recur and, unlike a job's, stay within one group."""
    frame, sample = evidence.frame, evidence.sample[name].dropna()
    fractions = is_numeric(sample) and (sample % 1 != 0).any()
    if fractions or names_attribute(name) or NOT_PERSONS.occur_in(name) or holds_dates(sample):
        return None
    sample = sample.astype("str") if sample.dtype == object else sample
    probed = sample.unique()
    if len(probed) < _LEAST_IDS:
        return None
    rows, named = evidence.sample.dropna(subset=name), _named_as_person(name)
    repeats_in_sample = len(sample) - len(probed)
    if repeats_in_sample >= _TELLING_REPEATS and not _stays_in_one_group(rows, name, evidence):
        return None
    if len(frame) > len(evidence.sample) and len(probed) > len(sample) / 2:
        values = frame[name].astype("str") if frame[name].dtype == object else frame[name]
        rows = frame[values.isin(probed[:_PROBED_IDS]).to_numpy()]
    again = len(rows) - len(np.unique(codes_of(rows[name])))
    if again < max(_LEAST_IDS, len(rows) / 20) or not _stays_in_one_group(rows, name, evidence):
        return None
    return rows if named or not _is_source_of_groups(rows[name], evidence.group_codes(rows)) else None


def _stays_in_one_group(rows: pd.DataFrame, name: str, evidence: Evidence) -> bool:
    if evidence.settings.estimated_attribute is not None:
        return _named_as_person(name)
    groups = evidence.group_codes(rows)
    return groups is not None and _is_constant_within(groups, rows[name], strictly=not _named_as_person(name))


def _is_constant_within(codes: np.ndarray, ids: pd.Series, *, strictly: bool) -> bool:
    """Whether far fewer rows differ from their id's first row than chance would make."""
    person = codes_of(ids)
    first = np.unique(person, return_index=True)[1]
    by_chance = (len(ids) - len(first)) * (1 - ((np.bincount(codes) / len(codes)) ** 2).sum())
    moved = np.count_nonzero(codes != codes[first][person])
    return by_chance >= CLEARLY and moved <= by_chance / (25 if strictly else 4)


def _fixes_other_attributes(rows: pd.DataFrame, name: str, evidence: Evidence) -> bool:
    """Whether the other personal columns are constant too. A name or a job can fix a sex, so that is not enough."""
    others = [one for one in evidence.without_role() if names_attribute(one) and rows[one].nunique() > 1]
    codes = (codes_of(rows[one]) for one in others)
    telling = len(others) > 1 or any(map(AGES.occur_in, others))
    return telling and all(_is_constant_within(one, rows[name], strictly=True) for one in codes)


def _is_source_of_groups(numbers: pd.Series, groups: np.ndarray | None) -> bool:
    """Whether each group has its own stretch of the numbers, as with the age behind an age band.

    Ids that were handed out group by group have that too, but follow the order of the rows.
    """
    if not is_numeric(numbers) or numbers.drop_duplicates().is_monotonic_increasing:
        return False
    stretches = numbers.groupby(groups).agg(["min", "max"]).sort_values("min")
    return bool((stretches["min"].to_numpy()[1:] >= stretches["max"].to_numpy()[:-1]).all())


def _results_cluster(rows: pd.DataFrame, name: str, evidence: Evidence) -> bool:
    """Whether the rows of one value have results so alike that the intervals would be much wider."""
    results, groups = evidence.results(rows), evidence.group_codes(rows)
    if results is None:
        return False
    table = pd.DataFrame({"id": codes_of(rows[name]), "group": groups, "result": results}).dropna()
    residuals = table["result"] - table.groupby("group")["result"].transform("mean")
    sums = residuals.groupby(table["id"]).sum()
    needed = max(_DESIGN_EFFECT, 1 + CLEARLY * (2 / max(len(sums), 1)) ** 0.5)
    return bool((sums**2).sum() > needed * (residuals**2).sum())
