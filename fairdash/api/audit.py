"""`fairdash.audit`."""

import os
import warnings
from numbers import Integral
from typing import Any, Final, Unpack

import pandas as pd

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.source import Source
from fairdash.api.options import Options, settings_of
from fairdash.data.column_names import with_column_names
from fairdash.errors import InputError, listed
from fairdash.metrics.audit import Audit
from fairdash.notes import Kind, Note
from fairdash.settings import Settings

_MAY_BE_VALUES: Final = ("score", "prediction")


def audit(frame: Any, **options: Unpack[Options]) -> Audit:
    """Measure each group's rates and the three criteria's gaps, with 95% intervals and verdicts.

    `protected` names one or more columns; several mean their intersection, and `bins={"age": [25, 40]}`
    cuts a numeric one into left-closed bands. `label` names the outcome column and `positive` the value
    that a high score predicts. Set `adverse` if a positive decision harms the person.

    Decisions come from `score` (positive when `score >= threshold`), `prediction` or `model`. With none of
    them a `builtin` model is trained on the `feature` columns and judged on held-out rows. `count` names a
    column of people per row, `weight` one of survey weights, and `person` one whose value is the same in all
    of a person's rows. `selected` names the values of `prediction` that select, where they differ from the
    outcome's. `one_hot={"race": ["black", "white"]}` joins 0/1 columns into one.

    `top` selects the best so many by score, with any tied, and within each value of the column `list`. With
    `lower_is_better` the lowest score comes first. Each group of such a ranking has an `exposure`.

    `by` repeats the audit for each value of these columns, and `period` for each "month", "quarter" or "year" of
    a date. `stage` names a funnel's yes/no columns in order; with no other source of decisions, passing them
    all is the decision. `.to_dict()` then has `segments` or `stages`, and `.breakdown.to_frame()` their rates.

    With `numeric=True`, score and label are amounts. Each group then has its mean prediction, mean residual and
    mean absolute error, and `tolerance` is in the amounts' units.

    `frame` may be a pandas, Polars, DuckDB or Spark frame. The last three are counted by their own engine.

    The result has `.to_dict()`, `.to_frame()` and `.at(threshold)`. Bad input raises `InputError`.
    """
    result = analysis_of(frame, **options).audit
    _ = result.breakdown  # Segments that cannot be made are refused now.
    return result


def analysis_of(frame: Any, base: Settings | None = None, /, **options: Unpack[Options]) -> Analysis:
    """The analysis of a pandas frame, or of the counts that another engine's frame gives.

    `base` supplies the settings that the options leave open.
    """
    for role in _MAY_BE_VALUES:
        if isinstance(options.get(role), Integral):
            options[role] = str(options[role])
    if not isinstance(frame, pd.DataFrame):
        return _analysis_in_engine(frame, base, options)
    frame = frame.rename(columns=str)
    if not frame.columns.is_unique:
        repeated = listed(frame.columns[frame.columns.duplicated()].unique())
        raise InputError(f"Several columns are named {repeated}. Give each column its own name.")
    notes: list[str] = []
    for role in _MAY_BE_VALUES:
        values = options.get(role)
        if values is not None and not isinstance(values, str):
            name = f"{role} (given)" if role in frame else role
            frame = frame.assign(**{name: _aligned(values, frame.index, role, notes)})
            options[role] = name  # type: ignore[literal-required]
    for note in notes:
        warnings.warn(str(note), stacklevel=3)
    model = model_of(options.get("model"))
    source = Source("Your data", frame.reset_index(drop=True), model=model, notes=tuple(notes))
    return analyse(source, with_column_names(settings_of(options, base), frame.columns))


def _analysis_in_engine(native: Any, base: Settings | None, options: Options) -> Analysis:
    import narwhals as nw

    from fairdash.data.engines import count_people

    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"The data is a {type(native).__name__}. Pass a pandas, Polars, DuckDB or Spark frame."
        )
    by_column = any(isinstance(options.get(role), str) for role in _MAY_BE_VALUES)
    if options.get("stage") and not options.get("stage_log"):
        by_column |= all(options.get(source) is None for source in (*_MAY_BE_VALUES, "model", "builtin"))
    if isinstance(frame, nw.DataFrame) and not by_column:
        # A model needs the rows, and these are in memory already.
        return analysis_of(frame.to_pandas(), base, **options)
    settings = settings_of(options, base) if by_column else Settings()
    settings = with_column_names(settings, frame.collect_schema().names())
    table, notes = count_people(frame, settings)
    return analyse(Source("Your data", table, notes=notes), settings)


def _aligned(values: Any, index: pd.Index, role: str, notes: list[str]) -> pd.Series:
    """Values from outside the frame, joined by index. Pairing by position could mismatch people unnoticed."""
    if isinstance(values, pd.Series) and values.index.equals(index):
        return values
    if not (isinstance(values, pd.Series) and values.index.is_unique and index.isin(values.index).all()):
        raise InputError(
            f"`{role}` must be a column's name, or a Series whose index has each of the frame's rows once. "
            f"If the values are in the frame's order, add them as a column: frame.assign({role}=values)."
        )
    if values.index.equals(pd.RangeIndex(len(index))):
        notes.append(
            Note(
                Kind.MISLEADING,
                f"`{role}` has the fresh index 0, 1, 2, … but the frame's index runs "
                f"{', '.join(map(str, index[:3]))}, …. They were joined by index, which gives people each "
                f"other's values if the Series is in the frame's order. In that case pass "
                f"frame.assign({role}=values.to_numpy()).",
            )
        )
    return values.reindex(index).set_axis(index)


def model_of(model: Any) -> Any:
    if model is None:
        return None
    from fairdash.models.loading import as_model, load_model

    return load_model(model) if isinstance(model, str | os.PathLike) else as_model(model)
