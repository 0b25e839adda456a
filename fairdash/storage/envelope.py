"""What all our files share: JSON that opens with its format and version, and one way to refuse a faulty one."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from fairdash.errors import InputError
from fairdash.prose import lower_first

Content = dict[str, Any]
"""Plain JSON data."""
Parsed = TypeVar("Parsed", bound=BaseModel)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Schema(BaseModel):
    """A part of a file. Its fields and their defaults are the format: changing one takes a new version."""

    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="strings")

    def content(self, *, with_defaults: bool = False) -> Content:
        """Plain JSON data, in which an infinite number is the text "Infinity" or "-Infinity"."""
        return json.loads(self.model_dump_json(exclude_defaults=not with_defaults))


@dataclass(frozen=True)
class Format:
    """One kind of file, and the `version` that is written today.

    `migrate` takes the content of an older version, with that version's number, and gives today's.
    """

    kind: str
    version: int
    migrate: Callable[[Content, int], Content] | None = None

    @property
    def name(self) -> str:
        return f"fairdash {self.kind}"

    def wrap(self, content: Mapping[str, Any]) -> Content:
        return {"format": self.name, "version": self.version, **content}

    def dump(self, content: Mapping[str, Any]) -> str:
        return json.dumps(self.wrap(content), indent=2, ensure_ascii=False, allow_nan=False) + "\n"

    def unwrap(self, document: object) -> tuple[Content, int]:
        """The content in today's version, and the version that it had. A newer one is refused."""
        if not isinstance(document, dict) or document.get("format") != self.name:
            raise InputError(f"This is not a {self.name} file. Choose one that fairdash saved as such.")
        version = document.get("version")
        if not isinstance(version, int) or version not in range(1, self.version + 1):
            raise InputError(
                f"This {self.kind} file has format version {version}, and this fairdash reads "
                f"versions up to {self.version}. Upgrade fairdash."
            )
        content = {key: value for key, value in document.items() if key not in ("format", "version")}
        if self.migrate is not None and version < self.version:
            content = self.migrate(content, version)
        return content, version

    def load(self, text: bytes | str) -> tuple[Content, int]:
        """As `unwrap`, from the text of a file."""
        try:
            document = _well_formed(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"This is not a {self.name} file: it is not valid JSON ({error}). "
                "Choose a file that fairdash saved."
            ) from error
        return self.unwrap(document)

    def parse(self, schema: type[Parsed], content: Content) -> Parsed:
        """The content as `schema`, or an error that names its first fault."""
        try:
            return schema.model_validate(content)
        except ValidationError as error:
            raise self.damaged(first_fault(error, content)) from error

    def damaged(self, fault: str) -> InputError:
        return InputError(f"This {self.kind} file is damaged: {fault}. Correct it, or save it again.")


def _well_formed(document: Any) -> Any:
    """JSON can hold half of a character, as where a browser cuts an emoji short. No page or file can show one."""
    text, replaced = _LONE_SURROGATE.subn(
        "\N{REPLACEMENT CHARACTER}", json.dumps(document, ensure_ascii=False)
    )
    return json.loads(text) if replaced else document


def first_fault(error: ValidationError, content: Content) -> str:
    """Such as `at "settings.threshold", input should be a valid number`."""
    first = error.errors()[0]
    place = _keys_along(first["loc"], content)
    if first["type"] == "missing":
        place.append(str(first["loc"][-1]))
    reason = {"missing": "a value is missing", "extra_forbidden": "the key is unknown"}.get(
        first["type"], first["msg"].removeprefix("Value error, ").rstrip(".")
    )
    reason = lower_first(reason)
    return f'at "{".".join(place)}", {reason}' if place else reason


def _keys_along(location: tuple[int | str, ...], content: Any) -> list[str]:
    """The steps that are in the file. pydantic's location also names the members of each union."""
    keys = []
    for step in location:
        is_key = isinstance(content, dict) and step in content
        is_place = isinstance(content, list) and step in range(len(content))
        if is_key or is_place:
            keys.append(str(step))
            content = content[step]
    return keys
