"""A saved analysis: settings, pinned scenarios and model-card text, with the data's hash but not the data."""

import json
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from math import isnan
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from fairdash.analysis.analysis import DECIDING, Analysis
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.files import dump_versioned, load_versioned
from fairdash.models.base import Model
from fairdash.policy import Policy, Rule
from fairdash.settings import Settings

VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Saved:
    """`model` names a loaded or retrained model, which is a file of its own."""

    __pydantic_config__ = ConfigDict(extra="forbid", ser_json_inf_nan="strings")

    settings: Settings
    scenarios: dict[str, Policy] = field(default_factory=dict)
    card: dict[str, str] = field(default_factory=dict)
    data_name: str = ""
    data_hash: str = ""
    demo: str | None = None
    model: str | None = None
    retrained: bool = False
    saved_by: str = ""

    def __post_init__(self) -> None:
        for policy in filter(None, (self.settings.policy, *self.scenarios.values())):
            if not all(_is_sound(rule) for _, rule in policy.rules):
                raise InputError(
                    f'In "{policy.name}", each threshold must be a number with a chance, and the chances of '
                    "a group must add up to 1"
                )

    @classmethod
    def of(cls, analysis: Analysis, scenarios: dict[str, Policy], card: dict[str, str]) -> "Saved":
        source = analysis.source
        model = source.retrained or source.model
        return cls(
            # Bands chosen automatically are written out, so that other data gets the same groups.
            settings=replace(analysis.settings, bins={**analysis.settings.bins, **analysis.data.groups.bins}),
            scenarios=dict(scenarios),
            card=dict(card),
            data_name=source.name,
            data_hash=source.fingerprint(),
            demo=source.demo,
            model=model.name if model else None,
            retrained=source.retrained is not None,
            saved_by=f"fairdash {version('fairdash')}",
        )

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, in which an infinite threshold is the text "Infinity"."""
        return json.loads(_ADAPTER.dump_json(self))

    def settings_unlike(self, other: Settings) -> dict[str, Any]:
        """The settings that differ from `other`, as plain JSON data."""
        theirs = Saved(settings=other).to_dict()["settings"]
        return {name: value for name, value in self.to_dict()["settings"].items() if value != theirs[name]}

    def with_settings(self, settings: Settings) -> "Saved":
        """Other settings. Scenarios go if the scores or groups may change, as they do in the dashboard.

        If the held-out people may change, fitted thresholds may have seen them, and are marked as such.
        """
        if self.settings_unlike(settings).keys() <= set(DECIDING):
            return replace(self, settings=settings)
        if settings.policy is not None and settings.policy.fitted:
            settings = replace(settings, policy=replace(settings.policy, fitted=False, by_hand=True))
        return replace(self, settings=settings, scenarios={})

    def to_json(self) -> str:
        return dump_versioned(self.to_dict(), kind="analysis", version=VERSION)

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Saved":
        try:
            return _ADAPTER.validate_python(content)
        except ValidationError as error:
            first = error.errors()[0]
            place = f' at "{".".join(map(str, first["loc"]))}"' if first["loc"] else ""
            reason = first["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(
                f"The saved analysis has a fault{place}: {reason}. Correct it, or save the analysis again."
            ) from error

    @classmethod
    def from_json(cls, text: bytes | str) -> "Saved":
        document = load_versioned(text, kind="analysis", version=VERSION)
        return cls.from_dict(
            {key: value for key, value in document.items() if key not in ("format", "version")}
        )

    def apply_to(self, source: Source) -> Source:
        """The source as this analysis used it, with a warning if the data is not the same."""
        if self.model is not None and source.model is None:
            raise InputError(
                f'This analysis was saved with the model "{self.model}". Load that model\'s file too (--model).'
            )
        same = not self.data_hash or self.data_hash == source.fingerprint()
        other_model = bool(self.data_hash) and self.model != (source.model and source.model.name)
        warnings = {_OTHER_DATA: not same, _OTHER_MODEL: other_model}
        notes = (
            *(text for text in warnings if warnings[text]),
            *(n for n in source.notes if n not in warnings),
        )
        if self.retrained and same:
            # It was trained on some of these rows, so only the held-out ones may judge it.
            return replace(source, model=None, retrained=source.model, notes=notes)
        return replace(source, retrained=None, notes=notes)

    def needs_files(self, current: Source) -> bool:
        """Whether it needs a table or a model that is neither open nor a demo."""
        no_table = self.demo not in DEMOS and (current.demo is not None or not self._has_columns(current))
        return no_table or (self.model is not None and not self._model_in(current))

    def _has_columns(self, source: Source) -> bool:
        return {*source.frame.columns, *self.settings.subgroups} >= set(self.settings.protected)

    def _model_in(self, source: Source) -> Model | None:
        return ((self.retrained and source.retrained) or source.model) if self.model else None

    def source_from(self, current: Source) -> Source:
        """What to open this analysis on, given what is open: that table, or else the demo it was saved with."""
        has_columns, model = self._has_columns(current), self._model_in(current)
        if self.demo in DEMOS and self.demo != current.demo and (current.demo or not has_columns):
            current = Source.of_demo(self.demo)
        elif not has_columns:
            raise InputError(
                f'This analysis was saved with the table "{self.data_name}", and "{current.name}" lacks its '
                "protected columns. Upload that table."
            )
        return self.apply_to(replace(current, model=model))


def _is_sound(rule: Rule) -> bool:
    paired = len(rule.thresholds) == len(rule.chances) and not any(map(isnan, rule.thresholds))
    return paired and all(chance >= 0 for chance in rule.chances) and abs(sum(rule.chances) - 1) < 1e-6


_ADAPTER = TypeAdapter(Saved)
_OTHER_MODEL = "The model is not the one that this analysis was saved with, so the numbers may differ."
_OTHER_DATA = "The data differs from the data that this analysis was saved with, so the numbers may differ."
DIFFERENCES = (_OTHER_DATA, _OTHER_MODEL)
