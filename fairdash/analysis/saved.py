"""A saved analysis: settings, pinned scenarios and model-card text, with the data's hash but not the data."""

import json
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.source import Source
from fairdash.errors import InputError
from fairdash.files import dump_versioned, load_versioned
from fairdash.policy import Policy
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

    def to_json(self) -> str:
        return dump_versioned(self.to_dict(), kind="analysis", version=VERSION)

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Saved":
        try:
            return _ADAPTER.validate_python(content)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f'The saved analysis has a fault at "{".".join(map(str, first["loc"]))}": {first["msg"]}. '
                "Correct it, or save the analysis again."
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
        same = self.data_hash in ("", source.fingerprint())
        notes = tuple(note for note in source.notes if note != _OTHER_DATA) + (() if same else (_OTHER_DATA,))
        if self.retrained and same:
            # It was trained on some of these rows, so only the held-out ones may judge it.
            return replace(source, model=None, retrained=source.model, notes=notes)
        return replace(source, retrained=None, notes=notes)


_ADAPTER = TypeAdapter(Saved)
_OTHER_DATA = "The data differs from the data that this analysis was saved with, so the numbers may differ."
