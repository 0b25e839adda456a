"""A policy with all that is needed to apply it to rows outside an analysis."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fairdash.data.conditions import conditions_text, rows_meeting
from fairdash.data.dataset import Dataset
from fairdash.data.dates import with_dates
from fairdash.data.groups import Groups, make_groups
from fairdash.data.one_hot import with_one_hot
from fairdash.data.recoding import recoded
from fairdash.data.values import as_text, column, refuse_rows
from fairdash.errors import InputError
from fairdash.metrics.decisions import chances
from fairdash.models.scale import Scale
from fairdash.models.specimen import Specimen
from fairdash.policy import Policy, Rule, ThresholdPolicy
from fairdash.prose import listed
from fairdash.settings import Condition, Reading, Settings


@dataclass(frozen=True)
class GroupRule:
    """One group's rule in a policy file.

    `group` has a value for each protected column. One threshold is drawn for each person.
    """

    group: dict[str, str | None]
    thresholds: tuple[float, ...]
    chances: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class SavedPolicy:
    """Thresholds for each group, how rows are put into groups, and which rows and scores they are meant for.

    The scores came from the column `score`, or else from the model named `model` and known by its `specimen`, as
    the probability of `positive`, which it calls `model_classes`. `score_range` and `score_shares` are their
    `Scale`. It was fitted on the rows `where` the conditions hold. `missing` holds the missing-value marks with
    which the table was read, and `merges` the recoded values. `own` and `approximate` are as in `Policy`, and
    `age_at` as in `Settings`.
    """

    name: str
    protected: tuple[str, ...]
    rules: tuple[GroupRule, ...]
    score: str | None = None
    model: str | None = None
    features: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    model_classes: tuple[str, ...] = ()
    specimen: Specimen | None = None
    score_range: tuple[float, float] | None = None
    score_shares: tuple[float, ...] = ()
    where: tuple[Condition, ...] = ()
    missing: tuple[str, ...] = ()
    adverse: bool = False
    seed: int = 0
    bins: dict[str, tuple[float, ...]] = field(default_factory=dict)
    merges: dict[str, dict[str, str]] = field(default_factory=dict)
    subgroups: dict[str, tuple[Condition, ...]] = field(default_factory=dict)
    one_hot: dict[str, tuple[str, ...]] = field(default_factory=dict)
    own: bool = False
    approximate: bool = False
    age_at: str | None = None

    @property
    def policy(self) -> Policy:
        rules = (
            (tuple(rule.group[name] for name in self.protected), Rule(rule.thresholds, rule.chances))
            for rule in self.rules
        )
        return ThresholdPolicy(tuple(rules), self.name, own=self.own, approximate=self.approximate)

    @property
    def group_columns(self) -> tuple[str, ...]:
        """The columns that a row's threshold depends on."""
        if self.own or not self.policy.uses_groups:
            return ()
        tested = (test.column for tests in self.subgroups.values() for test in tests)
        plain = (name for name in self.protected if name not in self.subgroups)
        # A day is given in digits, and a column by its name.
        day = [self.age_at] if self.age_at and not self.age_at.replace("-", "").isdigit() else []
        return tuple(dict.fromkeys((*plain, *tested, *day)))

    def prepared(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows as its own table was read: without the marks for missing values, and with columns joined."""
        lacking = {name: parts for name, parts in self.one_hot.items() if name not in rows}
        joinable = {name: parts for name, parts in lacking.items() if {*parts} <= {*rows}}
        return with_one_hot(self._unmarked(rows), joinable)

    def _unmarked(self, rows: pd.DataFrame) -> pd.DataFrame:
        if not self.missing:
            return rows
        numbers = pd.to_numeric(pd.Series(self.missing), errors="coerce").dropna()
        marked = (name for name in rows if rows[name].isin([*self.missing, *numbers]).any())
        blanks = dict.fromkeys(self.missing, "")
        return rows.assign(**{name: recoded(rows[name], blanks) for name in marked})

    def check_scale(self, scores: pd.Series, what: str) -> tuple[str, ...]:
        """As `Scale.check`."""
        if self.score_range is None:
            return ()
        return Scale(*self.score_range, self.score_shares).check(scores, what)

    def refuse_outsiders(self, rows: pd.DataFrame) -> None:
        """Refuse rows outside its filter. A table may lack the attribute, if deciding does not need that."""
        fitted = f'"{self.name}" was fitted only on rows where {conditions_text(self.where)}'
        for condition in self.where:
            if condition.column in rows:
                refuse_rows(
                    rows[condition.column],
                    ~rows_meeting(rows, [condition], Settings(recode=self.merges)),
                    fitted,
                    "Leave such rows out, or fit it again without the filter.",
                )
            elif condition.column not in self.protected:
                raise InputError(f'{fitted}, but the table lacks "{condition.column}". Add that column.')

    def chances(self, rows: pd.DataFrame, scores: np.ndarray) -> np.ndarray:
        """Each of the `prepared` rows' chance of being selected by the thresholds."""
        return chances(Dataset(rows, self._groups(rows)).with_scores(scores), self.policy)

    def _groups(self, rows: pd.DataFrame) -> Groups:
        if not self.policy.uses_groups:
            return Groups(self.protected, (self.policy.rules[0][0],), np.zeros(len(rows), dtype=int))
        if lacking := [name for name in self.protected if name not in rows and name not in self.subgroups]:
            raise InputError(f"These thresholds differ by {listed(lacking)}, which the table lacks. Add it.")
        # No cuts at all stops a numeric column that was not banded from being banded now.
        bins = {name: self.bins.get(name, ()) for name in self.protected}
        grouping = Settings(
            protected=self.protected,
            bins=bins,
            recode=self.merges,
            subgroups=self.subgroups,
            age_at=self.age_at,
        )
        return make_groups(with_dates(rows, Reading()) if self.age_at else rows, grouping)

    def drawn(self, rows: pd.DataFrame, chance: np.ndarray, *, id: str | None, index: pd.Index) -> np.ndarray:
        """Each row's decision, with any lottery drawn. `index` orders the rows that are alike."""
        decision, in_lottery = chance.copy(), (chance > 0) & (chance < 1)
        ids = None if id is None else column(rows, id, "id")
        if not in_lottery.any():
            return decision
        if ids is None and len(rows) == 1:
            raise InputError(
                "This row is decided by lottery, and without an id everyone who is decided alone and has the same "
                "values would get the same draw. Name a column that tells people apart, or decide them all "
                "in one table.",
                option="id",
            )
        people = self._unmarked(rows)[in_lottery] if ids is None else ids[in_lottery].to_frame()
        if ids is not None:
            refuse_rows(
                ids, in_lottery & ids.isna().to_numpy(), "A draw needs the person's id", "Fill it in."
            )
        decision[in_lottery] = _draws(people, index[in_lottery], self.seed) < chance[in_lottery]
        return decision


def _draws(people: pd.DataFrame, index: pd.Index, seed: int) -> np.ndarray:
    """A number from 0 to 1 for each row. Rows that are alike get different ones, in the order of `index`."""
    text = people.sort_index(axis="columns").map(as_text, na_action="ignore").astype("str")
    keys = pd.DataFrame({"row": pd.util.hash_pandas_object(text, index=False).to_numpy(), "seed": seed})
    in_order = keys.iloc[index.to_flat_index().map(str).argsort(kind="stable")]
    keys["repeat"] = in_order.groupby("row").cumcount()
    # Hashing a frame only adds up its columns' hashes, so the sum is mixed once more.
    return pd.util.hash_array(pd.util.hash_pandas_object(keys, index=False).to_numpy()) / 2.0**64
