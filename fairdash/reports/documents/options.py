"""The pinned candidates and the one being tried, side by side with the system in use."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairdash.analysis.comparison import Comparison, Effect
from fairdash.analysis.judging import CandidateEvaluation
from fairdash.criteria import core_criteria
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit_data import audit_dict
from fairdash.metrics.intervals import SMALL_GROUP
from fairdash.policy import threshold_text
from fairdash.prose import counted
from fairdash.reports import price
from fairdash.reports.amounts import models_table
from fairdash.reports.blocks import Block, Table, Text
from fairdash.reports.comparison import (
    LOWEST_RATIO,
    basis_sentence,
    comparison_cautions,
    gap_cell,
    lowest_ratio,
    measure_change,
    value_text,
)
from fairdash.reports.figures import text_table
from fairdash.reports.thresholds import legal_notes
from fairdash.task import AMOUNTS

SIDE_BY_SIDE = 4
"""More options than this do not fit across a page."""


def options_table(effects: Sequence[Effect]) -> Table:
    """A column for each option."""
    first = effects[0]
    audits = (first.before, *(effect.after for effect in effects))
    sides = (first.old, *(effect.new for effect in effects))
    rows = [
        ["Measured on", *[_whom(first.old)] * len(audits)],
        *_rows([price.price_cells(side) for side in sides]),
        *(
            [f"{GLOSSARY[criterion].title} gap", *(gap_cell(audit, criterion) for audit in audits)]
            for criterion in core_criteria(labelled=first.before.tally.labelled)
        ),
        [LOWEST_RATIO, *map(lowest_ratio, audits)],
        *_rows(price.auc_cells(sides)),
        *_measure_rows(effects),
        *_moves(effects, None),
        ["Cut-offs", *(_cut_offs(side) for side in sides)],
        [price.ATTRIBUTE, *price.use_cells(effects)],
    ]
    if any(effect.in_lottery for effect in effects):
        rows.append(["In a lottery", "", *(f"{effect.in_lottery:,.0f}" for effect in effects)])
    before = first.before.policy.text.lower() if first.old.candidate.has_rule else "as decided"
    columns = ["Option", f"Before: {before}", *(effect.candidate.name for effect in effects)]
    return Table("Options side by side", text_table(rows, columns))


def moves_table(effects: Sequence[Effect], *, most_groups: int) -> Table:
    """For the groups in which most people move, and the others together."""
    columns = ["Group", "Size", *(effect.candidate.name for effect in effects)]
    return Table("Who gains and pays", text_table(_moves(effects, most_groups), columns))


def _whom(judged: CandidateEvaluation) -> str:
    """The people in a few words, for a table that may be read apart from its note."""
    people = judged.audit.people
    return f"{people:,.0f} held out" if judged.sample.held_out else counted(people, "person", "people")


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


def _cut_offs(judged: CandidateEvaluation) -> str:
    """The one for all, or the range of the groups' own."""
    policy, tally = judged.candidate.policy, judged.tally
    if not judged.candidate.has_rule or policy.approximate:
        return "none"
    if policy.common_rule is not None:
        return policy.rule_text(policy.common_rule)
    rules = tally.rules(policy)
    cuts = [threshold for rule in rules for threshold in rule.thresholds]
    return f"from {threshold_text(min(cuts))} to {threshold_text(max(cuts))}, by group"


def _rows(columns: Sequence[dict[str, str]]) -> Iterator[list[str]]:
    """From each option's cells, by title."""
    return ([title, *(cells.get(title, "") for cells in columns)] for title in columns[0])


def _measure_rows(effects: Sequence[Effect]) -> Iterator[list[str]]:
    """Accuracy or profit. Its change matters only where the user gave costs."""
    first = effects[0]
    values = (first.values[0], *(effect.values[1] for effect in effects))
    yield [first.measure.name, *(value_text(first.measure, value) for value in values)]
    if not first.analysis.settings.keeps_volume:
        yield ["Change", "", *map(measure_change, effects)]


def options_note(options: Comparison) -> str:
    """On whom the options were measured, and what flatters them."""
    before = options.baseline.audit
    benefit = f"{'not being' if before.adverse else 'being'} {before.standard.words.selected}"
    lines = [f"{basis_sentence(options)} People gain or lose the good result, {benefit}."]
    if any(group.counted and 0 < group.n < SMALL_GROUP for group in before.groups):
        lines.append(f"The gaps include groups of under {SMALL_GROUP} people, whose luck can set them.")
    legal = legal_notes(effect.candidate.policy for effect in options.effects)
    return " ".join([*lines, *comparison_cautions(options), *legal])


def amount_options(options: Comparison) -> Iterator[Block]:
    """Other models of amounts beside the one in use. Nobody is selected, so nobody is counted as gaining."""
    if options.effects:
        audits = {"In use": options.baseline.audit, **{e.candidate.name: e.after for e in options.effects}}
        yield Table("The models side by side", models_table(audits))
        yield Text(f"Measured on {options.basis}.", "note")
    for name, reason in options.out_of_date.items():
        yield Text(f"“{name}” is left out. {reason}", "note")


def options_data(options: Comparison) -> list[dict[str, Any]]:
    return [
        {
            "name": e.candidate.name,
            "before": audit_dict(e.before),
            "after": audit_dict(e.after),
            **({} if e.after.task == AMOUNTS else e.to_dict()),
        }
        for e in options.effects
    ]
