"""An audit repeated by segment, period and stage. The verdicts of each kind allow for how many there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairdash.criteria import Criterion
from fairdash.data.groups import Groups
from fairdash.data.periods import PER_YEAR
from fairdash.data.result_words import StageResult
from fairdash.data.segments import Segmenting
from fairdash.metrics.audit import Audit
from fairdash.metrics.audit_data import audit_frame
from fairdash.metrics.breakdown.adjusting import PeriodControls
from fairdash.metrics.breakdown.division import Division
from fairdash.metrics.breakdown.funnel import Funnel, Stage
from fairdash.metrics.breakdown.parts import Part
from fairdash.metrics.breakdown.pooling import POOLED, Pooled
from fairdash.metrics.breakdown.timeline import GapShift, Timeline
from fairdash.metrics.persons import overlap
from fairdash.metrics.tally import Tally
from fairdash.policy import AS_DECIDED, GroupKey, Policy
from fairdash.prose import counted

START_TO_END = "Start to end"
WATCHED_YEARS = 2
"""The test for change allows for at least this long, so that a job which reruns it monthly stays within 5%."""


@dataclass(frozen=True, eq=False)
class Breakdown:
    """An audit repeated by segment, period and stage.

    Whatever the settings do not ask for is empty or None. Figures are worked out on first use.
    """

    whole: Audit
    division: Division

    @property
    def segmenting(self) -> Segmenting | None:
        return self.division.segmenting

    @property
    def notes(self) -> tuple[str, ...]:
        segmenting, stages = self.segmenting, self.division.stages
        return *(stages.notes if stages else ()), *(segmenting.crossed.notes if segmenting else ())

    @cached_property
    def segments(self) -> tuple[Part, ...]:
        """By every column but the date."""
        return self._parts(self.segmenting.plain if self.segmenting else None)

    @cached_property
    def periods(self) -> tuple[Part, ...]:
        """By the date alone, in order, with any people who have no date last."""
        return self._parts(self.segmenting.periods if self.segmenting else None)

    @cached_property
    def crossed(self) -> tuple[Part, ...]:
        """By every column."""
        found = self.segmenting
        return self._parts(found.crossed) if found and self._crosses else self.segments or self.periods

    @property
    def _crosses(self) -> bool:
        return bool(self.segmenting and self.segmenting.plain and self.segmenting.periods)

    def _audits(
        self, by: Groups | None, policy: Policy, looks: int, stage: int | None = None
    ) -> Iterator[Audit]:
        whole, suppressions = self.whole, self.division.suppressions(by, stage)
        # Whether such a group is listed at a stage would tell whether anybody in it got there.
        unsized = {key for one in suppressions if one.hides_sizes for key in one.decisions}
        always = tuple(
            at for at, key in enumerate(whole.tally.keys) if at == whole.chosen_position or key in unsized
        )
        tallies: list[Tally] = self.division.tallies(by, always, stage)
        for at, (tally, suppression) in enumerate(zip(tallies, suppressions, strict=True)):
            standard = whole.standard.shared_among(looks * len(tallies))
            if standard.unscored and by is not None and stage is None:
                standard = replace(standard, unscored=self.division.unscored(by, at))
            audit = suppression.of(Audit.of(tally, policy, standard))
            yield replace(audit, basis=counted(audit.people, "person", "people"))

    def _parts(self, by: Groups | None) -> tuple[Part, ...]:
        if by is None:
            return ()
        return tuple(
            Part(key, name, audit, self._has_few_outcomes(by, code))
            for code, (key, name, audit) in enumerate(
                zip(by.keys, self._names(by), self._audits(by, self.whole.policy, 1), strict=True)
            )
        )

    def _names(self, by: Groups) -> Sequence[str]:
        """A year needs no column name before it."""
        dated = self.segmenting is not None and by.columns == (self.segmenting.date,)
        return [key[0] or "no date" for key in by.keys] if dated else by.names

    def _has_few_outcomes(self, by: Groups | None, code: int) -> bool:
        date = self.segmenting and self.segmenting.date
        if by is None or date is None or date not in by.columns:
            return False
        return by.keys[code][by.columns.index(date)] in self.division.with_few_outcomes

    @cached_property
    def pooled(self) -> Pooled | None:
        """Over the segments, or where there are only periods, over those."""
        if (by := self.division.funnels_by) is None:
            return None
        return Pooled(self.whole, self.segments or self.periods, overlap(self.division.all_rows, by.codes))

    # Over time

    @property
    def watched(self) -> Criterion:
        """The criterion whose gap is tested for change: the leading one if it compares rates, else parity."""
        chosen = self.whole.standard.lead_with
        return chosen if chosen in POOLED and chosen and self.whole.judges(chosen) else self.whole.task.parity

    @cached_property
    def _timelines(self) -> dict[Criterion, tuple[Timeline, ...]]:
        return {}

    def timelines(self, criterion: Criterion | None = None) -> tuple[Timeline, ...]:
        """Everyone's and then each segment's: first for the audited decision, then at each stage.

        The first has half of the chance of a false alarm, and any others share the rest equally.
        """
        criterion, found, stages = criterion or self.watched, self.segmenting, self.division.stages
        if found is None or found.periods is None:
            return ()
        if criterion not in self._timelines:
            decisions = [None, *range(len(stages.names) if stages else 0)]
            first, *others = (one for stage in decisions for one in self._timelines_at(stage, criterion))
            half = self.whole.standard.alpha / 2
            shared = [replace(one, alpha=half / len(others)) for one in others]
            self._timelines[criterion] = (replace(first, alpha=half) if others else first, *shared)
        return self._timelines[criterion]

    def _timelines_at(self, stage: int | None, criterion: Criterion) -> Iterator[Timeline]:
        """A stage is about who passes, whatever the criterion."""
        found, whole, name = self.segmenting, self.whole, None
        assert found is not None
        assert found.periods is not None
        if self.funnel and stage is not None:
            part = self.funnel.parts[stage]
            whole, name, criterion = part.audit.judged_by(whole.standard), part.name, part.audit.task.parity
        horizon = max(len(found.periods), WATCHED_YEARS * PER_YEAR[found.period])
        shared = overlap(self.division.all_rows, found.periods.codes)
        everyone: dict[GroupKey, str | None] = {(): None}
        divisions = [(found.periods, self.periods, everyone)]
        if self._crosses:
            divisions.append((found.crossed, self.crossed, {part.key: part.name for part in self.segments}))
        for by, parts, places in divisions:
            at, own = by.columns.index(str(found.date)), parts if stage is None else self._at_stage(by, stage)
            codes: dict[GroupKey, dict[str, int]] = {key: {} for key in places}
            for code, key in enumerate(by.keys):
                is_reached = stage is None or own[code].audit.people > 0
                if (period := key[at]) is not None and is_reached:
                    codes[key[:at] + key[at + 1 :]][period] = code
            for key, dated in codes.items():
                controls = None
                if self.whole.controls:
                    controls = PeriodControls(
                        self.whole.controls, self.whole.policy, self.division, by, dated, stage
                    )
                yield Timeline(
                    whole=whole,
                    parts=[own[code] for code in dated.values()],
                    periods=list(dated),
                    criterion=criterion,
                    alpha=self.whole.standard.alpha,
                    horizon=horizon,
                    overlap=shared,
                    segment=places[key],
                    stage=name,
                    controls=controls,
                )

    def _at_stage(self, by: Groups, stage: int) -> tuple[Part, ...]:
        assert self.division.stages is not None
        audits = self._audits(by, AS_DECIDED, len(self.division.stages.names), stage)
        return tuple(map(Part, by.keys, self._names(by), audits))

    @property
    def changes(self) -> list[GapShift]:
        """Every change in the watched gap: for everyone, within a segment or at a stage."""
        return [change for timeline in self.timelines() for change in timeline.changes]

    @property
    def changed(self) -> list[str]:
        """The periods that belong to a change, whether or not it has ended."""
        return sorted({period for change in self.changes for period in change.periods})

    @property
    def still_changed(self) -> list[GapShift]:
        """The changes that last into the latest period, the surest first. Empty when all has recovered."""
        return sorted((change for change in self.changes if change.ongoing), key=lambda change: -change.z)

    # The funnel

    @cached_property
    def funnel(self) -> Funnel | None:
        return self._funnels(None)[0] if self.division.stages else None

    @cached_property
    def funnels(self) -> dict[str, Funnel]:
        """Each segment's, or where there are only periods, each period's."""
        by = self.division.funnels_by
        return (
            dict(zip(self._names(by), self._funnels(by), strict=True)) if by and self.division.stages else {}
        )

    def _funnels(self, by: Groups | None) -> list[Funnel]:
        division, stages = self.division, self.division.stages
        assert stages is not None

        def parts(stage: int, name: str, looks: int) -> list[Part]:
            audits = self._audits(by, AS_DECIDED, looks, stage)
            return [
                Part((name,), name, one, self._has_few_outcomes(by, code)) for code, one in enumerate(audits)
            ]

        def at(stage: int, name: str) -> list[Stage]:
            waiting, withdrew = (
                division.people_by_group(why, by, stage)
                for why in (StageResult.WAITING, StageResult.WITHDREW)
            )
            return list(map(Stage, parts(stage, name, len(stages.names)), waiting, withdrew))

        each = zip(*(at(stage, name) for stage, name in enumerate(stages.names)), strict=True)
        return list(map(Funnel, each, parts(len(stages.names), START_TO_END, 1)))

    # All together

    def looks(self) -> list[list[tuple[str, Part]]]:
        """Every audit besides the whole, by kind, each with where it is."""
        kinds = [self.segments, self.periods, self.crossed if self._crosses else ()]
        found = [[(part.name, part) for part in parts] for parts in kinds]
        if self.funnel is not None:
            found.append([(part.name, part) for part in self.funnel.parts])
            found.append([(f"{name} · {p.name}", p) for name, one in self.funnels.items() for p in one.parts])
            if not np.array_equal(self.funnel.whole.audit.counts.people, self.whole.counts.people):
                found.append([(START_TO_END, self.funnel.whole)])
        return [kind for kind in found if kind]

    def to_dict(self) -> dict[str, Any]:
        """The keys that it adds to the whole audit's."""
        content: dict[str, Any] = {}
        if self.segmenting is not None and self.pooled is not None:
            columns, dated = self.segmenting.crossed.columns, bool(self.periods)
            content["segments"] = [
                {
                    "segment": dict(zip(columns, part.key, strict=True)),
                    **part.to_dict(),
                    **({"few_outcomes": part.few_outcomes} if dated else {}),
                    **(self.funnels[part.name].to_dict() if self.funnels and not self._crosses else {}),
                }
                for part in self.crossed
            ]
            content["pooled"] = self.pooled.to_dict()
        if self.periods:
            content["changed"] = self.changed
            content["changes"] = [change.to_dict() for change in self.changes]
        return content | (self.funnel.to_dict() if self.funnel else {})

    def to_frame(self) -> pd.DataFrame:
        """A row for each group in each segment, or without segments for each stage."""
        parts, names = self.crossed, self.segmenting.crossed.columns if self.segmenting else ("stage",)
        if self.funnel is not None and not parts:
            parts = self.funnel.parts
        keys = [tuple(value or "(missing)" for value in part.key) for part in parts]
        return pd.concat([audit_frame(part.audit) for part in parts], keys=keys, names=list(names))
