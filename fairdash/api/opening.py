"""From a frame and keyword arguments to an analysis."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any, Final, TypeAlias

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved
from fairdash.analysis.setup.overrides import SOURCES, with_overrides
from fairdash.analysis.source import Source
from fairdash.api.signatures import KEYWORDS
from fairdash.errors import InputError
from fairdash.files import read_bytes
from fairdash.prose import listed
from fairdash.settings import Settings

_MAY_BE_VALUES: Final = ("score", "prediction")


Adjustment: TypeAlias = Callable[[Settings], Settings]
"""What a command adds to the settings that the options give."""


@dataclass(frozen=True)
class Opening:
    """A source, what was stated of it, and how to `open` it under those settings or answered ones."""

    source: Source
    stated: Settings
    open: Callable[..., Analysis]


def saved_in(config: str | os.PathLike[str] | None, options: dict[str, Any]) -> Saved:
    """The saved analysis, without its model if the options name other scores."""
    saved = Saved(settings=Settings()) if config is None else Saved.from_json(read_bytes(config))
    given = {name for name in SOURCES if options.get(name) is not None}
    # Beside a candidate's model, a built-in one only says what that was compared with.
    own = {"model", "builtin"} if saved.retrained and "model" in given else {"model"}
    return replace(saved, model=None, retrained=False, baseline=None) if given - own else saved


def apply_overrides(
    saved: Saved, options: dict[str, Any], adjust: Adjustment | None, *, resume: bool
) -> tuple[Saved, Settings]:
    """Lay explicit options over a saved analysis. Returns what is left of it, and its settings.

    The dashboard will `resume` whatever was being tried. Everything else is about the system in use.
    """
    if not resume:
        saved = saved.in_use(model_given=options.get("model") is not None)
    if options.get("threshold") is not None and saved.settings.top is not None:
        saved = replace(saved, settings=replace(saved.settings, top=None), tried=None, baseline=None)
    # A candidate's model is judged beside the saved source of decisions, and does not replace it.
    settings = with_overrides(saved.settings, options | {"model": None} if saved.retrained else options)
    if options.get("threshold") is not None and settings.threshold is not None:
        saved = saved.at_threshold(settings.threshold)
        settings = replace(settings, threshold=saved.settings.threshold)
    if options.get("top") is not None:
        saved = replace(saved, tried=None, baseline=None)
    if options.get("reference") is not None:
        # It is then stated afresh and must exist, even if the saved one has the same name.
        saved = replace(saved, settings=replace(saved.settings, reference=None))
    return saved, adjust(settings) if adjust else settings


def require_rows(what: str, frame: Any) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{what} reads the rows, so it needs pandas frames. Convert them first.")


def analysis_of(frame: Any, adjust: Adjustment | None = None, /, **options: Any) -> Analysis:
    """The analysis of a pandas frame, or of the counts that another engine's frame gives."""
    opening = opening_of(frame, adjust, options)
    return opening.open(opening.stated)


def opening_of(
    frame: Any, adjust: Adjustment | None, options: dict[str, Any], *, resume: bool = False
) -> Opening:
    if unknown := options.keys() - KEYWORDS:
        raise TypeError(f"Unknown argument {listed(unknown)}. Use {listed(KEYWORDS, limit=len(KEYWORDS))}.")
    for role in _MAY_BE_VALUES:
        if isinstance(options.get(role), Integral):
            options[role] = str(options[role])
    test, config = options.pop("test", None), options.pop("config", None)
    if test is not None:
        for table in (frame, test):
            require_rows("Judging on a test table", table)
        test = _named(test).reset_index(drop=True)
    if not isinstance(frame, pd.DataFrame):
        return _opening_in_engine(frame, adjust, config, options, resume=resume)
    frame = _named(frame)
    for role in _MAY_BE_VALUES:
        values = options.get(role)
        if values is not None and not isinstance(values, str):
            name = f"{role} (given)" if role in frame else role
            frame = frame.assign(**{name: _aligned(values, frame.index, role)})
            options[role] = name
    source = Source("Your data", frame.reset_index(drop=True), test, model_of(options.get("model")))
    saved, settings = apply_overrides(saved_in(config, options), options, adjust, resume=resume)
    return Opening(source, settings, partial(saved.open, source))


def _named(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.rename(columns=str)
    if not frame.columns.is_unique:
        repeated = listed(frame.columns[frame.columns.duplicated()].unique())
        raise InputError(f"Several columns are named {repeated}. Give each column its own name.")
    return frame


def _opening_in_engine(
    native: Any,
    adjust: Adjustment | None,
    config: str | os.PathLike[str] | None,
    options: dict[str, Any],
    *,
    resume: bool,
) -> Opening:
    import narwhals as nw

    from fairdash.analysis.setup.counting import counted_source

    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"The data is a {type(native).__name__}. Pass a pandas, Polars, DuckDB or Spark frame."
        )
    saved = saved_in(config, options)
    sources = {name: options[name] for name in SOURCES if options.get(name) is not None}
    if sources:
        by_column = any(isinstance(sources.get(role), str) for role in (*_MAY_BE_VALUES, "selected_count"))
    else:
        stages = options.get("stage") and not options.get("stage_log")
        by_column = bool(stages or saved.settings.score or saved.settings.prediction)
    if isinstance(frame, nw.DataFrame) and not by_column:
        # A model needs the rows, and these are in memory already.
        return opening_of(frame.to_pandas(), adjust, options | {"config": config}, resume=resume)
    saved, settings = (
        apply_overrides(saved, options, adjust, resume=resume) if by_column else (saved, Settings())
    )
    source, settings = counted_source("Your data", frame, settings, saved.thresholds)
    return Opening(source, settings, partial(saved.open, source))


def _aligned(values: Any, index: pd.Index, role: str) -> pd.Series:
    """Values from outside the frame, joined by index. Pairing by position could mismatch people unnoticed."""
    if isinstance(values, pd.Series) and values.index.equals(index):
        return values
    if not (isinstance(values, pd.Series) and values.index.is_unique and index.isin(values.index).all()):
        raise InputError(
            f"`{role}` must be a column's name, or a Series whose index has each of the frame's rows once. "
            f"If the values are in the frame's order, add them as a column: frame.assign({role}=values)."
        )
    if values.index.equals(pd.RangeIndex(len(index))):
        raise InputError(
            f"`{role}` has the fresh index 0, 1, 2, … but the frame's index runs {', '.join(map(str, index[:3]))}, …. "
            f"If the values are in the frame's order, pass frame.assign({role}=values.to_numpy()). If they go by "
            "index, pass values.reindex(frame.index)."
        )
    return values.reindex(index).set_axis(index)


def model_of(model: Any) -> Any:
    if model is None:
        return None
    from fairdash.storage.models import given_model

    return given_model(model)
