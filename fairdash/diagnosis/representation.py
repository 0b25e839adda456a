"""The data before any model: who is in it, how their outcomes differ, and what is not known about them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.diagnosis.levels import amounts_of, levels_of
from fairdash.errors import InputError
from fairdash.metrics.amounts import means_by
from fairdash.metrics.criteria import Gap, judge
from fairdash.metrics.decisions import shares_by
from fairdash.metrics.eligibility import Eligibility
from fairdash.metrics.intervals import ALPHA, exact
from fairdash.metrics.rates import GroupRates, Rate, shown_means
from fairdash.metrics.reference import group_position
from fairdash.metrics.standard import Standard


@dataclass(frozen=True)
class ByGroup:
    """One rate for each group, and the gap among them."""

    rates: tuple[Rate, ...]
    gap: Gap

    @property
    def differs(self) -> bool:
        """Whether two groups differ by more than chance."""
        return bool(self.gap.low)


@dataclass(frozen=True)
class Presence:
    """A group's share of the data against its share of the population. `clear` says they surely differ."""

    group: str
    share: float
    population: float
    clear: bool

    @property
    def ratio(self) -> float:
        return self.share / self.population


@dataclass(frozen=True)
class Distribution:
    """How each group is spread over a column.

    `rates[group][level]` is the share of the group at that level of a column.
    """

    column: str
    levels: tuple[str, ...]
    rates: tuple[tuple[Rate, ...], ...]
    ordered: bool


def _shares_of(data: Dataset, codes: np.ndarray, cells: int) -> GroupRates:
    """Each cell's share of all these people."""
    mass, people = (np.bincount(codes, amount, cells) for amount in (data.mass, data.heads))
    with np.errstate(invalid="ignore"):
        size = np.full(cells, mass.sum() ** 2 / data.squared_mass.sum())
        return GroupRates(mass / mass.sum(), size, people, np.full(cells, people.sum()))


def group_shares(data: Dataset) -> tuple[Rate, ...]:
    return tuple(_shares_of(data, data.groups.codes, len(data.groups)).rates())


def against_population(data: Dataset, population: Mapping[str, float]) -> tuple[Presence, ...]:
    """Compare the named groups with their shares of the population, the least represented first.

    People with no value for a protected attribute belong to some group, so shares are of the others.
    """
    if any(not 0 < share <= 1 for share in population.values()) or sum(population.values()) > 1.005:
        raise InputError(
            f"The population shares add up to {sum(population.values()):.1%}. Give each group more than 0%, "
            "and all together no more than 100%."
        )
    known = data.without_columns().take(data.groups.known)
    found = _shares_of(known, known.groups.codes, len(data.groups))
    low, high = exact(found.rate, found.effective_size, ALPHA / max(len(population), 1))
    compared = [
        Presence(
            name, float(found.rate[code]), population[name], not low[code] <= population[name] <= high[code]
        )
        for code, name in enumerate(data.groups.names)
        if name in population
    ]
    return tuple(sorted(compared, key=lambda presence: presence.ratio))


def _by_group(data: Dataset, hits: np.ndarray, standard: Standard) -> ByGroup:
    groups = data.groups
    found = shares_by(data, groups.codes, len(groups), hits)
    eligibility = Eligibility.of(groups.keys, standard.min_group)
    gap = judge(
        {"rate": found},
        groups.names,
        tolerance=standard.tolerance,
        alpha=standard.alpha,
        eligibility=eligibility,
        reference=group_position(groups, standard.reference),
    )
    return ByGroup(tuple(found.rates()), gap)


def base_rates(data: Dataset, standard: Standard) -> ByGroup | None:
    """None without outcomes. For amounts, the mean outcomes."""
    if data.amounts is not None:
        groups = data.groups
        means = means_by(data, data.amounts, groups.codes, len(groups))
        eligibility = Eligibility.of(groups.keys, standard.min_group)
        gap = judge(
            {"mean_outcome": means},
            groups.names,
            tolerance=standard.tolerance,
            eligibility=eligibility,
            reference=group_position(groups, standard.reference),
        )
        return ByGroup(tuple(shown_means(means)), gap)
    return None if data.labels is None else _by_group(data, data.labels, standard)


def missing_values(data: Dataset, standard: Standard) -> dict[str, ByGroup]:
    """Each column that has missing values, the surest difference first. The gaps hold across the columns."""
    empty = {name: _empty(values) for name, values in data.frame.items() if name not in data.groups.columns}
    empty = {name: rows for name, rows in empty.items() if rows.any()}
    found = {
        str(name): _by_group(data, rows, standard.shared_among(len(empty))) for name, rows in empty.items()
    }
    return dict(sorted(found.items(), key=lambda item: (-(item[1].gap.low or 0), -(item[1].gap.gap or 0))))


def _empty(values: pd.Series) -> np.ndarray:
    blank = values.str.strip().eq("") if values.dtype == "str" else False
    return (values.isna() | blank).to_numpy(dtype=bool)


def distribution(data: Dataset, column: str, *, most: int = 12) -> Distribution:
    """How each group is spread over a column's bands or commonest values. Empty levels are left out."""
    levels = levels_of(data.frame[column], data.mass, most=most)
    present, codes = np.unique(levels.codes, return_inverse=True)
    people = data.without_columns()
    members = (data.groups.codes == group for group in range(len(data.groups)))
    rates = tuple(tuple(_shares_of(people.take(rows), codes[rows], len(present)).rates()) for rows in members)
    ordered = amounts_of(data.frame[column].head(1)) is not None
    return Distribution(column, tuple(levels.names[code] for code in present), rates, ordered)
