"""Who is searched, who confirms, and over which columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.analysis.analysis import Analysis
from fairdash.data.dataset import Dataset
from fairdash.data.dates import holds_dates
from fairdash.data.guessing import guess_score
from fairdash.data.splits import Split
from fairdash.data.suspects import looks_like_id
from fairdash.data.values import is_numeric
from fairdash.data.wording import Phrases, phrases
from fairdash.diagnosis.levels import Levels, amounts_of, levels_of
from fairdash.diagnosis.live import input_columns, rescore
from fairdash.diagnosis.people import at_most
from fairdash.diagnosis.subgroups.harms import Harm
from fairdash.diagnosis.subgroups.search import LEAST_PEOPLE
from fairdash.errors import InputError
from fairdash.metrics.decisions import chances
from fairdash.prose import counted

MOST_SEARCHED = 200_000
"""Beyond this, rows do more good in confirming than in searching."""
MOST_ROWS = 1_000_000
"""A larger table is sampled, because the plan is copied to another process."""


@dataclass(frozen=True, eq=False)
class Plan:
    """A search without the model, so that another process can run it. Its people's scores are decisions.

    `left_out` gives, for each column that cannot be searched, the reason.
    `inputs` are the columns that the model is known to read. `scores` has each confirming row's real score: the one
    that decided or, for recorded decisions without outcomes, a column that is named like a score.
    """

    searched: Dataset
    confirming: Dataset
    columns: tuple[str, ...]
    left_out: dict[str, str]
    inputs: tuple[str, ...]
    harms: tuple[Harm, ...]
    adverse: bool
    tolerance: float
    words: Phrases
    scores: np.ndarray | None = None


def searchable_columns(analysis: Analysis) -> tuple[str, ...]:
    """Every column but the outcome, the model's output, a funnel's stages, counts and weights."""
    settings = analysis.settings
    roles = (
        settings.label,
        settings.score,
        settings.prediction,
        settings.count,
        settings.weight,
        *settings.stages,
    )
    return tuple(
        name for name in analysis.usable_rows.frame if name not in (*roles, settings.reading.join_on)
    )


def possible_harms(analysis: Analysis) -> tuple[Harm, ...]:
    return (Harm.REJECTIONS,) if analysis.usable_rows.labels is None else tuple(Harm)


def plan_search(analysis: Analysis, *, columns: Sequence[str] = (), harms: Sequence[Harm] = ()) -> Plan:
    """A search over these columns for these harms; by default, over all for all."""
    analysis.settings.require_people_in_groups("The search for subgroups")
    analysis.task.require_decisions("The search for subgroups")

    def deciding(data: Dataset) -> Dataset:
        return data.with_scores(chances(data, analysis.policy))

    settings = analysis.settings
    audited = deciding(
        at_most(analysis.result.representative_rows, MOST_ROWS, Split.SAMPLE.seed(settings.seed))
    )
    seed = Split.SUBGROUPS.seed(settings.seed)
    has_training_people = (
        analysis.scoring.trained_here
        and analysis.scoring.rows_with_outcome.people < analysis.usable_rows.people
    )
    if analysis.model and has_training_people and audited.outcome is not None:
        # A proposal need not be unbiased, so the people who trained the model can make it.
        searched, confirming = at_most(analysis.training_rows, MOST_SEARCHED, seed), audited
        searched = deciding(searched.with_scores(*rescore(analysis, searched.frame)))
    else:
        share = 0.5 if len(audited) <= 2 * MOST_SEARCHED else min(MOST_SEARCHED / audited.people, 0.5)
        confirming, searched = audited.split(share, seed)
    if min(searched.people, confirming.people) < 2 * LEAST_PEOPLE:
        raise InputError(
            f"The search needs {2 * LEAST_PEOPLE} people to search and as many to confirm, but there are "
            f"{counted(searched.people, 'person', 'people')} and {confirming.people:,.0f}. Add rows."
        )
    flaws = {
        name: _flaw(analysis.result.representative_rows, name)
        for name in columns or searchable_columns(analysis)
    }
    return Plan(
        searched,
        confirming,
        tuple(name for name, flaw in flaws.items() if not flaw),
        {name: flaw for name, flaw in flaws.items() if flaw},
        input_columns(analysis) if analysis.model else (),
        tuple(harms) or possible_harms(analysis),
        analysis.standard.adverse,
        settings.tolerance,
        phrases(settings),
        _real_scores(analysis, confirming),
    )


def _real_scores(analysis: Analysis, people: Dataset) -> np.ndarray | None:
    if analysis.current.has_rule:
        scored = analysis.result.representative_rows
        return np.asarray(scored.scores)[scored.frame.index.get_indexer(people.frame.index)]
    name = guess_score(people.frame[list(searchable_columns(analysis))])
    return None if name is None or people.labels is not None else amounts_of(people.frame[name])


def _flaw(data: Dataset, name: str) -> str | None:
    values = data.frame[name]
    if holds_dates(values):
        return "holds dates; add a column of years or months to search those"
    if is_numeric(values) and values.isin([np.inf, -np.inf]).any():
        return "holds an infinite number"
    return "looks like an id" if name not in data.groups.columns and looks_like_id(values) else None


def usable_levels(plan: Plan) -> tuple[list[Levels], dict[str, str]]:
    """The levels of each column that is searched, and for each of the others the reason why not."""
    data = plan.searched
    most = int(np.clip(data.people / 20, 4, 100))
    usable, left_out = [], dict(plan.left_out)
    for name in plan.columns:
        levels = levels_of(data.frame[name], data.mass, most=most)
        if name not in data.groups.columns and (copied := _copies(levels, data)):
            left_out[name] = f"gives away the {copied} almost exactly"
        else:
            usable.append(levels)
    return usable, left_out


def _copies(levels: Levels, data: Dataset) -> str | None:
    """A copy of the decision or the outcome, such as a band of the score, makes findings true by definition."""
    mass = data.mass
    for name, truth in (("decision", data.scores), ("outcome", data.labels)):
        if truth is not None:
            yes, no = (np.bincount(levels.codes, mass * share) for share in (truth, 1.0 - truth))
            if np.minimum(yes, no).sum() < 0.1 * min(yes.sum(), no.sum()):
                return name
    return None
