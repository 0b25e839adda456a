"""A saved analysis: all that the user chose, with the data's hash but neither the data nor any model."""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version

from fairdash.analysis import older_files
from fairdash.analysis.analysis import Analysis, analyse
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.judging import scoring_for
from fairdash.analysis.search_log import SearchLog
from fairdash.analysis.setup.describe import describe
from fairdash.analysis.source import Source
from fairdash.analysis.stored import (
    models_of,
    restored_candidate,
    restored_search,
    stored_candidate,
    stored_search,
)
from fairdash.data.dates import with_dates_as_text
from fairdash.data.splits import Split
from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.models.base import Model
from fairdash.notes import Kind, Note
from fairdash.prose import listed
from fairdash.settings import Settings
from fairdash.storage.analysis.benchmark import BenchmarkSummary
from fairdash.storage.analysis.candidate import IMPLIED, StoredCandidate, StoredKey
from fairdash.storage.analysis.file import ANALYSIS, StoredAnalysis
from fairdash.storage.settings import StoredSettings

_OTHER_MODEL = "The model is not the one that this analysis was saved with."
_OTHER_DATA = "The data differs from the data that this analysis was saved with."
_IN_USE = "This is the system in use, and not what was being tried when the analysis was saved."
_LEFT_OUT = "A settings file holds no models, so it leaves out"
_UNKNOWN_PEOPLE = StoredKey(split=Split.MODEL, digest="unknown")


@dataclass(frozen=True, kw_only=True)
class Saved:
    """An analysis without its table and models, as its file holds it.

    `model` names the one model file to give with it: the set-up's, or if `retrained` a candidate's.
    `from_version` is the version of the file that it was read from, and `sets_trial_aside` comes from `in_use`.
    """

    settings: Settings
    tried: StoredCandidate | None = None
    baseline: StoredCandidate | None = None
    pinned: dict[str, StoredCandidate] = field(default_factory=dict)
    card: dict[str, str] = field(default_factory=dict)
    searches: tuple[SearchLog, ...] = ()
    benchmarks: tuple[BenchmarkSummary, ...] = ()
    data_name: str = ""
    data_hash: str = ""
    demo: str | None = None
    model: str | None = None
    retrained: bool = False
    saved_by: str = ""
    from_version: int = ANALYSIS.version
    sets_trial_aside: bool = False

    @classmethod
    def of(cls, analysis: Analysis) -> "Saved":
        source = analysis.source
        tried, baseline = (
            stored_candidate(one, analysis) if one else None for one in (analysis.tried, analysis.adopted)
        )
        shown = [one.model for one in (baseline, tried) if one and one.model]
        other = shown[0] if shown and source.model is None else None
        return cls(
            # Bands chosen automatically are written out, so that other data gets the same groups.
            settings=replace(
                analysis.settings, bins={**analysis.settings.bins, **analysis.usable_rows.groups.bins}
            ),
            tried=tried,
            baseline=baseline,
            pinned={one.name: stored_candidate(one, analysis) for one in analysis.pinned},
            card=dict(analysis.card),
            benchmarks=analysis.benchmarks,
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
        return list(filter(None, (self.baseline, self.tried, *self.pinned.values())))

    @property
    def is_whole(self) -> bool:
        """Whether no candidate has a model that only a project file would keep."""
        return not any(one.model for one in self._candidates)

    @property
    def thresholds(self) -> set[float]:
        """Those of every candidate."""
        policies = (one.policy for one in self._candidates)
        rules = (rule for one in policies for rule in (one.common_rule, *dict(one.rules).values()))
        return {threshold for rule in rules if rule for threshold in rule.thresholds}

    def in_use(self, *, model_given: bool) -> "Saved":
        """For commands, which audit the system in use: whatever was being tried is only pinned.

        If that was a retrained model and its file is given, the model is what the user asks about.
        """
        only_tried = self.retrained and not (self.baseline and self.baseline.model)
        if self.tried is None or (only_tried and model_given):
            return self
        saved = replace(self, sets_trial_aside=True)
        return replace(saved, model=None, retrained=False) if only_tried else saved

    def at_threshold(self, threshold: float) -> "Saved":
        """With this threshold for the model that will be audited."""
        role = "tried" if self.tried and not self.sets_trial_aside else "baseline"
        audited: StoredCandidate | None = getattr(self, role)
        if audited is None or not (audited.model or audited.column):
            return replace(
                self, settings=replace(self.settings, threshold=threshold), tried=None, baseline=None
            )
        plain = {"threshold": threshold, "rules": (), "tuned_on": None, "goal": None}
        return replace(self, **{role: audited.model_copy(update=plain)})  # type: ignore[arg-type]

    def with_only(self, models: Container[str]) -> "Saved":
        """For when only these models are left. A candidate that needs another is pinned, so that opening names it."""
        lost = [one for one in (self.baseline, self.tried) if one and one.model and one.model not in models]
        return replace(
            self,
            baseline=None if self.baseline in lost else self.baseline,
            tried=None if self.tried in lost else self.tried,
            pinned={one.name: one for one in lost} | self.pinned,
            model=None if self.retrained else self.model,
            retrained=False,
        )

    def for_edited_table(self) -> "Saved":
        """A key knows people by their rows' positions. Once those may have moved, any model may have seen anyone."""

        def unkeyed(one: StoredCandidate) -> StoredCandidate:
            return one.model_copy(update={"trained_on": _UNKNOWN_PEOPLE}) if one.trained_on else one

        return replace(
            self,
            tried=self.tried and unkeyed(self.tried),
            baseline=self.baseline and unkeyed(self.baseline),
            pinned={name: unkeyed(one) for name, one in self.pinned.items()},
            data_hash=self.data_hash or "unknown",
        )

    # The file

    def to_json(self) -> str:
        stored = StoredAnalysis(
            settings=StoredSettings.of(self.settings),
            searches=tuple(map(stored_search, self.searches)),
            tried=self.tried,
            baseline=self.baseline,
            pinned=self.pinned,
            card=self.card,
            benchmarks=self.benchmarks,
            data_name=self.data_name,
            data_hash=self.data_hash,
            demo=self.demo,
            model=self.model,
            retrained=self.retrained,
            saved_by=self.saved_by,
        )
        return ANALYSIS.dump(stored.content())

    @classmethod
    def from_json(cls, text: bytes | str) -> "Saved":
        content, from_version = ANALYSIS.load(text)
        stored = ANALYSIS.parse(StoredAnalysis, content)
        return cls(
            settings=stored.settings.restored(),
            searches=tuple(map(restored_search, stored.searches)),
            tried=stored.tried,
            baseline=stored.baseline,
            pinned=stored.pinned,
            card=stored.card,
            benchmarks=stored.benchmarks,
            data_name=stored.data_name,
            data_hash=stored.data_hash,
            demo=stored.demo,
            model=stored.model,
            retrained=stored.retrained,
            saved_by=stored.saved_by,
            from_version=from_version,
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
                f'This analysis was saved with the model "{self.model}". Load that model\'s file too.',
                option="model",
            )
        settings, given = settings or self.settings, source.model and source.model.name
        warnings = {
            _OTHER_DATA: not same_data,
            _OTHER_MODEL: self.data_hash and self.model != given and given,
            _IN_USE: self.sets_trial_aside,
        }
        if self.retrained and self.model and source.model is not None:
            models[self.model] = source.model
            # On other data it is simply the user's model, and the original's scores may not be there.
            if same_data:
                source = replace(source, model=None)
            else:
                settings = _without_original(settings)
        lacking = dict.fromkeys(one.name for one in self._candidates if one.model and one.model not in models)
        if self.baseline and self.baseline.name in lacking:
            raise InputError(f"{_LEFT_OUT} the system in use. Open a project file of this analysis instead.")
        notes = [Note(Kind.CONTEXT, text) for text, applies in warnings.items() if applies]
        if lacking:
            notes.append(Note(Kind.LEFT_OUT, f"{_LEFT_OUT} {listed(lacking)}. A project file keeps them."))
        source = replace(source, notes=(*notes, *(n for n in source.notes if not is_opening_note(n))))
        # The built-in models of version 1 took each date as a category.
        if self.from_version == 1 and not (source.model or settings.score or settings.prediction):
            settings = replace(settings, reading=with_dates_as_text(settings.reading, source.frame))
        if self.from_version < older_files.FIRST_ASKING_VERSION:
            described = describe(source, settings)
            trained_here = described.settings.builtin or any(one.trained_on for one in self._candidates)
            questions = older_files.features_question(described) if trained_here else ()
            replace(described, questions=(*described.questions, *questions)).complete()
            if not older_files.trains_as_saved(self.settings, described):
                trained = None
        analysis = analyse(source, settings, trained=trained, saved=self.settings, progress=progress)
        return self.restored_on(analysis, models, same_data=same_data)

    def restored_on(
        self, analysis: Analysis, models: Mapping[str, Model] | None = None, *, same_data: bool = True
    ) -> Analysis:
        """The analysis with the saved text, and the saved candidates whose `models` are at hand."""
        models = models or {}

        def restored(stored: StoredCandidate | None) -> Candidate | None:
            if stored is None or (stored.model and stored.model not in models):
                return None
            candidate = restored_candidate(stored, analysis, models)
            return (
                self._keyed(candidate, analysis) if same_data else _on_other_data(candidate, analysis.source)
            )

        named = (one.model_copy(update={"name": name}) for name, one in self.pinned.items())
        pinned = tuple(filter(None, map(restored, named)))
        analysis = replace(
            analysis,
            adopted=restored(self.baseline),
            pinned=pinned,
            card=dict(self.card),
            benchmarks=self.benchmarks,
            searches=self.searches if same_data else (),
        )
        if self.sets_trial_aside:
            return replace(analysis, pinned=replace(analysis, tried=restored(self.tried)).options)
        return analysis.trying(restored(self.tried))

    def _keyed(self, candidate: Candidate, analysis: Analysis) -> Candidate:
        """A key that the file leaves implied is the one that its own settings give."""
        if all(key is None or key.digest != IMPLIED for key in (candidate.trained_on, candidate.tuned_on)):
            return candidate
        with suppress(InputError):
            original = analysis.changed(
                analysis.source, older_files.with_answers(self.settings, analysis.settings)
            )
            if candidate.trained_on is not None and candidate.trained_on.digest == IMPLIED:
                candidate = replace(
                    candidate, trained_on=original.people.key, features=original.usable_rows.features
                )
            if candidate.tuned_on is not None:
                scorer = original.as_set_up if candidate.scorer == analysis.scorer else candidate
                candidate = replace(candidate, tuned_on=scoring_for(original.people, scorer).policy_key)
        return candidate

    def models_in(self, analysis: Analysis) -> dict[str, Model]:
        """The models that it names and that an open analysis has, fitted on the same people."""
        keys = {(one.model, one.trained_on and one.trained_on.restored()) for one in self._candidates}
        fits = {one.model: one.trained_on for one in (analysis.baseline, analysis.current, *analysis.pinned)}
        return {name: model for name, model in models_of(analysis).items() if (name, fits.get(model)) in keys}


def _without_original(settings: Settings) -> Settings:
    return replace(settings, score=None, prediction=None, selected=(), selected_count=None, builtin=None)


def _on_other_data(candidate: Candidate, source: Source) -> Candidate:
    """Nobody can tell whether those who fitted it are in the other table, so nobody there is held out of it."""
    if candidate.scorer is source.model:
        candidate = replace(candidate, trained_on=None)
    return replace(candidate, tuned_on=None, goal=None, by_hand=True) if candidate.tuned_on else candidate


def is_about_trials(note: str) -> bool:
    """Whether the note tells of what was tried or pinned."""
    return note.startswith((_IN_USE, _LEFT_OUT))


def is_opening_note(note: str) -> bool:
    """Whether the note says how an opened analysis differs from the saved one."""
    return note.startswith((_OTHER_DATA, _OTHER_MODEL, _IN_USE, _LEFT_OUT))
