"""`fairdash.discover`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.api.opening import analysis_of, require_rows
from fairdash.api.results import Result, about, on_white, unused
from fairdash.api.signatures import with_options
from fairdash.diagnosis.subgroups import discovery
from fairdash.diagnosis.subgroups.plan import plan_search
from fairdash.jobs.progress import Progress, silent
from fairdash.metrics.audit_data import flatten
from fairdash.metrics.cautions import cautions_of
from fairdash.notes import with_flags
from fairdash.reports import diagnosis_subgroups as words
from fairdash.reports.blocks import Block, Bullets, Table, Text

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False)
class DiscoverResult(Result):
    """The subgroups that a search confirmed."""

    found: discovery.Discovery
    about: str
    notes: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis, *, progress: Progress = silent) -> "DiscoverResult":
        found = discovery.sized(
            discovery.discover(plan_search(analysis), progress=progress), analysis.result.representative_rows
        )
        rule = f" {analysis.policy.text}." if analysis.current.has_rule else ""
        notes = *words.discovery_cautions(found), *cautions_of(analysis.audit), *unused(analysis, "control")
        return cls(found, about(analysis) + rule, notes)

    @property
    def warnings(self) -> tuple[str, ...]:
        return with_flags(self.notes)

    @property
    def subgroups(self) -> tuple[discovery.Subgroup, ...]:
        return self.found.subgroups

    def to_dict(self) -> dict[str, Any]:
        """The JSON that `fairdash discover` prints."""
        return {
            "subgroups": [one.to_dict() for one in self.subgroups],
            "expected": [one.to_dict() for one in self.found.expected],
            "tested": self.found.tested,
            "warnings": list(self.warnings),
        }

    def to_frame(self) -> pd.DataFrame:
        """A row per subgroup, with its `rate` of the `harm` and that of the `others`, each with its limits."""
        rates = ("rate", "rate_low", "rate_high", "others", "others_low", "others_high")
        rows = (one.to_dict() | flatten({"rate": one.rate, "others": one.usual}) for one in self.subgroups)
        return pd.DataFrame(rows, columns=["description", "harm", "n", *rates, "p_value"])

    def plot(self) -> "go.Figure":
        """Each subgroup's rate of its harm, beside that of other people."""
        from fairdash.charts.diagnosis import subgroups_against_others

        names = [f"{one.description}: {words.harm_badge(one, self.found).lower()}" for one in self.subgroups]
        return on_white(subgroups_against_others(names, self.subgroups))

    def _gist(self) -> str:
        return words.discovery_headline(self.found)

    def blocks(self) -> Iterator[Block]:
        found = self.found
        yield Text(self.about)
        yield Text(self._gist(), "lead")
        yield Text(words.how_it_was_searched(found))
        if found.subgroups:
            yield Table("Confirmed subgroups", words.subgroups_table(found.subgroups, found))
        if found.expected:
            yield Text(words.why_expected(found))
            yield Table("Also confirmed, but to be expected", words.subgroups_table(found.expected, found))
        yield Bullets(self.notes)


@with_options
def discover(frame: Any, **options: Any) -> DiscoverResult:
    """Search for subgroups with an undue share of errors or rejections, and confirm them on other people.

    Parameters
    ----------
    frame
        A pandas frame. Its other columns are what the subgroups are made of.

    Returns
    -------
    DiscoverResult
        With `.subgroups`, `.warnings`, `.to_frame()`, `.to_dict()` and `.plot()`.

    Examples
    --------
    >>> import fairdash, pandas
    >>> people = pandas.read_csv("demo_data/compas.csv")
    >>> found = fairdash.discover(
    ...     people, protected="race", label="two_year_recid", score="decile_score", threshold=5,
    ...     count="people", adverse=True,
    ... )
    >>> table = found.to_frame()
    """
    require_rows("A search for subgroups", frame)
    return DiscoverResult.of(analysis_of(frame, **options))
