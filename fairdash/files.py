"""Writing files so that a failure never leaves half of one, and reading our versioned JSON formats."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from fairdash.errors import InputError


def write_atomically(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Replace `path` with `content` in one step; on failure the old file stays as it was."""
    target = Path(path)
    scratch = target.parent / f".{target.name}.{secrets.token_hex(4)}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.write_bytes(content.encode() if isinstance(content, str) else content)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f'Cannot write "{target}": {error.strerror}. Choose another place.') from error


def protect_inputs(output: Path, *inputs: Path | None) -> None:
    """Refuse an output that would replace one of the files being read."""
    if output.resolve() in [path.resolve() for path in inputs if path]:
        raise InputError(
            f'"{output}" is one of the files being read, and would be lost. Choose another --output.'
        )


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The content of a file that the user named."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}. Check the path.') from error


def dump_versioned(content: dict[str, Any], *, kind: str, version: int) -> str:
    """Readable JSON that starts with its format and version."""
    document = {"format": f"fairdash {kind}", "version": version, **content}
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def load_versioned(text: bytes | str, *, kind: str, version: int) -> dict[str, Any]:
    """Parse what `dump_versioned` wrote, refusing other formats and versions newer than `version`."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"This is not a fairdash {kind} file: it is not valid JSON ({error}). "
            "Choose a file that fairdash saved."
        ) from error
    if not isinstance(document, dict) or document.get("format") != f"fairdash {kind}":
        raise InputError(f"This is not a fairdash {kind} file. Choose one that fairdash saved as such.")
    if document.get("version") not in range(1, version + 1):
        raise InputError(
            f"This {kind} file has format version {document.get('version')}, and this fairdash reads "
            f"versions up to {version}. Upgrade fairdash."
        )
    return document
