"""Impact tables for the stages of a funnel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from fairdash.analysis.publishing.assessed import Assessed
from fairdash.analysis.publishing.impact_tables import Entry, ImpactTables
from fairdash.data.stages import Stages
from fairdash.metrics.disclosure.cells import Cells
from fairdash.metrics.disclosure.layers import hiding_decisions
from fairdash.policy import AS_DECIDED


@dataclass(frozen=True, eq=False)
class Results:
    """The tables of one result, which may be passing a `stage`."""

    assessed: Assessed
    entries: list[Entry]
    stage: str | None = None


def passing(tables: ImpactTables, stages: Stages, at: int) -> Assessed:
    passed = stages.passed(at)
    people = replace(tables.all_rows.with_scores(passed), outcome=None).take(~np.isnan(passed))
    return Assessed(people, tables.analysis.standard.adverse)


def each_stage(tables: ImpactTables, stages: Stages, cells: list[Cells]) -> Iterator[Results]:
    """For everyone and each attribute alone. The number of unknown category would tell how they did before."""
    for at, name in enumerate(stages.names):
        if len((assessed := passing(tables, stages, at)).people):
            found = replace(tables, segments=None).entries(assessed, cells[at], hides_sizes=at > 0)
            alone = (entry for entry in found if len(entry.impact.columns) == 1)
            yield Results(
                assessed, [replace(one, impact=replace(one.impact, unknown=nan)) for one in alone], name
            )


def whole_funnel(tables: ImpactTables, lead: Assessed) -> tuple[list[Entry], list[Results]]:
    """The tables of passing every stage, and those of each. What a stage withholds stays withheld in the whole."""
    stages = Stages.of(tables.all_rows.frame, tables.analysis.settings, tables.all_rows.counts)
    cells = tables.stage_cells(tables.cells([lead]), stages)
    whole = hiding_decisions(cells[-1], (lead.people, AS_DECIDED))
    return list(tables.entries(lead, whole)), list(each_stage(tables, stages, cells))
