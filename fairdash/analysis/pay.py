"""An audit of recorded pay: gaps in per cent, pay bands, categories of worker, bonuses and the adjusted gap."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attributes import groups_of
from fairdash.analysis.candidate import ScoreColumn
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.recoding import read_column
from fairdash.data.segments import make_segments
from fairdash.data.sexes import are_sexes, sexes_of
from fairdash.data.values import as_numbers
from fairdash.data.vocabulary import SEXES
from fairdash.errors import InputError
from fairdash.metrics.audit import Audit
from fairdash.metrics.controls import Controls
from fairdash.metrics.decisions import shares_by
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.disclosure.cells import Cells, Layout
from fairdash.metrics.disclosure.layers import hiding_decisions
from fairdash.metrics.medians import amount_gaps
from fairdash.metrics.pay import BANDS, AdjustedPayGap, adjusted_pay_gap, band_shares, reaches_the_mark
from fairdash.metrics.rates import Rate
from fairdash.metrics.reference import Roster
from fairdash.metrics.standard import Standard
from fairdash.metrics.tally import Tally
from fairdash.metrics.two_groups import TwoGroups
from fairdash.policy import AS_PREDICTED
from fairdash.settings import Settings
from fairdash.task import AMOUNTS


@dataclass(frozen=True, eq=False)
class PayTables:
    """One kind of pay, audited for the `whole` and within each of the `categories` of worker."""

    whole: Audit
    categories: dict[str, Audit]

    def to_dict(self) -> dict[str, Any]:
        by_category = [
            {"category": name, "groups": _figures(audit)} for name, audit in self.categories.items()
        ]
        return {"groups": _figures(self.whole), "categories": by_category}


@dataclass(frozen=True, eq=False)
class PayAudit:
    """The paid people in their groups, which are the sexes if that is among the attributes.

    `men` is their group's position, if there is one. They are the reference unless the user chose another.
    Where the standard is a document's, figures that rest on too few people are withheld.
    """

    data: Dataset
    settings: Settings
    standard: Standard
    men: int | None

    @classmethod
    def of(cls, analysis: Analysis) -> "PayAudit":
        analysis.settings.require_people_in_groups("A pay report")
        analysis.task.require_amounts("A pay report")
        if not isinstance(analysis.baseline.scorer, ScoreColumn):
            raise InputError(
                "A pay report needs each person's recorded pay, and not a model's. Audit that column.",
                option="score",
            )
        settings, data = analysis.settings, replace(analysis.result.decided_rows, outcome=None)
        alone = (groups_of(data, settings, [name]) for name in data.groups.columns)
        sexes = next(filter(_is_sex, alone), None)
        reference, men = analysis.audit.chosen_reference, None
        if sexes is not None:
            reference = reference if reference in sexes.names else None
            data, men = replace(data, groups=sexes), _men_among(sexes)
        if reference is None and men is not None:
            reference = data.groups.names[men]
        standard = replace(analysis.standard, reference=reference)
        if (position := Roster.of(Tally.of(data), standard).reference) is None:
            raise InputError("Nobody's group is known, so no pay can be compared. Choose another attribute.")
        return cls(data, settings, replace(standard, reference=data.groups.names[position]), men)

    @property
    def reference(self) -> int:
        return self.data.groups.names.index(self.standard.reference)

    @cached_property
    def pay(self) -> PayTables:
        return self._tables(self.data.scores, np.ones(len(self.data), dtype=bool))

    @cached_property
    def _bonuses(self) -> np.ndarray | None:
        if self.settings.bonus is None:
            return None
        return as_numbers(read_column(self.data.frame, self.settings.bonus, "bonus", self.settings), "bonus")

    @cached_property
    def bonus(self) -> PayTables | None:
        """Among those who got one. None if no column is named, or nobody did."""
        if self._bonuses is None or not (self._bonuses > 0).any():
            return None
        return self._tables(self._bonuses, self._bonuses > 0)

    @cached_property
    def with_bonus(self) -> dict[str, Rate]:
        """The share of each shown group who got a bonus. A blank is none."""
        if self._bonuses is None:
            return {}
        groups = self.data.groups
        rates = shares_by(self.data, groups.codes, len(groups), self._bonuses > 0).rates()
        return {groups.names[group]: rates[group] for group in self._shown}

    @cached_property
    def bands(self) -> dict[str, list[Rate]]:
        """Each shown group's share of each band, from the lowest. Other people are in no band."""
        data = self.data.without_columns().take(np.isin(self.data.groups.codes, self._shown))
        if len(self._shown) < 2 or data.people < BANDS * self.standard.min_cell:
            return {}
        shares = band_shares(data)
        return {data.groups.names[group]: shares[group] for group in self._shown}

    @cached_property
    def adjusted(self) -> dict[str, AdjustedPayGap]:
        """For each shown group, if there are controls."""
        if not self.settings.controls or self.reference not in self._shown:
            return {}
        found = {}
        for group in (group for group in self._shown if group != self.reference):
            two = TwoGroups.among(self.data, group, self.reference)
            factors = Controls.of(two.data, self.settings, self.standard.min_cell).factors()
            found[self.data.groups.names[group]] = adjusted_pay_gap(two, factors)
        return found

    @property
    def _shown(self) -> list[int]:
        """The known groups that have anybody, and whose pay is not withheld."""
        whole = self.pay.whole
        return np.flatnonzero(
            whole.roster.known & (whole.measure(AMOUNTS.parity_rate).denominator > 0)
        ).tolist()

    @cached_property
    def _categories(self) -> Groups | None:
        if not self.settings.by:
            return None
        return make_segments(self.data.frame, self.settings, self.data.counts).crossed

    def _tables(self, amounts: np.ndarray | None, paid: np.ndarray) -> PayTables:
        """No figure over all the groups is given, so none can be subtracted from."""
        assert amounts is not None
        everyone, categories = self.data.without_columns().with_scores(amounts), self._categories
        whole = Layout(everyone.groups, rank=1, needed=frozenset([everyone.groups.names[self.reference]]))
        parts = replace(whole, places=categories, rank=0)
        cells = Cells.of(everyone, [whole, parts] if categories else [whole], self.standard.min_cell)
        cells = hiding_decisions(cells, (everyone.take(paid), AS_PREDICTED))

        def audit(rows: np.ndarray, layout: Layout, place: int = 0) -> Audit:
            gone = cells.groups_in(layout, place)
            plain = Audit.of(Tally.of(everyone.take(rows)), AS_PREDICTED, self.standard)
            return Suppression(self.standard.min_cell, gone, gone).of(plain)

        def by_category() -> Iterator[tuple[str, Audit]]:
            if categories is not None:
                rows = np.flatnonzero(paid)
                for place, own in pd.Series(rows).groupby(categories.codes[rows]):
                    yield categories.names[place], audit(own.to_numpy(), parts, place)

        return PayTables(audit(paid, whole), dict(by_category()))

    def to_dict(self) -> dict[str, Any]:
        return {
            "reference": self.standard.reference,
            "pay": self.pay.to_dict(),
            "bonus": self.bonus.to_dict() if self.bonus else None,
            "with_bonus": [{"name": name, **rate.to_dict()} for name, rate in self.with_bonus.items()],
            "bands": [
                {"name": name, "shares": [rate.to_dict() for rate in rates]}
                for name, rates in self.bands.items()
            ],
            "adjusted": [{"name": name, **found.to_dict()} for name, found in self.adjusted.items()],
        }


def _values(groups: Groups) -> list[str]:
    return [value for (value,) in groups.keys if value is not None]


def _is_sex(groups: Groups) -> bool:
    return SEXES.occur_in(groups.columns[0]) or are_sexes(_values(groups))


def _men_among(groups: Groups) -> int | None:
    men = [value for value, sex in sexes_of(_values(groups)).items() if sex == "male"]
    return groups.keys.index((men[0],)) if len(men) == 1 else None


def _figures(audit: Audit) -> list[dict[str, Any]]:
    return [
        {
            "name": group.name,
            "mean": group.rates[AMOUNTS.parity_rate].to_dict(),
            "median": gaps.median.to_dict(),
            "mean_gap_percent": gaps.mean_gap.to_dict(),
            "median_gap_percent": gaps.median_gap.to_dict(),
            "five_percent_or_more": reaches_the_mark(gaps.mean_gap),
        }
        for group, gaps in zip(audit.groups, amount_gaps(audit), strict=True)
    ]
