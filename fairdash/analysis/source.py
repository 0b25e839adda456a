"""What an analysis is made from, apart from its settings."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairdash.data.demos import DEMOS
from fairdash.models.base import Model

_HASHED_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class Source:
    """A table, and perhaps a separate test table and the user's own model.

    `notes` say what reading the files changed.
    """

    name: str
    frame: pd.DataFrame
    test: pd.DataFrame | None = None
    model: Model | None = None
    demo: str | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of_demo(cls, key: str) -> "Source":
        return cls(DEMOS[key].title, DEMOS[key].load(), demo=key)

    @cached_property
    def fingerprint(self) -> str:
        """A SHA-256 of the tables' names and values, the same whichever file format they came in."""
        digest = hashlib.sha256()
        for frame in (self.frame, self.test):
            for name, values in () if frame is None else frame.items():
                kind = "float64" if pd.api.types.is_numeric_dtype(values) else "str"
                digest.update(str(name).encode())
                for start in range(0, len(values), _HASHED_AT_ONCE):
                    alike = values.iloc[start : start + _HASHED_AT_ONCE].astype(kind)
                    digest.update(pd.util.hash_pandas_object(alike, index=False).to_numpy())
        return digest.hexdigest()
