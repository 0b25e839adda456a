"""`fairdash.retrain`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Effect
from fairdash.analysis.setup.defaults import for_training
from fairdash.api.audit import AuditResult
from fairdash.api.opening import analysis_of, require_rows
from fairdash.api.remedied import ChosenRemedy, usual_goal
from fairdash.api.results import on_white
from fairdash.api.signatures import with_options
from fairdash.criteria import Criterion
from fairdash.jobs.progress import Progress, silent
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.remedies import retraining
from fairdash.mitigation.remedies.retraining import RetrainingInput, network_threshold
from fairdash.mitigation.remedies.retraining_result import Retraining
from fairdash.reports import retrain as words
from fairdash.reports.blocks import Block, Bullets, Table, Text
from fairdash.reports.comparison import (
    changes_table,
    moves_sentence,
    who_pays_table,
)

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class RetrainResult(ChosenRemedy[Retraining]):
    """A retrain's result. `baseline`, `before` and `after` audit the system in use, a plain network and the choice."""

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        criterion: Criterion,
        *,
        max_gap: float | None,
        any_rate: bool,
        strength: float | Sequence[float] | None,
        steps: int | None,
        adversary_rows: int | None,
        unbalanced: bool,
        adversary_outcomes: str | None,
        progress: Progress = silent,
    ) -> "RetrainResult":
        """Raises InputError if training failed."""
        goal = usual_goal(analysis, criterion)
        goal = replace(
            goal,
            max_gap=goal.max_gap if max_gap is None else max_gap,
            same_rate=goal.same_rate and not any_rate,
        )
        strengths = () if strength is None else np.atleast_1d(strength).tolist()
        recipe = Recipe(
            strengths=tuple(strengths) or Recipe.strengths,
            steps=Recipe.steps if steps is None else steps,
            threshold=network_threshold(analysis),
            adversary_rows=adversary_rows,
            balanced=not unbalanced,
            outcomes=None if adversary_outcomes is None else Outcomes(adversary_outcomes),
        )
        result = Retraining.of_run(
            retraining.retrain(RetrainingInput.of(analysis), goal, recipe, progress=progress), analysis
        )
        if result.failed:
            raise words.refusal(result)
        return cls(result)

    @cached_property
    def baseline(self) -> AuditResult:
        return AuditResult.showing(self.result.effect.before, self.result.effect.old.candidate)

    @cached_property
    def before(self) -> AuditResult:
        return AuditResult.showing(self._before_and_after.before, self._before_and_after.old.candidate)

    @cached_property
    def after(self) -> AuditResult:
        return AuditResult.showing(self.result.effect.after, self.result.chosen)

    @property
    def _before_and_after(self) -> Effect:
        return self.result.plain_to_chosen

    def _cautions(self) -> tuple[str, ...]:
        return words.cautions(self.result)

    def to_frame(self) -> pd.DataFrame:
        """Each strength's gap and price on the validation rows."""
        return pd.DataFrame(self.result.to_dict()["curve"])

    def plot(self) -> "go.Figure":
        """Each strength's price against its gap."""
        from fairdash.charts.retrain import strengths_against_gap

        return on_white(strengths_against_gap(self.result))

    def _gist(self) -> str:
        return words.headline(self.result)

    def blocks(self) -> Iterator[Block]:
        result, effect = self.result, self.result.network_effect
        yield Text(self._gist(), "lead")
        if self.kept and result.trial.sound:
            yield Text(words.network_sentence(result))
        yield Text(words.how_it_was_judged(result))
        yield Table("Before and after", changes_table(effect, sound=result.trial.sound))
        yield Text(moves_sentence(effect))
        yield Table("Who pays", who_pays_table(effect))
        yield Text(words.simplest_sentence(result))
        yield Text(words.plain_sentence(result))
        yield Table("Against a plain network", words.plain_table(result))
        yield Text(words.leakage_sentence(result))
        yield Table("What still reveals the group", words.leakage_table(result))
        yield Table("Each strength", words.curve_table(result))
        yield Table("Other methods", words.methods_table(result))
        yield Bullets((*self._notes, *words.methods_notes(result)))


@with_options
def retrain(
    frame: Any,
    *,
    criterion: str,
    max_gap: float | None = None,
    any_rate: bool = False,
    strength: float | Sequence[float] | None = None,
    steps: int | None = None,
    adversary_rows: int | None = None,
    unbalanced: bool = False,
    adversary_outcomes: str | None = None,
    **options: Any,
) -> RetrainResult:
    """Train a new network on the features, against an adversary that tries to tell the group.

    The system in use stays unless its gap is clearly above the aim, and the network clearly narrows it.

    Parameters
    ----------
    frame
        A pandas frame with the features, the outcome and the protected attribute.
    criterion
        The gap to reduce: "demographic_parity", "equal_opportunity", "equalized_odds" or "four_fifths".
    max_gap
        The allowed gap; by default half the tolerance, and 1 - `min_ratio` for four fifths.
    any_rate
        Let the number selected differ from today's.
    strength
        The adversary's strengths to try.
    steps
        Training steps.
    adversary_rows
        How many people the adversary sees.
    unbalanced
        Show it the groups at their own sizes.
    adversary_outcomes
        Whose rows it sees: "all", "positive", "negative" or "each". By default the criterion decides.

    Returns
    -------
    RetrainResult
        With `.baseline`, `.before`, `.after`, `.kept`, `.met`, `.warnings`, `.to_frame()`, `.to_dict()`, `.plot()`,
        `.score(frame)`, `.save(path)` and `.write(folder)`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> people = pandas.read_csv("demo_data/hiring.csv", nrows=2000).drop(columns="qualified")
    >>> result = fairdash.retrain(
    ...     people, protected="age_bracket", label="hired", criterion="demographic_parity", strength=1, steps=100
    ... )
    >>> result.score(people).columns.tolist()
    ['score', 'decision']
    """
    aim = Criterion.named(criterion, purpose="retraining")
    require_rows("Retraining", frame)
    return RetrainResult.of(
        analysis_of(frame, for_training, **options),
        aim,
        max_gap=max_gap,
        any_rate=any_rate,
        strength=strength,
        steps=steps,
        adversary_rows=adversary_rows,
        unbalanced=unbalanced,
        adversary_outcomes=adversary_outcomes,
    )
