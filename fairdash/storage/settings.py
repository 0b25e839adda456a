"""Settings as plain data, under their public names. The schema follows from the declarations of the options."""

from functools import reduce
from operator import or_
from types import UnionType
from typing import TYPE_CHECKING, Any, Self, get_args, get_origin

from pydantic import create_model, model_validator

from fairdash.condition import Condition
from fairdash.goal import Limits
from fairdash.settings import READING, SETTINGS, Costs, Reading, Settings, Wording
from fairdash.storage.envelope import Schema
from fairdash.storage.parts import StoredCondition, StoredCosts, StoredLimits, StoredWording

_DECLARED = {Reading: READING, Settings: SETTINGS}
_SCHEMAS: dict[type, Any] = {
    Condition: StoredCondition,
    Costs: StoredCosts,
    Limits: StoredLimits,
    Wording: StoredWording,
}
"""The stored form of each class that an option may hold."""


class StoredOptions(Schema):
    """The declared fields of `Settings` or `Reading`. One that is left out, or null, has its default."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, content: Any) -> Any:
        if not isinstance(content, dict):
            return content
        return {
            name: value
            for name, value in content.items()
            if value is not None or name not in cls.model_fields
        }

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        self.restored()
        return self

    @classmethod
    def of(cls, options: Settings | Reading) -> "StoredOptions":
        declared = _DECLARED[type(options)]
        values = {name: _stored(getattr(options, one.field)) for name, one in declared.items()}
        return _SCHEMAS[type(options)](**values)

    def restored(self) -> Any:
        owner = next(owner for owner in _DECLARED if _SCHEMAS[owner] is type(self))
        return owner(**{one.field: _restored(getattr(self, name)) for name, one in _DECLARED[owner].items()})


def _stored(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _stored(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return tuple(map(_stored, value))
    return _SCHEMAS[type(value)].of(value) if type(value) in _SCHEMAS else value


def _restored(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _restored(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_restored, value))
    return value.restored() if isinstance(value, Schema) else value  # type: ignore[attr-defined]


def _stored_type(declared: Any) -> Any:
    """The type with each class in it replaced by its stored form."""
    origin, parts = get_origin(declared), tuple(map(_stored_type, get_args(declared)))
    if origin is UnionType:
        return reduce(or_, parts)
    return _SCHEMAS.get(declared, declared) if origin is None else origin[parts]


def _schema_for(owner: type) -> type[StoredOptions]:
    defaults = owner()
    fields: dict[str, Any] = {
        name: (_stored_type(one.type), _stored(getattr(defaults, one.field)))
        for name, one in _DECLARED[owner].items()
    }
    return create_model(f"Stored{owner.__name__}", __base__=StoredOptions, **fields)


_SCHEMAS[Reading] = _schema_for(Reading)
_SCHEMAS[Settings] = _schema_for(Settings)

if TYPE_CHECKING:
    StoredSettings = StoredOptions
else:
    StoredSettings = _SCHEMAS[Settings]
