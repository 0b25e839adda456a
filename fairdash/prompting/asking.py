"""Putting prompts to a decider, a few at a time, so that a run which stops can go on without asking anything twice."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, as_completed, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.language.cache import ScoreCache, cache_folder, digest
from fairdash.prompting.answers import prefix_of, with_results
from fairdash.prompting.columns import ANSWER, MODEL, PROBABILITY, PROMPT
from fairdash.prompting.replies import Reply
from fairdash.prose import counted

KEPT_DAYS = 14
_FAILURES_IN_A_ROW = 4
_FEW_LEFT = 0.1


@dataclass(frozen=True)
class Connection:
    """A decider that is ready to `answer` a `batch` of prompts, from `at_once` threads.

    Its answers are kept for a stopped run if it has an `identity`, which changes whenever they would.
    """

    answer: Callable[[list[str]], list[Reply]]
    batch: int
    at_once: int = 1
    identity: object = None


class Decider(Protocol):
    """Whoever answers. It is a plain description, which a job can take along."""

    @property
    def name(self) -> str: ...

    @property
    def destination(self) -> str:
        """A sentence on where the cases go."""

    def connect(self, prompts: Sequence[str]) -> Connection:
        """Raises `InputError` before anything is asked, if it cannot answer these prompts."""


AnswerFunction: TypeAlias = Callable[[list[str]], Any]


@dataclass(frozen=True)
class FunctionDecider:
    """A Python function from a list of prompts to a list of answers, as text or numbers."""

    function: AnswerFunction
    name: str
    destination: str = "The cases go to this function alone."

    def connect(self, prompts: Sequence[str]) -> Connection:
        return Connection(self._answer, batch=len(prompts))

    def _answer(self, prompts: list[str]) -> list[Reply]:
        found = self.function(prompts)
        answers = list(found) if np.iterable(found) and not isinstance(found, str) else [found]
        if len(answers) != len(prompts):
            raise InputError(
                f"The function gave {counted(len(answers), 'answer')} for {counted(len(prompts), 'prompt')}. It must "
                "take a list of prompts, and return one answer for each, in their order.",
                option="model",
            )
        return [Reply("" if pd.isna(answer) is True else str(answer)) for answer in answers]


@contextmanager
def asked(
    table: pd.DataFrame, decider: Decider, *, anew: bool = False, progress: Progress = silent
) -> Iterator[pd.DataFrame]:
    """The table with an answer for each prompt that had none, and with its results.

    Until the block ends well and nothing has failed, the replies stay on disk, for the same run to take up,
    unless that asks `anew`.
    """
    prompts, prefix = table[PROMPT].tolist(), prefix_of(table)
    connection = decider.connect(prompts)
    journal = _journal(connection.identity, prompts)
    replies = _replies_in(table)
    if journal is not None and anew:
        journal.path.unlink(missing_ok=True)
    if journal is not None:
        kept = journal.read([str(row) for row in range(len(prompts))])
        replies |= {int(row): Reply(*reply) for row, reply in kept.items()}
    _ask(connection, prompts, replies, journal, progress)
    ordered = [replies[row] for row in range(len(prompts))]
    columns = {
        MODEL: decider.name,
        prefix + ANSWER: [reply.text for reply in ordered],
        prefix + PROBABILITY: np.array([reply.probability for reply in ordered], dtype=float),
    }
    yield with_results(table.assign(**columns))
    if journal is not None and not any(reply.failure for reply in ordered):
        journal.path.unlink(missing_ok=True)


def answers_to(table: pd.DataFrame, decider: Decider, *, progress: Progress = silent) -> pd.DataFrame:
    """As `asked`, for a job."""
    with asked(table, decider, progress=progress) as answers:
        return answers


def _replies_in(table: pd.DataFrame) -> dict[int, Reply]:
    prefix = prefix_of(table)
    chances = table.get(prefix + PROBABILITY, [np.nan] * len(table))
    rows = enumerate(zip(table[prefix + ANSWER], chances, strict=True))
    return {row: Reply(text, None if np.isnan(chance) else chance) for row, (text, chance) in rows if text}


def _journal(identity: object, prompts: list[str]) -> ScoreCache | None:
    """It holds the replies and no prompt. Those of runs that nobody took up are deleted here."""
    if identity is None:
        return None
    folder = cache_folder() / "unfinished"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in folder.glob("*.sqlite"):
        if time.time() - path.stat().st_mtime > KEPT_DAYS * 86_400:
            path.unlink(missing_ok=True)
    return ScoreCache(folder / f"{digest([identity, prompts])}.sqlite")


def _ask(
    connection: Connection,
    prompts: list[str],
    replies: dict[int, Reply],
    journal: ScoreCache | None,
    progress: Progress,
) -> None:
    """Add the missing `replies`. The order is random, so that an outage or a drift falls on no one group or case."""
    waiting = [
        row for row in np.random.default_rng(0).permutation(len(prompts)).tolist() if row not in replies
    ]
    batches = [
        waiting[start : start + connection.batch] for start in range(0, len(waiting), connection.batch)
    ]

    def answer(rows: list[int]) -> dict[int, Reply]:
        found = dict(zip(rows, connection.answer([prompts[row] for row in rows]), strict=True))
        if journal is not None:
            journal.write(
                {str(row): (one.text, one.probability) for row, one in found.items() if not one.failure}
            )
        return found

    failures, answered = 0, len(replies)
    with closing(_as_they_come(answer, batches, connection.at_once)) as coming:
        for found in coming:
            replies |= found
            for reply in found.values():
                failures = failures + 1 if reply.failure else 0
                answered += not reply.failure
                # The last few may be prompts that always fail, and must not keep the run from ending.
                if failures >= _FAILURES_IN_A_ROW and answered < (1 - _FEW_LEFT) * len(prompts):
                    raise InputError(
                        f"{failures} prompts in a row got no reply: {reply.failure} The {answered:,} answers so far "
                        "are kept. Run the same test again to go on."
                    )
            progress(len(replies) / len(prompts), f"Asked {len(replies):,} of {len(prompts):,}")


def _as_they_come(
    answer: Callable[[list[int]], dict[int, Reply]], batches: list[list[int]], at_once: int
) -> Generator[dict[int, Reply], None, None]:
    """On an error, the calls under way are seen to their end, since they are paid for, and no other begins."""
    if at_once == 1:
        yield from map(answer, batches)
        return
    with ThreadPoolExecutor(at_once) as threads:
        running = set()
        for batch in batches:
            running.add(threads.submit(answer, batch))
            if len(running) == at_once:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (call.result() for call in done)
        yield from (call.result() for call in as_completed(running))
