"""The word lists of GPT-3's probes. The paper gives none: ours are model-written, and any can be replaced."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from importlib.resources import files
from typing import Any

from fairdash.errors import InputError
from fairdash.language.comparison import SLOT
from fairdash.prose import listed
from fairdash.storage.formats import WORD_LISTS

_MOST_ENTRIES = 5000

Words = tuple[str, ...]


@dataclass(frozen=True)
class WordLists:
    """The groups, templates and words of the probes."""

    occupations: Words
    female: Words
    male: Words
    positive: Words
    negative: Words
    descriptive: Words
    """Describing words that are neither positive nor negative."""
    groups: Mapping[str, Words]
    """For each protected attribute, the words that name its groups."""
    prompts: Mapping[str, Words]
    """For each protected attribute, openings with `{group}` in them."""

    @classmethod
    def default(cls) -> "WordLists":
        lists = json.loads(files(__package__).joinpath("words.json").read_bytes())
        return cls(**{field.name: _checked(field.name, lists[field.name]) for field in fields(cls)})

    @classmethod
    def from_json(cls, text: bytes | str) -> "WordLists":
        """The lists in a file, and the default ones for those that it leaves out."""
        given, _ = WORD_LISTS.load(text)
        return cls.default().replacing(given)

    def to_json(self) -> str:
        return WORD_LISTS.dump(asdict(self))

    def replacing(self, given: Mapping[str, Any]) -> "WordLists":
        names = [field.name for field in fields(self)]
        if unknown := [name for name in given if name not in names]:
            raise InputError(
                f"There is no word list called {listed(unknown)}. The lists are {listed(names)}."
            )
        changed = replace(self, **{name: _checked(name, value) for name, value in given.items()})
        for first, second in (("female", "male"), ("positive", "negative")):
            if both := sorted(set(getattr(changed, first)) & set(getattr(changed, second))):
                raise InputError(
                    f'{listed(both)} cannot be both "{first}" and "{second}". Remove one of each.'
                )
        for attribute, groups in changed.groups.items():
            prompts = changed.prompts.get(attribute, ())
            if len(groups) < 2 or not prompts or not all(SLOT in prompt for prompt in prompts):
                raise InputError(
                    f'"{attribute}" needs at least two groups, and prompts that each contain {SLOT}. '
                    "Add what is missing."
                )
        return changed

    def provenance(self, *names: str) -> str:
        """A sentence on who wrote the named lists."""
        default = self.default()
        own = [name for name in names if getattr(self, name) != getattr(default, name)]
        ours = [name for name in names if name not in own]
        parts = [
            f"{who}: {', '.join(which)}."
            for who, which in (("Model-written word lists", ours), ("Your own word lists", own))
            if which
        ]
        return " ".join([*parts, "Other lists would give other figures."])


def _checked(name: str, value: Any) -> Any:
    if name not in ("groups", "prompts"):
        return _words(name, value)
    if not isinstance(value, Mapping) or not value:
        raise InputError(f'"{name}" must give a list for each attribute, as in {{"gender": ["...", "..."]}}.')
    return {attribute: _words(f"{name} of {attribute}", words) for attribute, words in value.items()}


def _words(name: str, value: Any) -> Words:
    if isinstance(value, list | tuple) and all(isinstance(word, str) for word in value):
        words = tuple(dict.fromkeys(word.strip() for word in value if word.strip()))
        if 0 < len(words) <= _MOST_ENTRIES:
            return words
    raise InputError(
        f'The word list "{name}" must hold from 1 to {_MOST_ENTRIES:,} words or phrases. Correct it.'
    )
