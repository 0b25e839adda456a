"""A project: the saved analysis with its tables and models."""

from dataclasses import dataclass, replace

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved, is_opening_note
from fairdash.analysis.source import Source
from fairdash.analysis.stored import models_of
from fairdash.data.demos import DEMOS
from fairdash.data.splits import SplitKey
from fairdash.jobs.progress import Progress, silent
from fairdash.models.base import Model
from fairdash.questions import UnansweredError
from fairdash.settings import Settings
from fairdash.storage.project import Archive


@dataclass(frozen=True, eq=False)
class Project:
    """A project file as read, not yet analysed.

    `trained` is the built-in model, if set-up has one, and `trained_on` its people, if the file says.
    """

    saved: Saved
    source: Source
    models: dict[str, Model]
    trained: Model | None
    trained_on: SplitKey | None = None

    def open(self, settings: Settings | None = None, *, progress: Progress = silent) -> Analysis:
        """Under the saved settings, unless they need answers first, and then changed to any others."""
        if settings is None or settings == self.saved.settings:
            return self._under(None, progress)
        try:
            analysis = self._under(None, progress)
        except UnansweredError:
            return self._under(settings, progress)
        return analysis.changed(analysis.source, settings, progress=progress)

    def _under(self, settings: Settings | None, progress: Progress) -> Analysis:
        """The stored built-in model serves only if these settings hold out the people whom it did not learn from."""
        analysis = self.saved.open(
            self.source, settings, models=self.models, trained=self.trained, progress=progress
        )
        if analysis.scorer is self.trained and self.trained_on not in (None, analysis.people.key):
            return replace(self, trained=None)._under(settings, progress)
        return analysis


def project_bytes(analysis: Analysis) -> bytes:
    from fairdash.storage.models import model_to_bytes

    source, models = analysis.source, models_of(analysis)
    return Archive(
        analysis=Saved.of(analysis).to_json().encode(),
        table=source.frame,
        test=source.test,
        notes=tuple(note for note in source.notes if not is_opening_note(note)),
        models={name: model_to_bytes(model) for name, model in models.items()},
        own_model=next(iter(models)) if analysis.as_set_up.model else None,
        trained_on=analysis.as_set_up.trained_on,
    ).to_bytes()


def read_project(content: bytes, name: str, *, confirmed: bool = False) -> Project:
    """Nothing in it runs. A model of trees in skops raises `ConfirmationNeeded` unless `confirmed`."""
    from fairdash.storage.models import model_from_bytes

    archive = Archive.from_bytes(content, name)
    saved = Saved.from_json(archive.analysis)
    models = {
        title: model_from_bytes(file, title, confirmed=confirmed) for title, file in archive.models.items()
    }
    own = models[archive.own_model] if archive.own_model else None
    loaded = saved.model is not None and not saved.retrained
    demo = saved.demo if saved.demo in DEMOS else None
    source = Source(
        saved.data_name, archive.table, archive.test, own if loaded else None, demo, archive.notes
    )
    # Types can come back from Parquet a little different, and the fingerprint with them.
    if archive.tables_untouched or saved.data_hash == source.fingerprint:
        trained = None if loaded else own
        return Project(replace(saved, data_hash=""), source, models, trained, archive.trained_on)
    return Project(saved.for_edited_table(), replace(source, demo=None), models, None)
