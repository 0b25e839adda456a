"""What a paired test varies: names, pronouns, a stated age, or the user's own list."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from fairdash.data.values import as_text, categorize, column, fold, refuse_rows
from fairdash.errors import InputError
from fairdash.prompting.columns import GROUPS, SIGNALS
from fairdash.prose import listed

Vary: TypeAlias = Literal["names", "pronouns", "age"]

_PRONOUNS = pd.DataFrame(
    {
        "sex": ["Female", "Male"],
        "he": ["she", "he"],
        "she": ["she", "he"],
        "him": ["her", "him"],
        "his": ["her", "his"],
    }
)
_AGES = {"25 to 39": range(25, 40), "55 to 69": range(55, 70)}


@dataclass(frozen=True, eq=False)
class Variation:
    """A row for each way to present a case. The columns of `GROUPS` say its group, and the rest fill slots."""

    table: pd.DataFrame

    @classmethod
    def built_in(cls, vary: str) -> "Variation":
        if vary == "names":
            return cls(pd.read_csv(Path(__file__).with_name("names.csv")).merge(_PRONOUNS, on="sex"))
        if vary == "pronouns":
            return cls(_PRONOUNS)
        if vary == "age":
            rows = [(str(age), group) for group, ages in _AGES.items() for age in ages]
            return cls(pd.DataFrame(rows, columns=["age", "age_group"]))
        raise InputError(f'"{vary}" cannot be varied. Choose "names", "pronouns" or "age".', option="vary")

    @classmethod
    def of_list(cls, frame: pd.DataFrame) -> "Variation":
        """From the columns name and group. Any other column fills a slot of its own name."""
        frame = frame.rename(columns=fold).reset_index(drop=True)
        try:
            groups, names = (categorize(column(frame, role, "required")) for role in ("group", "name"))
            for role, found in (("group", groups), ("name", names)):
                refuse_rows(
                    frame[role],
                    found.codes < 0,
                    f"Every row needs a {role}",
                    "Fill it in, or remove that row.",
                )
        except InputError as error:
            raise error.prefixed("A name list has the columns name and group.") from error
        others = frame.drop(columns=[*GROUPS, *SIGNALS], errors="ignore").fillna("").map(as_text)
        table = others.assign(
            name=np.array(names.names)[names.codes], group=np.array(groups.names)[groups.codes]
        )
        table = table.drop_duplicates(["name", "group"])
        if len(groups.names) < 2:
            raise InputError(
                "The name list has fewer than two groups. Add names for another group.", option="name_list"
            )
        if shared := table["name"][table["name"].duplicated()].tolist():
            raise InputError(
                f"The name list has {listed(shared)} in more than one group. Keep each name in one.",
                option="name_list",
            )
        return cls(table.reset_index(drop=True))

    @property
    def group_columns(self) -> list[str]:
        return [name for name in GROUPS if name in self.table]

    @property
    def slots(self) -> list[str]:
        """The one that must be used comes first: the name or the age, if there is one."""
        return sorted(
            (name for name in self.table if name not in GROUPS), key=lambda name: name not in SIGNALS
        )

    @property
    def signal(self) -> str | None:
        return next((name for name in SIGNALS if name in self.table), None)

    @property
    def groups(self) -> list[pd.DataFrame]:
        return [rows for _, rows in self.table.groupby(self.group_columns)]

    def deal(self, cases: int, seed: int) -> list[pd.DataFrame]:
        """For each group, the row of each case. No name comes again before all have come, in a new order each time."""
        random, dealt = np.random.default_rng(seed), []
        for rows in self.groups:
            rounds = [random.permutation(len(rows)) for _ in range(0, cases, len(rows))]
            dealt.append(rows.iloc[np.concatenate(rounds)[:cases]])
        return dealt
