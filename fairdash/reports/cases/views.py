"""The flips in each direction, each name's result, and whether the finding survives the segments."""

from collections.abc import Iterator
from itertools import groupby

import pandas as pd

from fairdash.charts.theme import NEUTRAL, colour
from fairdash.metrics.audit import Audit
from fairdash.metrics.case_results import SignalResult, mean_probabilities, signal_results
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.full_audit import FullAudit
from fairdash.metrics.rates import Estimate
from fairdash.prose import counted, listed
from fairdash.reports.blocks import Block, Table, Text
from fairdash.reports.cases.verdict import difference_between
from fairdash.reports.figures import rate_text, text_table
from fairdash.reports.picture import Axis, Picture, Strip


def leading_pair(audit: Audit) -> tuple[str, str] | None:
    """The two groups of a paired test's finding, the better off first."""
    clearest = audit.criteria[audit.task.parity].clearest
    if not audit.paired or clearest is None or audit.treats_all_alike:
        return None
    _, above, below = clearest
    return (below, above) if audit.adverse else (above, below)


def _flips(audit: Audit, first: str, second: str) -> tuple[int, int, int]:
    """The cases that fared better as the first group, better as the second, and alike."""
    found = difference_between(audit, *((second, first) if audit.adverse else (first, second)))
    return found.higher, found.lower, found.alike


def flips_finding(audit: Audit) -> str:
    if (pair := leading_pair(audit)) is None:
        return ""
    better, worse, alike = _flips(audit, *pair)
    return (
        f"Of {better + worse + alike:,} {audit.standard.words.people}, {better:,} fared better as “{pair[0]}”, "
        f"{worse:,} fared better as “{pair[1]}”, and {alike:,} fared alike."
    )


def flips_picture(audit: Audit) -> Iterator[Picture]:
    if (pair := leading_pair(audit)) is None:
        return
    counts = _flips(audit, *pair)
    titles = *(f"Better as “{name}”" for name in pair), "Alike"
    inks = *(colour(audit.tally.names.index(name)) for name in pair), NEUTRAL
    axis = Axis(0, max(counts))
    strips = (
        Strip(title, f"{count:,} of {sum(counts):,}", (axis.box(0, count, ink),))
        for title, count, ink in zip(titles, counts, inks, strict=True)
    )
    yield Picture(
        f"How the same {audit.standard.words.people} fared",
        tuple(strips),
        key="If the group played no part, the first two would be about equal.",
    )


def flips_view(audit: Audit) -> Iterator[Block]:
    """Each group against the reference."""
    if not audit.paired or audit.reference is None:
        return
    reference = audit.reference.name
    rows = [
        (group.name, *_flips(audit, group.name, reference))
        for group in audit.groups
        if group.name != reference
        and difference_between(audit, group.name, reference).cases >= audit.standard.min_cell
    ]
    if rows:
        columns = ["Group", "Better as this group", f"Better as {reference}", "Alike"]
        yield Table(
            f"Flips against {reference}", text_table(rows, columns), pd.DataFrame(rows, columns=columns)
        )


def answers_view(audit: Audit) -> Iterator[Block]:
    """Each group's answers, those that it lacks, and any mean probability."""
    if not audit.paired:
        return
    rate, rows = audit.task.parity_rate, []
    for group, unanswered in zip(audit.groups, audit.paired.unanswered, strict=True):
        row = {"Group": group.name, "Answers": f"{group.n:,.0f}", "Unanswered": f"{unanswered.lacking:,.0f}"}
        rows.append(row | {audit.standard.words.title(rate): rate_text(group.rates[rate])})
    for row, mean in zip(rows, mean_probabilities(audit), strict=False):
        row["Mean probability of yes"] = rate_text(mean)
    yield Table("Answers by group", text_table(rows))


def name_results(audit: Audit) -> list[SignalResult]:
    return signal_results(audit.paired.answers) if audit.paired and not audit.treats_all_alike else []


def name_range_view(audit: Audit) -> Iterator[Block]:
    """Each group's lowest and highest name."""
    rows, text = [], audit.task.units.difference_text
    for group, own in groupby(name_results(audit), key=lambda one: one.group):
        names = list(own)
        ends = (f"{one.name}: {text(one.apart)}" for one in (names[0], names[-1]))
        rows.append((audit.tally.names[group], len(names), *ends))
    if rows:
        table = text_table(rows, ["Group", "Names", "Lowest name", "Highest name"])
        yield Table("Names, against the same cases under the other groups", table)


def names_table(audit: Audit) -> Table:
    results, groups, units = name_results(audit), audit.tally.names, audit.task.units
    shown = [(groups[one.group], one.name, one.cases, units.difference_text(one.apart)) for one in results]
    numbers = pd.json_normalize([one.to_dict(groups) for one in results], sep="_")
    columns = ["Group", "Name", "Cases", "Against the same cases under the other groups"]
    return Table("Each name", text_table(shown, columns), numbers)


def _by_segment(full: FullAudit, audit: Audit) -> dict[str, Estimate]:
    """How much better off the finding's first group is in each segment, such as each wording of the prompt."""
    pair, breakdown = leading_pair(audit), full.breakdown
    if pair is None or not audit.paired or breakdown is None or (by := breakdown.division.funnels_by) is None:
        return {}
    answers, found = audit.paired.answers, {}
    segments = by.codes[breakdown.division.all_rows.frame.index.get_indexer(answers.index)]
    first, second = (audit.tally.names.index(name) for name in (pair[::-1] if audit.adverse else pair))
    for code, name in enumerate(by.names):
        apart = answers.take(segments == code).difference(first, second)
        found[name] = Estimate(apart.value, *apart.limits()) if apart.cases else Estimate(None, None, None)
    return found


def survival_finding(full: FullAudit, audit: Audit) -> str:
    """Whether a clear difference is clear in every segment too. As all must be, none needs a wider interval."""
    segments = _by_segment(full, audit)
    if len(segments) < 2 or audit.criteria[audit.task.parity].verdict != Verdict.FAILS:
        return ""
    assert full.breakdown is not None
    assert full.breakdown.division.funnels_by is not None
    each = audit.standard.words.columns(full.breakdown.division.funnels_by.columns)
    unclear = [name for name, apart in segments.items() if apart.low is None or apart.low <= 0]
    if not unclear:
        return f"The finding survives every {each}: the difference is clear in all {len(segments)}."
    turned = [name for name in unclear if segments[name].clear_of_zero > 0]
    return (
        f"The finding is not clear for every {each}: it is in {len(segments) - len(unclear)} of {len(segments)}, and "
        f"not in {listed(unclear, limit=3)}."
        + (f" It is reversed in {listed(turned, limit=3)}." if turned else "")
    )


def survival_view(full: FullAudit, audit: Audit) -> Iterator[Block]:
    segments, pair = _by_segment(full, audit), leading_pair(audit)
    if len(segments) < 2 or pair is None:
        return
    rows = [(name, audit.task.units.difference_text(apart)) for name, apart in segments.items()]
    yield Table(
        f"The finding in each of {counted(len(rows), 'segment')}",
        text_table(
            rows, ["Segment", f"In favour of “{pair[0]}” over “{pair[1]}” (95% interval for this one alone)"]
        ),
    )


def paired_view(full: FullAudit, shown: Audit) -> Iterator[Block]:
    """All of the above for a terminal or a notebook. The finding is about the groups of the `shown` audit."""
    if not shown.paired:
        return
    yield Text(flips_finding(shown))
    yield from survival_view(full, shown)
    yield from answers_view(full.whole)
    yield from flips_view(full.whole)
    yield from name_range_view(full.whole)
