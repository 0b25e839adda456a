"""The workspaces of all tabs. That of a closed tab stays until its memory is needed."""

import threading
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from typing import Protocol

from fairdash.ui.workspace import Workspace

CLOSED_WITH_CACHE = 8
"""So many of the latest closed tabs also keep their views, which can be worked out again."""
_REMEMBERED_DROPS = 10_000


class Session(Protocol):
    """A tab's connection to the server. Each reload makes another."""

    @property
    def connected(self) -> bool: ...

    def close(self) -> None:
        """Let go of all that it holds."""


@dataclass
class _Tab:
    """A browser tab and its workspace."""

    workspace: Workspace
    sessions: set[Session] = field(default_factory=set)

    @property
    def closed(self) -> bool:
        return not any(session.connected for session in self.sessions)


class Workspaces:
    """Workspaces by their tab's secret token, the least recently used first."""

    def __init__(self) -> None:
        self._tabs: OrderedDict[str, _Tab] = OrderedDict()
        self._dropped: deque[str] = deque(maxlen=_REMEMBERED_DROPS)
        self._lock = threading.RLock()

    def find(self, token: str) -> Workspace | None:
        tab = self._tabs.get(token)
        return tab.workspace if tab else None

    def keep(self, token: str, workspace: Workspace, session: Session) -> None:
        with self._lock:
            tab = self._tabs.setdefault(token, _Tab(workspace))
            tab.workspace = workspace
            tab.sessions.add(session)
            self._tabs.move_to_end(token)

    def holds(self, workspace_id: str) -> bool:
        with self._lock:
            return any(tab.workspace.id == workspace_id for tab in self._tabs.values())

    def is_closed(self, workspace_id: str) -> bool:
        """Whether it is still held, for a tab that is closed."""
        return any(space.id == workspace_id for space in self.closed().values())

    def was_dropped(self, token_or_id: str) -> bool:
        with self._lock:
            return token_or_id in self._dropped

    def closed(self) -> dict[str, Workspace]:
        with self._lock:
            return {token: tab.workspace for token, tab in self._tabs.items() if tab.closed}

    def take(self, workspace_id: str) -> Workspace | None:
        """Remove a closed tab's workspace, and hand it over."""
        with self._lock:
            tokens = (token for token, space in self.closed().items() if space.id == workspace_id)
            return next(map(self._remove, tokens), None)

    def empty_caches(self, *, sparing: int = 0) -> None:
        """Of closed tabs, but for the latest few."""
        for space in list(reversed(self.closed().values()))[sparing:]:
            space.cache.clear()

    def drop(self, size: float) -> bool:
        """Drop closed tabs of at least this `Workspace.size` in all: saved work first, and the oldest first.

        False if there was none to drop.
        """
        with self._lock:
            closed = self.closed()
            for token in sorted(closed, key=lambda token: any(work.unsaved for work in closed[token].works)):
                space = self._remove(token)
                self._dropped += token, space.id
                size -= space.size
                if size <= 0:
                    break
            return bool(closed)

    def _remove(self, token: str) -> Workspace:
        tab = self._tabs.pop(token)
        for session in tab.sessions:
            session.close()
        return tab.workspace


WORKSPACES = Workspaces()
