"""The cells of all the tables in one document, and which of them are suppressed.

A cell is one group in one place, such as a segment. It is *small* if a figure in it would rest on too few people.
Further cells are suppressed until no small one, and no few people of several together, follow from the rest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from fairdash.data.dataset import Dataset
from fairdash.data.groups import Groups
from fairdash.metrics.disclosure.complements import complements, exposed
from fairdash.metrics.eligibility import known_groups, too_few
from fairdash.policy import GroupKey

RARE_SHARE = 0.01
"""Up to this share of the people may be set aside for being in an attribute's small categories."""
_RANK_COST, _NEEDED_COST = 30, 4


def in_rare_categories(groups: Groups, heads: np.ndarray, min_cell: int) -> np.ndarray:
    """The rows of an attribute's small categories, if together they are few.

    Another attribute's table would give their total away. Leaving them out of it costs less than a whole category.
    """
    rare = too_few(np.bincount(groups.codes, heads, len(groups)), min_cell)[groups.codes]
    return rare & (heads[rare].sum() < max(min_cell, RARE_SHARE * heads.sum()))


@dataclass(frozen=True, eq=False)
class Layout:
    """A table of `groups`, repeated for each of the `places`. It covers the `rows` marked, or else all.

    A table of a higher `rank` is the last to lose a cell, and within it the groups that are `needed`. Without
    `lists_unknown`, the groups of unknown category have no figures.
    """

    groups: Groups
    places: Groups | None = None
    rank: int = 0
    rows: np.ndarray | None = None
    needed: frozenset[str] = frozenset()
    lists_unknown: bool = True

    @property
    def size(self) -> int:
        return len(self.groups) * (1 if self.places is None else len(self.places))

    @cached_property
    def codes(self) -> np.ndarray:
        """Each row's cell, or `size` if it is in none."""
        places = 0 if self.places is None else self.places.codes.astype(np.int64)
        codes = places * len(self.groups) + self.groups.codes.astype(np.int64)
        listed = self.lists_unknown | known_groups(self.groups.keys)[self.groups.codes]
        return np.where(listed if self.rows is None else listed & self.rows, codes, self.size)

    def people(self, counts: np.ndarray, persons: np.ndarray | None) -> np.ndarray:
        """In each cell, from the `counts` in each row. One person's rows count once."""
        if persons is None:
            return np.bincount(self.codes, counts, self.size + 1)[:-1]
        pairs = pd.unique((persons * (self.size + 1) + self.codes)[counts > 0])
        return np.bincount(pairs % (self.size + 1), minlength=self.size + 1)[:-1].astype(float)

    def costs(self, people: np.ndarray) -> np.ndarray:
        needed = np.resize([name in self.needed for name in self.groups.names], self.size)
        share = people / max(people.max(), 1)
        return _RANK_COST**self.rank * np.where(needed, _NEEDED_COST, 1) * (1 + np.sqrt(share))


@dataclass(frozen=True, eq=False)
class Figure:
    """A rate or a mean that each cell gives: how many of each row's people it `counts`, and how many are `hits`.

    A mean has no hits. A table in which everyone gets the same decision may show that by its lack of a verdict, so it
    matters whether the figure is `of_decisions`.
    """

    counts: np.ndarray
    hits: np.ndarray | None = None
    of_decisions: bool = True


@dataclass(frozen=True, eq=False)
class Cells:
    """The cells of these `layouts` in a row, each of which divides the rows of `all_rows`.

    Where the `total_is_known`, as of a top ten, readers can subtract from it though it is not printed.
    Otherwise `total_is_safe` says whether it may be printed.
    """

    all_rows: Dataset
    layouts: tuple[Layout, ...]
    min_cell: int
    small: np.ndarray
    suppressed: np.ndarray
    total_is_known: bool = False
    total_is_safe: bool = True

    @classmethod
    def of(
        cls, all_rows: Dataset, layouts: Sequence[Layout], min_cell: int, *, total_is_known: bool = False
    ) -> "Cells":
        none = np.zeros(sum(layout.size for layout in layouts), dtype=bool)
        return cls(all_rows, tuple(layouts), min_cell, none, none, total_is_known)

    def groups_in(self, layout: Layout, place: int = 0) -> frozenset[GroupKey]:
        """The suppressed groups of one table."""
        marks = self.suppressed[dict(self._by_layout())[layout]].reshape(-1, len(layout.groups))[place]
        return frozenset(key for key, marked in zip(layout.groups.keys, marks, strict=True) if marked)

    def also(self, layout: Layout, keys: frozenset[GroupKey]) -> "Cells":
        """With these groups of a table suppressed from the start."""
        marks = [
            np.resize([one is layout and k in keys for k in one.groups.keys], one.size)
            for one in self.layouts
        ]
        return replace(self, suppressed=self.suppressed | np.concatenate(marks))

    def by_row(self, data: Dataset, share: np.ndarray | float = 1.0) -> np.ndarray:
        """For each row of `all_rows`, this share of its people who are among these."""
        rows, index = data.frame.index, self.all_rows.frame.index
        positions = np.arange(len(index)) if rows.equals(index) else index.get_indexer(rows)
        return np.bincount(positions, data.row_counts * share, len(index))

    def _people(self, counts: np.ndarray) -> np.ndarray:
        return np.concatenate([layout.people(counts, self.all_rows.persons) for layout in self.layouts])

    def resting_on(self, *denominators: np.ndarray) -> "Cells":
        """With the cells marked as small in which any of these counts by row add up to too few."""
        small = np.any([too_few(self._people(counts), self.min_cell) for counts in denominators], axis=0)
        return replace(self, small=self.small | small, suppressed=self.suppressed | small)

    def hiding(self, *figures: Figure) -> "Cells":
        """With enough suppressed to hide these figures of the small cells.

        A published rate of 0% or 100% tells of each of its people, who then need no hiding. Once it is suppressed
        for another cell's sake they do, so this goes on until a round suppresses nothing more.
        """
        cells = self
        while cells.small.any():
            before = cells.suppressed.sum()
            for figure in figures:
                cells = cells._hiding_once(figure)
            if cells.suppressed.sum() == before:
                break
        return cells

    def _hiding_once(self, figure: Figure) -> "Cells":
        """Both from a reader who can tell in which tables everyone has one decision, and from one who cannot."""
        counts, hits = figure.counts, figure.hits
        cells, atoms = self._sums(counts)
        if not cells.nnz:
            return self
        people = np.bincount(atoms, counts[counts > 0])
        ways = np.zeros(len(people))
        if hits is not None:
            found = np.bincount(atoms, hits[counts > 0])
            ways = (found < 1e-9) * 1.0 - (people - found < 1e-9)
        alike = self._places_all_alike(cells, people, ways)
        hidden = self._hiding_from(alike[:0], cells, counts, people, ways)
        if figure.of_decisions and alike.shape[0]:
            return hidden._hiding_from(alike, cells, counts, people, ways)
        return hidden

    def _hiding_from(
        self,
        known: sparse.csr_array,
        cells: sparse.csr_array,
        counts: np.ndarray,
        people: np.ndarray,
        ways: np.ndarray,
    ) -> "Cells":
        """From a reader to whom these sums are `known`, besides the cells that are shown."""
        total = sparse.csr_array(np.ones((1, len(people))))
        shown = ~self.suppressed & (cells.sum(axis=1) > 0)
        secrets = self._secrets(
            cells, sparse.vstack([cells[shown], known, total], format="csr"), people, ways
        )
        if self.total_is_known:
            known = sparse.vstack([known, total], format="csr")
        costs = np.concatenate([one.costs(one.people(counts, None)) for one in self.layouts])[shown]
        published = sparse.vstack([cells[shown], known], format="csr")
        suppressed = self.suppressed.copy()
        gone = complements(published, np.r_[costs, np.full(known.shape[0], np.inf)], secrets, ways)
        suppressed[shown] = gone[: shown.sum()]
        with_total = sparse.vstack([published[~gone], total], format="csr")
        safe = self.total_is_safe and not exposed(with_total, secrets, ways).any()
        return replace(self, suppressed=suppressed, total_is_safe=safe)

    def _sums(self, counts: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
        """Which atoms each cell adds up, and the atom of each row that has anybody."""
        codes = [layout.codes[counts > 0] for layout in self.layouts]
        atoms = np.zeros(len(codes[0]), dtype=np.int64)
        for layout, own in zip(self.layouts, codes, strict=True):
            atoms = pd.factorize(atoms * (layout.size + 1) + own)[0]
        first = np.unique(atoms, return_index=True)[1]
        ones, columns = np.ones(len(first)), np.arange(len(first))
        tables = [
            sparse.csr_array((ones, (own[first], columns)), shape=(layout.size + 1, len(first)))[:-1]
            for layout, own in zip(self.layouts, codes, strict=True)
        ]
        return sparse.vstack(tables, format="csr"), atoms

    def _by_layout(self) -> Iterator[tuple[Layout, slice]]:
        start = 0
        for layout in self.layouts:
            yield layout, slice(start, start + layout.size)
            start += layout.size

    def _places_all_alike(
        self, cells: sparse.csr_array, people: np.ndarray, ways: np.ndarray
    ) -> sparse.csr_array:
        """The totals of the tables in which everyone has one decision. Their lack of a verdict may tell that."""
        totals = [
            sparse.kron(sparse.eye_array(one.size // len(one.groups)), np.ones((1, len(one.groups))))
            @ cells[own]
            for one, own in self._by_layout()
        ]
        found = sparse.vstack(totals, format="csr")
        return found[_all_alike(found, ways) & (found @ people >= self.min_cell)]

    def _secrets(
        self, cells: sparse.csr_array, wholes: sparse.csr_array, people: np.ndarray, ways: np.ndarray
    ) -> sparse.csr_array:
        """The small cells, and what a table leaves unprinted of any of the `wholes`, where that is still few people."""
        found = [cells[self.small]]
        in_small = found[0].sum(axis=0) > 0
        for _, own in self._by_layout():
            rests = sparse.csr_array(wholes * (cells[own][~self.small[own]].sum(axis=0) == 0))
            rests.eliminate_zeros()
            found.append(rests[too_few(rests @ people, self.min_cell) & (rests @ in_small > 0)])
        secrets = sparse.vstack(found, format="csr")
        told = wholes[_all_alike(wholes, ways)].sum(axis=0) > 0
        return secrets[secrets @ ~told > 0]


def _all_alike(cells: sparse.csr_array, ways: np.ndarray) -> np.ndarray:
    return np.abs(cells @ ways) == cells.sum(axis=1)
