"""Who is compared with whom: groups, within the outcomes that a criterion looks at."""

from dataclasses import dataclass

import numpy as np

from fairdash.data.dataset import Dataset
from fairdash.errors import InputError
from fairdash.metrics.eligibility import Eligibility
from fairdash.mitigation.adversarial.recipe import Outcomes
from fairdash.settings import Settings

_AMONG = {
    Outcomes.ALL: ((0, 1),),
    Outcomes.POSITIVE: ((1,),),
    Outcomes.NEGATIVE: ((0,),),
    Outcomes.EACH: ((0,), (1,)),
}
_WHO = {
    Outcomes.ALL: "people",
    Outcomes.POSITIVE: "people who have the outcome",
    Outcomes.NEGATIVE: "people who lack the outcome",
    Outcomes.EACH: "people with the same outcome",
}


class TooFewPeople(InputError):
    """No two groups are large enough to compare."""


@dataclass(frozen=True, eq=False)
class GroupCells:
    """A cell is one group's people within one stratum, and is compared with that stratum's other cells.

    `table[group, outcome]` is the cell (-1 for people who are not compared) and `strata[cell]` its stratum.
    `exempt` names the groups that are too small somewhere, or stand for people whose group is unknown.
    """

    table: np.ndarray
    strata: np.ndarray
    exempt: tuple[str, ...]

    @classmethod
    def of(cls, data: Dataset, outcomes: Outcomes, *, min_group: int = Settings.min_group) -> "GroupCells":
        assert data.labels is not None
        groups = data.groups
        people = np.bincount(groups.codes * 2 + data.labels, data.counts, 2 * len(groups)).reshape(-1, 2)
        eligibility = Eligibility.of(groups.keys, min_group)
        table, exempt = np.full((len(groups), 2), -1), np.zeros(len(groups), dtype=bool)
        strata: list[int] = []
        for stratum, among in enumerate(_AMONG[outcomes]):
            large = eligibility.large(people[:, among].sum(axis=1))
            exempt |= ~large
            for group in np.flatnonzero(large) if large.sum() > 1 else ():
                table[group, among] = len(strata)
                strata.append(stratum)
        if not strata:
            raise TooFewPeople(
                f"Closing a gap needs two groups that each have {min_group} {_WHO[outcomes]} in the training "
                "rows. Merge small groups, use fewer protected attributes, or load more rows."
            )
        return cls(table, np.array(strata), tuple(groups.names[code] for code in np.flatnonzero(exempt)))

    def __len__(self) -> int:
        return len(self.strata)

    def by_stratum(self) -> list[np.ndarray]:
        """The cells that are compared with each other."""
        return [np.flatnonzero(self.strata == stratum) for stratum in np.unique(self.strata)]

    def of_rows(self, data: Dataset) -> np.ndarray:
        assert data.labels is not None
        return self.table[data.groups.codes, data.labels.astype(np.intp)]

    def totals(self, cell: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """The sum of `amounts` in each cell, given each row's `cell`."""
        return np.bincount(cell + 1, amounts, len(self) + 1)[1:]


def adversary_mass(
    data: Dataset, cells: GroupCells, *, people: int | None, balanced: bool, random: np.random.Generator
) -> np.ndarray:
    """How often the adversary sees each row: never, outside its own set of about `people` people."""
    cell = cells.of_rows(data)
    counts = data.row_counts * (cell >= 0)
    if people is not None:
        sizes = cells.totals(cell, counts)
        quotas = people * (np.full(len(cells), 1 / len(cells)) if balanced else sizes / sizes.sum())
        whole = np.maximum(np.ceil(counts), 1).astype(np.int64)
        counts = counts / whole * random.binomial(whole, np.minimum(quotas / sizes, 1)[cell])
    mass = counts if data.weights is None else counts * data.weights
    if not balanced:
        return mass
    return np.divide(mass, cells.totals(cell, mass)[cell], out=np.zeros(len(mass)), where=mass > 0)
