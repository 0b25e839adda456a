"""A table with its columns' roles resolved: groups, outcomes, people per row, features and scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from fairdash.condition import Condition
from fairdash.data.cases import Cases
from fairdash.data.conditions import rows_meeting
from fairdash.data.groups import Groups, make_groups
from fairdash.data.membership import Membership
from fairdash.data.outcomes import Outcome, read_decisions, read_outcome
from fairdash.data.result_words import is_undecided
from fairdash.data.stages import EVERY_STAGE
from fairdash.data.values import FILE, ROWS, as_numbers, categorize, column, numbered, rows_in
from fairdash.data.working_table import row_sizes, working_table
from fairdash.errors import InputError
from fairdash.notes import Kind, Note
from fairdash.policy import Policy
from fairdash.prose import counted, listed
from fairdash.settings import ColumnType, Settings
from fairdash.task import DECISIONS, RANKING, Task


@dataclass(frozen=True, eq=False)
class Dataset:
    """The usable rows. The frame's index holds each row's position in its file.

    A row stands for `counts` people, each with the survey weight `weights`; None means 1. Rows with the same
    number in `persons` are one person's; with None, no two rows are.
    `positive` names the outcomes that a high score predicts, and `model_classes` a model's own names for them.
    A model that decides for itself gives its `model_policy` and its `decisions`: 1, 0, a chance, or NaN if unreadable.
    The `task` says what the scores are. In a ranking, each row has an `exposure`, and rows with the
    same number in `lists` compete with each other. Models trained here learn from the `features`, and never from
    the `withheld` columns, which have no role either. In a paired test, the rows are versions of `cases`.
    Where the groups are known only as probabilities, `membership` has them, and `groups` does not.
    """

    frame: pd.DataFrame
    groups: Groups
    outcome: Outcome | None = None
    positive: tuple[str, ...] = ()
    counts: np.ndarray | None = None
    weights: np.ndarray | None = None
    features: tuple[str, ...] = ()
    scores: np.ndarray | None = None
    model_classes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    persons: np.ndarray | None = None
    decisions: np.ndarray | None = None
    model_policy: Policy | None = None
    task: Task = DECISIONS
    lists: np.ndarray | None = None
    exposure: np.ndarray | None = None
    withheld: tuple[str, ...] = ()
    cases: Cases | None = None
    membership: Membership | None = None

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def labels(self) -> np.ndarray | None:
        """Whether each row's outcome is positive."""
        return None if self.outcome is None else self.outcome.labels

    @property
    def amounts(self) -> np.ndarray | None:
        """Each row's outcome, where that is an amount."""
        return None if self.outcome is None else self.outcome.amounts

    @property
    def class_names(self) -> tuple[str, str]:
        """The negative and positive outcome as the table spells them; "0" and "1" where there are more."""
        if self.outcome is None or len(self.outcome.classes) > 2:
            return "0", "1"
        first, second = self.outcome.classes
        return (first, second) if second in self.outcome.positive else (second, first)

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns for a model of the user's that does not name its own."""
        if not self.withheld:
            return self.features
        return tuple(name for name in self.frame if name in (*self.features, *self.withheld))

    @property
    def rows(self) -> int:
        return rows_in(self.frame)

    @property
    def people(self) -> float:
        if self.persons is not None:
            return float(np.count_nonzero(np.bincount(self.persons)))
        return float(len(self) if self.counts is None else self.counts.sum())

    @property
    def mass(self) -> np.ndarray:
        """How much each row counts in a rate or a loss: its people times their weight."""
        mass = self.row_counts
        return mass if self.weights is None else mass * self.weights

    @property
    def row_counts(self) -> np.ndarray:
        """`counts`, or 1 for each row where the table has none."""
        return np.ones(len(self)) if self.counts is None else self.counts

    @property
    def heads(self) -> np.ndarray:
        """How many people each row stands for. A person with several rows is shared among them."""
        counts = self.row_counts
        return counts if self.persons is None else counts / np.bincount(self.persons, counts)[self.persons]

    @cached_property
    def units(self) -> np.ndarray | None:
        """What is independent where the rows are not: the persons, or several lists, whichever are fewer."""
        lists = 0 if self.lists is None else np.count_nonzero(np.bincount(self.lists))
        return self.lists if lists > 1 and (self.persons is None or lists < self.people) else self.persons

    @property
    def squared_mass(self) -> np.ndarray:
        """Each row's part of the people's summed squared weights, on which every variance rests.

        A unit weighs as much as all its rows, so an interval built on this holds however alike those are.
        """
        if self.units is not None:
            return self.mass * np.bincount(self.units, self.mass)[self.units]
        return self.mass if self.weights is None else self.mass * self.weights

    @cached_property
    def surveyed(self) -> bool:
        """Whether people are the units of the sample, and have weights that differ."""
        return (
            self.weights is not None
            and self.units is self.persons
            and bool((self.weights != self.weights[:1]).any())
        )

    def take(self, rows: np.ndarray) -> "Dataset":
        """Some of the rows, by mask or by position."""

        def part(values: np.ndarray | None) -> np.ndarray | None:
            return None if values is None else values[rows]

        return replace(
            self,
            frame=self.frame.iloc[rows],
            groups=self.groups.take(rows),
            outcome=self.outcome and self.outcome.take(rows),
            counts=part(self.counts),
            weights=part(self.weights),
            scores=part(self.scores),
            persons=part(self.persons),
            decisions=part(self.decisions),
            lists=part(self.lists),
            exposure=part(self.exposure),
            cases=self.cases and self.cases.take(rows),
            membership=self.membership and self.membership.take(rows),
        )

    def with_scores(self, scores: np.ndarray, decisions: np.ndarray | None = None) -> "Dataset":
        return replace(self, scores=np.asarray(scores, dtype=np.float64), decisions=decisions, exposure=None)

    def by_decision(self, chance: np.ndarray) -> tuple["Dataset", np.ndarray]:
        """The same people and their decisions, 0 or 1. A row in a lottery becomes two, which share it as expected."""
        if np.isin(chance, (0, 1)).all():
            return self, chance.astype(int)
        rows, decision = np.nonzero(np.column_stack([chance < 1, chance > 0]))
        share = np.where(decision, chance[rows], 1 - chance[rows])
        return replace(self.take(rows), counts=share * self.row_counts[rows]), decision

    def without(self, unusable: np.ndarray, reason: str, *, of: str = "") -> "Dataset":
        """Leave rows out, with a note that counts them by group."""
        if not unusable.any():
            return self
        if unusable.all():
            raise InputError(f"No rows are left, because each has {reason}. Choose another column.")
        rows = self.frame[ROWS].to_numpy()[unusable] if ROWS in self.frame else None
        lost = np.bincount(self.groups.codes[unusable], rows, len(self.groups)).astype(int)
        worst = [f"{self.groups.names[code]}: {lost[code]:,}" for code in np.argsort(-lost)[:5] if lost[code]]
        more = "; and others" if np.count_nonzero(lost) > 5 else ""
        note = f"Left out{of}: {counted(lost.sum(), 'row')} with {reason} ({'; '.join(worst)}{more})."
        return replace(self.take(~unusable), notes=(*self.notes, Note(Kind.LEFT_OUT, note)))

    def with_outcomes(self, label: str | None) -> "Dataset":
        """Only the people whose outcome is known."""
        if self.outcome is None:
            return self
        return self.without(
            self.outcome.codes < 0, f'no outcome in "{label}"', of=" of figures that need outcomes"
        )

    def split(self, share: float, seed: int) -> tuple["Dataset", "Dataset"]:
        """Divide the people at random into the rest and a held-out `share`. Rows keep their order."""
        return self.divide(self.draw(share, seed))

    def draw(self, share: float, seed: int, *, order: np.ndarray | None = None) -> np.ndarray:
        """How many of each row's people are held out. The draws go to the rows in `order`.

        A unit's rows are drawn together.
        """
        random = np.random.default_rng(seed)
        if self.units is not None:
            distinct, person = np.unique(self.units, return_inverse=True)
            chosen = (random.permutation(len(distinct)) < round(share * len(distinct)))[person]
            return chosen if self.counts is None else self.counts * chosen
        rows = slice(None) if order is None else order
        drawn = np.empty(len(self), dtype=bool if self.counts is None else float)
        if self.counts is None:
            drawn[rows] = random.permutation(len(self)) < round(share * len(self))
        else:
            # What is left of a fractional count goes to one side as if it were a person.
            part, whole = np.modf(self.counts[rows])
            drawn[rows] = random.binomial(whole.astype(np.int64), share) + part * (
                random.random(len(self)) < share
            )
        return drawn

    def divide(self, drawn: np.ndarray) -> tuple["Dataset", "Dataset"]:
        """The people whom `draw` left, and those it drew."""
        return self.subsample(~drawn if self.counts is None else self.counts - drawn), self.subsample(drawn)

    def subsample(self, counts: np.ndarray) -> "Dataset":
        """Keep `counts[i]` of the people in row i."""
        if self.counts is None:
            return self.take(counts)
        frame = self.frame
        if ROWS in frame:
            frame = frame.assign(**{ROWS: frame[ROWS] * counts / self.counts})
        return replace(self, frame=frame, counts=counts).take(counts > 0)

    def without_columns(self) -> "Dataset":
        """The same people without the table, which makes taking rows cheap."""
        return replace(self, frame=self.frame.filter([ROWS]), features=(), withheld=())


def prepare(frame: pd.DataFrame, settings: Settings) -> Dataset:
    """Resolve the roles that `settings` gives the columns. Scores are added by `with_column_scores`."""
    return prepare_everyone(frame, settings).with_outcomes(settings.label)


def prepare_everyone(frame: pd.DataFrame, settings: Settings) -> Dataset:
    """As `prepare`, but keeping the people who have no outcome."""
    frame, notes = working_table(frame, settings)
    counts = row_sizes(frame, settings.count or (ROWS if ROWS in frame else None), "count")
    persons = _persons(frame, settings)
    if persons is not None and persons.max() + 1 < len(frame):
        one_person = (
            f'Rows with the same "{settings.person}" are one person. Each {settings.task.units.noun} is over rows, '
            "and its interval allows for that. In a count of people, each person is shared among their rows."
        )
        notes.append(Note(Kind.LEFT_OUT, one_person))
    membership = Membership.of(frame, settings, counts)
    groups = membership.kinds_of_people(settings) if membership else make_groups(frame, settings, counts)
    outcome = (
        None if settings.label is None else read_outcome(column(frame, settings.label, "outcome"), settings)
    )
    return Dataset(
        frame=frame,
        groups=groups,
        outcome=outcome,
        positive=outcome.positive if outcome else settings.selected or settings.positive,
        model_classes=() if settings.prediction else settings.selected,
        counts=counts,
        weights=row_sizes(frame, settings.weight, "weight"),
        features=choose_features(frame, settings),
        notes=(
            *notes,
            *groups.notes,
            *(outcome.notes if outcome else ()),
        ),
        persons=persons,
        withheld=tuple(
            name for name in settings.withheld if name in frame and name not in settings.role_columns
        ),
        task=settings.task,
        cases=Cases.of(frame, settings),
        membership=membership,
        lists=None if settings.list_by is None else numbered(column(frame, settings.list_by, "list"), "list"),
    )


def with_column_scores(data: Dataset, settings: Settings) -> Dataset:
    """Take the scores from the score or decision column, leaving out rows that have none, unless in a ranking."""
    name = settings.score or settings.prediction
    assert name is not None
    if not settings.score:
        return _with_decisions(data, column(data.frame, name, "decision"), settings)
    scores = as_numbers(column(data.frame, name, "score"), "score")
    return data.with_scores(scores).without(
        np.isnan(scores) & (settings.task != RANKING), f'no value in "{name}"'
    )


def _with_decisions(data: Dataset, values: pd.Series, settings: Settings) -> Dataset:
    """Those who are still waiting or withdrew are counted apart, as in a funnel."""
    decisions = read_decisions(values, data.outcome, settings)
    data, lacking = data.with_scores(decisions.scores), np.isnan(decisions.scores)
    if len(decisions.others) > 1:
        selecting, others = listed(decisions.selecting), listed(decisions.others, limit=20)
        note = f'In "{values.name}", {selecting} counts as selected, and {others} as not selected.'
        data = replace(data, notes=(*data.notes, Note(Kind.ASSUMED, note, "where")))
    if values.name == EVERY_STAGE:
        return data.without(lacking, "no final result, being in progress or withdrawn")
    for word in filter(is_undecided, categorize(values[lacking]).names):
        waiting = rows_meeting(data.frame, [Condition(column=str(values.name), values=(word,))])
        data = data.without(waiting, f'no final result, being "{word}" in "{values.name}"')
    assert data.scores is not None
    return data.without(np.isnan(data.scores), f'no value in "{values.name}"')


def _persons(frame: pd.DataFrame, settings: Settings) -> np.ndarray | None:
    if settings.person is None:
        return None
    ids = column(frame, settings.person, "person")
    if settings.count is not None:
        raise InputError(
            f'A row cannot stand for several people ("{settings.count}") and also belong to one person '
            f'("{settings.person}"). Choose either the count or the person column.',
            option=("count", "person"),
        )
    return numbered(ids, "person")


def choose_features(frame: pd.DataFrame, settings: Settings) -> tuple[str, ...]:
    """The features asked for, or else every column that has no other role and is not dropped."""
    asked: Sequence[str] = settings.features or ()
    for name in (*asked, *settings.drop):
        column(frame, name, "feature")
    barred = settings.role_columns
    if clash := [name for name in asked if name in barred]:
        raise InputError(
            f"{listed(clash)} cannot be a feature and also the outcome, score, decision, count, weight or person. "
            "Take it off the features."
        )
    if settings.features is None:
        barred.update(
            (*settings.protected, settings.reading.join_on, settings.list_by, ROWS, FILE, *settings.withheld)
        )
        barred.update(name for name, kind in settings.types.items() if kind == ColumnType.IGNORE)
        for name, parts in settings.one_hot.items():
            barred.update(parts if name in barred or name in settings.drop else (), [name])
        asked = [name for name in frame.columns if name not in barred]
    return tuple(name for name in dict.fromkeys(asked) if name not in settings.drop)
