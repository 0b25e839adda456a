"""A project: the saved analysis with its tables and models."""

from dataclasses import dataclass, replace
from functools import partial

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.saved import Saved, is_opening_note
from fairdash.analysis.source import Source
from fairdash.analysis.stored import models_of
from fairdash.data.demos import DEMOS
from fairdash.jobs.progress import Progress, silent
from fairdash.models.base import Model
from fairdash.questions import UnansweredError
from fairdash.settings import Settings
from fairdash.storage.project import Archive


@dataclass(frozen=True, eq=False)
class Project:
    """A project file as read, not yet analysed. `trained` is the built-in model, if set-up has one."""

    saved: Saved
    source: Source
    models: dict[str, Model]
    trained: Model | None

    def open(self, settings: Settings | None = None, *, progress: Progress = silent) -> Analysis:
        """Under the saved settings, unless they need answers first, and then changed to any others."""
        reopen = partial(
            self.saved.open, self.source, models=self.models, trained=self.trained, progress=progress
        )
        if settings is None or settings == self.saved.settings:
            return reopen()
        try:
            analysis = reopen()
        except UnansweredError:
            return reopen(settings)
        return analysis.changed(analysis.source, settings, progress=progress)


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
    # The table is the very one that was saved, even if its types came back a little different.
    return Project(replace(saved, data_hash=""), source, models, None if loaded else own)
