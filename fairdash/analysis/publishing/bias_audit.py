"""The figures of a Local Law 144 summary: the tool's own results first, and then any classes and other stages."""

from dataclasses import dataclass
from math import nan

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.publishing.assessed import by_decision, by_each_class, by_median
from fairdash.analysis.publishing.categories import LegalCategories, category_questions, legal_categories
from fairdash.analysis.publishing.impact_tables import ImpactTables
from fairdash.analysis.publishing.stage_tables import Results, each_stage, passing
from fairdash.data.result_words import StageResult
from fairdash.data.segments import make_segments
from fairdash.data.stages import EVERY_STAGE, Stages
from fairdash.data.values import fold
from fairdash.errors import InputError
from fairdash.prose import listed
from fairdash.questions import Answer, Question, UnansweredError

MAX_TABLES = 1_500


@dataclass(frozen=True, eq=False)
class BiasAudit:
    """The figures of a Local Law 144 summary.

    `people` were assessed by the tool, and those `waiting` reached its stage and have no result.

    Either is NaN where it would tell who passed the stage before.
    """

    categories: LegalCategories
    tool: Results
    classes: list[Results]
    other_stages: list[Results]
    people: float
    waiting: float = 0
    median_leaves_out: float = 0

    @property
    def results(self) -> list[Results]:
        return [self.tool, *self.classes, *self.other_stages]


def bias_audit(analysis: Analysis, *, scoring_rate: bool, exclude_small: bool) -> BiasAudit:
    """Of the analysis's current candidate. Raises `UnansweredError` if a column or the tool's stage is in doubt."""
    settings, all_rows = analysis.settings, analysis.people.all_rows
    stages = Stages.of(all_rows.frame, settings, all_rows.counts) if settings.stages else None
    at = None if stages is None or scoring_rate else _tool_stage(analysis, stages)
    questions = category_questions(analysis)
    if stages and at is None and settings.prediction == EVERY_STAGE and not scoring_rate:
        answers = tuple(Answer(f'"{name}"', {"tool_stage": name}) for name in stages.names)
        questions.append(
            Question("Which stage does the tool decide? The summary is about that one.", answers)
        )
    if questions:
        raise UnansweredError(*questions, stated=settings)

    categories = legal_categories(analysis)
    segments = make_segments(all_rows.frame, settings, all_rows.counts).plain if settings.by else None
    tables = ImpactTables(analysis, categories.groupings, segments, exclude_small, tells_of_unknown=bool(at))
    if stages and at is not None:
        return _of_stage(tables, categories, stages, at)
    lead = by_median(analysis, tables.rare) if scoring_rate else by_decision(analysis)
    results = [lead, *(() if scoring_rate else by_each_class(analysis))]
    _check_size(tables, len(results))
    cells = tables.cells(results)
    tool, *classes = (Results(one, list(tables.entries(one, cells))) for one in results)
    others = list(each_stage(tables, stages, tables.stage_cells(cells, stages))) if stages else []
    rare = all_rows.heads[tables.rare].sum() if scoring_rate else 0
    return BiasAudit(categories, tool, classes, others, lead.people.people, median_leaves_out=rare)


def _tool_stage(analysis: Analysis, stages: Stages) -> int | None:
    """None where the tool's results are a column of their own, or where it is not yet known."""
    settings, names = analysis.settings, list(map(fold, stages.names))
    if settings.tool_stage is not None:
        if fold(settings.tool_stage) not in names:
            raise InputError(
                f'There is no stage "{settings.tool_stage}". Choose one of {listed(stages.names)}.',
                option="tool_stage",
            )
        return names.index(fold(settings.tool_stage))
    if settings.prediction in stages.names:
        return stages.names.index(str(settings.prediction))
    return 0 if settings.prediction == EVERY_STAGE and len(names) == 1 else None


def _of_stage(tables: ImpactTables, categories: LegalCategories, stages: Stages, at: int) -> BiasAudit:
    _check_size(tables, 1)
    lead, name = passing(tables, stages, at), stages.names[at]
    if not len(lead.people):
        raise InputError(f'Nobody has a result at the stage "{name}". Choose another.', option="tool_stage")
    cells = tables.stage_cells(tables.empty_cells(lead), stages)
    tool = Results(lead, list(tables.entries(lead, cells[at], hides_sizes=at > 0)), name)
    others = [one for one in each_stage(tables, stages, cells) if one.stage != name]
    if at and not (cells[at - 1].total_is_safe and cells[at].total_is_safe):
        return BiasAudit(categories, tool, [], others, nan, nan)
    waiting = np.isin(stages.results[at], (StageResult.WAITING, StageResult.WITHDREW))
    return BiasAudit(categories, tool, [], others, lead.people.people, tables.all_rows.heads[waiting].sum())


def _check_size(tables: ImpactTables, results: int) -> None:
    count = results * len(tables.groupings) * (1 + len(tables.segments or ()))
    if count > MAX_TABLES:
        raise InputError(
            f"The summary would have {count:,} tables, and the limit is {MAX_TABLES:,}. Choose fewer segments.",
            option="by",
        )
