"""A funnel: who gets through each stage, and which stage makes the gap."""

from collections.abc import Mapping, Sequence

import pandas as pd

from fairdash.criteria import Criterion
from fairdash.metrics.breakdown.funnel import Funnel
from fairdash.metrics.criteria import Verdict
from fairdash.prose import counted
from fairdash.reports.breakdown.segments import parts_numbers, parts_table, rates_in, with_verdict
from fairdash.reports.figures import gap_text, text_table
from fairdash.units import per_people

_PARITY = Criterion.DEMOGRAPHIC_PARITY


def start_to_end_finding(funnel: Funnel) -> str:
    clearest = funnel.whole.gap(_PARITY).clearest
    if (gap := funnel.whole.gap(_PARITY)).suppressed:
        return f"From start to end the verdict is “{gap.verdict}”, and the gap is withheld."
    if clearest is None:
        return "There are not two groups to compare from start to end."
    _, ahead, behind = clearest
    rates, people = (
        rates_in(funnel.whole, _PARITY, "selection_rate"),
        funnel.whole.audit.standard.words.people,
    )
    every, high, low = per_people(*(rates[name].measured for name in (ahead, behind)))
    return f"Of every {every} {people} who finished, {high} passed every stage in “{ahead}” and {low} in “{behind}”."


def contribution_finding(funnel: Funnel) -> str:
    found = funnel.contribution
    if found is None:
        return ""
    if not funnel.whole.gap(_PARITY).clearest_low:
        return (
            f"Chance could explain that. “{found.behind}” loses most ground at “{found.stage}”, passing "
            f"{found.ratio:.2f} times as often as “{found.ahead}”."
        )
    share = "" if found.share is None else f", which makes {found.share:.0%} of their gap"
    doubt = "" if found.clear else " Chance alone could explain that, so another stage may matter more."
    return (
        f"The stage that contributes most is “{found.stage}”: there “{found.behind}” passes {found.ratio:.2f} times "
        f"as often as “{found.ahead}”{share}.{doubt}"
    )


def apart_finding(funnel: Funnel) -> str:
    waiting, withdrew = (
        sum(sum(getattr(s, why).values()) for s in funnel.stages) for why in ("in_progress", "withdrew")
    )
    found = [
        f"{counted(n, 'person', 'people')} {what}"
        for n, what in ((waiting, "in progress"), (withdrew, "who withdrew"))
        if n
    ]
    if not found:
        return ""
    return (
        f"Counted apart: {' and '.join(found)}. They count in the stages that they passed, but not from start to "
        "end, which therefore reads low."
    )


def funnel_table(funnel: Funnel, criterion: Criterion, names: Sequence[str]) -> pd.DataFrame:
    table = parts_table([*funnel.parts, funnel.whole], criterion, names, "Stage")
    for title, why in (("In progress", "in_progress"), ("Withdrew", "withdrew")):
        people = [sum(getattr(stage, why).values()) for stage in funnel.stages]
        if any(people):
            table.insert(
                table.shape[1], title, [f"{n:,.0f}" for n in (*people, sum(people))], allow_duplicates=True
            )
    return table


def funnel_numbers(funnel: Funnel, criterion: Criterion) -> pd.DataFrame:
    table = parts_numbers([*funnel.parts, funnel.whole], criterion, "stage")
    for why in ("in_progress", "withdrew"):
        people = {stage.part.name: getattr(stage, why) for stage in funnel.stages}
        table[why] = [
            people[stage].get(group, 0)
            if stage in people
            else sum(each.get(group, 0) for each in people.values())
            for stage, group in zip(table["stage"], table["group"], strict=True)
        ]
    return table


def funnels_table(funnels: Mapping[str, Funnel], criterion: Criterion, title: str) -> pd.DataFrame:
    """A row for each segment's funnel, the worst first."""
    ranked = sorted(
        funnels.items(), key=lambda item: -max(part.gap(criterion).severity[0] for part in item[1].parts)
    )
    rows = [
        [
            name,
            gap_text(funnel.whole.gap(criterion)),
            funnel.whole.gap(criterion).verdict,
            ", ".join(with_verdict(funnel.parts, criterion, Verdict.FAILS)) or "none clearly",
        ]
        for name, funnel in ranked
    ]
    return text_table(rows, columns=[title, "Gap from start to end", "Verdict", "Stages that fail"])
