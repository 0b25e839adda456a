"""`fairdash.audit`."""

import os
from typing import Any, Unpack

import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.api.options import Options, settings_of
from fairdash.errors import InputError, listed
from fairdash.metrics.audit import Audit
from fairdash.settings import Settings


def audit(frame: Any, **options: Unpack[Options]) -> Audit:
    """Measure each group's rates and the three criteria's gaps, with 95% intervals and verdicts.

    `protected` names one or more columns; several mean their intersection, and `bins={"age": [25, 40]}`
    cuts a numeric one into left-closed bands. `label` names the outcome column and `positive` the value
    that a high score predicts. Set `adverse` if a positive decision harms the person.

    Decisions come from `score` (positive when `score >= threshold`), `prediction` or `model`. With none of
    them a `builtin` model is trained on the `feature` columns and judged on held-out rows. `count` names a
    column of people per row, and `weight` one of survey weights.

    `frame` may be a pandas, Polars, DuckDB or Spark frame. The last three are counted by their own engine.

    The result has `.to_dict()`, `.to_frame()` and `.at(threshold)`. Bad input raises `InputError`.
    """
    return analysis_of(frame, **options).audit


def analysis_of(frame: Any, base: Settings | None = None, /, **options: Unpack[Options]) -> Analysis:
    """The analysis of a pandas frame, or of the counts that another engine's frame gives.

    `base` supplies the settings that the options leave open.
    """
    if not isinstance(frame, pd.DataFrame):
        return _analysis_in_engine(frame, base, options)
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
    return analyse(source, settings_of(options, base))


def _analysis_in_engine(native: Any, base: Settings | None, options: Options) -> Analysis:
    import narwhals as nw

    from fairdash.data.engines import count_people

    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"The data is a {type(native).__name__}. Pass a pandas, Polars, DuckDB or Spark frame."
        )
    by_column = any(isinstance(options.get(role), str) for role in ("score", "prediction"))
    if isinstance(frame, nw.DataFrame) and not by_column:
        # A model needs the rows, and these are in memory already.
        return analysis_of(frame.to_pandas(), base, **options)
    settings = settings_of(options, base) if by_column else Settings()
    table, notes = count_people(frame, settings)
    return analyse(Source("Your data", table, notes=notes), settings)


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
