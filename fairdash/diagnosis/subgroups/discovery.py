"""The whole search: propose, confirm, and set aside what any useful model would show."""

from dataclasses import dataclass, replace
from typing import Any

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.regrouping import regrouped
from fairdash.data.conditions import conditions_text, rows_meeting
from fairdash.data.dataset import Dataset
from fairdash.data.wording import Phrases
from fairdash.diagnosis.subgroups.confirmation import confirm
from fairdash.diagnosis.subgroups.harms import Harm
from fairdash.diagnosis.subgroups.meaning import Tilt, is_expected, is_favoured, tilt_of, unexplained_harm
from fairdash.diagnosis.subgroups.plan import Plan, usable_levels
from fairdash.diagnosis.subgroups.search import SubgroupSearch
from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.rates import Estimate, Rate
from fairdash.settings import Condition


@dataclass(frozen=True)
class Subgroup:
    """A set of people with an undue share of some harm.

    `n` counts the discovery's `audited` people who meet the conditions. All else is measured on the confirming.

    `usual` is the rate of this harm among other people with the same outcomes. `p_value` is corrected for the number
    of rules tested, and so is the interval of `rate`. It is `favoured` if the errors that set it apart mostly give
    its people the beneficial decision. `unexplained` is how much worse they are treated than their scores and outcomes
    explain.
    """

    conditions: tuple[Condition, ...]
    harm: Harm
    n: float
    rate: Rate
    usual: Estimate
    p_value: float
    tilt: Tilt | None
    favoured: bool
    unexplained: float

    @property
    def description(self) -> str:
        return conditions_text(self.conditions)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(condition.column for condition in self.conditions)

    def to_dict(self) -> dict[str, Any]:
        return {
            "columns": list(self.columns),
            "description": self.description,
            "n": round(self.n),
            "harm": self.harm.value,
            "rate": self.rate.to_dict(),
            "others": self.usual.to_dict(),
            "p_value": self.p_value,
        }


@dataclass(frozen=True)
class Discovery:
    """Confirmed `subgroups`, the harmed before the favoured, and those confirmed but `expected` of any useful model.

    `searched`, `confirming` and `audited` count people; `tested` and `merged` count rules.
    """

    subgroups: tuple[Subgroup, ...]
    expected: tuple[Subgroup, ...]
    tested: int
    merged: int
    searched: float
    confirming: float
    audited: float
    labelled: bool
    adverse: bool
    left_out: dict[str, str]
    words: Phrases


def discover(plan: Plan, *, progress: Progress = silent) -> Discovery:
    """The plan's findings, with sizes among its confirming people. `sized` gives them for everyone audited."""
    progress(0.02, "Reading the columns")
    levels, left_out = usable_levels(plan)
    if not levels:
        raise InputError("There is no column to search. Use a table with more than outcomes and scores.")
    search = SubgroupSearch(plan.searched, levels, plan.harms, adverse=plan.adverse, tolerance=plan.tolerance)
    candidates = list(dict.fromkeys(search.candidates(progress)))
    progress(0.9, "Testing them on other people")
    confirmed, merged = confirm(plan.confirming, candidates, adverse=plan.adverse, tolerance=plan.tolerance)
    undue: list[Subgroup] = []
    expected: list[Subgroup] = []
    for found in sorted(confirmed, key=lambda found: (found.usual.high or 0) - (found.rate.low or 0)):
        harm, conditions = found.candidate.harm, found.candidate.conditions
        n = float(plan.confirming.heads @ found.rows)
        tilt = tilt_of(plan, found)
        subgroup = Subgroup(
            conditions,
            harm,
            n,
            found.rate,
            found.usual,
            found.p_value,
            tilt,
            is_favoured(plan, found),
            unexplained_harm(plan, found),
        )
        (expected if tilt is None and is_expected(plan, found) else undue).append(subgroup)
    protected = set(plan.confirming.groups.columns)
    undue.sort(
        key=lambda one: (
            one.favoured,
            -one.unexplained,
            one.tilt is None and protected.isdisjoint(one.columns),
        )
    )
    return Discovery(
        tuple(undue),
        tuple(expected),
        tested=len(candidates),
        merged=merged,
        searched=plan.searched.people,
        confirming=plan.confirming.people,
        audited=plan.confirming.people,
        labelled=plan.confirming.labels is not None,
        adverse=plan.adverse,
        left_out=left_out,
        words=plan.words,
    )


def sized(found: Discovery, audited: Dataset) -> Discovery:
    """The same findings, with each subgroup counted among these people."""

    def counted(subgroups: tuple[Subgroup, ...]) -> tuple[Subgroup, ...]:
        sizes = (audited.heads.sum(where=rows_meeting(audited.frame, s.conditions)) for s in subgroups)
        return tuple(replace(s, n=float(n)) for s, n in zip(subgroups, sizes, strict=True))

    return replace(
        found, subgroups=counted(found.subgroups), expected=counted(found.expected), audited=audited.people
    )


def as_group(analysis: Analysis, subgroup: Subgroup) -> Analysis:
    """The same model, with the subgroup and everyone else as the groups. Thresholds by group cannot carry over."""
    name = subgroup.description
    return regrouped(analysis, (name,), subgroups=analysis.settings.subgroups | {name: subgroup.conditions})
