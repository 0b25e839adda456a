"""XGBoost and LightGBM, from their own files or as objects."""

import json
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from fairdash.data.values import as_text
from fairdash.errors import InputError, missing_extra
from fairdash.models.foreign import Categories, ForeignModel, number_column
from fairdash.models.loading.booster_categories import lightgbm_categories, xgboost_categories
from fairdash.models.loading.skops_files import write_skops


def read_xgboost(content: bytes, name: str) -> ForeignModel:
    try:
        import xgboost
    except ImportError as error:
        raise missing_extra("xgboost", "An XGBoost model") from error
    return _from_xgboost(xgboost.Booster(model_file=bytearray(content)), name)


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
    """An object, which scores as its own `predict` does."""
    if not hasattr(model, "get_booster") and model.attr("best_iteration") is not None:
        # A Booster uses every tree, even after early stopping. Without the mark, so does any file made of it.
        model = model.copy()
        model.set_attr(best_iteration=None)
    return _from_xgboost(model, name)


def _from_xgboost(model: Any, name: str) -> ForeignModel:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    learner = json.loads(booster.save_config())["learner"]
    objective = learner["objective"]["name"]
    count = 2 if objective.startswith("binary:") else int(learner["learner_model_param"]["num_class"])
    categories: Categories = {}
    margins = objective in ("multi:softmax", "binary:logitraw")
    # XGBClassifier compares even raw log-odds with 0.5.
    threshold = float(expit(0.5)) if objective == "binary:logitraw" else None
    return ForeignModel(
        name=name,
        predict=partial(_predict_xgboost, booster, categories, margins, getattr(model, "missing", np.nan)),
        features=tuple(booster.feature_names or ()),
        classes=_classes(model, count),
        positional=True,
        width=booster.num_features(),
        categories=categories,
        find_categories=partial(xgboost_categories, _stored_categories(booster, name)),
        logits=margins,
        decide=_likeliest if count > 1 else None,
        threshold=threshold,
        original=model,
        # A booster's own file lacks the settings of the estimator around it, such as its mark for missing.
        file=partial(booster.save_raw, "ubj") if model is booster else partial(write_skops, model),
    )


def _stored_categories(booster: Any, name: str) -> dict[int, dict[str, Any]]:
    places = [place for place, kind in enumerate(booster.feature_types or ()) if kind == "c"]
    if not places:
        return {}
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    records = trees.get("gbtree", trees)["model"].get("cats", {}).get("enc")
    if not records:
        raise InputError(
            f'The model "{name}" has categorical columns but does not store their values. '
            "Fit and save it with XGBoost 3.1 or later."
        )
    return {place: records[place] for place in places}


def _predict_xgboost(
    booster: Any, categories: Categories, margins: bool, missing: float, frame: pd.DataFrame
) -> np.ndarray:
    import xgboost

    data = xgboost.DMatrix(
        _coded(frame, categories),
        missing=missing,
        feature_types=booster.feature_types,
        enable_categorical=True,
    )
    # After early stopping the file still holds the later trees, which XGBClassifier does not use.
    trees = int(booster.attr("best_iteration") or -1) + 1
    return booster.predict(data, output_margin=margins, iteration_range=(0, trees), validate_features=False)


def from_lightgbm(model: Any, name: str) -> ForeignModel:
    booster = getattr(model, "booster_", model)
    description = booster.dump_model(num_iteration=1)
    binary = description.get("objective", "").startswith(("binary", "cross_entropy"))
    names = tuple(booster.feature_name())
    declared = booster.params.get("categorical_feature") or booster.params.get("categorical_column") or ()
    # A column that never varied has no record.
    records = [description["feature_infos"].get(column, {}) for column in names]
    classes = _classes(model, 2 if binary else description["num_class"])
    categories: Categories = {}
    return ForeignModel(
        name=name,
        predict=partial(_predict_lightgbm, booster, categories),
        features=() if names[0] == "Column_0" else names,
        classes=classes,
        positional=True,
        width=len(names),
        categories=categories,
        find_categories=partial(
            lightgbm_categories,
            booster.pandas_categorical or [],
            sorted(place for place in declared if isinstance(place, int)),
            [(record.get("min_value", 0), record.get("max_value", 0)) for record in records],
        ),
        decide=_likeliest if classes else None,
        original=model,
        file=partial(_lightgbm_file, booster),
    )


def _lightgbm_file(booster: Any) -> bytes:
    return booster.model_to_string().encode()


def _predict_lightgbm(booster: Any, categories: Categories, frame: pd.DataFrame) -> np.ndarray:
    output = booster.predict(_coded(frame, categories))
    # One-against-all chances need not add up to 1.
    return output / output.sum(axis=1, keepdims=True) if output.ndim == 2 else output


def _likeliest(frame: pd.DataFrame, output: np.ndarray) -> np.ndarray:
    """As both libraries' classifiers decide: a tie goes to the first class."""
    return (output[:, 0] > 0.5).astype(int) if output.shape[1] == 1 else output.argmax(axis=1)


def _coded(frame: pd.DataFrame, categories: Categories) -> np.ndarray:
    """Each category as its position, which is what the trees were fitted on. Any other is missing."""

    def coded(place: int, values: pd.Series) -> pd.Series:
        if place not in categories:
            return number_column(values)
        codes = {value: code for code, value in enumerate(categories[place]) if value is not None}
        return values.astype(object).map(codes).astype("float64")

    return np.column_stack([coded(place, values) for place, (_, values) in enumerate(frame.items())])


def _classes(model: Any, count: int) -> tuple[str, ...]:
    return tuple(map(as_text, getattr(model, "classes_", range(count if count > 1 else 0))))
