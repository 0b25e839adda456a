"""The keyword arguments of the Python interface. The command line takes the same names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

import pandas as pd

from fairdash.criteria import AMOUNT_CRITERIA, DECISION_CRITERIA, Criterion
from fairdash.data.stages import deciding_by_stages
from fairdash.data.values import as_text
from fairdash.data.wording import carried_over
from fairdash.errors import InputError, listed
from fairdash.settings import Builtin, Period, Settings, Wording

_OF_DECISIONS = {
    "threshold": "threshold",
    "label_cut": "label-cut",
    "positive": "positive",
    "prediction": "prediction",
}
_OF_DECISIONS_IF_GIVEN = {"selected": "selected", "min_ratio": "min-ratio"}
"""These may rest unused in saved settings."""


class Options(TypedDict, total=False):
    """The keyword arguments that describe an analysis. None means "not given"."""

    protected: str | Sequence[str] | None
    label: str | None
    positive: Any
    label_cut: float | None
    numeric: bool | None
    other_outcome: str | None
    adverse: bool | None
    score: str | pd.Series | None
    prediction: str | pd.Series | None
    selected: Any
    model: Any
    builtin: str | None
    seen: bool | None
    threshold: float | None
    bins: Mapping[str, Sequence[float]] | None
    count: str | None
    weight: str | None
    person: str | None
    one_hot: Mapping[str, Sequence[str]] | None
    feature: str | Sequence[str] | None
    drop: str | Sequence[str] | None
    day_first: bool | None
    seed: int | None
    tolerance: float | None
    reference: Any
    min_ratio: float | None
    min_group: int | None
    control: str | Sequence[str] | None
    lead_with: str | None
    wording: Mapping[str, str] | None
    within: str | Sequence[str] | None
    by: str | Sequence[str] | None
    period: str | None
    stage: str | Sequence[str] | None
    passed: Any
    stage_log: str | None
    stage_result: str | None
    top: int | None
    lower_is_better: bool | None
    list: str | None


def settings_of(options: Options, base: Settings | None = None) -> Settings:
    """`base` with every option that was given laid over it."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(
            f"Unknown argument {listed(unknown)}. Use {listed(Options.__annotations__, limit=50)}."
        )
    base = base or Settings()
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    sources = [name for name in ("score", "prediction", "model", "builtin") if name in given]
    if len(sources) > 1:
        raise InputError(f"{listed(sources)} were given together. Choose one source of decisions.")
    if sources:
        given = {"score": None, "prediction": None, **given}
        given.pop("model", None)
    if given.get("numeric", base.numeric):
        given = _for_amounts(given)
    elif "other_outcome" in given:
        raise InputError(
            "Another outcome is compared at the same predicted amount. Audit amounts (--numeric)."
        )
    prediction = given.get("prediction", base.prediction)
    if "selected" in given and prediction is None:
        raise InputError("Selecting values belong to a column of decisions. Name it too (--prediction).")
    if prediction != base.prediction:
        given.setdefault("selected", ())
    if "threshold" in given:
        given["threshold"] = _number(given["threshold"], "threshold")
    if "builtin" in given:
        if given["builtin"] not in list(Builtin):
            raise InputError(f'There is no built-in model "{given["builtin"]}". Choose {listed(Builtin)}.')
        given["builtin"] = Builtin(given["builtin"])
    if "bins" in given:
        if not isinstance(given["bins"], Mapping):
            raise InputError('`bins` must name its column, as in bins={"age": [25, 40]}.')
        given["bins"] = base.bins | {
            str(name): tuple(_number(cut, "bins") for cut in _several(cuts))
            for name, cuts in given["bins"].items()
        }
    if "one_hot" in given:
        if not isinstance(given["one_hot"], Mapping):
            raise InputError(
                '`one_hot` must name the new column, as in one_hot={"race": ["black", "white"]}.'
            )
        given["one_hot"] = base.one_hot | {
            str(name): tuple(map(str, _several(parts))) for name, parts in given["one_hot"].items()
        }
    for role in given.keys() & {
        "label",
        "other_outcome",
        "count",
        "weight",
        "person",
        "stage_log",
        "stage_result",
        "list",
    }:
        if isinstance(given[role], Iterable) and not isinstance(given[role], str):
            raise InputError(f"`{role}` must be a column's name. Add the values to the frame first.")
        given[role] = str(given[role])
    for name in given.keys() & {"protected", "feature", "drop", "control", "within", "by", "stage"}:
        given[name] = tuple(map(str, _several(given[name])))
    for name in given.keys() & {"positive", "selected", "passed"}:
        given[name] = tuple(map(as_text, _several(given[name])))
    if "day_first" in given:
        given["reading"] = replace(base.reading, day_first=bool(given.pop("day_first")))
    if "reference" in given:
        given["reference"] = " · ".join(map(as_text, _several(given["reference"])))
    if "min_ratio" in given:
        given["min_ratio"] = _number(given["min_ratio"], "min_ratio")
    if "min_group" in given:
        given["min_group"] = int(_number(given["min_group"], "min_group"))
    if "top" in given:
        if _number(given["top"], "top") % 1 != 0:
            raise InputError(f"`top` is a number of people, not {given['top']!r}. Give one such as 10.")
        given = {"threshold": None, **given, "top": int(float(given["top"]))}
    if "lead_with" in given:
        given["lead_with"] = Criterion.named(given["lead_with"])
    if "period" in given:
        if given["period"] not in list(Period):
            raise InputError(f'There is no period "{given["period"]}". Choose {listed(Period)}.')
        given["period"] = Period(given["period"])
    fields = {"feature": "features", "control": "controls", "seen": "seen_in_training", "stage": "stages"}
    fields |= {"list": "list_by", "within": "strata"}
    words = _words(given.pop("wording", {}))
    regrouped = replace(base, protected=given.get("protected", base.protected)).regrouped_from(base)
    settings = replace(regrouped, **{fields.get(name, name): value for name, value in given.items()})
    settings = replace(settings, wording=replace(carried_over(base, settings), **words))
    for name, flag in _OF_DECISIONS.items() if settings.numeric else ():
        if getattr(settings, name) not in (None, ()):
            raise _not_for_amounts(flag)
    if "lead_with" in given and given["lead_with"].definition.of_amounts != settings.numeric:
        fitting = AMOUNT_CRITERIA if settings.numeric else DECISION_CRITERIA
        kind = "amounts" if settings.numeric else "a yes or no"
        raise InputError(
            f'"{given["lead_with"]}" is no criterion for {kind}. Choose one of {listed(fitting)} (--lead-with).'
        )
    # A saved analysis, which has its groups already, also has its own source of decisions.
    alone = (settings.stages or settings.stage_log) and not (sources or base.protected)
    return deciding_by_stages(settings) if alone else settings


def _words(wording: Any) -> dict[str, str | None]:
    parts = list(vars(Wording()))
    if not isinstance(wording, Mapping) or wording.keys() - parts:
        raise InputError(
            f"The wording has the parts {listed(parts)}. Give each by name (--wording people=applicants)."
        )
    # The opposite of an earlier outcome would not be this one's.
    words: dict[str, str | None] = {"opposite": None} if "outcome" in wording else {}
    return words | {part: str(text) for part, text in wording.items()}


def _for_amounts(given: dict[str, Any]) -> dict[str, Any]:
    """A column of predictions is then the score, and the tolerance is in its units."""
    for name, flag in _OF_DECISIONS_IF_GIVEN.items():
        if name in given:
            raise _not_for_amounts(flag)
    given = dict(given)
    if given.get("prediction") is not None:
        given |= {"score": given["prediction"], "prediction": None}
    if "tolerance" in given:
        given["amount_tolerance"] = _number(given.pop("tolerance"), "tolerance")
    return given


def _not_for_amounts(flag: str) -> InputError:
    return InputError(
        f"--{flag} belongs to a yes or no, but --numeric audits the amounts themselves. Leave out one of them."
    )


def _number(value: Any, name: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` takes plain numbers, not {value!r}. Give one such as 0.5.") from error


def _several(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
