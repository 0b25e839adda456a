"""What is suppressed of each kind of figure: of decisions, of outcomes, and at each stage of a funnel."""

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.data.membership import WITH_PROBABILITIES
from fairdash.data.stages import Stages
from fairdash.metrics.audit import Audit
from fairdash.metrics.decisions import chances
from fairdash.metrics.disclosure.audit import Suppression
from fairdash.metrics.disclosure.cells import Cells, Figure, Layout
from fairdash.metrics.eligibility import too_few
from fairdash.policy import Policy
from fairdash.task import AMOUNTS


def hiding_decisions(cells: Cells, *systems: tuple[Dataset, Policy]) -> Cells:
    """For the selection rates, or the mean amounts, of each system: its scored people and its policy."""
    figures = []
    for scored, policy in systems:
        selected = None if scored.task == AMOUNTS else cells.by_row(scored, chances(scored, policy))
        figures.append(Figure(cells.by_row(scored), selected))
    return cells.resting_on(*(figure.counts for figure in figures)).hiding(*figures)


def hiding_outcomes(cells: Cells, *systems: tuple[Dataset, Policy], selective: bool) -> Cells:
    """For all that needs outcomes. A cell's rates follow from one another, so they go together.

    With `selective` outcomes, precision is the only such rate.
    """
    figures = []
    for known, policy in systems:
        if known.outcome is None:
            continue
        if known.labels is None:
            cells = cells.resting_on(cells.by_row(known))
            figures.append(Figure(cells.by_row(known)))
            continue
        chance, positive = chances(known, policy), known.labels
        denominators = [chance] if selective else [chance, positive, ~positive]
        cells = cells.resting_on(*(cells.by_row(known, share) for share in denominators))
        for share in [chance] if selective else [chance, 1 - chance]:
            counts, hits = cells.by_row(known, share), cells.by_row(known, share * positive)
            figures.append(Figure(counts, hits, of_decisions=False))
    return cells.hiding(*figures)


def hiding_stages(cells: Cells, stages: Stages) -> list[Cells]:
    """For each stage, and then from start to end.

    Those who reach a stage passed the one before, so what is suppressed at one stays so at the next.
    """
    found, counts = [], cells.all_rows.row_counts
    for passed in (*map(stages.passed, range(len(stages.names))), stages.passed_all):
        reached = counts * ~np.isnan(passed)
        cells = cells.resting_on(reached).hiding(Figure(reached, counts * (passed == 1)))
        found.append(cells)
    return found


def suppression(decisions: Cells, outcomes: Cells, layout: Layout, place: int = 0) -> Suppression:
    """That of one table. Only everyone's totals were tested, so a part's are never safe."""
    is_whole = layout.places is None and layout.rows is None
    return Suppression(
        decisions.min_cell,
        decisions.groups_in(layout, place),
        outcomes.groups_in(layout, place) | decisions.groups_in(layout, place),
        decisions_total_is_safe=is_whole and decisions.total_is_safe,
        outcomes_total_is_safe=is_whole and outcomes.total_is_safe,
    )


def with_own_small(start: Suppression, audit: Audit, rates: tuple[str, ...]) -> Audit:
    """For a table with no totals, which therefore needs no complements: also without its own small `rates`."""

    def small(*names: str) -> frozenset:
        people = np.array([audit.measure(name).denominator for name in names])
        return frozenset(
            audit.tally.keys[at] for at in np.flatnonzero(too_few(people, start.min_cell).any(axis=0))
        )

    decisions = start.decisions | small(audit.task.parity_rate)
    return Suppression(start.min_cell, decisions, start.outcomes | decisions | small(*rates)).of(audit)


def needed_groups(audit: Audit) -> frozenset[str]:
    """Those without which a gap, or a whole column of comparisons, would be withheld too."""
    if audit.is_estimated:
        return frozenset([WITH_PROBABILITIES])
    gaps = (audit.criteria[criterion] for criterion in audit.criteria if not criterion.needs_scores)
    return frozenset([audit.reference.name] if audit.reference else []).union(*(gap.rests_on for gap in gaps))
