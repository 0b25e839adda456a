"""The quick sample."""

import numpy as np
import pandas as pd


def stratified(table: pd.DataFrame, strata: list[str], *, limit: int | None, seed: int) -> pd.DataFrame:
    """`limit` rows in their original order, each stratum within one row of its fair share.

    Every row has the same chance, so a plain average over the sample estimates the full run's.
    Only the first of `strata` is balanced over the whole sample, and each later one within those before it.
    """
    if limit is None or limit >= len(table):
        return table
    random = np.random.default_rng(seed)
    lined_up = table.iloc[random.permutation(len(table))].sort_values(strata, kind="stable")
    picks = ((np.arange(limit) + random.random()) * len(table) / limit).astype(int)
    return lined_up.iloc[picks].sort_index()
