"""Run a function in a child process, with progress and Cancel. Jobs wait in line for free cores."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from typing import Any

from fairdash.errors import InputError

MAX_WAITING = 50
MAX_EVENTS = 5_000


class State(StrEnum):
    """Where a job stands."""

    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Job:
    """One call. Only whoever holds this object can see it; the queue forgets it once it has ended.

    Each of `events` has `fraction`, `message` and whatever else the function passed to `progress`.
    """

    def __init__(self, call: bytes) -> None:
        self.state = State.QUEUED
        self.events: list[dict[str, Any]] = []
        self.result: Any = None
        self.error: str | None = None
        self.pid: int | None = None
        self._call = call
        self._process: subprocess.Popen[bytes] | None = None
        self._first_progress: tuple[float, float] | None = None
        self._lock = threading.Lock()
        self._ended = threading.Event()

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    @property
    def fraction(self) -> float:
        return min(max(self.events[-1]["fraction"], 0.0), 1.0) if self.events else 0.0

    @property
    def seconds_left(self) -> float | None:
        """Estimated from the pace since the first progress, which leaves out loading and resumed work."""
        if self._first_progress is None:
            return None
        since, start = self._first_progress
        gained = self.fraction - start
        return (time.monotonic() - since) * (1 - self.fraction) / gained if gained >= 0.01 else None

    def wait(self, timeout: float | None = None) -> bool:
        return self._ended.wait(timeout)

    def cancel(self) -> None:
        self._end(State.CANCELLED)

    def _end(self, state: State, *, result: Any = None, error: str | None = None) -> None:
        with self._lock:
            if not self.active:
                return
            self.result, self.error, self.state, self._call = result, error, state, b""
            if self._process is not None:
                self._process.kill()
        self._ended.set()

    def run(self) -> None:
        """Start the child and follow it to its end."""
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            with self._lock:
                if not self.active:
                    return
                self._process = process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "fairdash.jobs.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                )
                self.state, self.pid, call = State.RUNNING, process.pid, self._call
            with process:
                self._follow(process, call)
        self._end(
            State.FAILED,
            error="The background process ended before its work was done, perhaps for lack of memory. "
            "Earlier results are unchanged. Try again, or with fewer rows.",
        )

    def _follow(self, process: subprocess.Popen[bytes], call: bytes) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        pickle.dump(call, process.stdin)
        process.stdin.flush()
        while self.active:
            kind, content = pickle.load(process.stdout)
            if kind == "result":
                self._end(State.DONE, result=content)
            elif kind == "error":
                self._end(State.FAILED, error=content)
            else:
                self.events = [*self.events[1 - MAX_EVENTS :], content]
                if self._first_progress is None and self.fraction > 0:
                    self._first_progress = time.monotonic(), self.fraction


class Queue:
    """At most `slots` jobs run at once; the others start in the order they came."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        self._waiting: deque[Job] = deque()
        self._lock = threading.Lock()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Job:
        """Call the module-level `function` with these arguments and a `progress` callback."""
        job = Job(pickle.dumps((function, args, kwargs)))
        with self._lock:
            self._waiting = deque(other for other in self._waiting if other.active)
            if len(self._waiting) >= MAX_WAITING:
                raise InputError(f"{MAX_WAITING} jobs are already waiting. Try again in a few minutes.")
            self._waiting.append(job)
            if self._free:
                self._free -= 1
                threading.Thread(target=self._serve, daemon=True).start()
        return job

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._free += 1
                    return
                job = self._waiting.popleft()
            job.run()


# A job may use two cores.
submit = Queue(slots=max(1, (os.cpu_count() or 1) // 2)).submit
