"""Several models or columns of scores, audited on the same people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.scoring import with_model_scores
from fairdash.data.dataset import Dataset
from fairdash.data.outcomes import read_decisions
from fairdash.data.values import as_numbers, is_numeric
from fairdash.errors import InputError, counted, listed
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.audit import Audit
from fairdash.metrics.tally import Tally
from fairdash.models.base import Model
from fairdash.models.builtin import NAMES, train_builtin
from fairdash.models.network import Network
from fairdash.policy import Policy
from fairdash.settings import Builtin

MAX_RIVALS = 7
_QUICK_ROWS = 50_000
_SAMPLE_ROWS = 1_000


@dataclass(frozen=True)
class Column:
    """A column of scores, or of yes-or-no `decisions`."""

    name: str
    decisions: bool = False


# Something to set against the open model. A Builtin is trained on the analysis's training rows.
Rival = Column | Builtin | Model


@dataclass(frozen=True, eq=False)
class Entry:
    """One score for each of the people compared, NaN where there is none. `threshold` is the usual one."""

    name: str
    scores: np.ndarray
    threshold: float | None = None
    adjustable: bool = True
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    threshold: float
    adjustable: bool
    decisions: np.ndarray
    audit: Audit


@dataclass(frozen=True, eq=False)
class Contest:
    """The open model comes first among `contenders`. All were judged on `people`, whom `basis` describes."""

    people: Dataset
    contenders: tuple[Contender, ...]
    basis: str
    cautions: tuple[str, ...]


def possible_rivals(analysis: Analysis, uploaded: Sequence[Model] = ()) -> dict[str, Rival]:
    """All that can be compared with the open model, by the name to show."""
    settings, data = analysis.settings, analysis.data
    rivals: dict[str, Rival] = {}
    for model in (*filter(None, [analysis.source.model]), *uploaded):
        if model is not analysis.model:
            name = model.name
            while name in rivals or name == analysis.model_name:
                name += " (another)"
            rivals[name] = model
    if data.labels is not None and data.features:
        rivals |= {f"{NAMES[kind]}, trained here": kind for kind in Builtin if not _is_open(analysis, kind)}
    roles = {settings.label, settings.count, settings.weight, settings.reading.join_on, *settings.protected}
    for name in data.frame.columns:
        if name not in roles and (found := _as_column(data.frame[name], analysis)):
            rivals[f'{"Decisions" if found.decisions else "Scores"} in "{name}"'] = found
    rivals.pop(analysis.model_name, None)
    return rivals


def first_rivals(analysis: Analysis, rivals: Mapping[str, Rival]) -> list[str]:
    """What to show before the user chooses: their own models, and built-in ones that train in a moment."""
    quick = (Builtin.LOGISTIC, Builtin.BOOSTING) if len(analysis.data) <= _QUICK_ROWS else ()
    own = [name for name, rival in rivals.items() if not isinstance(rival, Column | Builtin)]
    return (own or [name for name, rival in rivals.items() if rival in quick])[:MAX_RIVALS]


def _is_open(analysis: Analysis, kind: Builtin) -> bool:
    return analysis.built_in and analysis.settings.builtin == kind


def _as_column(values: pd.Series, analysis: Analysis) -> Column | None:
    # The last rows, because with a test file only those may have scores.
    sample = values.dropna().tail(_SAMPLE_ROWS)
    if is_numeric(sample) and sample.nunique() > 2:
        return Column(str(values.name))
    try:
        read_decisions(sample, analysis.data.outcome, analysis.settings)
    except InputError:
        return None
    return Column(str(values.name), decisions=True) if len(sample) else None


def people_for(analysis: Analysis, rivals: Sequence[Rival]) -> Dataset:
    """Everyone, unless some model in the contest is trained here or there is a test file."""
    source = analysis.source
    trained_here = analysis.built_in or source.retrained or any(isinstance(r, Builtin) for r in rivals)
    return analysis.test if trained_here or source.test is not None else analysis.data


def enter(analysis: Analysis, name: str, rival: Rival, people: Dataset, progress: Progress = silent) -> Entry:
    """Score `people`, training first if need be."""
    if isinstance(rival, Column):
        values = people.frame[rival.name]
        if rival.decisions:
            return Entry(
                name, read_decisions(values, people.outcome, analysis.settings), 0.5, adjustable=False
            )
        return Entry(name, as_numbers(values, "score"))
    notes: tuple[str, ...] = ()
    if isinstance(rival, Builtin):
        progress(0.1, f"Training: {NAMES[rival].lower()}")
        rival = train_builtin(analysis.train, rival, seed=analysis.settings.seed)
    elif rival is not analysis.source.model or analysis.settings.seen_in_training is not False:
        notes = ("If it was trained on these people, it looks more accurate than it is.",)
    scored = with_model_scores(replace(people, notes=()), rival, progress)
    assert scored.scores is not None
    threshold = rival.threshold if isinstance(rival, Network) else None
    return Entry(name, scored.scores, threshold, notes=(*scored.notes, *notes))


def hold_contest(
    analysis: Analysis, people: Dataset, entries: Sequence[Entry], thresholds: Mapping[str, float]
) -> Contest:
    """Audit the open model and `entries` on those of `people` whom all of them score."""
    entries = [_open_entry(analysis, people), *entries]
    unscored = np.logical_or.reduce([np.isnan(entry.scores) for entry in entries])
    common = replace(people, notes=()).without(unscored, "no score from at least one of the models")
    if unscored.any():
        entries = [replace(entry, scores=entry.scores[~unscored]) for entry in entries]
    # The open model has scored all of `common`, so as many rows and people means the same people.
    same_people = (len(common), common.people) == (len(analysis.judged), analysis.judged.people)

    def tally(entry: Entry) -> Tally:
        if same_people and entry is entries[0]:
            return analysis.scoring.tally
        return Tally.of(common.with_scores(entry.scores))

    contenders = tuple(_judge(analysis, entry, tally(entry), thresholds.get(entry.name)) for entry in entries)
    held_out = "" if people is analysis.data else "held-out "
    basis = f"the same {counted(common.people, f'{held_out}person', f'{held_out}people')}"
    cautions = [*common.notes, *(f"{entry.name}: {note}" for entry in entries for note in entry.notes)]
    cautions += [
        f"{c.name} selects {who}, so its gaps say nothing." for c in contenders if (who := _extreme(c))
    ]
    return Contest(common, contenders, basis, tuple(cautions))


def borrowed_columns(analysis: Analysis, rivals: Sequence[Rival]) -> tuple[str, ...]:
    """A caution if a model trained here learns from the very scores that it is compared with."""
    used = [r.name for r in rivals if isinstance(r, Column) and r.name in analysis.data.features]
    if used and (analysis.built_in or any(isinstance(rival, Builtin) for rival in rivals)):
        return (f'Models trained here use {listed(used)} as a feature. To stop that, see "Data and model".',)
    return ()


def _open_entry(analysis: Analysis, people: Dataset) -> Entry:
    judged = analysis.judged
    scores = pd.Series(judged.scores, judged.frame.index).reindex(people.frame.index).to_numpy()
    notes: tuple[str, ...] = ()
    decide = analysis.policy.threshold
    if decide is None:
        decide = analysis.default_threshold
        notes += ("It has one threshold here, like the others, and not those set on the Thresholds page.",)
    if (
        analysis.model is analysis.source.model is not None
        and analysis.settings.seen_in_training is not False
    ):
        notes += ("If it was trained on these people, it looks more accurate than it is.",)
    return Entry(analysis.model_name, scores, decide, analysis.has_scores, notes)


def _judge(analysis: Analysis, entry: Entry, tally: Tally, chosen: float | None) -> Contender:
    settings = analysis.settings
    threshold = next(t for t in (chosen, entry.threshold, tally.default_threshold) if t is not None)
    audit = Audit.of(tally, Policy.single(threshold), tolerance=settings.tolerance, adverse=settings.adverse)
    return Contender(entry.name, threshold, entry.adjustable, entry.scores >= threshold, audit)


def _extreme(contender: Contender) -> str | None:
    return "everybody" if contender.decisions.all() else None if contender.decisions.any() else "nobody"
