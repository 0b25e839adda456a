"""The segments, worst first, and what pooling them shows."""

from collections.abc import Sequence

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import flatten
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.breakdown.pooling import Pooled
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.rates import Rate
from fairdash.prose import counted, listed, lower_first
from fairdash.reports.figures import gap_text, rate_text, text_table
from fairdash.reports.findings import in_people, telling_ratios
from fairdash.reports.strata import only_if_legitimate, what_the_factor_explains

NOBODY = "nobody"
_SAYS = {
    Verdict.HOLDS: "holds",
    Verdict.INCONCLUSIVE: "is inconclusive",
    Verdict.UNDEFINED: "cannot be measured",
}


def first_criterion(audit: Audit) -> Criterion:
    """The one that the user leads with, or else the simplest."""
    chosen = audit.standard.lead_with
    return chosen if chosen and not audit.lacks(chosen) else audit.task.parity


def worst_first(parts: Sequence[Part], criterion: Criterion) -> list[Part]:
    """By the gap that is sure, then by the gap that was seen."""

    def severity(part: Part) -> tuple[bool, float, float]:
        gap = part.gap(criterion)
        return gap.verdict == Verdict.FAILS, *gap.severity

    return sorted(parts, key=severity, reverse=True)


def with_verdict(parts: Sequence[Part], criterion: Criterion, verdict: Verdict) -> list[str]:
    return [part.name for part in worst_first(parts, criterion) if part.gap(criterion).verdict == verdict]


def shown_rate(parts: Sequence[Part], criterion: Criterion) -> str:
    """Of a criterion's rates, the one that differs most surely in the worst part."""
    worst = worst_first(parts, criterion)[0]
    rates, clearest = criterion.rates(adverse=worst.audit.adverse), worst.gap(criterion).clearest_rate
    return clearest if clearest and clearest in rates else rates[0]


def rates_in(part: Part, criterion: Criterion, rate: str) -> dict[str, Rate]:
    """By group name, for the groups that have people there."""
    return {group.name: group.rates[rate] for group in part.audit.groups if group.n}


def verdict_text(part: Part, criterion: Criterion) -> str:
    return "not judged: few outcomes yet" if part.withholds(criterion) else part.gap(criterion).verdict


def verdicts_finding(parts: Sequence[Part], criterion: Criterion, noun: str) -> str:
    """Where the criterion fails and where it is settled."""
    failing = with_verdict(parts, criterion, Verdict.FAILS)
    name, total = parts[0].audit.standard.words.title(criterion), counted(len(parts), noun)
    found = {says: len(with_verdict(parts, criterion, verdict)) for verdict, says in _SAYS.items()}
    rest = [f"{says} in {number}" for says, number in found.items() if number]
    others = f" It {' and '.join(rest)}." if rest else ""
    if not failing:
        return f"{name} shows no clear failure in the {total}.{others}"
    return f"{name} fails in {len(failing)} of {total}: {listed(failing, limit=4)}.{others}"


def worst_in_people(parts: Sequence[Part], criterion: Criterion) -> str:
    """Nothing unless it fails there."""
    worst = worst_first(parts, criterion)[0]
    if worst.gap(criterion).verdict != Verdict.FAILS:
        return ""
    example = in_people(worst.audit, criterion, with_verdict=False)
    return f"In “{worst.name}”, {lower_first(example)}"


def other_failures(parts: Sequence[Part], criterion: Criterion) -> str:
    """What looking at one criterion would hide."""
    seen = set(with_verdict(parts, criterion, Verdict.FAILS))
    usual = (*parts[0].audit.task.core, *telling_ratios(parts[0].audit))
    found = {c: [name for name in with_verdict(parts, c, Verdict.FAILS) if name not in seen] for c in usual}
    by_place: dict[str, list[str]] = {}
    for other, names in found.items():
        if names:
            by_place.setdefault(listed(names, limit=3), []).append(other.words)
    return " ".join(f"Also failing in {places}: {', '.join(words)}." for places, words in by_place.items())


def pooled_finding(pooled: Pooled, criterion: Criterion, columns: Sequence[str]) -> str:
    """The gap overall and among like people. A ratio is pooled as the gap in selection."""
    if criterion.needs_scores or pooled.whole.is_estimated:
        return ""
    if criterion.definition.compared_by == "ratio":
        criterion = Criterion.DEMOGRAPHIC_PARITY
    overall, gap, factor = (
        Part((), "", pooled.whole).gap(criterion),
        pooled.gap(criterion),
        listed(map(pooled.whole.standard.words.column, columns)),
    )
    if gap.gap is None or overall.clearest is None:
        return f"No two groups can be compared within {factor}, so there is no pooled figure."
    verdict = gap.verdict if gap.verdict in (Verdict.HOLDS, Verdict.FAILS) else f"is {gap.verdict}"
    lines = [
        f"The gap in {pooled.whole.standard.words.name(criterion)} is {gap_text(overall)} overall. Pooled over "
        f"people who are alike in {factor} it is {gap_text(gap)}, which {verdict}."
    ]
    if explained := what_the_factor_explains(factor, overall, gap, turned=pooled.reverses(criterion)):
        lines += [*explained, only_if_legitimate(factor)]
    if gap.verdict == Verdict.INCONCLUSIVE and gap.measured[2] <= gap.tolerance:
        lines.append("Opposite gaps can cancel, so a pooled figure holds only when every segment does.")
    return " ".join(lines)


def how_to_read(parts: Sequence[Part], criterion: Criterion, noun: str) -> str:
    rate = parts[0].audit.standard.words.name(shown_rate(parts, criterion))
    text = (
        f"Each group's {rate}. The 95% intervals hold across all {counted(len(parts), noun)} together, so they are "
        "wider than for one alone."
    )
    if any(part.audit.left_out for part in parts):
        smallest = parts[0].audit.standard.min_group
        text += (
            f" A gap leaves out unknown groups, and those with under {smallest} people there unless they "
            "clearly fail."
        )
    return text


def parts_table(
    parts: Sequence[Part], criterion: Criterion, names: Sequence[str], title: str
) -> pd.DataFrame:
    """A row for each part, in the order given, and a column for each of these groups."""
    rate = shown_rate(parts, criterion)

    def row(part: Part) -> list[str]:
        rates = rates_in(part, criterion, rate)
        return [
            part.name,
            f"{part.audit.people:,.0f}",
            *(rate_text(rates[name]) if name in rates else NOBODY for name in names),
            gap_text(part.gap(criterion)),
            verdict_text(part, criterion),
        ]

    return text_table(map(row, parts), columns=[title, "People", *names, "Gap", "Verdict"])


def parts_numbers(parts: Sequence[Part], criterion: Criterion, title: str) -> pd.DataFrame:
    """For a spreadsheet: a row for each part and group, with the criterion's rates and the part's gap."""
    return pd.DataFrame(
        {
            title: part.name,
            "group": group.name,
            "n": group.n,
            **flatten({rate: group.rates[rate] for rate in criterion.rates(adverse=part.audit.adverse)}),
            "criterion": criterion.value,
            **{f"gap{suffix}": getattr(gap, suffix[1:] or "gap") for suffix in ("", "_low", "_high")},
            "verdict": verdict_text(part, criterion),
        }
        for part in parts
        for gap in [part.gap(criterion)]
        for group in part.audit.groups
    )
