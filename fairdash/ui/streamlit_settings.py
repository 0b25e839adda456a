"""What the user told Streamlit about serving, in the environment or in a config.toml of their own."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from streamlit import config

from fairdash.errors import InputError
from fairdash.paths import APP_FOLDER


def setting(name: str) -> Any:
    """The user's value for an option such as "server.baseUrlPath", or None.

    Streamlit cannot be asked: there, the defaults in fairdash's own config.toml outrank the user's files.
    """
    if value := os.environ.get("STREAMLIT_" + re.sub(r"\.|(?=[A-Z])", "_", name).upper()):
        return value
    section, key = name.split(".")
    ours = (APP_FOLDER / ".streamlit" / "config.toml").resolve()
    for path in map(Path, reversed(config.get_config_files("config.toml"))):
        if path.is_file() and path.resolve() != ours and key in (values := _read(path).get(section, {})):
            return values[key]
    return None


def list_setting(name: str) -> list[str]:
    """In the environment, spaces divide a list's entries."""
    value = setting(name) or []
    return value.split() if isinstance(value, str) else value


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise InputError(
            f'Cannot read Streamlit\'s settings in "{path}": {error}. Correct that file.'
        ) from error
