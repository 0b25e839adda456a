"""XGBoost and LightGBM, from their own files or as objects."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.values import as_text, is_numeric
from fairdash.errors import InputError, missing_extra
from fairdash.models.foreign import ForeignModel, number_column
from fairdash.models.loading.skops_files import write_skops


def read_xgboost(content: bytes, name: str) -> ForeignModel:
    try:
        import xgboost
    except ImportError as error:
        raise missing_extra("xgboost", "An XGBoost model") from error
    return from_xgboost(xgboost.Booster(model_file=bytearray(content)), name)


def read_lightgbm(content: bytes, name: str) -> ForeignModel:
    try:
        import lightgbm
    except ImportError as error:
        raise missing_extra("lightgbm", "A LightGBM model") from error
    text = content.decode().replace("\r\n", "\n")
    if "\nend of trees" not in text:
        raise ValueError("the file is cut short")
    # Given the trees' sizes LightGBM parses them in threads, where any fault ends the whole process.
    lines = (line for line in text.split("\n") if not line.startswith("tree_sizes="))
    return from_lightgbm(lightgbm.Booster(model_str="\n".join(lines)), name)


def from_xgboost(model: Any, name: str) -> ForeignModel:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    learner = json.loads(booster.save_config())["learner"]
    objective = learner["objective"]["name"]
    count = 2 if objective.startswith("binary:") else int(learner["learner_model_param"]["num_class"])
    categories = {}
    if "c" in (booster.feature_types or ()):
        stored = (
            booster.get_categories(export_to_arrow=True).to_arrow()
            if hasattr(booster, "get_categories")
            else ()
        )
        categories = {column: tuple(values.to_pylist()) for column, values in stored if values is not None}
        if not categories:
            raise InputError(
                f'The model "{name}" has categorical columns but does not store their values. '
                "Fit and save it with XGBoost 3.1 or later."
            )
    margins = objective in ("multi:softmax", "binary:logitraw")
    return ForeignModel(
        name=name,
        predict=partial(_predict_xgboost, booster, categories, margins, getattr(model, "missing", np.nan)),
        features=tuple(booster.feature_names or ()),
        classes=_classes(model, count),
        positional=True,
        width=booster.num_features(),
        categories=categories,
        logits=margins,
        # A booster's own file lacks the settings of the estimator around it, such as its mark for missing.
        file=partial(booster.save_raw, "ubj") if model is booster else partial(write_skops, model),
    )


def _predict_xgboost(
    booster: Any,
    categories: Mapping[str, Sequence[object]],
    margins: bool,
    missing: float,
    frame: pd.DataFrame,
) -> np.ndarray:
    import xgboost

    data = xgboost.DMatrix(_typed(frame, categories), missing=missing, enable_categorical=True)
    # After early stopping the file still holds the later trees, which XGBClassifier does not use.
    trees = int(booster.attr("best_iteration") or -1) + 1
    named = booster.feature_names is not None
    return booster.predict(data, output_margin=margins, iteration_range=(0, trees), validate_features=named)


def from_lightgbm(model: Any, name: str) -> ForeignModel:
    booster = getattr(model, "booster_", model)
    description = booster.dump_model(num_iteration=1)
    binary = description.get("objective", "").startswith(("binary", "cross_entropy"))
    names = tuple(booster.feature_name())
    declared = booster.params.get("categorical_feature") or booster.params.get("categorical_column") or ()
    positions = sorted(position for position in declared if isinstance(position, int))
    stored = booster.pandas_categorical or []
    certain = len(positions) == len(stored)
    return ForeignModel(
        name=name,
        predict=partial(_predict_lightgbm, booster, positions),
        features=() if names[0] == "Column_0" else names,
        classes=_classes(model, 2 if binary else description["num_class"]),
        positional=True,
        width=len(names),
        categories={names[at]: tuple(values) for at, values in zip(positions, stored, strict=True)}
        if certain
        else {},
        file=partial(_lightgbm_file, booster),
    )


def _lightgbm_file(booster: Any) -> bytes:
    return booster.model_to_string().encode()


def _predict_lightgbm(booster: Any, declared: list[int], frame: pd.DataFrame) -> np.ndarray:
    stored = booster.pandas_categorical or []
    # LightGBM stores the values of each categorical column, but not which columns the ordered ones were.
    text = [
        at for at, (_, values) in enumerate(frame.items()) if not is_numeric(values) and values.dtype != bool
    ]
    positions = next(
        (at for at in (declared, sorted({*declared, *text}), text) if len(at) == len(stored)), []
    )
    categories = {frame.columns[at]: values for at, values in zip(positions, stored, strict=False)}
    output = booster.predict(_typed(frame, categories))
    # One-against-all chances need not add up to 1.
    return output / output.sum(axis=1, keepdims=True) if output.ndim == 2 else output


def _typed(frame: pd.DataFrame, categories: Mapping[str, Sequence[object]]) -> pd.DataFrame:
    def typed(name: str, values: pd.Series) -> Any:
        if name not in categories:
            return number_column(values).to_numpy()
        known = pd.Index(categories[name])
        return pd.Categorical.from_codes(known.get_indexer(values), known)

    return pd.DataFrame({name: typed(name, values) for name, values in frame.items()})


def _classes(model: Any, count: int) -> tuple[str, ...]:
    return tuple(map(as_text, getattr(model, "classes_", range(count if count > 1 else 0))))
