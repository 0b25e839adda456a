"""Python objects as models: estimators, boosters, torch modules and plain functions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fairdash.data.values import as_text
from fairdash.errors import InputError
from fairdash.models.base import Model
from fairdash.models.foreign import ForeignModel
from fairdash.models.loading import boosters, estimators, torch_files


def as_model(
    thing: Any, *, name: str | None = None, features: Sequence[str] = (), classes: Sequence[object] = ()
) -> Model:
    """`features` and `classes` name the inputs and outputs of a model that does not store those names."""
    if all(hasattr(thing, part) for part in ("name", "features", "classes", "predict_proba")):
        model = thing
    else:
        model = _wrap(thing, name or getattr(thing, "__name__", type(thing).__name__).strip("<>"))
    if isinstance(model, ForeignModel) and features and not model.features:
        if model.width not in (None, len(features)):
            raise InputError(
                f'The model "{model.name}" takes {model.width} columns, but {len(features)} features were '
                "named. Name exactly those it was fitted on, in that order."
            )
        model = replace(model, features=tuple(features))
    if isinstance(model, ForeignModel) and classes:
        model = replace(model, classes=tuple(map(as_text, classes)))
    return model


def _wrap(thing: Any, name: str) -> ForeignModel:
    # By module name, so that no heavy library is imported only to rule it out.
    libraries = {kind.__module__.partition(".")[0] for kind in type(thing).__mro__}
    if isinstance(thing, type):
        raise InputError(f'"{name}" is a class. Pass a fitted model.')
    if "xgboost" in libraries:
        return boosters.from_xgboost(thing, name)
    if "lightgbm" in libraries:
        return boosters.from_lightgbm(thing, name)
    if "torch" in libraries and callable(thing) and not hasattr(thing, "predict_proba"):
        return torch_files.from_module(thing, name)
    if any(hasattr(thing, method) for method in ("predict_proba", "decision_function", "predict")):
        return estimators.from_estimator(thing, name)
    if callable(thing):
        return ForeignModel(name=name, predict=thing)
    raise InputError(
        f'"{name}" holds a {type(thing).__name__}, not a model. Give a fitted model with predict_proba, a '
        "whole torch module (not only its weights), or a function from a table to scores."
    )
