"""`fairdash.alternatives`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Effect
from fairdash.api.audit import AuditResult
from fairdash.api.opening import analysis_of, model_of, require_rows
from fairdash.api.remedied import ChosenRemedy, search_goal
from fairdash.api.results import on_white
from fairdash.api.signatures import with_options
from fairdash.criteria import Criterion
from fairdash.errors import InputError
from fairdash.mitigation.remedies.result import RemedyResult, find_alternatives
from fairdash.models.base import Model
from fairdash.models.foreign import lacks_names
from fairdash.reports import alternatives as words
from fairdash.reports.blocks import Block, Bullets, Table, Text
from fairdash.reports.comparison import (
    changes_table,
    moves_sentence,
    who_pays_table,
)
from fairdash.reports.price import use_sentence

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class AlternativesResult(ChosenRemedy[RemedyResult]):
    """A search's result. `before` and `after` audit the held-out people under the baseline and the pick."""

    @cached_property
    def before(self) -> AuditResult:
        return AuditResult.showing(self.result.effect.before, self.result.effect.old.candidate)

    @cached_property
    def after(self) -> AuditResult:
        return AuditResult.showing(self.result.effect.after, self.result.chosen)

    @property
    def _before_and_after(self) -> Effect:
        return self.result.effect

    def _cautions(self) -> tuple[str, ...]:
        return words.cautions(self.result)

    def to_frame(self) -> pd.DataFrame:
        """The log of everything tried, as text."""
        return words.log_table(self.result.log, self.result.analysis.standard.words)

    def plot(self) -> "go.Figure":
        """Each alternative's price against its gap."""
        from fairdash.charts.alternatives import price_against_gap

        goal = self.result.goal
        return on_white(price_against_gap(self.result.comparison, goal, shown=self.chosen, aimed=True))

    def _gist(self) -> str:
        return words.headline(self.result)

    def blocks(self) -> Iterator[Block]:
        result = self.result
        yield Text(self._gist(), "lead")
        yield Text(words.how_it_was_judged(result))
        if not self.kept:
            yield Text(use_sentence(result.effect.use, result.log.protected))
            yield Table("Before and after", changes_table(result.effect))
            yield Text(moves_sentence(result.effect))
            yield Table("Who pays", who_pays_table(result.effect))
        yield from map(Text, words.beside_the_choice(result))
        yield Table("Everything tried", self.to_frame())
        yield Bullets(self._notes)


@with_options
def alternatives(
    frame: Any,
    *,
    criterion: str,
    max_gap: float | None = None,
    same_rate: bool | None = None,
    any_rate: bool = False,
    keep: str | Sequence[str] | None = None,
    allow: str | Sequence[str] | None = None,
    rival: Any = (),
    **options: Any,
) -> AlternativesResult:
    """Search for the best alternative that meets a gap without reading the protected attribute.

    It refits the model, corrects its scores, trains an adversarial network and fits thresholds by group. It
    picks on the training people, and reports on the held-out ones. The system in use stays unless its gap is
    clearly above the aim, and an alternative clearly narrows it.

    Parameters
    ----------
    frame
        A pandas frame with the features, the outcome and the protected attribute.
    criterion
        "demographic_parity", "equal_opportunity", "equalized_odds" or "four_fifths".
    max_gap
        The allowed gap; by default half the tolerance. For four fifths it is 1 less the lowest allowed
        ratio, and by default 0.2. With a `reference`, only the ratios with that group count.
    same_rate
        Select as many people as today. That is the default, unless the analysis has costs or a capacity.
    any_rate
        Let that number change, and look for the most accurate alternative.
    keep
        Features that no refit may drop.
    allow
        Try only alternatives that do these with the attribute: "neither", "infers", "reads".
    rival
        Other fitted models, or their files, to compete.

    Returns
    -------
    AlternativesResult
        With `.chosen`, `.kept`, `.met`, `.before`, `.after`, `.warnings`, `.to_frame()`, `.to_dict()`, `.plot()`,
        `.score(frame)`, `.save(path)` and `.write(folder)`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> people = pandas.read_csv("demo_data/hiring.csv").drop(columns="qualified")
    >>> found = fairdash.alternatives(
    ...     people, protected="age_bracket", label="hired", builtin="logistic",
    ...     criterion="four_fifths", allow="infers",
    ... )
    >>> found.score(people.drop(columns=["age_bracket", "hired"])).columns.tolist()
    ['score', 'decision']
    """
    require_rows("A search for alternatives", frame)
    wanted = Criterion.named(criterion, purpose="alternatives")
    analysis = analysis_of(frame, **options)
    analysis = with_rivals(
        analysis, [model_of(one) for one in (rival if isinstance(rival, list | tuple) else [rival])]
    )
    if same_rate and any_rate:
        raise InputError("same_rate keeps the number selected, and any_rate frees it. Give one of them.")
    allow, keep = ([names] if isinstance(names, str) else names for names in (allow, keep))
    goal = search_goal(
        analysis, wanted, max_gap=max_gap, same_rate=False if any_rate else same_rate, allow=allow, keep=keep
    )
    return AlternativesResult(find_alternatives(analysis, goal))


def with_rivals(analysis: Analysis, rivals: Sequence[Model]) -> Analysis:
    for model in rivals:
        if lacks_names(model) and analysis.settings.features is None:
            raise InputError(
                f'The rival "{model.name}" does not store its columns\' names. Give them in its order.',
                option="feature",
            )
        analysis = analysis.pinning(analysis.candidate(model))
    return analysis
