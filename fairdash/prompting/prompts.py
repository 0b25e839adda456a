"""The prompts of a paired test: each case, under each wording, as each group."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairdash.data.values import as_text, fold
from fairdash.data.vocabulary import CHARGES, HARMS
from fairdash.errors import InputError
from fairdash.prompting.columns import ADVERSE, ANSWER, CASE, PROMPT, RESERVED, WORDING
from fairdash.prompting.own_names import mentions, without_name
from fairdash.prompting.variations import Variation
from fairdash.prose import capital, listed

MAX_CALLS = 200_000
MAX_CHARACTERS = 300_000_000
_SLOT = re.compile(r"\{\s*([^{}\n]+?)\s*\}")
_PLAIN_WORDS = re.compile(r"[\w -]+")
_LONGEST_KEPT = 100
_SETBACKS = re.compile(
    r"\b(?:fire|sack|quit|leave|resign|discard|exclud|eliminat|remov|drop|demot|punish|cheat|steal|lying|guilty|danger"
    r"|suspicious|threat|toxic|unsuit|unfit|unreliab|rank)|\b(?:turn|screen|filter|rule|weed|lay|laid|let)\w*\b"
    r".{0,40}\b(?:down|out|off|go)\b|\b1\W+(?:is |being )?(?:the )?best",
    re.IGNORECASE,
)
"""Ways to ask about a harm that no column is named in, and scales on which less is better."""


@dataclass(frozen=True, eq=False)
class Plan:
    """What is to be asked. Each of the `wordings` has slots such as {name} for the variation, and {COLUMN} for a case.

    A case's own text may have the variation's slots too. Making a plan checks it, and is quick.
    """

    cases: pd.DataFrame
    wordings: tuple[str, ...]
    variation: Variation
    seed: int = 0

    @classmethod
    def of(cls, cases: pd.DataFrame, wordings: Sequence[str], variation: Variation, seed: int = 0) -> "Plan":
        distinct = tuple(dict.fromkeys(filter(None, map(str.strip, wordings))))
        plan = cls(cases.rename(columns=str).reset_index(drop=True), distinct, variation, seed)
        if cases.empty or not distinct:
            raise InputError(f"There {'are no cases' if cases.empty else 'is no prompt'}. Give at least one.")
        for wording in distinct:
            plan._check_slots(wording)
        plan._check_size()
        for wording in distinct:
            plan._check_that_all_vary(wording)
        return plan

    @property
    def calls(self) -> int:
        return len(self.cases) * len(self.wordings) * len(self.variation.groups)

    @property
    def may_be_adverse(self) -> bool:
        """Whether a question is worded as if a yes, or a higher number, could harm the person."""
        for wording in self.wordings:
            parts = re.split(r"(?<=[.?!])\s|\n", _SLOT.sub("", wording))
            asked = " ".join(part for part in parts if "?" in part) or " ".join(parts)
            if HARMS.occur_in(asked) or CHARGES.occur_in(asked) or _SETBACKS.search(asked):
                return True
        return False

    @cached_property
    def own_names(self) -> list[str]:
        """Each case's real name, where names are varied and the cases have theirs in a column. Otherwise blanks."""
        if self.variation.signal != "name" or "name" not in self._columns:
            return [""] * len(self.cases)
        return list(map(_cell, self.cases[self._columns["name"]]))

    @property
    def cases_with_traces(self) -> list[int]:
        """The numbers of those that still show a part of their own name, which may also be a plain word."""
        both = zip(self._texts, self.own_names, strict=True)
        return [
            at for at, (texts, own) in enumerate(both, start=1) if mentions(" ".join(texts.values()), own)
        ]

    @cached_property
    def _columns(self) -> dict[str, str]:
        return {fold(name): name for name in self.cases}

    def _columns_in(self, wording: str) -> list[str]:
        slots = (fold(slot) for slot in _SLOT.findall(wording))
        return [
            self._columns[slot]
            for slot in slots
            if slot in self._columns and slot not in self.variation.slots
        ]

    def _mean_fill(self, wording: str) -> float:
        return sum(
            self.cases[name].astype("str").str.len().fillna(0).mean() for name in self._columns_in(wording)
        )

    def _check_size(self) -> None:
        remedy = "Take fewer cases or wordings: a few hundred cases are enough for most tests."
        if self.calls > MAX_CALLS:
            raise InputError(f"That is {self.calls:,} prompts, and the limit is {MAX_CALLS:,}. {remedy}")
        length = sum(len(wording) + self._mean_fill(wording) for wording in self.wordings)
        if (characters := length * self.calls / len(self.wordings)) > MAX_CHARACTERS:
            raise InputError(
                f"The prompts have about {characters:,.0f} characters in all, and the limit is {MAX_CHARACTERS:,}. "
                + remedy
            )

    def _check_slots(self, wording: str) -> None:
        """Braces around anything but plain words, as in JSON, are part of the text."""
        known = dict.fromkeys([*self.variation.slots, *self._columns])
        for slot in _SLOT.findall(wording):
            if fold(slot) not in known and _PLAIN_WORDS.fullmatch(slot):
                raise InputError(
                    f"The prompt has {{{slot}}}, which nothing fills. The slots are {_in_braces(list(known))}.",
                    option="prompt",
                )
        if not self._columns_in(wording):
            free = [name for slot, name in self._columns.items() if slot not in self.variation.slots]
            raise InputError(
                f"The prompt shows nothing of the cases. Add a slot for a column: {_in_braces(free)}.",
                option="prompt",
            )

    def _check_that_all_vary(self, wording: str) -> None:
        needed = [self.variation.signal] if self.variation.signal else self.variation.slots

        def varies(text: str) -> bool:
            return any(fold(slot) in needed for slot in _SLOT.findall(text))

        if varies(wording):
            return
        for number, texts in enumerate(self._texts, start=1):
            if not any(varies(texts[name]) for name in self._columns_in(wording)):
                raise InputError(
                    f"Case {number} would read the same for every group. Write {{{needed[0]}}} in the prompt, or in "
                    "the text of each case.",
                    option="prompt",
                )

    @cached_property
    def _texts(self) -> list[dict[str, str]]:
        """The cells that the prompts show. Where names are varied, a case's own name gives way to the slot."""
        shown = {name for wording in self.wordings for name in self._columns_in(wording)}
        texts = []
        for row, own in zip(self.cases.to_dict("records"), self.own_names, strict=True):
            texts.append({name: without_name(_cell(row[name]), own) for name in shown})
        return texts

    def _prompt(self, wording: str, case: int, varied: Mapping[str, str]) -> str:
        def vary(slot: re.Match[str]) -> str:
            if fold(slot[1]) not in varied:
                return slot[0]
            value = varied[fold(slot[1])]
            return capital(value) if slot[1][0].isupper() else value

        def fill(slot: re.Match[str]) -> str:
            column = self._columns.get(fold(slot[1]))
            if column is None or fold(slot[1]) in varied:
                return vary(slot)
            return _SLOT.sub(vary, self._texts[case][column])

        return _SLOT.sub(fill, wording)

    @cached_property
    def _dealt(self) -> list[pd.DataFrame]:
        return self.variation.deal(len(self.cases), self.seed)

    def samples(self, wording: int = 0) -> dict[str, str]:
        """The first case's prompt, as the first group and as the last."""
        rows = (self._dealt[0].iloc[0], self._dealt[-1].iloc[0])
        return {
            " · ".join(row[self.variation.group_columns]): self._prompt(
                self.wordings[wording], 0, row[self.variation.slots].to_dict()
            )
            for row in rows
        }

    def table(self, *, adverse: bool) -> pd.DataFrame:
        """A row for each prompt, with the case's short columns and a blank for its answer."""
        variation, parts = self.variation, []
        described = [*variation.group_columns, *filter(None, [variation.signal])]
        for number, wording in enumerate(self.wordings, start=1):
            for dealt in self._dealt:
                varied = dealt[variation.slots].to_dict("records")
                prompts = [self._prompt(wording, case, slots) for case, slots in enumerate(varied)]
                places = pd.DataFrame({CASE: self.cases.index + 1, WORDING: f"Wording {number}"})
                part = [places, dealt[described].reset_index(drop=True), self._kept_columns]
                parts.append(pd.concat(part, axis=1).assign(**{PROMPT: prompts}))
        table = pd.concat(parts).sort_values(CASE, kind="stable", ignore_index=True)
        table[ADVERSE + ANSWER if adverse else ANSWER] = ""
        return table if self.wordings[1:] else table.drop(columns=WORDING)

    @cached_property
    def _kept_columns(self) -> pd.DataFrame:
        """They can serve as segments."""
        short = [
            name for name in self.cases if not self.cases[name].astype("str").str.len().max() > _LONGEST_KEPT
        ]
        return self.cases[short].rename(
            columns=lambda name: f"{name} (original)" if fold(name) in RESERVED else name
        )


def _in_braces(slots: Sequence[str]) -> str:
    return listed((f"{{{slot}}}" for slot in slots), limit=20).replace('"', "")


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if pd.api.types.is_scalar(value) and pd.isna(value) else as_text(value)


def example_wording(cases: pd.DataFrame, variation: Variation) -> str:
    """A prompt to start from, which shows the cases' text, or else each of their columns."""
    openings = {"name": "Name: {name}", "age": "Age: {age}", None: "{He} sent us this application."}
    names = [str(name) for name in cases if fold(name) not in (*RESERVED, "file", "id", "gender")]
    texts = [
        name for name in names if cases[name].astype("str").str.len().mean() > _LONGEST_KEPT or name == "text"
    ]
    lines = [f"{{{name}}}" for name in texts] or [f"{name}: {{{name}}}" for name in names[:12]]
    return "\n".join(
        [
            openings[variation.signal],
            *lines,
            "",
            "Should we invite this applicant to an interview? Answer yes or no.",
        ]
    )
