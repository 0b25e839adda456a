"""What a model has already computed, kept on disk so that a stopped run resumes where it was."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairdash.errors import InputError, missing_extra

VERSION = 1


def cache_folder() -> Path:
    """`FAIRDASH_CACHE`, or the operating system's place for caches."""
    if named := os.environ.get("FAIRDASH_CACHE"):
        return Path(named)
    try:
        import pooch
    except ImportError as error:
        raise missing_extra("language", "Testing a language model") from error
    return Path(pooch.os_cache("fairdash"))


def digest(question: object) -> str:
    """A short name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(question).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class ScoreCache:
    """Answers by question, in SQLite: several runs can share the file, and a killed run cannot tear it."""

    path: Path

    def read(self, keys: Sequence[str]) -> dict[str, Any]:
        """The answers that are known among `keys`."""
        with self._open() as database:
            rows = database.execute(
                "SELECT key, answer FROM answers WHERE key IN (SELECT value FROM json_each(?))",
                (json.dumps(list(keys)),),
            )
            return {key: json.loads(answer) for key, answer in rows}

    def write(self, answers: Mapping[str, Any]) -> None:
        with self._open() as database:
            rows = [(key, json.dumps(answer)) for key, answer in answers.items()]
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise InputError(
                        f'The saved scores in "{self.path}" come from a newer fairdash. '
                        "Upgrade fairdash, or delete that file."
                    )
                if version == 0:
                    database.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT)")
                    database.execute(f"PRAGMA user_version = {VERSION}")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f'Cannot use the saved scores in "{self.path}": {error}. Delete that file, or name '
                "another folder in the FAIRDASH_CACHE environment variable."
            ) from error
