"""Strata and classes in words and tables."""

from collections.abc import Iterable, Mapping

import pandas as pd

from fairdash.criteria import CORE_CRITERIA
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.strata import Stratified
from fairdash.prose import counted, listed
from fairdash.reports.figures import gap_text, gap_with_verdict, rate_text, text_table


def strata_findings(result: Stratified) -> list[str]:
    """The finding first, then what qualifies it."""
    task, words = result.overall.task, result.overall.standard.words
    parity, rate = task.parity, words.name(task.parity_rate)
    overall, adjusted, factor = (
        result.overall.criteria[parity],
        result.gap,
        f'"{words.column(result.column)}"',
    )
    if adjusted.gap is None:
        return [f"No value of {factor} has people from two groups, so like cannot be compared with like."]
    lines = [
        f"The gap in {rate} is {gap_text(overall)} overall, and {gap_text(adjusted)} among people "
        f"who are alike in {factor}."
    ]
    lines += what_the_factor_explains(factor, overall, adjusted, turned=result.pooled.reverses(parity))
    if result.failing:
        lines.append(f"{words.title(parity)} fails within {listed(result.failing)}.")
    if result.uncovered:
        people = counted(result.uncovered, "person", "people")
        lines.append(f"The second figure leaves out {people} whose {factor} has only one group.")
    return [*lines, only_if_legitimate(factor)]


def what_the_factor_explains(factor: str, overall: Gap, adjusted: Gap, *, turned: bool) -> list[str]:
    """One sentence, or none. `turned` says that the overall gap's two groups change places among like people."""
    if overall.verdict == Verdict.FAILS and turned:
        sure = "" if adjusted.low else ", though by no more than chance could explain"
        return [
            f"The group that is behind overall is ahead among like people{sure}. This is Simpson's paradox: the "
            f"groups are spread differently over {factor}."
        ]
    if adjusted.high is not None and overall.low is not None and adjusted.high < overall.low:
        return [f"Part of the overall gap goes with how the groups are spread over {factor}."]
    return []


def only_if_legitimate(factor: str) -> str:
    return f"This explains a gap only if {factor} is a legitimate factor and is not itself biased."


def strata_table(result: Stratified) -> pd.DataFrame:
    """Each group's selection rate or mean, overall and within each stratum, and the gap among like people."""
    whole = result.overall
    task, names = whole.task, whole.tally.names
    title = result.overall.standard.words.title(task.parity_rate)

    def row(people: str, rates: Iterable[str], gap: Gap) -> list[str]:
        return [people, *rates, gap_text(gap), gap.verdict]

    def audit_row(people: str, audit: Audit) -> list[str]:
        rates = (rate_text(group.rates[task.parity_rate]) for group in audit.groups)
        return row(people, rates, audit.criteria[task.parity])

    rows = [audit_row("Everyone", whole)]
    if result.gap.gap is not None:
        rows.append(row("Like with like", [""] * len(names), result.gap))
    rows += [audit_row(f"{name} ({audit.people:,.0f})", audit) for name, audit in result.within.items()]
    return text_table(rows, ["People compared", *(f"{title}: {name}" for name in names), "Gap", "Verdict"])


def classes_table(audits: Mapping[str, Audit]) -> pd.DataFrame:
    return text_table(
        {"Predicted class": name}
        | {GLOSSARY[c].title: gap_with_verdict(audit.criteria[c]) for c in CORE_CRITERIA}
        for name, audit in audits.items()
    )
