"""A saved analysis: all that the user chose, with the data's hash but neither the data nor any model."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.judging import scoring_for
from fairdash.analysis.search_log import SearchLog
from fairdash.analysis.source import Source
from fairdash.analysis.stored import IMPLIED, StoredCandidate, models_of
from fairdash.data.dates import with_dates_as_text
from fairdash.data.splits import Split, SplitKey
from fairdash.errors import InputError, listed
from fairdash.files import dump_versioned, load_versioned
from fairdash.jobs.progress import Progress, silent
from fairdash.models.base import Model
from fairdash.notes import Kind, Note
from fairdash.settings import Settings

VERSION = 2
_OTHER_MODEL = "The model is not the one that this analysis was saved with, so the numbers may differ."
_OTHER_DATA = "The data differs from the data that this analysis was saved with, so the numbers may differ."
_LEFT_OUT = "A settings file holds no models, so it leaves out"


@dataclass(frozen=True, kw_only=True)
class Saved:
    """`scenarios` are the pinned candidates. In the file, `tried` is `settings.policy`.

    `model` names the one model file to give with it: the set-up's, or if `retrained` a candidate's.
    `dates_as_text` is set for version 1, whose built-in models took each date as a category.
    """

    __pydantic_config__ = ConfigDict(extra="forbid", ser_json_inf_nan="strings")

    settings: Settings
    tried: StoredCandidate | None = None
    baseline: StoredCandidate | None = None
    scenarios: dict[str, StoredCandidate] = field(default_factory=dict)
    card: dict[str, str] = field(default_factory=dict)
    searches: tuple[SearchLog, ...] = ()
    data_name: str = ""
    data_hash: str = ""
    demo: str | None = None
    model: str | None = None
    retrained: bool = False
    saved_by: str = ""
    dates_as_text: Annotated[bool, Field(exclude=True)] = False

    @classmethod
    def of(cls, analysis: Analysis) -> "Saved":
        source = analysis.source
        tried, baseline = (
            StoredCandidate.of(one, analysis) if one else None for one in (analysis.tried, analysis.adopted)
        )
        shown = [one.model for one in (baseline, tried) if one and one.model]
        other = shown[0] if shown and source.model is None else None
        return cls(
            # Bands chosen automatically are written out, so that other data gets the same groups.
            settings=replace(analysis.settings, bins={**analysis.settings.bins, **analysis.data.groups.bins}),
            tried=tried,
            baseline=baseline,
            scenarios={one.name: StoredCandidate.of(one, analysis) for one in analysis.pinned},
            card=dict(analysis.card),
            searches=analysis.searches,
            data_name=source.name,
            data_hash=source.fingerprint,
            demo=source.demo,
            model=source.model.name if source.model else other,
            retrained=other is not None,
            saved_by=f"fairdash {version('fairdash')}",
        )

    @property
    def _candidates(self) -> list[StoredCandidate]:
        return list(filter(None, (self.baseline, self.tried, *self.scenarios.values())))

    @property
    def is_whole(self) -> bool:
        """Whether no candidate has a model that only a project file would keep."""
        return not any(one.model for one in self._candidates)

    @property
    def thresholds(self) -> set[float]:
        """Those of every candidate."""
        rules = (rule for one in self._candidates for rule in (one.common_rule, *dict(one.rules).values()))
        return {threshold for rule in rules if rule for threshold in rule.thresholds}

    def at_threshold(self, threshold: float) -> "Saved":
        """With this threshold for the model that it was saved showing. For the set-up's, that is the baseline."""
        shown = self.tried or self.baseline
        if shown is None or not (shown.model or shown.column):
            return replace(
                self, settings=replace(self.settings, threshold=threshold), tried=None, baseline=None
            )
        plain: dict[str, Any] = {"rules": (), "fitted": False, "tuned_on": None, "goal": None}
        return replace(self, tried=replace(shown, threshold=threshold, **plain))

    # As plain data

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, in which an infinite threshold is the text "Infinity"."""
        content = json.loads(_ADAPTER.dump_json(self))
        content["settings"]["policy"] = content.pop("tried")
        return content

    def settings_unlike(self, other: Settings) -> dict[str, Any]:
        """The settings that differ from `other`, as plain JSON data."""
        theirs = Saved(settings=other).to_dict()["settings"]
        return {name: value for name, value in self.to_dict()["settings"].items() if value != theirs[name]}

    def to_json(self) -> str:
        return dump_versioned(self.to_dict(), kind="analysis", version=VERSION)

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Saved":
        if isinstance(content.get("settings"), dict):
            settings = dict(content["settings"])
            settings["recode"] = settings.pop("merges", settings.get("recode", {}))
            strata = settings.pop("strata", None) or settings.get("within", ())
            settings["within"] = [strata] if isinstance(strata, str) else strata
            content = content | {"tried": settings.pop("policy", None), "settings": settings}
        try:
            return _ADAPTER.validate_python(content)
        except ValidationError as error:
            first = error.errors()[0]
            parts = ["settings.policy" if part == "tried" else str(part) for part in first["loc"]]
            place = f' at "{".".join(parts)}"' if parts else ""
            reason = first["msg"].removeprefix("Value error, ").rstrip(".")
            raise InputError(
                f"The saved analysis has a fault{place}: {reason}. Correct it, or save the analysis again."
            ) from error

    @classmethod
    def from_json(cls, text: bytes | str) -> "Saved":
        document = load_versioned(text, kind="analysis", version=VERSION)
        saved = cls.from_dict(
            {key: value for key, value in document.items() if key not in ("format", "version")}
        )
        return replace(saved._from_version_1(), dates_as_text=True) if document["version"] == 1 else saved

    def _from_version_1(self) -> "Saved":
        """There a retrained model stood in for the user's, and every threshold in the file was for its scores."""
        if not (self.retrained and self.model):
            return self
        tried = self.tried or StoredCandidate(name=self.model, threshold=self.settings.threshold)
        network: dict[str, Any] = {"model": self.model, "trained_on": SplitKey(Split.MODEL, IMPLIED)}
        return replace(
            self,
            settings=replace(self.settings, threshold=None),
            tried=replace(tried, **network),
            scenarios={name: replace(one, **network) for name, one in self.scenarios.items()},
        )

    # Opening

    def open(
        self,
        source: Source,
        settings: Settings | None = None,
        *,
        models: Mapping[str, Model] | None = None,
        trained: Model | None = None,
        progress: Progress = silent,
    ) -> Analysis:
        """The analysis on this source, under the saved settings unless others are given.

        `source.model` is the file that `model` names. `models` has any others, by their stored names, and
        `trained` the built-in model.
        """
        models, same_data = dict(models or {}), self.data_hash in ("", self.data_hash and source.fingerprint)
        if self.model is not None and self.model not in models and source.model is None:
            raise InputError(
                f'This analysis was saved with the model "{self.model}". Load that model\'s file too (--model).'
            )
        given = source.model and source.model.name
        warnings = {
            _OTHER_DATA: not same_data,
            _OTHER_MODEL: self.data_hash and self.model != given and given,
        }
        if self.retrained and self.model and source.model is not None:
            models[self.model] = source.model
            # On other data it is simply the user's model, and the original's scores may not be there.
            source = replace(source, model=None) if same_data else source
        lacking = dict.fromkeys(one.name for one in self._candidates if one.model and one.model not in models)
        if self.baseline and self.baseline.name in lacking:
            raise InputError(f"{_LEFT_OUT} the system in use. Open a project file of this analysis instead.")
        notes = [Note(Kind.MISLEADING, text) for text, applies in warnings.items() if applies]
        notes += [Note(Kind.LEFT_OUT, f"{_LEFT_OUT} {listed(lacking)}. A project file keeps them.")] * bool(
            lacking
        )
        source = replace(source, notes=(*notes, *(n for n in source.notes if not is_opening_note(n))))
        settings = settings or self.settings
        if self.dates_as_text and not (source.model or settings.score or settings.prediction):
            settings = replace(settings, reading=with_dates_as_text(settings.reading, source.frame))
        analysis = analyse(source, settings, trained=trained, progress=progress)
        return self.restored_on(analysis, models, same_data=same_data)

    def restored_on(
        self, analysis: Analysis, models: Mapping[str, Model] | None = None, *, same_data: bool = True
    ) -> Analysis:
        """The analysis with the saved text, and the saved candidates whose `models` are at hand."""
        models = models or {}

        def restored(stored: StoredCandidate | None) -> Candidate | None:
            if stored is None or (stored.model and stored.model not in models):
                return None
            candidate = stored.restored(analysis, models)
            return (
                self._keyed(candidate, analysis) if same_data else _on_other_data(candidate, analysis.source)
            )

        pinned = tuple(
            filter(None, (restored(replace(one, name=name)) for name, one in self.scenarios.items()))
        )
        analysis = replace(
            analysis,
            adopted=restored(self.baseline),
            pinned=pinned,
            card=dict(self.card),
            searches=self.searches if same_data else (),
        )
        return analysis.trying(restored(self.tried))

    def _keyed(self, candidate: Candidate, analysis: Analysis) -> Candidate:
        """A key that the file leaves implied is the one that its own settings give."""
        if all(key is None or key.digest != IMPLIED for key in (candidate.trained_on, candidate.tuned_on)):
            return candidate
        with suppress(InputError):
            original = analysis.changed(
                analysis.source, replace(self.settings, reading=analysis.settings.reading)
            )
            if candidate.trained_on is not None and candidate.trained_on.digest == IMPLIED:
                candidate = replace(
                    candidate, trained_on=original.people.key, features=original.data.features
                )
            if candidate.tuned_on is not None:
                scorer = original.as_set_up if candidate.scorer == analysis.scorer else candidate
                candidate = replace(candidate, tuned_on=scoring_for(original.people, scorer).policy_key)
        return candidate

    def models_in(self, analysis: Analysis) -> dict[str, Model]:
        """The models that it names and that an open analysis has, fitted on the same people."""
        keys = {(one.model, one.trained_on) for one in self._candidates}
        fits = {one.model: one.trained_on for one in (analysis.baseline, analysis.current, *analysis.pinned)}
        return {name: model for name, model in models_of(analysis).items() if (name, fits.get(model)) in keys}


def _on_other_data(candidate: Candidate, source: Source) -> Candidate:
    """Nobody can tell whether those who fitted it are in the other table, so nobody there is held out of it."""
    if candidate.scorer is source.model:
        candidate = replace(candidate, trained_on=None)
    return replace(candidate, tuned_on=None, goal=None, by_hand=True) if candidate.tuned_on else candidate


def is_opening_note(note: str) -> bool:
    """Whether the note says how an opened analysis differs from the saved one."""
    return note.startswith((_OTHER_DATA, _OTHER_MODEL, _LEFT_OUT))


_ADAPTER = TypeAdapter(Saved)
