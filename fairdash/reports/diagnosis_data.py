"""What the data holds before any model, in sentences and tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.wording import Phrases
from fairdash.diagnosis.intersections import Cell, Crossing
from fairdash.diagnosis.representation import ByGroup, Presence
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.metrics.rates import Rate
from fairdash.prose import counted, listed
from fairdash.reports.figures import gap_ends, gap_text, rate_text
from fairdash.task import AMOUNTS, Task
from fairdash.units import mean_text, per_people, percent


def _surest_pair(names: Sequence[str], found: ByGroup) -> list[tuple[str, float]]:
    assert found.gap.clearest is not None
    return [(name, found.rates[names.index(name)].value or 0) for name in found.gap.clearest[1:]]


def data_headline(data: Dataset, shares: Sequence[Rate], base: ByGroup | None, words: Phrases) -> str:
    names = data.groups.names
    if base is None or base.gap.clearest is None:
        return sizes_finding(names, shares)
    (high, above), (low, below) = _surest_pair(names, base)
    if data.task == AMOUNTS:
        first, second = (mean_text(base.rates[names.index(name)]) for name in (high, low))
        return (
            f"Before any model, the average {words.outcome} is {first} in “{high}” and {second} in “{low}”."
        )
    every, most, fewest = per_people(above, below)
    return (
        f"Before any model, {most} of every {every} {words.people} in “{high}” {words.outcome}, and "
        f"{fewest} in “{low}”."
    )


def base_rate_finding(base: ByGroup | None, task: Task) -> str:
    rates = f"{GLOSSARY[task.outcome_measure].title.lower()}s"
    if base is None:
        return f"There is no outcome column, so {rates} cannot be compared."
    if base.gap.gap is None:
        return "There is only one group, so there is nothing to compare."
    if not base.differs:
        return f"The gap in {rates}{gap_ends(base.gap)}, {gap_text(base.gap)}, could be chance."
    return (
        f"The gap in {rates}{gap_ends(base.gap)} is {gap_text(base.gap)}. A model trained on these "
        "outcomes will tend to repeat it, whether it is a real difference or a bias in the record."
    )


def sizes_finding(names: Sequence[str], shares: Sequence[Rate]) -> str:
    smallest = min(range(len(names)), key=lambda group: shares[group].hits)
    share = shares[smallest]
    return (
        f"The data holds {counted(share.of, 'person', 'people')} in {counted(len(names), 'group')}. The smallest "
        f"is “{names[smallest]}”, with {share.hits:,.0f} ({percent(share.value)})."
    )


def population_finding(compared: Sequence[Presence]) -> str:
    clear = [presence for presence in compared if presence.clear]
    if not clear:
        return "No group's share of the data differs clearly from its share of the population."
    worst = clear[0] if clear[0].ratio < 1 else clear[-1]
    return (
        f"“{worst.group}” is {'under' if worst.ratio < 1 else 'over'}-represented: {percent(worst.share)} of the "
        f"people whose group is known, against {percent(worst.population)} of the population."
    )


def population_table(compared: Sequence[Presence]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Group": each.group,
            "In the data": percent(each.share),
            "In the population": percent(each.population),
            "Ratio": f"{each.ratio:.2f}",
            "Finding": _against_population(each.ratio, clear=each.clear),
        }
        for each in compared
    )


def missing_finding(names: Sequence[str], missing: Mapping[str, ByGroup]) -> str:
    if not missing:
        return "Apart from the protected attributes, no column has missing values in these rows."
    column, worst = next(iter(missing.items()))
    if not worst.differs:
        return f"Values are missing in {listed(missing)}, but not clearly more often in one group."
    if not worst.gap.clearest_low:
        return f'"{column}" is missing more often in some groups, though none differs clearly from the reference.'
    (high, above), (low, below) = _surest_pair(names, worst)
    return (
        f'"{column}" is missing for {percent(above)} of “{high}” and {percent(below)} of “{low}”. A model knows '
        "less about the first group, and can use the blank as a proxy."
    )


def missing_table(names: Sequence[str], missing: Mapping[str, ByGroup]) -> pd.DataFrame:
    rows = [
        (column, *map(rate_text, found.rates), "yes" if found.differs else "no")
        for column, found in missing.items()
    ]
    return pd.DataFrame(rows, columns=["Column", *names, "Clear difference"])


def crossing_finding(crossing: Crossing, audit: Audit) -> str:
    task = audit.task
    cells, limit = crossing.cells, task.units.tolerance_text(audit.tolerance)
    criterion, figures = audit.standard.words.name(task.parity), f"{task.units.noun}s"
    empty, thin = sum(not cell.people for cell in cells), sum(cell.thin for cell in cells)
    found = (
        f"Of {counted(len(cells), 'intersection')}, {empty or 'none'} {'is' if empty < 2 else 'are'} empty and "
        f"{thin or 'none'} {'has' if thin < 2 else 'have'} fewer than {SMALL_GROUP} people."
    )
    if crossing.needed is None:
        return f"{found} No number of people could show that a gap is within {limit}."
    short = sum(bool(cell.more) for cell in cells)
    part = (
        f", and {crossing.audited_share:.0%} of the table is audited"
        if crossing.audited_share < 0.995
        else ""
    )
    return (
        f"{found} To show that {criterion} holds within {limit}, each would need at least "
        f"{crossing.needed:,} audited people{part}: {short or 'none'} {'falls' if short < 2 else 'fall'} short. "
        f"That is the best case, with equal {figures}. A wide gap can be shown to fail with far fewer."
    )


def crossing_table(crossing: Crossing) -> pd.DataFrame:
    """The emptiest first."""
    rows = [
        {
            "Group": cell.group,
            **({} if crossing.column is None else {f"Value of {crossing.column}": cell.level}),
            "People": f"{cell.people:,.0f}",
            "Size": _size_word(cell),
            "More people needed for a verdict": "no number" if cell.more is None else f"{cell.more:,}",
        }
        for cell in sorted(crossing.cells, key=lambda cell: cell.people)
    ]
    return pd.DataFrame(rows)


def _size_word(cell: Cell) -> str:
    if cell.thin:
        return "thin"
    return "" if cell.people else "empty"


def _against_population(ratio: float, *, clear: bool) -> str:
    if not clear:
        return "no clear difference"
    return "too few" if ratio < 1 else "too many"
