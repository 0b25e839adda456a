"""What every report says about where it came from, so that a colleague can reproduce it."""

import json
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.reports.blocks import Facts
from fairdash.reports.documents.document import Document
from fairdash.storage.settings import StoredSettings

_OF_PEOPLE = (
    *("protected", "bins", "one_hot", "age_at", "subgroups", "count", "weight", "person", "where", "focus"),
    *("recode", "type", "reading"),
)
_OF_RESULTS = ("score", "prediction", "selected", "selected_count", "positive", "lower_is_better", "adverse")
_OF_TABLES = ("min_ratio", "min_group", "min_cell", "seed", "scoring_rate", "exclude_small")
_OF_TRAINING = ("builtin", "label", "label_cut", "feature", "drop", "holdout")


def own_settings(analysis: Analysis, *more: str, uses_rule: bool) -> frozenset[str]:
    """The settings behind tables of who was selected, which are all that a public document records.

    Any other, and any that is added later, stays out of it.
    """
    rule = ("threshold", "top", "list") if uses_rule and not analysis.policy.uses_groups else ()
    training = _OF_TRAINING if analysis.built_in else ()
    return frozenset([*_OF_PEOPLE, *_OF_RESULTS, *_OF_TABLES, *rule, *training, *more])


def _settings(document: Document, *, with_defaults: bool) -> dict[str, Any]:
    every = StoredSettings.of(document.saved.settings).content(with_defaults=with_defaults)
    return {
        name: value for name, value in every.items() if document.recorded is None or name in document.recorded
    }


def record(document: Document) -> dict[str, Any]:
    saved = document.saved
    return {
        "data": saved.data_name,
        "data_hash": saved.data_hash,
        "model": saved.model,
        "seed": saved.settings.seed,
        "made_by": saved.saved_by,
        "settings": _settings(document, with_defaults=True),
        "tried": None if saved.tried is None else saved.tried.content(),
    }


def record_facts(document: Document) -> Facts:
    """The record in short. Thresholds by group can fill pages, so here they are only named."""
    saved, changed = document.saved, _settings(document, with_defaults=False)
    if saved.tried is not None:
        changed["tried"] = saved.tried.name
    if saved.baseline is not None:
        changed["baseline"] = saved.baseline.name
    settings = "; ".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in changed.items()
    )
    return Facts(
        {
            "Data": saved.data_name,
            "SHA-256 of its values": saved.data_hash,
            **(
                {"Settings that are not the default": settings, "Seed": str(saved.settings.seed)}
                if document.with_settings
                else {}
            ),
            "Made by": saved.saved_by,
        }
    )


def settings_and_tried(document: Document) -> dict[str, Any]:
    """Every setting, and the thresholds of the candidate being tried."""
    recorded = record(document)
    return recorded["settings"] | {"tried": recorded["tried"]}


def all_settings(document: Document) -> str:
    return json.dumps(settings_and_tried(document), ensure_ascii=False)
