"""The rows of a paired test: which case each is a version of, and which name stood for its group."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.values import categorize, column, numbered, refuse_rows
from fairdash.settings import Settings


@dataclass(frozen=True, eq=False)
class Cases:
    """Rows with the same number in `ids` are one case. Any names are `signal_names[signals[row]]`."""

    ids: np.ndarray
    signals: np.ndarray | None = None
    signal_names: tuple[str, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame, settings: Settings) -> "Cases | None":
        if settings.pair is None:
            return None
        ids = numbered(column(frame, settings.pair, "pair"), "case")
        if settings.signal is None:
            return cls(ids)
        written = column(frame, settings.signal, "signal")
        names = categorize(written)
        rule = "Every row must have the name that stood for its group"
        refuse_rows(written, names.codes < 0, rule, "Fill it in, or remove that row.")
        return cls(ids, names.codes, names.names)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.ids)))

    def take(self, rows: np.ndarray) -> "Cases":
        return replace(self, ids=self.ids[rows], signals=None if self.signals is None else self.signals[rows])
