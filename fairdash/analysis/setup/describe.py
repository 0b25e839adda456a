"""The one function that takes what the user stated, settles what the table leaves in no doubt, and asks the rest."""

from dataclasses import dataclass, replace
from typing import Any

from fairdash.analysis.setup import (
    cases,
    cells,
    cut_off,
    estimated,
    funnel,
    grouping,
    loaded_model,
    meaning,
    roles,
    rows,
    training,
)
from fairdash.analysis.setup.evidence import Evidence, Rule, Settled, only_for
from fairdash.analysis.setup.overrides import with_overrides
from fairdash.analysis.source import Source
from fairdash.data.column_names import with_column_names
from fairdash.data.stages import deciding_by_stages
from fairdash.errors import InputError
from fairdash.questions import Answer, Question, UnansweredError
from fairdash.settings import OPTIONS, Settings
from fairdash.task import AMOUNTS, DECISIONS, RANKING

RULES: tuple[Rule, ...] = (
    estimated.estimated_groups,
    roles.groups_column,
    roles.source_of_decisions,
    only_for(roles.summary_as_decisions, DECISIONS, RANKING),
    loaded_model.all_columns,
    cells.decimal_mark,
    cells.date_order,
    funnel.passing_results,
    funnel.stage_order,
    funnel.stage_log,
    estimated.stand_ins,
    grouping.group_values,
    cases.paired_test,
    rows.counts,
    rows.weights,
    rows.persons,
    funnel.unnamed_log,
    cases.matched_cases,
    cells.blank_results,
    cells.runs_of_nines,
    roles.ids_and_ranks,
    loaded_model.saved_positive,
    meaning.positive_outcome,
    meaning.selecting_values,
    only_for(meaning.outcome_agrees, DECISIONS, RANKING),
    training.features,
    loaded_model.own_model,
    only_for(loaded_model.units, AMOUNTS),
    cut_off.cut_off_given,
    only_for(cut_off.threshold, DECISIONS),
    only_for(cut_off.top, RANKING),
    meaning.direction,
)
"""In order: each sees what those before it have settled."""
REGROUPING_RULES: tuple[Rule, ...] = (
    estimated.estimated_groups,
    roles.groups_column,
    cells.decimal_mark,
    cells.date_order,
    estimated.stand_ins,
    grouping.group_values,
    cases.paired_test,
    cells.runs_of_nines,
    cut_off.cut_off_given,
)
"""Those that other groups, controls, segments or another threshold can bring into play."""
ROW_RULES: tuple[Rule, ...] = (
    grouping.group_values,
    rows.counts,
    rows.weights,
    rows.persons,
    roles.ids_and_ranks,
)
"""Those that need single rows, which a table counted by an engine no longer has."""


@dataclass(frozen=True)
class Description:
    """What was `stated`, with all that the table settles; the source as that reads it; and the open questions."""

    source: Source
    stated: Settings
    settings: Settings
    questions: tuple[Question, ...]

    @property
    def reasons(self) -> tuple[str, ...]:
        return self.settings.reasons

    def complete(self) -> tuple[Source, Settings]:
        """Raises `UnansweredError` while a question is open."""
        if self.questions:
            raise UnansweredError(*self.questions, stated=self.stated)
        return self.source, self.settings


def describe(
    source: Source, stated: Settings, *, rules: tuple[Rule, ...] = RULES, since: Settings | None = None
) -> Description:
    """Complete what was `stated` of this source. `since` are complete settings whose columns need no new look."""
    source = source.read_with(stated.reading)
    evidence = Evidence(source, with_column_names(stated, source.frame.columns), since)
    for rule in rules:
        try:
            for finding in rule(evidence):
                if isinstance(finding, Settled):
                    evidence.settings = _with_settled(evidence.settings, finding)
                else:
                    evidence.asked.append(finding)
        except InputError:
            # What cannot be read yet may be readable once the open questions are answered.
            if not evidence.asked:
                raise
    if not evidence.asked and since is None:
        training.refuse_copied_test_rows(evidence)
    return Description(source, stated, evidence.settings.without_stale_reasons(), tuple(evidence.asked))


def _with_settled(settings: Settings, settled: Settled) -> Settings:
    reasons = settings.settled
    if settled.reason is not None:
        entry = next(iter(settled.changes)), settled.column, settled.reason
        reasons = tuple(dict.fromkeys((*reasons, entry)))
    return replace(settings, **settled.changes, settled=reasons)


def answered(stated: Settings, answer: Answer, filled_in: Any = None) -> Settings:
    """What is stated once this answer is given, with the value `filled_in` for its blank."""
    fields = (OPTIONS[name].field for name in answer.instead_of)
    stated = replace(stated, **{name: getattr(Settings(), name) for name in fields})
    stated = with_overrides(stated, {**answer.options, **({answer.blank: filled_in} if answer.blank else {})})
    stages_decide = "stage" in answer.options and "prediction" in answer.instead_of
    return deciding_by_stages(stated) if stages_decide else stated
