"""Pinned scenarios and the thresholds in force, side by side with the single threshold."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.mitigation.thresholds.effects import Effect, compare_scenarios
from fairdash.policy import Policy
from fairdash.reports.documents.parts import Table
from fairdash.reports.figures import gap_text, policy_text
from fairdash.reports.findings import without_small
from fairdash.reports.thresholds import value_digits, value_text
from fairdash.settings import Criterion, Settings

SIDE_BY_SIDE = 4
"""More options than this do not fit across a page."""


def options_of(analysis: Analysis, scenarios: Mapping[str, Policy]) -> dict[str, Effect]:
    """The policy in force, if it is not pinned, and then the scenarios."""
    if not analysis.has_scores:
        return {}
    policy = analysis.policy
    if policy.threshold is None and all(policy.rules != one.rules for one in scenarios.values()):
        scenarios = {f"In force: {policy.name}": policy, **scenarios}
    return compare_scenarios(analysis, scenarios)


def options_table(options: Mapping[str, Effect], *, most_groups: int | None = None) -> Table:
    """A column for each option. Of the groups, `most_groups` are listed: those in which most people move."""
    effects = list(options.values())
    before, measure = effects[0].before, effects[0].measure
    criteria = [c for c in Criterion if before.tally.labelled or c == Criterion.DEMOGRAPHIC_PARITY]
    rows = [
        [
            measure.name,
            value_text(measure, effects[0].values[0]),
            *(value_text(measure, e.values[1]) for e in effects),
        ],
        ["Change", "", *(_change(effect) for effect in effects)],
        *(
            [
                f"{GLOSSARY[c].title} gap",
                *(gap_cell(audit, c) for audit in (before, *(e.after for e in effects))),
            ]
            for c in criteria
        ),
        *_moves(effects, most_groups),
        ["Decides by group", "no", *(_how(effect) for effect in effects)],
    ]
    columns = ["Option", f"Before: {policy_text(before.policy).lower()}", *options]
    return Table("Options side by side", pd.DataFrame(rows, columns=columns))


def gap_cell(audit: Audit, criterion: Criterion) -> str:
    gap = audit.criteria[criterion]
    return (
        gap_text(gap)
        if gap.gap is None
        else f"{gap_text(gap)}, {gap.verdict}{without_small(audit, criterion)}"
    )


def _change(effect: Effect) -> str:
    change, digits = effect.change, value_digits(effect.measure)
    value, low, high = (f"{number:+z,.{digits}f}" for number in (change.value, change.low, change.high))
    return f"{value}{' points' if effect.measure.is_share else ''} ({low} to {high}), {change.word}"


def _moves(effects: Sequence[Effect], most: int | None) -> Iterator[list[str]]:
    groups = effects[0].groups
    moved = [max(e.groups[at].gained + e.groups[at].lost for e in effects) for at in range(len(groups))]
    ranked = sorted(range(len(groups)), key=lambda at: -moved[at])
    listed = ranked if most is None or len(ranked) <= most else ranked[: most - 1]
    sets = [(groups[at].group, [at]) for at in sorted(listed)]
    if rest := ranked[len(listed) :]:
        sets.append((f"{len(rest)} other groups", rest))
    for name, members in sets:
        totals = [
            [sum(getattr(e.groups[at], n) for at in members) for n in ("gained", "lost")] for e in effects
        ]
        people = sum(groups[at].people for at in members)
        yield [
            name,
            f"{people:,.0f} people",
            *(f"{gain:,.0f} gain, {loss:,.0f} lose" for gain, loss in totals),
        ]


def _how(effect: Effect) -> str:
    policy = effect.after.policy
    answer = "yes" if policy.uses_groups else "no"
    return f"{answer}; {effect.in_lottery:,.0f} in a lottery" if effect.in_lottery else answer


def options_note(options: Mapping[str, Effect], settings: Settings) -> str:
    """On whom the options were measured, and what flatters them."""
    before = next(iter(options.values())).before
    benefit = "not being flagged" if before.adverse else "being selected"
    lines = [f"All are measured on {before.basis}. People gain or lose the good result, {benefit}."]
    if any(0 < group.n < SMALL_GROUP for group in before.groups):
        lines.append(f"The gaps include groups of under {SMALL_GROUP} people, whose luck can set them.")
    if seen := [name for name, effect in options.items() if _seen(effect, settings)]:
        lines.append(f"Chosen on these same people, so gaps may be wider on new ones: {'; '.join(seen)}.")
    if down := [name for name, effect in options.items() if effect.levelling_down]:
        lines.append(f"Closes a gap mainly by making a group worse off (levelling down): {'; '.join(down)}.")
    return " ".join(lines)


def _seen(effect: Effect, settings: Settings) -> bool:
    policy = effect.after.policy
    return policy.by_hand or (policy.fitted and not settings.policy_holdout)


def options_data(options: Mapping[str, Effect]) -> list[dict[str, Any]]:
    return [
        {"name": name, "before": effect.before.to_dict(), "after": effect.after.to_dict(), **effect.to_dict()}
        for name, effect in options.items()
    ]
