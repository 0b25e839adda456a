"""What every report says about where it came from, so that a colleague can reproduce it."""

import json
from typing import Any

from fairdash.analysis.saved import Saved
from fairdash.reports.documents.parts import Facts
from fairdash.storage.settings import StoredSettings


def record(saved: Saved) -> dict[str, Any]:
    return {
        "data": saved.data_name,
        "data_hash": saved.data_hash,
        "model": saved.model,
        "seed": saved.settings.seed,
        "made_by": saved.saved_by,
        "settings": StoredSettings.of(saved.settings).content(with_defaults=True),
        "tried": None if saved.tried is None else saved.tried.content(),
    }


def record_facts(saved: Saved, *, with_settings: bool = True) -> Facts:
    """The record in short. Thresholds by group can fill pages, so here they are only named."""
    changed = StoredSettings.of(saved.settings).content()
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
                if with_settings
                else {}
            ),
            "Made by": saved.saved_by,
        }
    )


def settings_and_tried(saved: Saved) -> dict[str, Any]:
    """Every setting, and the thresholds of the candidate being tried."""
    recorded = record(saved)
    return recorded["settings"] | {"tried": recorded["tried"]}


def all_settings(saved: Saved) -> str:
    return json.dumps(settings_and_tried(saved), ensure_ascii=False)
