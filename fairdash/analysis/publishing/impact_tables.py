"""The adverse-impact tables of one document, which share one choice of what to suppress."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.assessed import Assessed
from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.data.stages import Stages
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.parts import ScoredRows, in_order_of
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.disclosure.cells import Cells, Layout, in_rare_categories
from fairdash.metrics.disclosure.layers import hiding_decisions, hiding_stages
from fairdash.metrics.eligibility import known_groups
from fairdash.metrics.impact import Impact, impact_table
from fairdash.policy import AS_DECIDED


@dataclass(frozen=True, eq=False)
class Entry:
    """One table, of a `segment` or else of everyone. It leaves out the people who are `set_aside`."""

    segment: str | None
    audit: Audit
    impact: Impact
    set_aside: float


@dataclass(frozen=True, eq=False)
class ImpactTables:
    """A table for each of the `groupings` of everyone, and again for each of the `segments`.

    People of unknown category have no rate in them, unless the document `tells_of_unknown` in another way.
    """

    analysis: Analysis
    groupings: Sequence[Groups]
    segments: Groups | None = None
    exclude_small: bool = False
    tells_of_unknown: bool = False

    @property
    def all_rows(self) -> Dataset:
        return self.analysis.people.all_rows

    @cached_property
    def _rare(self) -> dict[tuple[str, ...], np.ndarray]:
        """For each attribute, the rows in its rare categories."""
        heads, least = self.all_rows.heads, self.analysis.settings.min_cell
        return {
            one.columns: in_rare_categories(one, heads, least)
            & (self.tells_of_unknown | known_groups(one.keys)[one.codes])
            for one in self.groupings
            if len(one.columns) == 1
        }

    @property
    def rare(self) -> np.ndarray:
        return np.any(list(self._rare.values()), axis=0)

    def _covered(self, groups: Groups) -> np.ndarray:
        """The rows of its table: all but those of another attribute's rare categories."""
        own = [rare for (name,), rare in self._rare.items() if name in groups.columns]
        return ~self.rare | np.any(own, axis=0)

    def _layouts(self, lead: Assessed) -> list[Layout]:
        """Everyone's and then the segments'. The benchmark is the last category to go, since all ratios need it."""
        layouts = []
        for groups in self.groupings:
            (whole,) = self._audits(lead, Layout(groups))
            highest, rank = impact_table(whole).highest, 3 if len(groups.columns) == 1 else 2
            needed = frozenset([highest.name] if highest else [])
            layouts.append(Layout(groups, None, rank, self._covered(groups), needed, self.tells_of_unknown))
        return layouts + [
            replace(one, places=self.segments, rank=one.rank - 2) for one in layouts if self.segments
        ]

    def _audits(self, assessed: Assessed, layout: Layout, *, every_group: bool = False) -> list[Audit]:
        """One for each place."""
        people, all_rows, places = assessed.people, self.all_rows, layout.places
        groups = replace(layout.groups, codes=in_order_of(people, all_rows, layout.groups.codes))
        people = replace(people.without_columns(), groups=groups)
        rows = ScoredRows(
            people if layout.rows is None else people.take(in_order_of(people, all_rows, layout.rows))
        )
        parts = [rows] if places is None else rows.divided(all_rows, places.codes, len(places))
        standard = replace(self.analysis.standard, reference=None, adverse=assessed.adverse)
        always = range(len(groups)) if every_group else ()
        return [Audit.of(part.tally(always), AS_DECIDED, standard) for part in parts]

    def empty_cells(self, lead: Assessed) -> Cells:
        """With nothing suppressed yet."""
        least = self.analysis.settings.min_cell
        return Cells.of(self.all_rows, self._layouts(lead), least, total_is_known=lead.total_is_known)

    def cells(self, results: Sequence[Assessed]) -> Cells:
        """With enough suppressed to hide all these results of the same people."""
        cells, systems = self.empty_cells(results[0]), []
        for one in results:
            people = one.people
            if one.median is not None:
                # The known total is half of those who set the median.
                cells = cells.resting_on(cells.by_row(people))
                people = people.take(~in_order_of(people, self.all_rows, self.rare))
            systems.append((people, AS_DECIDED))
        return hiding_decisions(cells, *systems)

    def stage_cells(self, start: Cells, stages: Stages) -> list[Cells]:
        return hiding_stages(replace(start, total_is_known=False), stages)

    def entries(self, assessed: Assessed, cells: Cells, *, hides_sizes: bool = False) -> Iterator[Entry]:
        """Everyone's tables, and then each segment's."""
        for places in dict.fromkeys([None, self.segments and self.segments.columns]):
            layouts = [one for one in cells.layouts if (one.places and one.places.columns) == places]
            tables = [list(self._entries(assessed, cells, one, hides_sizes=hides_sizes)) for one in layouts]
            yield from (entry for same_people in zip(*tables, strict=True) for entry in same_people)

    def _entries(
        self, assessed: Assessed, cells: Cells, layout: Layout, *, hides_sizes: bool
    ) -> Iterator[Entry]:
        names = (None,) if layout.places is None else layout.places.names
        places = np.zeros(len(self.all_rows), dtype=int) if layout.places is None else layout.places.codes
        # At a later stage, even how many are set aside would tell whether they got there.
        counts = self.all_rows.row_counts if hides_sizes else cells.by_row(assessed.people)
        aside = np.bincount(places, counts * ~self._covered(layout.groups), len(names))
        for place, audit in enumerate(self._audits(assessed, layout, every_group=hides_sizes)):
            gone = cells.groups_in(layout, place)
            shown = Suppression(cells.min_cell, gone, gone, hides_sizes=hides_sizes).of(audit)
            yield Entry(
                names[place], shown, impact_table(shown, exclude_small=self.exclude_small), aside[place]
            )
