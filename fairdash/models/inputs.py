"""Handing a model the columns it was fitted on, under its names and in its spellings."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.data.values import fold, fold_outcome
from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.models.foreign import ForeignModel, lacks_names
from fairdash.notes import Kind, Note
from fairdash.prose import counted, listed

# pandas reads these as missing, so a model fitted on its output has never seen them as values.
_LOST_IN_TRAINING = frozenset({"na", "n/a", "nan", "none", "null"})


def model_input(model: Model, frame: pd.DataFrame, features: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
    """The model's columns, and notes. `features` serves a model that does not know its columns' names."""
    notes: list[str] = []
    wanted = model.features or tuple(features)
    if lacks_names(model) and (not features or model.width not in (None, len(features))):
        takes = counted(model.width, "column") if model.width else "columns"
        raise InputError(
            f'The model "{model.name}" takes {takes} but does not store their names. Choose exactly those as the '
            "features, in the order it was fitted on.",
            option="feature",
        )
    if not wanted:
        return frame, notes
    table = frame[match_columns(wanted, list(frame.columns), model.name)].set_axis(list(wanted), axis=1)
    if isinstance(model, ForeignModel):
        if model.find_categories is not None:
            model.find_categories(model.categories, table)
        for place, name in enumerate(wanted):
            if categories := model.categories.get(name) or model.categories.get(place):
                table[name] = _respelled(table[name], categories, notes)
    return table, notes


def match_columns(wanted: Sequence[str], columns: Sequence[str], model_name: str) -> list[str]:
    """The column for each name. LightGBM and ONNX rewrite punctuation in names, so a near match counts."""
    exact = set(columns)
    near: dict[str, list[str]] = {}
    for column in columns:
        near.setdefault(_letters(column), []).append(column)
    found = {name: [name] if name in exact else near.get(_letters(name), []) for name in wanted}
    if missing := [name for name, matches in found.items() if len(matches) != 1]:
        encoded = any(name.startswith(f"{column}_") for name in missing for column in columns)
        remedy = (
            "It seems to be fitted on encoded columns: save it as a pipeline that includes the encoding."
            if encoded
            else "Add or rename the column, or choose the table that the model was made for."
        )
        raise InputError(
            f'The model "{model_name}" needs {listed(missing)}, which the table lacks. '
            f"The table has {listed(columns, limit=20)}. {remedy}"
        )
    return [found[name][0] for name in wanted]


def _letters(name: str) -> str:
    return re.sub(r"\W", "_", fold(name))


def _respelled(values: pd.Series, categories: tuple[object, ...], notes: list[str]) -> pd.Series:
    """A model fitted on " Private" would score "Private" as a value it has never seen, without a word."""
    known = {category: category for category in categories if not pd.isna(category)}
    folded = {_plain(category): category for category in known}
    # To an encoder None and NaN are two categories, and it knows only the one that it met.
    missing = next((category for category in categories if pd.isna(category)), np.nan)
    codes, distinct = pd.factorize(values)
    spelled, unseen = [], []
    for code, value in enumerate(distinct):
        match = known.get(value, folded.get(_plain(value)))
        if match is None and fold(value) in _LOST_IN_TRAINING:
            match = missing
        elif match is None:
            match = value
            unseen.append(code)
        spelled.append(match)
    if unseen:
        notes.append(
            Note(
                Kind.UNCERTAIN,
                f'The model was not fitted on {listed(distinct[unseen], limit=4)} in "{values.name}" '
                f"({counted(np.isin(codes, unseen).sum(), 'row')}).",
            )
        )
    spelled += [missing] if (codes < 0).any() else []
    # Left to pandas, a text column of nothing but missing values would become numbers.
    choices = pd.Series(spelled, dtype=object if missing is None or pd.isna(spelled).all() else None)
    return choices.take(codes).set_axis(values.index)


def _plain(value: object) -> str:
    """Also without leading zeros, which pandas drops from a postcode."""
    return re.sub(r"^0+(?=\d+$)", "", fold_outcome(value))
