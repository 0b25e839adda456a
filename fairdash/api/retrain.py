"""`fairdash.retrain`."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.setup.defaults import for_training
from fairdash.api.alternatives import decided
from fairdash.api.audit import Audited
from fairdash.api.opening import analysis_of, require_rows
from fairdash.api.request import RESULT_FILES
from fairdash.api.results import Finding, Notes, Part, Result, on_white, unused
from fairdash.api.signatures import with_options
from fairdash.criteria import Criterion
from fairdash.files import write_atomically, write_together
from fairdash.jobs.progress import Progress, silent
from fairdash.mitigation.adversarial import retraining
from fairdash.mitigation.adversarial.recipe import Outcomes, Recipe
from fairdash.mitigation.adversarial.result import Retraining
from fairdash.mitigation.adversarial.task import Task, network_threshold
from fairdash.mitigation.decider import Decider
from fairdash.notes import with_flags
from fairdash.reports import retrain as words
from fairdash.reports.comparison import changes_table, effect_sentence, predictions_table, who_pays_table
from fairdash.reports.sheets import to_csv
from fairdash.storage.models import model_to_bytes

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class Retrained(Result):
    """`baseline`, `before` and `after` audit the system in use, a plain network and the one picked."""

    result: Retraining
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        criterion: Criterion,
        *,
        max_gap: float | None,
        strength: float | Sequence[float] | None,
        steps: int | None,
        adversary_rows: int | None,
        unbalanced: bool,
        adversary_outcomes: str | None,
        progress: Progress = silent,
    ) -> "Retrained":
        strengths = (strength,) if isinstance(strength, int | float) else () if strength is None else strength
        recipe = Recipe(
            criterion=criterion,
            max_gap=analysis.settings.tolerance / 2 if max_gap is None else max_gap,
            strengths=tuple(strengths) or Recipe.strengths,
            steps=Recipe.steps if steps is None else steps,
            threshold=network_threshold(analysis),
            adversary_rows=adversary_rows,
            balanced=not unbalanced,
            outcomes=None if adversary_outcomes is None else Outcomes(adversary_outcomes),
        )
        trained = retraining.retrain(Task.of(analysis), recipe, progress=progress)
        return cls(Retraining.of(trained, analysis), unused(analysis))

    @cached_property
    def baseline(self) -> Audited:
        return Audited.showing(self.result.effect.before, self.result.effect.old.candidate)

    @cached_property
    def before(self) -> Audited:
        return Audited.showing(self.result.against_plain.before, self.result.against_plain.old.candidate)

    @cached_property
    def after(self) -> Audited:
        return Audited.showing(self.result.against_plain.after, self.result.candidate)

    @property
    def met(self) -> bool:
        return self.result.within_allowed_gap

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return with_flags((*words.cautions(self.result), *self.notes))

    def to_dict(self) -> dict[str, Any]:
        """What `fairdash retrain --json` prints."""
        return self.result.to_dict() | {"warnings": list(self.warnings)}

    def to_frame(self) -> pd.DataFrame:
        """Each strength's accuracy and gap on the validation rows."""
        return pd.DataFrame(self.result.to_dict()["curve"])

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Each new row's `score` and `decision` under the network picked."""
        return decided(Decider.of(self.result.analysis, self.result.candidate), frame)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the network picked, for `fairdash.score`. It holds no code."""
        write_atomically(path, model_to_bytes(self.result.trial.checkpoint.network))

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write the predictions, the figures and the network, as `--output` does."""
        result, (predictions, figures, model) = self.result, (Path(folder, name) for name in RESULT_FILES)
        write_together(
            {
                predictions: to_csv(predictions_table(result.against_plain, result.analysis.settings.count)),
                figures: json.dumps(self.to_dict(), indent=2),
                model: model_to_bytes(result.trial.checkpoint.network),
            }
        )

    def plot(self) -> "go.Figure":
        """Each strength's accuracy against its gap."""
        from fairdash.charts.retrain import trade_off

        return on_white(trade_off(self.result))

    def _gist(self) -> str:
        return words.headline(self.result)

    def parts(self) -> Iterator[Part]:
        result = self.result
        yield from (Finding(self._gist()), words.how_it_was_judged(result))
        yield changes_table(result.effect, sound=result.trial.sound)
        yield from (effect_sentence(result.effect), who_pays_table(result.effect))
        yield from (words.plain_sentence(result), words.plain_table(result))
        yield from (words.leakage_sentence(result), words.leakage_table(result))
        yield from (words.curve_table(result), words.methods_table(result))
        yield Notes((*self.warnings, *with_flags(words.methods_notes(result))))


@with_options
def retrain(
    frame: Any,
    *,
    criterion: str,
    max_gap: float | None = None,
    strength: float | Sequence[float] | None = None,
    steps: int | None = None,
    adversary_rows: int | None = None,
    unbalanced: bool = False,
    adversary_outcomes: str | None = None,
    **options: Any,
) -> Retrained:
    """Train a new network on the features, against an adversary that tries to tell the group.

    Parameters
    ----------
    frame
        A pandas frame with the features, the outcome and the protected attribute.
    criterion
        The gap to reduce: "demographic_parity", "equal_opportunity" or "equalized_odds".
    max_gap
        The allowed gap; by default half the tolerance.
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
    Retrained
        With `.baseline`, `.before`, `.after`, `.met`, `.warnings`, `.to_frame()`, `.to_dict()`, `.plot()`,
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
    aim = Criterion.named(criterion, optimized_by="retraining")
    require_rows("Retraining", frame)
    return Retrained.of(
        analysis_of(frame, for_training, **options),
        aim,
        max_gap=max_gap,
        strength=strength,
        steps=steps,
        adversary_rows=adversary_rows,
        unbalanced=unbalanced,
        adversary_outcomes=adversary_outcomes,
    )
