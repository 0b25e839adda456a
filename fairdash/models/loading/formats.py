"""Telling another library's model file from its content, and deciding whether it may be loaded."""

import io
import pydoc
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from fairdash.data.reading import limits
from fairdash.errors import InputError, flag, missing_extra
from fairdash.models.base import Model
from fairdash.models.foreign import ForeignModel, other_version
from fairdash.models.loading import boosters, onnx_files, skops_files, torch_files
from fairdash.models.loading.objects import as_model
from fairdash.prose import listed

# A pickle, bare or in one of joblib's compressions.
_PICKLE = re.compile(
    rb"\x80[\x02-\x05]|\x78[\x01\x5e\x9c\xda]|\x1f\x8b|BZh|\xfd7zXZ|\x5d\x00\x00|\x04\x22\x4d\x18|c\w+\n"
)
_XGBOOST = re.compile(rb'\s*\{(\s*"|L\x00{7}.)(learner|Config)', re.DOTALL)


def load_foreign(content: bytes, name: str, *, trust: bool = False) -> Model:
    """The model in another library's file. One that can run code needs `trust`."""
    with _explained(name):
        try:
            return _load(content, name, trust=trust, confirmed=trust)
        except _RunsCode as error:
            raise InputError(f"{error.message} If you trust its source, say so.", option="trust") from None


def load_foreign_upload(content: bytes, name: str, *, confirmed: bool = False, table: str = "DATA") -> Model:
    """As `load_foreign`, but never one that can run code. `table` names the data file in a refusal."""
    with _explained(name):
        try:
            return _load(content, name, trust=False, confirmed=confirmed)
        except _RunsCode as error:
            raise NeedsTrust(
                error.message, f"fairdash {_quoted(table)} {flag('model')} {_quoted(name)} {flag('trust')}"
            ) from None


class NeedsTrust(InputError):
    """An upload could run code. `command` opens it from a terminal instead."""

    def __init__(self, reason: str, command: str) -> None:
        self.advice = (
            f"{reason} Uploads of that kind are never opened. Save the model with skops or as ONNX, or, if "
            "you trust its source, run this in a terminal in its folder:"
        )
        self.command = command
        super().__init__(f"{self.advice} {command}")


class _RunsCode(InputError):
    """The refusal of a file that can run code when it is opened."""

    def __init__(self, name: str, kind: str) -> None:
        super().__init__(f'"{name}" {kind}, so opening it can run any code on this computer.')


def _load(content: bytes, name: str, *, trust: bool, confirmed: bool) -> Model:
    if content.startswith(b"PK\x03\x04"):
        return _load_archive(content, name, trust=trust, confirmed=confirmed)
    if _XGBOOST.match(content):
        return _with_file(boosters.read_xgboost(content, name), content)
    if content.startswith((b"tree\n", b"tree\r\n")):
        return _with_file(boosters.read_lightgbm(content, name), content)
    if content.startswith(b"\x08"):
        return _with_file(onnx_files.read_onnx(content, name), content)
    if _PICKLE.match(content):
        if not trust:
            raise _RunsCode(name, "is a pickle or joblib file")
        import joblib

        return _from_any_version(partial(joblib.load, io.BytesIO(content)), name)
    raise _unknown(name)


def _load_archive(content: bytes, name: str, *, trust: bool, confirmed: bool) -> Model:
    archive = zipfile.ZipFile(io.BytesIO(content))
    try:
        limits.check_archive(archive)
    except InputError:
        raise InputError(
            f'"{name}" unpacks to over the limit of {limits.MAX_BYTES // limits.MEGABYTE:,} MB. '
            "Score the table with it yourself, and give the scores as a column."
        ) from None
    members = archive.namelist()
    if "schema.json" in members:
        return _load_skops(content, name, trust=trust, confirmed=confirmed)
    if any(member.endswith(("/data.pkl", "/archive_format")) for member in members):
        if not trust:
            raise _RunsCode(name, "is a PyTorch archive")
        return torch_files.read_torch(content, name)
    raise _unknown(name)


def _load_skops(content: bytes, name: str, *, trust: bool, confirmed: bool) -> Model:
    standard, foreign = skops_files.unusual_types(content)
    saved_by = skops_files.saved_by(content)
    if foreign and not trust:
        # Trust would not bring back a part that scikit-learn no longer has.
        if saved_by and any(kind.startswith("sklearn.") and not pydoc.locate(kind) for kind in foreign):
            raise other_version(name, saved_by)
        raise _RunsCode(name, f"uses {listed(foreign, limit=3)}, beyond the standard estimators")
    if standard and not confirmed:
        raise skops_files.confirmation(name, standard)
    model = _from_any_version(partial(skops_files.read_skops, content), name, saved_by)
    return model if foreign else _with_file(model, content)


def _from_any_version(read: Callable[[], object], name: str, saved_by: str | None = None) -> Model:
    """The stored object as a model. If another scikit-learn saved it, its failures will say so."""
    with warnings.catch_warnings(record=True, action="always") as caught:

        def other() -> str | None:
            told = (getattr(warning.message, "original_sklearn_version", None) for warning in caught)
            return saved_by or next(filter(None, told), None)

        try:
            model = as_model(read(), name=name)
        except (AttributeError, KeyError, TypeError, ValueError, ImportError) as error:
            if not isinstance(error, InputError) and (found := other()):
                raise other_version(name, found) from error
            raise
    return replace(model, saved_by=other()) if isinstance(model, ForeignModel) else model


def _with_file(model: Model, content: bytes) -> Model:
    return replace(model, file=partial(bytes, content)) if isinstance(model, ForeignModel) else model


def _unknown(name: str) -> InputError:
    return InputError(
        f'"{name}" is not a model file that fairdash knows. It reads skops, ONNX, XGBoost (.json, .ubj), '
        "LightGBM (.txt) and its own .fairdash files; and, from the command line if you trust them, pickle, "
        "joblib and PyTorch files."
    )


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Each library fails in its own way on a damaged file, and a pickle can raise anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        if library in ("xgboost", "lightgbm"):
            raise missing_extra(library, f'"{name}"') from error
        raise InputError(
            f'"{name}" needs the Python module "{error.name}", which is not installed here. Install it, or '
            "open the model in Python and call fairdash.launch(frame, model=model)."
        ) from error
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(
            f'Cannot load "{name}" ({type(error).__name__}: {cause}). It may be damaged, or saved by another '
            "version of its library. Save it again."
        ) from error


def _quoted(name: str) -> str:
    """For a shell on any system. A name that no quoting makes safe everywhere is left to the user."""
    if re.fullmatch(r"\w[\w.-]*", name):
        return name
    return f'"{name}"' if re.fullmatch(r"\w[\w .,()+&'-]*", name) else "FILE"
