"""A view: how an analysis differs from a preset, small enough for an address.

Its keys are the public names of settings, and `tried`. Null puts a setting of the preset back to its default.
"""

from pydantic import ValidationError

from fairdash.errors import InputError
from fairdash.settings import Settings
from fairdash.storage.analysis.candidate import StoredCandidate
from fairdash.storage.analysis.file import StoredAnalysis
from fairdash.storage.analysis.migration import renamed_settings
from fairdash.storage.envelope import Content, first_fault
from fairdash.storage.settings import StoredSettings


def write_view(settings: Settings, tried: StoredCandidate | None, *, preset: Settings) -> Content:
    ours, theirs = StoredSettings.of(settings).content(), StoredSettings.of(preset).content()
    view = {name: ours.get(name) for name in ours | theirs if ours.get(name) != theirs.get(name)}
    return view if tried is None else view | {"tried": tried.content()}


def read_view(view: Content, *, preset: Settings) -> tuple[Settings, StoredCandidate | None]:
    """A view of any release. It only ever held what differs, so each of its values is a statement."""
    view = renamed_settings(view)
    tried = view.pop("tried", None)
    content = {"settings": StoredSettings.of(preset).content() | view, "tried": tried}
    try:
        stored = StoredAnalysis.model_validate(content)
    except ValidationError as error:
        raise InputError(
            f"The link's view cannot be used: {first_fault(error, content)}. Check the link."
        ) from error
    return stored.settings.restored(), stored.tried
