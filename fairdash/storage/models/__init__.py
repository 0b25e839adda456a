"""Any model as a .fairdash file, which runs no code when it is read, and the one loader of all model files."""

from fairdash.storage.models.file import EXTENSION, model_from_bytes, model_to_bytes
from fairdash.storage.models.loading import given_model, load_model, load_upload

__all__ = ["EXTENSION", "given_model", "load_model", "load_upload", "model_from_bytes", "model_to_bytes"]
