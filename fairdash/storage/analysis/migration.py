"""Older versions of a saved analysis, as today's. All is plain data, and a fault is left for the schema to name."""

from collections.abc import Callable
from typing import Any

from fairdash.storage.envelope import Content

_RENAMED = {
    "controls": "control",
    "features": "feature",
    "filters": "where",
    "list_by": "list",
    "merges": "recode",
    "seen_in_training": "seen",
    "stages": "stage",
    "strata": "within",
}
_DEFAULTS_OF_2: Content = {
    **{name: [] for name in ("protected", "filters", "focus", "controls", "by", "stages", "passed")},
    **{name: [] for name in ("positive", "selected", "drop")},
    **{name: {} for name in ("bins", "merges", "subgroups", "one_hot")},
    "numeric": False,
    "adverse": False,
    "lower_is_better": False,
    "builtin": "boosting",
    "costs": {
        "true_positive_value": 0.0,
        "true_negative_value": 0.0,
        "false_positive_cost": 1.0,
        "false_negative_cost": 1.0,
        "capacity": None,
    },
    "limits": {"max_gap": None, "ratio_gap": None, "floor": 0.0, "randomize": False},
    "tolerance": 0.05,
    "min_ratio": 0.8,
    "holdout": 0.3,
    "policy_holdout": 0.5,
    "seed": 0,
}
"""Those of versions 1 and 2 that were not null."""


def migrate(content: Content, version: int) -> Content:
    if not isinstance(content.get("settings"), dict):
        return content
    if version < 2:
        content = _to_version_2(content)
    return _to_version_3(content)


def _to_version_2(content: Content) -> Content:
    """In version 1 a retrained model stood in for the user's, and every threshold was for its scores."""
    if not (content.get("retrained") and content.get("model")):
        return content
    settings = content["settings"]
    network = {"model": content["model"], "trained_on": {"split": "model", "digest": ""}}

    def for_network(candidate: Any) -> Any:
        return candidate | network if isinstance(candidate, dict) else candidate

    policy = settings.get("policy") or {"name": content["model"], "threshold": settings.get("threshold")}
    return content | {
        "settings": settings | {"threshold": None, "policy": for_network(policy)},
        "scenarios": _each(for_network, content.get("scenarios", {})),
    }


def _to_version_3(content: Content) -> Content:
    content = dict(content)
    settings = renamed_settings(_stated(content.pop("settings"), on_demo=bool(content.get("demo"))))
    if isinstance(content.get("searches"), list):
        content["searches"] = [_search(search) for search in content["searches"]]
    return {
        "tried": settings.pop("tried", None),
        "baseline": _candidate(content.pop("baseline", None)),
        "pinned": _each(_candidate, content.pop("scenarios", {})),
        "settings": settings,
    } | content


def _stated(settings: Content, *, on_demo: bool) -> Content:
    """Version 2 stored every default, so a value equal to one says nothing of what the user meant."""
    stated = {
        name: value
        for name, value in settings.items()
        if name not in _DEFAULTS_OF_2 or value != _DEFAULTS_OF_2[name]
    }
    # A demo's model was chosen by whoever made the demo.
    if on_demo and "builtin" in settings and not (settings.get("score") or settings.get("prediction")):
        stated["builtin"] = settings["builtin"]
    return stated


def renamed_settings(settings: Content) -> Content:
    """Settings of version 1 or 2 under today's names, with their `policy` as `tried`. Today's stay as they are."""
    renamed = {_RENAMED.get(name, name): value for name, value in settings.items()}
    if isinstance(settings.get("strata"), str):
        renamed["within"] = [settings["strata"]]
    if isinstance(reading := settings.get("reading"), dict):
        renamed["reading"] = {"id" if name == "join_on" else name: value for name, value in reading.items()}
    if "policy" in renamed:
        renamed["tried"] = _candidate(renamed.pop("policy"))
    return renamed


def _candidate(candidate: Any) -> Any:
    if not isinstance(candidate, dict):
        return candidate
    candidate = dict(candidate)
    # Version 1 says that thresholds were fitted, but not on whom.
    if candidate.pop("fitted", False) and not (candidate.get("by_hand") or candidate.get("tuned_on")):
        candidate["tuned_on"] = {"split": "thresholds", "digest": ""}
    if isinstance(candidate.get("rules"), list):
        candidate["rules"] = [_rule(rule) for rule in candidate["rules"]]
    return candidate


def _search(search: Any) -> Any:
    match search:
        case {"goal": {"criterion": criterion, **goal}}:
            return search | {"goal": {"aim": criterion, **goal}}
    return search


def _rule(pair: Any) -> Any:
    match pair:
        case [group, dict(rule)]:
            return {"group": group, **rule}
    return pair


def _each(change: Callable[[Any], Any], named: Any) -> Any:
    return {name: change(one) for name, one in named.items()} if isinstance(named, dict) else named
