"""What one browser tab is working on. It outlives a reload, and no other tab can reach it."""

import copy
import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.source import Source
from fairdash.jobs.queue import Job
from fairdash.questions import Question
from fairdash.settings import Settings

KEPT_WORKSPACES = 32
KEPT_SECONDS = 3_600


@dataclass(frozen=True, eq=False)
class SetAside:
    """Work that another analysis replaced, kept so that the user can go back to it."""

    analysis: Analysis
    own_data: bool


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
        {name: text for name, text in analysis.card.items() if text},
    )
    if analysis.source.demo is not None:
        return kept if any(kept) else ()
    return analysis.source.name, analysis.settings, analysis.tried, *kept


@dataclass(eq=False)
class Workspace:
    """`analysis` has all that the user chose, and `saved` its `choices` when it was last saved or opened.

    `results` holds what pages keep, by name. `revision` goes up when the people or the scores are replaced,
    so widgets whose keys include it start afresh. `problem` is an error waiting to be shown.
    `pending` holds questions that come before any page, and `arriving` a table that waits on the set-up page.
    During a `visit` from a lesson, all of these are the visit's own.
    """

    analysis: Analysis
    saved: tuple[object, ...] = ()
    jobs: dict[str, Job] = field(default_factory=dict)
    results: dict[str, Any] = field(default_factory=dict)
    cache: OrderedDict[str, tuple[Any, Any]] = field(default_factory=OrderedDict)
    aside: SetAside | None = None
    visit: Visit | None = None
    revision: int = 0
    presenting: bool = False
    problem: str | None = None
    pending: Pending | None = None
    arriving: tuple[Source, Settings] | None = None

    def __post_init__(self) -> None:
        self.saved = choices(self.analysis)
        weakref.finalize(self, _cancel, self.jobs)

    @property
    def unsaved(self) -> bool:
        if self.visit:
            return self.visit.own.unsaved
        return choices(self.analysis) not in ((), self.saved)

    def begin_visit(self, situation: Analysis, address: dict[str, str]) -> None:
        """Start afresh on the situation, so that no earlier choice on a page changes what it shows."""
        self.visit = Visit(address, situation, copy.copy(self))
        self.analysis, self.aside, self.revision = situation, None, self.revision + 1
        self.jobs, self.results, self.cache = {}, {}, OrderedDict()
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
        if changed and not self.aside:
            self.aside = SetAside(visited.analysis, own_data=False)
        entered = own.results.get("inputs", {}) | (visited.results.get("inputs", {}) if staying else {})
        self.results = visited.results | own.results | {"inputs": entered}
        self.revision = visited.revision if staying else own.revision
        _cancel({name: job for name, job in visited.jobs.items() if name in own.jobs})
        self.jobs.update(visited.jobs | own.jobs)


def _cancel(jobs: dict[str, Job]) -> None:
    for job in jobs.values():
        job.cancel()


class Workspaces:
    """Workspaces by their tab's secret token.

    One lives while its tab's session holds it. The most recently used are also kept for a while here, so
    that a reload, which starts a new session, finds them. Unsaved work never gives way to other tabs, only to time.
    """

    def __init__(self, *, most: int = KEPT_WORKSPACES, seconds: float = KEPT_SECONDS) -> None:
        self._most, self._seconds = most, seconds
        self._living: weakref.WeakValueDictionary[str, Workspace] = weakref.WeakValueDictionary()
        self._recent: OrderedDict[str, tuple[float, Workspace]] = OrderedDict()
        self._lock = threading.Lock()

    def find(self, token: str) -> Workspace | None:
        return self._living.get(token)

    def keep(self, token: str, workspace: Workspace) -> None:
        now = time.monotonic()
        with self._lock:
            self._living[token] = workspace
            self._recent[token] = now, workspace
            self._recent.move_to_end(token)
            surplus = len(self._recent) - self._most
            for other, (used, space) in list(self._recent.items()):
                if now - used > self._seconds or (surplus > 0 and other != token and not space.unsaved):
                    del self._recent[other]
                    surplus -= 1
