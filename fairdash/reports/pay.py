"""The views of an audit of pay. Amounts go by the user's own word for them."""

from collections.abc import Iterator

import pandas as pd

from fairdash.analysis.pay import PayAudit, PayTables
from fairdash.data.naming import Naming
from fairdash.metrics.audit_data import flatten
from fairdash.metrics.medians import amount_gaps
from fairdash.metrics.pay import MARK_PERCENT, AdjustedPayGap, reaches_the_mark
from fairdash.prose import capital, counted, listed
from fairdash.reports.amounts import percent_finding, percent_gap_text, percent_numbers, percent_table
from fairdash.reports.blocks import Block, Table, Text
from fairdash.reports.figures import rate_text, text_table
from fairdash.units import amount_text

BAND_NAMES = ("Lowest quarter", "Lower middle", "Upper middle", "Highest quarter")


def gaps_view(found: PayAudit) -> Iterator[Block]:
    audit, noun = found.pay.whole, found.standard.words.prediction
    yield Text(percent_finding(audit, noun), "lead")
    yield Table(f"Mean and median {noun}", percent_table(audit, noun), percent_numbers(audit))


def bonus_view(found: PayAudit) -> Iterator[Block]:
    if found.with_bonus:
        shares = [(name, rate_text(rate)) for name, rate in found.with_bonus.items()]
        numbers = [{"group": name, **rate.to_dict()} for name, rate in found.with_bonus.items()]
        shown = text_table(shares, ["Group", "Share who got a bonus (95% interval)"])
        yield Table("Who got a bonus", shown, pd.DataFrame(numbers))
    if found.bonus:
        audit = found.bonus.whole
        yield Text(f"Among those who got one: {percent_finding(audit, 'bonus')}")
        yield Table("Mean and median bonus", percent_table(audit, "bonus"), percent_numbers(audit))
        if found.bonus.categories:
            yield _categories_table(found, found.bonus, "bonus", with_mark=False)
        yield Text(f"A blank or a 0 in “{found.settings.bonus}” counts as no bonus.", "note")


def bands_view(found: PayAudit) -> Iterator[Block]:
    if not found.bands:
        yield Text("There are too few people in known groups for four bands.")
        return
    shown = [(name, *map(rate_text, rates)) for name, rates in found.bands.items()]
    numbers = [
        {"group": name, **flatten({f"band_{band}": rate for band, rate in enumerate(rates, 1)})}
        for name, rates in found.bands.items()
    ]
    title = "Each group's share of four equal bands"
    yield Table(title, text_table(shown, ["Group", *BAND_NAMES]), pd.DataFrame(numbers))
    yield Text(
        "The bands hold only the groups in this table. People who get the same amount across the edge of a band are "
        "divided between the two in proportion.",
        "note",
    )


def categories_view(found: PayAudit) -> Iterator[Block]:
    if not found.pay.categories:
        return
    noun = found.standard.words.prediction
    gaps = {
        name: [one.mean_gap for at, one in enumerate(amount_gaps(audit)) if at in _compared(found)]
        for name, audit in found.pay.categories.items()
    }
    marked = [name for name, own in gaps.items() if any(map(reaches_the_mark, own))]
    unmeasured = [name for name, own in gaps.items() if all(gap.value is None for gap in own)]
    finding = f"The gap in mean {noun} is {MARK_PERCENT}% or more in {len(marked)} of "
    finding += counted(len(gaps) - len(unmeasured), "category", "categories")
    finding += f": {listed(marked)}." if marked else "."
    if unmeasured:
        finding += f" There is no figure for {listed(unmeasured)}."
    yield Text(finding)
    yield _categories_table(found, found.pay, noun, with_mark=True)
    yield Text(
        "The mark applies in either direction and, as in the EU's directive of 2023, makes no allowance for chance.",
        "note",
    )


def _compared(found: PayAudit) -> list[int]:
    return [at for at, known in enumerate(found.pay.whole.roster.known) if known and at != found.reference]


def _categories_table(found: PayAudit, tables: PayTables, noun: str, *, with_mark: bool) -> Table:
    shown, numbers = [], []
    for category, audit in tables.categories.items():
        every, reference = amount_gaps(audit), audit.groups[found.reference]
        for group, gaps in ((audit.groups[at], every[at]) for at in _compared(found)):
            row = {
                "Category": category,
                f"Against {reference.name}": group.name,
                f"Gap in mean {noun}": percent_gap_text(gaps.mean_gap),
                f"Gap in median {noun}": percent_gap_text(gaps.median_gap),
            }
            if with_mark:
                row["People"] = f"{group.n:,.0f} and {reference.n:,.0f}"
                row[f"{MARK_PERCENT}% or more"] = {True: "yes", False: "no", None: ""}[
                    reaches_the_mark(gaps.mean_gap)
                ]
            shown.append(row)
            figures = flatten({"mean_gap_percent": gaps.mean_gap, "median_gap_percent": gaps.median_gap})
            numbers.append({"category": category, "group": group.name, **figures})
    title = f"{capital(noun)} by {' and '.join(found.settings.by)}"
    return Table(title, text_table(shown), pd.DataFrame(numbers))


def adjusted_view(found: PayAudit) -> Iterator[Block]:
    for name, gap in found.adjusted.items():
        yield Text(_adjusted_finding(found, name, gap))
    if any(gap.obstacle is None for gap in found.adjusted.values()):
        yield Text(
            f"This is a regression of the logarithm of {found.standard.words.prediction}, without amounts of 0 or "
            "less. The cost is in the column's own units and period. What is unexplained is no proof of "
            "discrimination, and a control that itself reflects discrimination hides part of it.",
            "note",
        )


def _adjusted_finding(found: PayAudit, name: str, gap: AdjustedPayGap) -> str:
    if gap.obstacle:
        return f"There is no adjusted figure for “{name}”. {gap.obstacle}"
    reference, noun = found.standard.reference, found.standard.words.prediction
    controls = listed(map(Naming.of(found.settings).column, found.settings.controls))
    text = (
        f"At the same {controls}, the gap between “{name}” and “{reference}” is "
        f"{percent_gap_text(gap.percent)}, measured on {counted(gap.people, 'person', 'people')}."
    )
    if gap.percent.clear_of_zero <= 0:
        text += " That is no clear difference."
    if found.standard.adverse:
        return text
    lower = name if gap.percent.measured >= 0 else reference
    return (
        f"{text} Raising the {noun} of everyone in “{lower}” to close it would cost {amount_text(gap.cost)}."
    )
