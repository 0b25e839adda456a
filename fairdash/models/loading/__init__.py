"""Models from other libraries' files and from Python. Nothing that can run code is loaded without the user's trust."""

from fairdash.models.loading.formats import NeedsTrust, load_foreign, load_foreign_upload
from fairdash.models.loading.objects import as_model
from fairdash.models.loading.skops_files import ConfirmationNeeded

__all__ = ["ConfirmationNeeded", "NeedsTrust", "as_model", "load_foreign", "load_foreign_upload"]
