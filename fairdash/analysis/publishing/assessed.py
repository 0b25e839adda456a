"""Everyone whom the system in use assessed, and what it gave them. Legal tables hold nobody out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import ScoreColumn
from fairdash.analysis.classes import predicted_classes
from fairdash.analysis.scoring import with_scores
from fairdash.data.dataset import Dataset
from fairdash.data.ranking import looks_like_rank
from fairdash.errors import InputError
from fairdash.metrics.decisions import decided
from fairdash.metrics.tally import Tally
from fairdash.task import RANKING


@dataclass(frozen=True, eq=False)
class Assessed:
    """People whose score is 1 if they got a result and 0 if not, which may be `adverse`.

    The result is the decision, unless it is a `class_name`, or a score better than the `median`. Where the
    `total_is_known`, any reader can tell how many got it.
    """

    people: Dataset
    adverse: bool
    class_name: str | None = None
    median: float | None = None
    total_is_known: bool = False


def by_decision(analysis: Analysis) -> Assessed:
    people = replace(decided(analysis.scoring.all_rows, analysis.policy), outcome=None)
    return Assessed(people, analysis.standard.adverse, total_is_known=analysis.task == RANKING)


def by_each_class(analysis: Analysis) -> Iterator[Assessed]:
    """Nothing unless the system sorts people into three classes or more. No class is taken to be the harmful one."""
    all_rows = analysis.scoring.all_rows
    found = predicted_classes(analysis, all_rows)
    if found is not None and len(found.names) > 2:
        for code, name in enumerate(found.names):
            yield Assessed(replace(all_rows.with_scores(found.codes == code), outcome=None), False, name)


def has_real_scores(analysis: Analysis) -> bool:
    """Whether there is a median to be above. A ranking has one, unless all that it holds is places."""
    scorer = analysis.baseline.scorer
    if analysis.task != RANKING:
        return analysis.baseline.has_scores
    return not (
        isinstance(scorer, ScoreColumn) and looks_like_rank(analysis.people.all_rows.frame[scorer.column])
    )


def by_median(analysis: Analysis, set_aside: np.ndarray) -> Assessed:
    """Who scores better than the median, in which the rows of everyone that are `set_aside` have no part."""
    if not has_real_scores(analysis):
        raise InputError(
            f"Scoring rates need scores, and this analysis has only {analysis.task.gives}. Use selection rates."
        )
    scored, settings = analysis.scoring.all_rows, analysis.settings
    if analysis.task == RANKING:
        unranked = replace(settings, top=None, lower_is_better=False, list_by=None)
        scored = with_scores(analysis.people.all_rows, analysis.baseline.scorer, unranked)
    assert scored.scores is not None
    counted = ~scored.frame.index.isin(analysis.people.all_rows.frame.index[set_aside])
    median = Tally.of(scored.take(counted) if counted.any() else scored).median
    better = scored.scores < median if settings.lower_is_better else scored.scores > median
    people = replace(scored.with_scores(better), outcome=None)
    return Assessed(people, analysis.standard.adverse, median=median, total_is_known=True)
