"""An unfitted copy of a loaded scikit-learn, XGBoost or LightGBM model, to fit on an outcome of 0 or 1."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from fairdash.data.values import as_text
from fairdash.errors import InputError

# A file's other settings can name files and machines, so only these are taken over.
_LIGHTGBM_SETTINGS = (
    "learning_rate num_leaves max_depth min_data_in_leaf min_sum_hessian_in_leaf min_gain_to_split lambda_l1 "
    "lambda_l2 feature_fraction bagging_fraction bagging_freq max_bin is_unbalance scale_pos_weight "
    "monotone_constraints min_child_samples min_child_weight min_split_gain reg_alpha reg_lambda "
    "colsample_bytree subsample subsample_freq"
)


def unfitted(original: Any, positive: tuple[str, ...], seed: int) -> Any:
    """`positive` names the original's classes that become 1."""
    from sklearn.base import clone, is_classifier

    original = getattr(original, "best_estimator_", original)
    if type(original).__name__ == "Booster":
        return (_from_lightgbm if _library(original) == "lightgbm" else _from_xgboost)(original, seed)
    if not hasattr(original, "__sklearn_tags__") or not is_classifier(original):
        raise InputError("it is not a scikit-learn classifier")
    estimator = clone(original)
    changes: dict[str, Any] = {}
    for path, value in estimator.get_params().items():
        name = path.rpartition("__")[2]
        if name == "class_weight" and isinstance(value, Mapping):
            changes[path] = {int(as_text(key) in positive): weight for key, weight in value.items()}
        elif name == "random_state" and value is None:
            changes[path] = seed
        elif name in ("memory", "early_stopping_rounds", "callbacks"):
            changes[path] = None
        elif name == "n_jobs" and value is not None:
            changes[path] = 1
        elif name in ("verbose", "verbosity") and value:
            changes[path] = type(value)(0)
    estimator.set_params(**changes)
    if (stopped := getattr(last_step(original), "best_iteration", None)) is not None:
        last_step(estimator).set_params(n_estimators=stopped + 1)
    if _library(last_step(estimator)) == "lightgbm":
        last_step(estimator).set_params(verbose=-1)
    return estimator


def last_step(estimator: Any) -> Any:
    return last_step(estimator.steps[-1][1]) if hasattr(estimator, "steps") else estimator


def takes_categories(estimator: Any) -> bool:
    """Whether text must reach it as pandas categories."""
    return _library(estimator) in ("xgboost", "lightgbm") or hasattr(estimator, "categorical_features")


def weight_argument(estimator: Any) -> str | None:
    """The argument of `fit` that takes the rows' weights, if there is one."""
    from sklearn.utils.validation import has_fit_parameter

    if hasattr(estimator, "steps"):
        name, step = estimator.steps[-1]
        return (inner := weight_argument(step)) and f"{name}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def regularized(estimator: Any, level: int) -> dict[str, Any]:
    """The settings that make it simpler, by a little at level 1 and a lot at 2. Empty if it has none."""
    changes = {}
    for path, value in estimator.get_params().items():
        name = path.rpartition("__")[2]
        if name == "max_depth":
            depth = value if value and value > 0 else 8
            changes[path] = max(depth // (2 * level), 1)
        elif name in ("C", "alpha", "var_smoothing") and isinstance(value, int | float):
            changes[path] = min(value, 1) / 30**level if name == "C" else value * 30**level
        elif name == "n_neighbors":
            changes[path] = value * 3**level
    return changes


def _library(estimator: Any) -> str:
    return type(estimator).__module__.partition(".")[0]


def _from_lightgbm(booster: Any, seed: int) -> Any:
    from lightgbm import LGBMClassifier

    if not booster.dump_model(num_iteration=1).get("objective", "").startswith(("binary", "cross", "multi")):
        raise InputError("it is not a classifier")
    settings = {name: booster.params[name] for name in _LIGHTGBM_SETTINGS.split() if name in booster.params}
    rounds = booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration()
    return LGBMClassifier(n_estimators=rounds, random_state=seed, n_jobs=1, verbose=-1, **settings)


def _from_xgboost(booster: Any, seed: int) -> Any:
    """XGBoost's files keep no training settings, so the main ones are read off the trees."""
    from xgboost import XGBClassifier

    learner = json.loads(booster.save_raw("json"))["learner"]
    objective, trees = learner["objective"], learner["gradient_booster"].get("model", {}).get("trees")
    if not objective["name"].startswith(("binary:", "multi:")) or not trees:
        raise InputError("it is not a classifier made of trees")
    return XGBClassifier(
        n_estimators=int(booster.attr("best_iteration") or booster.num_boosted_rounds() - 1) + 1,
        max_depth=max(max(map(_depth, trees[:20])), 1),
        learning_rate=_learning_rate(trees[:20]),
        scale_pos_weight=float(objective.get("reg_loss_param", {}).get("scale_pos_weight", 1)),
        enable_categorical=True,
        random_state=seed,
        n_jobs=1,
    )


def _depth(tree: dict[str, Any]) -> int:
    depths = [0]
    for node, parent in enumerate(tree["parents"][1:], 1):
        depths.append(depths[parent] + 1 if 0 <= parent < node else 0)
    return max(depths)


def _learning_rate(trees: list[dict[str, Any]]) -> float:
    """A root's weight is stored unscaled and the leaves' scaled, and both follow from the same gradients."""
    rates = []
    for tree in trees:
        leaves = np.array(tree["left_children"]) < 0
        values, hessians = np.array(tree["split_conditions"]), np.array(tree["sum_hessian"]) + 1
        if not leaves[0] and tree["base_weights"][0]:
            rates.append(values[leaves] @ hessians[leaves] / (tree["base_weights"][0] * hessians[0]))
    rate = float(np.median(rates)) if rates else 0
    return round(rate, 4) if 0.001 <= rate <= 1 else 0.3
