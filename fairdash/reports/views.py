"""Strata and classes in words and tables."""

from collections.abc import Mapping

import pandas as pd

from fairdash.criteria import CORE_CRITERIA
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Gap, Verdict
from fairdash.metrics.strata import Stratified
from fairdash.prose import capital, counted, listed
from fairdash.reports.figures import amount_text, gap_text, rate_text


def strata_findings(result: Stratified) -> list[str]:
    """The finding first, then what qualifies it."""
    parity, rate = result.overall.parity, GLOSSARY[result.overall.parity_rate].title.lower()
    overall, adjusted, factor = result.overall.criteria[parity], result.gap, f'"{result.column}"'
    if adjusted.gap is None:
        return [f"No value of {factor} has people from every group, so like cannot be compared with like."]
    lines = [
        f"The gap in {rate} is {gap_text(overall)} overall, and {gap_text(adjusted)} among people "
        f"who are alike in {factor}."
    ]
    lines += what_the_factor_explains(factor, overall, adjusted, turned=result.reversed)
    if result.failing:
        lines.append(f"{GLOSSARY[parity].title} fails within {listed(result.failing)}.")
    if result.uncovered:
        people = counted(result.uncovered, "person", "people")
        lines.append(f"The second figure leaves out {people} whose {factor} lacks one of the groups.")
    return [*lines, only_if_legitimate(factor)]


def what_the_factor_explains(factor: str, overall: Gap, adjusted: Gap, *, turned: bool) -> list[str]:
    """One sentence, or none. `turned` says that the overall gap's two groups change places among like people."""
    if overall.verdict == Verdict.FAILS and turned:
        sure = "" if adjusted.low else ", though by no more than chance could explain"
        return [
            f"The group that is behind overall is ahead among like people{sure}. This is Simpson's paradox: the "
            f"groups are spread differently over {factor}."
        ]
    smaller = (adjusted.high or 0) < (overall.low or 0)
    return [f"Part of the overall gap goes with how the groups are spread over {factor}."] * smaller


def only_if_legitimate(factor: str) -> str:
    return f"This explains a gap only if {factor} is a legitimate factor and is not itself biased."


def strata_table(result: Stratified) -> pd.DataFrame:
    """Each group's selection rate overall, adjusted, and within each stratum."""
    whole = result.overall
    what = whole.standard.words.prediction if whole.numeric else whole.standard.words.selected
    header = [
        "People compared",
        *(f"{capital(what)}: {name}" for name in result.overall.tally.names),
        "Gap",
        "Verdict",
    ]

    def row(title: str, audit: Audit) -> list[str]:
        gap = audit.criteria[audit.parity]
        return [
            title,
            *(rate_text(g.rates[audit.parity_rate]) for g in audit.groups),
            gap_text(gap),
            gap.verdict,
        ]

    rows = [row("Everyone", result.overall)]
    if result.adjusted:
        rows.append(
            [
                "Like with like",
                *map(amount_text if whole.numeric else rate_text, result.adjusted),
                gap_text(result.gap),
                result.gap.verdict,
            ]
        )
    rows += [row(f"{name} ({audit.people:,.0f})", audit) for name, audit in result.within.items()]
    return pd.DataFrame(rows, columns=header)


def classes_table(audits: Mapping[str, Audit]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Predicted class": name,
            **{
                GLOSSARY[c].title: f"{gap_text(audit.criteria[c])}, {audit.criteria[c].verdict}"
                for c in CORE_CRITERIA
            },
        }
        for name, audit in audits.items()
    )
