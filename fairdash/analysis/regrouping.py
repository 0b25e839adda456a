"""The same model and split, seen by other protected attributes: one choice of them, or all at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.attributes import regrouped_standard, regrouped_tally
from fairdash.analysis.setup.describe import describe
from fairdash.analysis.setup.grouping import group_values
from fairdash.criteria import Criterion
from fairdash.data.bins import default_cuts
from fairdash.data.guessing import protected_columns
from fairdash.data.recoding import read_column
from fairdash.errors import InputError
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap
from fairdash.prose import counted
from fairdash.settings import ColumnType, Settings

MAX_SCANNED = 8


def regrouped(analysis: Analysis, protected: Sequence[str], **grouping: Any) -> Analysis:
    """Other groups, with no model trained again. `grouping` may also change the bins, recode or subgroups."""
    if not protected:
        raise InputError("Groups need an attribute. Add the new one first, and then take the old one away.")
    features = analysis.usable_rows.features
    if not any(one.model for one in (analysis.as_set_up, analysis.baseline, *analysis.options)):
        features = tuple(name for name in features if name not in protected)
    grouping["by"] = tuple(name for name in analysis.settings.by if name not in protected)
    # Left to be inferred, the features would gain the former attribute and lose the new one.
    return analysis.with_settings(protected=tuple(protected), features=features, **grouping)


def attributes_read(analysis: Analysis) -> tuple[str, ...]:
    """The protected attributes that the current model has among its features."""
    features = analysis.model.features or analysis.usable_rows.features if analysis.model else ()
    return tuple(name for name in analysis.settings.protected if name in features)


def possible_attributes(analysis: Analysis) -> list[str]:
    settings = analysis.settings
    roles = settings.role_columns
    columns = [name for name in analysis.usable_rows.frame.columns if name not in roles]
    return list(dict.fromkeys([*settings.protected, *columns, *settings.subgroups]))


def likely_attributes(analysis: Analysis) -> list[str]:
    """Those in use, and those whose names say that they are protected."""
    parts = {part for joined in analysis.settings.one_hot.values() for part in joined}
    named = protected_columns([name for name in possible_attributes(analysis) if name not in parts])
    return list(dict.fromkeys([*analysis.settings.protected, *named]))[:MAX_SCANNED]


def _criteria(audit: Audit) -> list[Criterion]:
    return [criterion for criterion in audit.task.core if not audit.lacks(criterion)]


@dataclass(frozen=True, eq=False)
class ScannedGrouping:
    """The audit by one attribute or by a pair, with the bands that numbers were cut into."""

    columns: tuple[str, ...]
    audit: Audit
    bins: dict[str, tuple[float, ...]]

    @property
    def criterion(self) -> Criterion:
        """The one whose gap is surely widest."""
        return max(_criteria(self.audit), key=lambda criterion: self.audit.criteria[criterion].severity[0])

    @property
    def gap(self) -> Gap:
        return self.audit.criteria[self.criterion]


@dataclass(frozen=True, eq=False)
class Scan:
    """The audits by several attributes and their pairs.

    `looks` come worst first. `skipped` says why each of the others could not be made.
    """

    looks: tuple[ScannedGrouping, ...]
    skipped: Mapping[tuple[str, ...], str]


def scan(analysis: Analysis, columns: Sequence[str]) -> Scan:
    """Audit the decisions by each attribute and each pair, with intervals that hold across all of them together.

    Ranking by the interval's lower end keeps a small group's luck from coming first.
    """
    if len(columns) > MAX_SCANNED:
        raise InputError(
            f"{counted(len(columns), 'attribute')} were chosen, and the limit is {MAX_SCANNED}. Drop some."
        )
    groupings = [*combinations(columns, 1), *combinations(columns, 2)]
    criteria = _criteria(analysis.audit)
    # Each row shows its worst criterion, so each criterion is a look too.
    judged = len(groupings) * len(criteria)
    data, looks, skipped = analysis.usable_rows, [], {}
    settings, unclear = _with_values_settled(analysis, columns)
    amounts = (
        name for name in columns if name in data.frame and settings.types.get(name) != ColumnType.CATEGORY
    )
    usual = {
        name: default_cuts(read_column(data.frame, name, "protected", settings), data.counts)
        for name in amounts
    }
    codes = {name: () for name, kind in settings.types.items() if kind == ColumnType.CATEGORY}
    bins = {name: cuts for name, cuts in usual.items() if cuts} | codes | data.groups.bins | settings.bins
    analysis = replace(analysis, settings=replace(settings, bins=bins))
    for grouping in groupings:
        if questions := [unclear[name] for name in grouping if name in unclear]:
            skipped[grouping] = f"{questions[0]} Group by it to answer."
            continue
        try:
            looks.append(ScannedGrouping(grouping, audit_by(analysis, grouping, looks=judged), bins))
        except InputError as error:
            skipped[grouping] = error.message
    looks.sort(key=lambda look: (-look.gap.severity[0], len(look.columns), -look.gap.severity[1]))
    return Scan(tuple(looks), skipped)


def _with_values_settled(analysis: Analysis, columns: Sequence[str]) -> tuple[Settings, dict[str, str]]:
    """The settings with what set-up settles of these attributes, and its question about each that is unclear."""
    settings, unclear = analysis.settings, {}
    for name in columns:
        stated = replace(settings, protected=(name,))
        described = describe(analysis.source, stated, rules=(group_values,), since=analysis.settings)
        settings = replace(described.settings, protected=settings.protected)
        if described.questions:
            unclear[name] = described.questions[0].text
    return settings, unclear


def audit_by(analysis: Analysis, columns: Sequence[str], *, looks: int = 1) -> Audit:
    """The same people and decisions, grouped by these columns, as one of so many `looks`."""
    whole, settings = analysis.audit, analysis.settings
    tally = regrouped_tally(analysis.result, settings, columns, analysis.policy)
    standard = regrouped_standard(whole, analysis.scoring, settings, tally).shared_among(looks)
    return Audit.of(tally, whole.policy, standard, decided=True, basis=whole.basis, notes=whole.notes)
