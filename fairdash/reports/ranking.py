"""A ranking, in plain sentences and tables. They cover everyone in the pool, with or without an outcome."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import flatten
from fairdash.metrics.ranking import Along
from fairdash.metrics.rates import defined
from fairdash.policy import top_of
from fairdash.reports.figures import head_count, number_text
from fairdash.units import WITHHELD, percent

_ROWS_ALONG = (1, 3, 5, 10, 20, 50, 100, *(10**power for power in range(3, 10)))


def _at_cut(audit: Audit) -> Along:
    return audit.along(np.array([top_of(audit.policy)]))


def top_finding(audit: Audit) -> str:
    """The group whose share of the top is furthest below its share of the pool, or above if being there harms."""
    along, everyone = _at_cut(audit), audit.of_everyone
    if not along.people.any():
        return "None of these people is at the top of the list."
    if np.isnan(along.people).all():
        return "Who is at the top of the list is withheld."
    advantage = (along.share[:, 0] - along.pool) * (-1 if audit.adverse else 1)
    group = int(np.lexsort([advantage, ~everyone.counted, np.isnan(advantage)])[0])
    return (
        f"“{everyone.tally.names[group]}” makes up {percent(along.pool[group])} of the "
        f"{audit.standard.words.people} and {percent(along.share[group, 0])} of the top {top_of(audit.policy):,.0f}."
    )


def top_numbers(audit: Audit) -> pd.DataFrame:
    along = _at_cut(audit)
    rows = zip(audit.of_everyone.groups, along.pool, along.people, along.share, audit.exposure, strict=True)
    return pd.DataFrame(
        {
            "group": group.name,
            "n": group.n,
            "share_of_pool": pool,
            "in_top": people[0],
            "share_of_top": share[0],
        }
        | flatten({"exposure": exposure})
        for group, pool, people, share, exposure in rows
    )


def top_table(audit: Audit) -> pd.DataFrame:
    top, found = f"the top {top_of(audit.policy):,.0f}", top_numbers(audit)
    return pd.DataFrame(
        {
            "Group": found["group"],
            "People": found["n"].map("{:,.0f}".format),
            "Share of the pool": found["share_of_pool"].map(percent),
            f"In {top}": found["in_top"].map(head_count),
            f"Share of {top}": _shares(audit, found["share_of_top"]),
            "Exposure": pd.Series([number_text(one, ".3f") for one in audit.exposure], dtype=object),
        }
    )


def _shares(audit: Audit, shares: Iterable[float]) -> list[str]:
    marked = zip(shares, audit.suppressed(audit.task.parity_rate), strict=True)
    return [WITHHELD if is_suppressed else percent(defined(share)) for share, is_suppressed in marked]


def along_table(audit: Audit, *, least: int = 1) -> pd.DataFrame:
    """Each group's share of a few tops with at `least` so many places, and of the pool."""
    tally = audit.of_everyone.tally
    last = Along.of(tally).tops[-1]
    along = audit.along(np.array([top for top in _ROWS_ALONG if least <= top < last][-6:], dtype=float))
    tops = zip(along.tops, along.share.T, strict=True)
    shares = {f"Top {top:,.0f}": _shares(audit, share) for top, share in tops}
    return pd.DataFrame(
        {"Group": tally.names, **shares, "The pool": [percent(defined(s)) for s in along.pool]}
    )


def ranking_rule(audit: Audit, list_by: str | None) -> str:
    where = f" of each list in “{list_by}”" if list_by else ""
    units = " The intervals take the lists, and not the people in them, as independent." if list_by else ""
    return (
        f"The top {top_of(audit.policy):,.0f}{where} {audit.standard.words.were_selected}, with anyone who is tied at "
        f"the cut.{units}"
    )
