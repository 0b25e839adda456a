"""Any model as a .fairdash file, which runs no code when it is read, and the one loader of all model files."""

from fairdash.storage.models.file import EXTENSION, ModelFile, model_from_bytes, model_to_bytes
from fairdash.storage.models.loading import load_model, load_model_file, load_upload

__all__ = [
    "EXTENSION",
    "ModelFile",
    "load_model",
    "load_model_file",
    "load_upload",
    "model_from_bytes",
    "model_to_bytes",
]
