"""The parts of a gap, in sentences, a table and a picture."""

from collections.abc import Iterator

import pandas as pd

from fairdash.charts.causes import MOST_BARS, steps_of
from fairdash.data.wording import Phrases
from fairdash.diagnosis.causes.waterfall import GapPart, PartOf, Waterfall
from fairdash.metrics.rates import Estimate
from fairdash.prose import capital, listed, sentences
from fairdash.reports.blocks import Block, Table, Text
from fairdash.reports.figures import rate_text, text_table
from fairdash.reports.picture import Picture, waterfall_picture


def figure_name(found: Waterfall, words: Phrases) -> str:
    """What the gap is in: "share of applicants approved"."""
    name = words.share(found.subject.rate)
    return f"average logarithm of {words.prediction}" if found.subject.log else name


def _named(part: GapPart) -> str:
    return f"“{part.title}”" if part.of == PartOf.COLUMN else part.name


def causes_headline(found: Waterfall, words: Phrases) -> str:
    """The largest clear part that goes the way of the gap, unless more is unexplained."""
    size, gap = found.units.size_text, found.gap.measured
    if found.gap.clear_of_zero <= 0:
        clear = [part for part in found.parts if part.size.clear_of_zero > 0]
        largest = [
            f"The largest clear part, {size(one.size.value)}, comes with {_named(one)}." for one in clear[:1]
        ]
        return sentences(f"There is no clear gap between “{found.group}” and “{found.reference}”.", *largest)
    subject = figure_name(found, words)
    if "," in subject:
        subject += ","
    side = "higher" if gap > 0 else "lower"
    whole = f"The {subject} is {size(abs(gap))} {side} in “{found.group}” than in “{found.reference}”."

    def clearly_adds(part: Estimate) -> bool:
        return part.clear_of_zero > 0 and part.measured * gap > 0

    first = next((part for part in found.parts if clearly_adds(part.size)), None)
    rest = abs(found.unexplained.measured)
    if clearly_adds(found.unexplained) and (first is None or rest > abs(first.size.measured)):
        return f"{whole} The largest part, {size(rest)}, is unexplained."
    if first is None:
        return f"{whole} No single part of that is clear."
    return f"{whole} The largest part, {size(abs(first.size.measured))}, comes with {_named(first)}."


def change_headline(before: Waterfall, after: Waterfall, remedy: str) -> str:
    was, now = (found.units.difference_text(found.gap).figure for found in (before, after))
    return f"With “{remedy}”, the gap of “{after.group}” from “{after.reference}” goes from {was} to {now}."


def causes_context(found: Waterfall, words: Phrases) -> str:
    start, end = (rate_text(rate).figure for rate in (found.start, found.end))
    return (
        f"The {figure_name(found, words)}: {start} in “{found.reference}” and {end} in “{found.group}”. "
        f"Measured on {found.basis}."
    )


def causes_caution(found: Waterfall) -> str:
    opposed = None
    if any(abs(part.size.measured) > 1.001 * abs(found.gap.measured) for part in found.parts):
        opposed = "A part is larger than the whole gap, because others go the opposite way."
    if found.of_model:
        return sentences(
            opposed,
            "A part describes how this model uses a feature, and is no proof of cause. Without that feature, a new "
            "model may learn the same gap from others.",
        )
    overlap = f"Earlier controls get the part that they share with {listed(found.overlapping)}."
    return sentences(
        opposed,
        "A part describes this data, and is no proof of cause. What is unexplained may be unequal treatment, or a "
        "factor that the table lacks. A control can itself carry bias.",
        overlap if found.overlapping else None,
    )


def parts_table(found: Waterfall) -> Table:
    rows = [(part.name, part.size) for part in found.parts]
    if found.has_unexplained:
        rows.append(("Unexplained", found.unexplained))
    rows.append(("The whole gap", found.gap))
    titles = {part.name: part.title for part in found.parts}
    shown = [(titles.get(name, name), found.units.difference_text(size)) for name, size in rows]
    return Table(
        f"Parts of the gap: {found.group} less {found.reference}",
        text_table(shown, ["Part", "Size (95% interval)"]),
        pd.DataFrame({"part": name, **size.to_dict()} for name, size in rows),
    )


def causes_picture(found: Waterfall, words: Phrases, *, most: int = MOST_BARS) -> Picture:
    return waterfall_picture(capital(figure_name(found, words)), steps_of(found, most=most))


def causes_view(found: Waterfall, words: Phrases) -> Iterator[Block]:
    yield Text(causes_headline(found, words), "lead")
    yield Text(causes_context(found, words))
    yield causes_picture(found, words)
    yield parts_table(found)
    yield Text(causes_caution(found), "note")
