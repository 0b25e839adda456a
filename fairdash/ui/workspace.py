"""What one browser tab is working on. It outlives a reload, and no other tab can reach it."""

import copy
import io
import secrets
import weakref
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any, TypeAlias, cast

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.source import Source
from fairdash.analysis.stored import models_of
from fairdash.jobs.queue import Job
from fairdash.questions import Question
from fairdash.settings import Settings

MOST_SET_ASIDE = 3


@dataclass(frozen=True, eq=False)
class Work:
    """An analysis with choices of the user's, on their `own_data` or else on a demo's or a lesson's."""

    analysis: Analysis
    own_data: bool
    unsaved: bool = True

    @property
    def has_rows_or_models(self) -> bool:
        """Whether it has more than a saved analysis would hold."""
        analysis = self.analysis
        models = set(models_of(analysis).values()) - {analysis.scorer}
        return self.own_data or bool(models) or analysis.source.model is not None


@dataclass(frozen=True)
class Keeper:
    """What puts a job's result into the analysis of the `table` that the job was started on."""

    table: str
    keep: Callable[[Any], None]


@dataclass(frozen=True, eq=False)
class Pending:
    """A change, or a file from `elsewhere`, that waits for answers. `reopen` makes it from the answered settings.

    `name` is the table's or the file's. A `launched` table has no analysis behind it to go back to.
    """

    name: str
    questions: tuple[Question, ...]
    stated: Settings
    reopen: Callable[[Settings], Analysis]
    elsewhere: bool = False
    launched: Source | None = None


Start: TypeAlias = Analysis | Pending | tuple[Source, Settings]
"""What a server is started on: an analysis, one with open questions, or a table that has yet to be set up."""


@dataclass(frozen=True, eq=False)
class Visit:
    """A lesson's situation in the dashboard. `address` is the lesson's, and `own` the work that waits."""

    address: dict[str, str]
    situation: Analysis
    own: "Workspace"


def choices(analysis: Analysis) -> tuple[object, ...]:
    """What saving would keep. A demo's settings and thresholds are in the page's address already."""
    kept = (
        analysis.adopted,
        analysis.pinned,
        analysis.searches,
        analysis.benchmarks,
        {name: text for name, text in analysis.card.items() if text},
    )
    if analysis.source.demo is not None:
        return kept if any(kept) else ()
    return analysis.source.name, analysis.settings, analysis.tried, *kept


@dataclass(eq=False)
class Workspace:
    """All that one browser tab works on.

    `analysis` has all that the user chose, and `saved` its `choices` when it was last saved or opened.

    `results` holds what pages keep, by name, and `of_table` what they keep only until another table is opened.
    `aside` has the work that other analyses replaced, the latest first. `revision` goes up when the people or the
    scores are replaced, so widgets whose keys include it start afresh. `problem` is an error waiting to be shown.
    `pending` holds questions that come before any page, and `arriving` a table that waits on the set-up page. During
    a `visit` from a lesson, all of these are the visit's own. `id` is a secret by which the browser knows it.
    """

    analysis: Analysis
    saved: tuple[object, ...] = ()
    jobs: dict[str, Job] = field(default_factory=dict)
    keepers: weakref.WeakKeyDictionary[Job, Keeper] = field(default_factory=weakref.WeakKeyDictionary)
    results: dict[str, Any] = field(default_factory=dict)
    of_table: dict[str, Any] = field(default_factory=dict)
    cache: OrderedDict[str, tuple[Any, Any]] = field(default_factory=OrderedDict)
    aside: tuple[Work, ...] = ()
    visit: Visit | None = None
    revision: int = 0
    presenting: bool = False
    problem: str | None = None
    pending: Pending | None = None
    arriving: tuple[Source, Settings] | None = None
    id: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        self.saved = choices(self.analysis)
        weakref.finalize(self, _cancel, self.jobs)

    @property
    def unsaved(self) -> bool:
        if self.visit:
            return self.visit.own.unsaved
        return choices(self.analysis) not in ((), self.saved)

    @property
    def awaits_result(self) -> bool:
        """Whether a job has, or will have, something to add to the analysis."""
        return any(job in self.keepers and (job.active or job.result) for job in self.jobs.values())

    @property
    def works(self) -> tuple[Work, ...]:
        """The open analysis, if the user has chosen anything about it, and then all that is set aside."""
        if self.visit:
            return self.visit.own.works
        analysis = self.analysis
        if not (choices(analysis) or self.awaits_result):
            return self.aside
        return Work(analysis, analysis.source.demo is None, self.unsaved or self.awaits_result), *self.aside

    @property
    def uploads(self) -> list[io.BytesIO]:
        """The files that pages hold."""
        values = [value for _, value in list(self.results.get("inputs", {}).values())]
        items = (item for value in values for item in (value if isinstance(value, list) else [value]))
        waiting = self.visit.own.uploads if self.visit else []
        return [*(item for item in items if isinstance(item, io.BytesIO)), *waiting]

    @property
    def size(self) -> int:
        """The bytes in its files and in the tables of its work."""
        sources = [work.analysis.source for work in self.works]
        frames = {id(frame): frame for one in sources for frame in (one.frame, one.test) if frame is not None}
        tables = sum(int(frame.memory_usage().sum()) for frame in frames.values())
        return tables + sum(len(file.getvalue()) for file in self.uploads)

    def set_aside(self, work: Work) -> None:
        """Where there are too many, the oldest goes: first of those saved, then of those on a demo."""
        kept = [work, *(one for one in self.aside if choices(one.analysis) != choices(work.analysis))]
        if len(kept) > MOST_SET_ASIDE:
            kept.remove(min(reversed(kept), key=lambda one: (one.unsaved, one.own_data)))
        self.aside = tuple(kept)

    def duplicate(self) -> "Workspace":
        """The same work, which from now on changes apart. A job that still runs stays with the original."""
        twin = copy.copy(self)
        twin.id, twin.keepers = secrets.token_urlsafe(), self.keepers.copy()
        parts = [twin]
        if self.visit:
            own = copy.copy(self.visit.own)
            own.id, own.keepers, twin.visit = twin.id, twin.keepers, replace(self.visit, own=own)
            parts.append(own)
        for part in parts:
            part.jobs = {name: job for name, job in part.jobs.items() if not job.active}
            part.results, part.of_table = _independent(part.results), dict(part.of_table)
            part.cache = OrderedDict()
            weakref.finalize(twin, _cancel, part.jobs)
        return twin

    def begin_visit(self, situation: Analysis, address: dict[str, str]) -> None:
        """Start afresh on the situation, so that no earlier choice on a page changes what it shows."""
        self.visit = Visit(address, situation, copy.copy(self))
        self.analysis, self.aside, self.revision = situation, (), self.revision + 1
        self.jobs, self.results, self.of_table, self.cache = {}, {}, {}, OrderedDict()
        weakref.finalize(self, _cancel, self.jobs)

    def end_visit(self, *, staying: bool = False) -> None:
        """Bring the user's own work back. What the visit added is kept too, wherever it displaces none of that.

        With `staying`, the user is opening other data, and what they entered during the visit comes first.
        """
        if self.visit is None:
            return
        own, visited = self.visit.own, copy.copy(self)
        changed = choices(self.analysis) not in ((), choices(self.visit.situation))
        vars(self).update(vars(own), presenting=self.presenting)
        if changed and len(self.aside) < MOST_SET_ASIDE:
            self.set_aside(Work(visited.analysis, own_data=False))
        entered = own.results.get("inputs", {}) | (visited.results.get("inputs", {}) if staying else {})
        self.results = visited.results | own.results | {"inputs": entered}
        self.revision = visited.revision if staying else own.revision
        _cancel({name: job for name, job in visited.jobs.items() if name in own.jobs})
        self.jobs.update(visited.jobs | own.jobs)


def _cancel(jobs: dict[str, Job]) -> None:
    for job in jobs.values():
        job.cancel()


def _independent(result: Any) -> Any:
    """A copy of what pages change in place. Whatever is immutable is shared."""
    if isinstance(result, dict):
        return {key: _independent(value) for key, value in result.items()}
    is_mutable = is_dataclass(result) and not cast(Any, result).__dataclass_params__.frozen
    return copy.copy(result) if is_mutable else result
