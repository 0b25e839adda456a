"""A reader who knows who is in which group and segment, and tries to work out what a document withholds.

Every published figure is an equation in the people's results, each of which lies from 0 to 1. A linear program then
gives the least and the most that a withheld figure can be. None of this uses fairdash's own code.
"""

import numpy as np
import pandas as pd
from scipy.optimize import linprog


def random_people(seed, size=260):
    """With categories and branches from one person up, and in some tables a rare decision or outcome."""
    random = np.random.default_rng(seed)

    def column(names, steepness):
        shares = np.exp(-steepness * np.arange(len(names)))
        return random.choice(names, size, p=shares / shares.sum())

    score = random.random(size)
    people = pd.DataFrame(
        {
            "race": column([f"r{n}" for n in range(random.integers(2, 7))], random.uniform(0.3, 1.3)),
            "sex": random.choice(["F", "M", "X"], size, p=[0.5, 0.493, 0.007]),
            "branch": column([f"b{n}" for n in range(random.integers(2, 5))], random.uniform(0.2, 1.2)),
            "score": score.round(4),
            "hired": (score >= random.choice([0.5, 0.7, 0.93])) * 1,
            "good": (random.random(size) < score * random.choice([1, 0.3])) * 1,
        }
    )
    people.loc[: random.integers(4), "race"] = "few"
    return people


class Reader:
    """Of one unknown for each person, such as whether they were hired. `truth` serves only to spot rates of 0 and 1."""

    def __init__(self, truth, bounds=(0, 1)):
        self.bounds = bounds
        self.truth, self.equations, self.withheld, self.told = (
            np.asarray(truth, float),
            [],
            [],
            np.zeros(len(truth), bool),
        )

    def sees(self, rows, figure):
        """The mean over these rows, or None if it is withheld."""
        rows = np.asarray(rows)
        if not rows.any():
            return
        if figure is None:
            self.withheld.append(rows)
            return
        self.knows(rows / rows.sum(), figure)
        self.told |= rows & (figure in (0, 1))

    def knows(self, terms, value):
        assert abs(terms @ self.truth - value) < 1e-9, "A published figure is not the true one."
        self.equations.append(np.r_[terms, value])

    def room(self, rows):
        """How many people lie between the least and the most of the sum over these rows."""
        known = np.array([np.zeros(len(rows) + 1), *self.equations])
        least, most = (
            linprog(sign * rows, A_eq=known[:, :-1], b_eq=known[:, -1], bounds=self.bounds).fun
            for sign in (1.0, -1.0)
        )
        return np.inf if None in (least, most) else -most - least

    def derives(self, *denominators):
        """The sizes of the small cells that have one possible value, other than inside a published 0% or 100%.

        A cell is also small if few of its people are in one of the `denominators`.
        """
        cells = {rows.tobytes(): rows for rows in self.withheld if (rows & ~self.told).any()}
        small = (
            rows
            for rows in cells.values()
            if any(0 < (rows & one).sum() < 5 for one in (True, *denominators))
        )
        return [int(rows.sum()) for rows in small if self.room(rows) < 1e-6]


def members(people, values):
    return np.all(
        [people[name] == value for name, value in values.items()] or [np.ones(len(people), bool)], axis=0
    )


def audits_in(content, place=None):
    """Every audit in a document's results, with the segment that it is of."""
    if isinstance(content, dict):
        place = content.get("segment", place)
        if "criteria" in content and "groups" in content:
            yield content, place or {}
    for part in (
        content.values() if isinstance(content, dict) else content if isinstance(content, list) else ()
    ):
        yield from audits_in(part, place)


def covered(people, listed):
    """The rows of a table that lists these groups with their sizes: everyone, less any rare categories it says."""
    columns = list(listed[0]["group"])
    if sum(group["n"] for group in listed) == len(people):
        return np.ones(len(people), bool)
    rare = {name: people.groupby(name)[name].transform("size") < 5 for name in ("race", "sex")}
    rare = {name: rows & (rows.sum() < 5) for name, rows in rare.items()}
    own = np.any([rare[name] for name in columns], axis=0)
    return (own | ~(rare["race"] | rare["sex"])).to_numpy()


def read_audit(reader, people, audit, place, rate, among=True):
    """Its groups, its total, and the gaps and ratios in this rate."""
    scope = members(people, place) & (True if place else covered(people, audit["groups"])) & among
    rows = {group["name"]: scope & members(people, group["group"]) for group in audit["groups"]}
    for group in audit["groups"]:
        reader.sees(rows[group["name"]], group[rate]["value"])
    if audit["overall"][rate]["value"] is not None:
        reader.sees(scope, audit["overall"][rate]["value"])
    mean = {name: own / max(own.sum(), 1) for name, own in rows.items()}
    for name, gap in audit["criteria"].items():
        if gap["rate"] == rate and name == "four_fifths":
            reader.knows(mean[gap["lowest"]] - gap["ratio"] * mean[gap["highest"]], 0)
        elif gap["rate"] == rate and name != "harm_ratio":
            reader.knows(mean[gap["highest"]] - mean[gap["lowest"]], gap["gap"])
    for group in audit["groups"] if rate == "selection_rate" else ():
        if (difference := group["versus_reference"]["difference"]["value"]) is not None:
            reader.knows(mean[group["name"]] - mean[audit["reference"]], difference)


def read_impact(reader, people, table):
    place = {"branch": table["segment"]} if table.get("segment") else {}
    scope = members(people, place)
    if sum(category["n"] for category in table["categories"]) < scope.sum():
        scope &= covered(people, table["categories"])
    for category in table["categories"]:
        rows = scope & members(people, category["group"])
        assert category["n"] == rows.sum()
        reader.sees(rows, category["rate"]["value"])
        if category["rate"]["value"] is None:
            assert (category["positive"], category["impact_ratio"]["value"], category["test"]) == (None,) * 3
