"""What an analysis is made from, apart from its settings."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

import pandas as pd

from fairdash.data.column_names import column_finder, columns_named
from fairdash.data.demos import DEMOS
from fairdash.data.totals import ends_with_sums
from fairdash.data.values import ROWS
from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.notes import Kind, Note
from fairdash.prose import listed
from fairdash.settings import Reading, Settings

_HASHED_AT_ONCE = 250_000


@dataclass(frozen=True, eq=False)
class Source:
    """A table, and perhaps a separate test table and the user's own model.

    `notes` say what reading the files changed. `two_way_numbers` has a cell of each column whose decimal mark is in
    doubt, and `with_decimal` then reads the files again with a given mark.
    """

    name: str
    frame: pd.DataFrame
    test: pd.DataFrame | None = None
    model: Model | None = None
    demo: str | None = None
    notes: tuple[str, ...] = ()
    two_way_numbers: Mapping[str, str] = field(default_factory=dict)
    with_decimal: Callable[[str], "Source"] | None = None

    @classmethod
    def of_demo(cls, key: str) -> "Source":
        return cls(DEMOS[key].title, DEMOS[key].load(), demo=key)

    def read_with(self, reading: Reading) -> "Source":
        """The source under the decimal mark that was stated after its files were read."""
        if self.with_decimal is None or reading.decimal is None:
            return self
        return replace(self.with_decimal(reading.decimal), model=self.model)

    def rows(self, settings: Settings) -> tuple[pd.DataFrame, tuple[str, ...]]:
        """Both tables as one, so that they share groups, bands and spellings, and a note on any row of sums."""
        tables = [self.frame] if self.test is None else [self.frame, self._test_for(self.test, settings)]
        rows = self.frame if self.test is None else pd.concat(tables, ignore_index=True)
        ends = accumulate(map(len, tables))
        sums = [
            end - 1 for end, one in zip(ends, tables, strict=True) if ends_with_sums(one, settings.protected)
        ]
        if not sums or ROWS in rows:
            return rows, ()
        note = Note(Kind.LEFT_OUT, "Left out: the last row, which holds the sums of the others.")
        return rows.drop(rows.index[sums]), (note,)

    def _test_for(self, test: pd.DataFrame, settings: Settings) -> pd.DataFrame:
        optional = {*settings.drop, *test.columns}
        if settings.features is not None:
            optional |= set(self.frame) - {*settings.features, *settings.protected, *settings.role_columns}
        if lacking := [name for name in self.frame if name not in optional]:
            raise InputError(
                f"The test file lacks {listed(lacking)}. Give it the same columns as the main file."
            )
        return test[
            [name for name in test if name in self.frame or name in (settings.score, settings.prediction)]
        ]

    def columns_used(self, settings: Settings) -> set[str]:
        """Those that have a role, or that the audited model reads."""
        used = set(columns_named(settings, but=("features", "drop", "confirm", "types", "recode", "bins")))
        if self.model is not None and self.model.features:
            return used | set(map(column_finder(self.frame), self.model.features))
        if self.model is not None or settings.builtin is not None:
            return used | set(settings.features or set(self.frame) - {*settings.drop, *settings.withheld})
        return used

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
