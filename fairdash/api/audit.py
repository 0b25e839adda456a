"""`fairdash.audit`."""

import os
from typing import Any, Unpack

import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.api.options import Options, settings_of
from fairdash.errors import InputError, listed
from fairdash.metrics.audit import Audit


def audit(frame: Any, **options: Unpack[Options]) -> Audit:
    """Measure each group's rates and the three criteria's gaps, with 95% intervals and verdicts.

    `protected` names one or more columns; several mean their intersection, and `bins={"age": [25, 40]}`
    cuts a numeric one into left-closed bands. `label` names the outcome column and `positive` the value
    that a high score predicts. Set `adverse` if a positive decision harms the person.

    Decisions come from `score` (positive when `score >= threshold`), `prediction` or `model`. With none of
    them a `builtin` model is trained on the `feature` columns and judged on held-out rows. `count` names a
    column of people per row, and `weight` one of survey weights.

    The result has `.to_dict()`, `.to_frame()` and `.at(threshold)`. Bad input raises `InputError`.
    """
    return analysis_of(frame, **options).audit


def analysis_of(frame: Any, **options: Unpack[Options]) -> Analysis:
    """The analysis of a pandas frame."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"The data is a {type(frame).__name__}. Pass a DataFrame.")
    frame = frame.rename(columns=str)
    if not frame.columns.is_unique:
        repeated = listed(frame.columns[frame.columns.duplicated()].unique())
        raise InputError(f"Several columns are named {repeated}. Give each column its own name.")
    for role in ("score", "prediction"):
        values = options.get(role)
        if values is not None and not isinstance(values, str):
            name = f"{role} (given)" if role in frame else role
            frame = frame.assign(**{name: _aligned(values, frame.index, role)})
            options[role] = name
    source = Source("Your data", frame.reset_index(drop=True), model=_as_model(options.get("model")))
    return analyse(source, settings_of(options))


def _aligned(values: Any, index: pd.Index, role: str) -> pd.Series:
    """Values from outside the frame, joined by index. Pairing by position could mismatch people unnoticed."""
    if isinstance(values, pd.Series) and values.index.equals(index):
        return values
    if not (isinstance(values, pd.Series) and values.index.is_unique and index.isin(values.index).all()):
        raise InputError(
            f"`{role}` must be a column's name, or a Series whose index has each of the frame's rows once. "
            f"If the values are in the frame's order, add them as a column: frame.assign({role}=values)."
        )
    return values.reindex(index).set_axis(index)


def _as_model(model: Any) -> Any:
    if model is None:
        return None
    from fairdash.models.loading import as_model, load_model

    return load_model(model) if isinstance(model, str | os.PathLike) else as_model(model)
