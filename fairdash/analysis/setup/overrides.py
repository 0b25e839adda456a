"""Laying options over settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from fairdash.data.stages import deciding_by_stages
from fairdash.data.wording import carried_over
from fairdash.errors import InputError
from fairdash.options.forms import Percentage
from fairdash.prose import listed
from fairdash.settings import OPTIONS, READING, SETTINGS, Settings

SOURCES = ("score", "prediction", "selected_count", "model", "builtin")
"""The options that say where the decisions come from."""


def with_overrides(base: Settings, options: Mapping[str, Any]) -> Settings:
    """`base` with these options, named as Python's keywords. None means "not given"."""
    if unknown := options.keys() - {*OPTIONS, "model"}:
        raise TypeError(f"Unknown argument {listed(unknown)}. Use {listed(OPTIONS, limit=len(OPTIONS))}.")
    options = {name: value for name, value in options.items() if value is not None}
    given = {
        name: OPTIONS[name].option.form.parse(options[name], name) for name in options if name != "model"
    }
    sources = [name for name in SOURCES if name in options]
    if len(sources) > 1:
        raise InputError(f"{listed(sources)} were given together. Choose one source of decisions.")
    if given.get("numeric", base.numeric):
        given = _for_amounts(given)
    elif isinstance(given.get("tolerance"), Percentage):
        given["tolerance"] /= 100
    if "tolerance" in given and given.get("pair", base.pair):
        given["paired_tolerance"] = float(given.pop("tolerance"))

    kept = _without_what_is_replaced(base, given, other_source=bool(sources))
    words = given.pop("wording", {})
    reading = replace(kept.reading, **_laid_over(kept.reading, given, READING))
    settings = replace(kept, reading=reading, **_laid_over(kept, given, SETTINGS))
    wording = OPTIONS["wording"].option.form.laid_over(carried_over(base, settings), words)
    settings = replace(settings, wording=wording)
    _check(settings, given)

    # A saved analysis, which has its groups already, also has its own source of decisions.
    if (settings.stages or settings.stage_log) and not (sources or base.protected):
        return deciding_by_stages(settings)
    return settings


def _laid_over(owner: object, given: dict[str, Any], declared: Mapping[str, Any]) -> dict[str, Any]:
    return {
        one.field: one.option.form.laid_over(getattr(owner, one.field), given[name])
        for name, one in declared.items()
        if name in given
    }


def _without_what_is_replaced(base: Settings, given: dict[str, Any], *, other_source: bool) -> Settings:
    """What was said of one column, model or cut-off does not pass to another."""
    kept = replace(base, protected=given.get("protected", base.protected)).regrouped_from(base)
    if "feature" in given:
        kept = replace(kept, withheld=())
    if "top" in given:
        kept = replace(kept, threshold=None)
    if not other_source:
        return kept
    score, decision = given.get("score"), given.get("prediction", given.get("selected_count"))
    kept = replace(kept, score=score, prediction=None, selected_count=None, builtin=None)
    if (score, decision) == (base.score, base.prediction):
        return kept
    # Another score usually succeeds the saved one, but another decision may well be its opposite.
    still_adverse = base.adverse and decision == base.prediction
    return replace(kept, selected=(), adverse=True if still_adverse else None)


def _for_amounts(given: dict[str, Any]) -> dict[str, Any]:
    """A column of predictions is then the score, and the tolerance is in its units or in per cent."""
    if "min_ratio" in given:
        raise _not_for_amounts("min_ratio")
    renamed = {"score" if name == "prediction" else name: value for name, value in given.items()}
    if (tolerance := renamed.pop("tolerance", None)) is None:
        return renamed
    stated = "percent_tolerance" if isinstance(tolerance, Percentage) else "amount_tolerance"
    return renamed | {"amount_tolerance": None, "percent_tolerance": None, stated: float(tolerance)}


def _check(settings: Settings, given: dict[str, Any]) -> None:
    if settings.numeric:
        for name, one in SETTINGS.items():
            if not one.option.for_amounts and getattr(settings, one.field) not in (None, ()):
                raise _not_for_amounts(name)
    elif "other_outcome" in given:
        raise InputError(
            "Another outcome is compared at the same predicted amount. Audit amounts.", option="numeric"
        )
    if "selected" in given and settings.score is not None:
        raise InputError(
            "Selecting values belong to a column of decisions. Name it too.", option="prediction"
        )
    task = settings.task
    if "lead_with" in given and given["lead_with"] not in task.criteria:
        raise InputError(
            f'"{given["lead_with"]}" is no criterion for {task.gives}. Choose one of {listed(task.criteria)}.',
            option="lead_with",
        )


def _not_for_amounts(name: str) -> InputError:
    return InputError(
        f'"{name}" belongs to a yes or no, but the amounts themselves are audited. Leave out one of the two.',
        option=(name, "numeric"),
    )
