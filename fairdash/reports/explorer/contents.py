"""What an explorer says and holds: the system in use, the presets and the pinned options, as counts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from itertools import compress
from typing import Any, NamedTuple

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect, compare, price_utility, utility_of
from fairdash.analysis.judging import judge
from fairdash.charts.theme import colour
from fairdash.criteria import Criterion, core_criteria
from fairdash.errors import InputError
from fairdash.glossary import GLOSSARY
from fairdash.goal import AttributeUse, aims_for
from fairdash.metrics.cautions import cautions_of
from fairdash.metrics.costs import PROFIT
from fairdash.metrics.levelling import levelling_down
from fairdash.mitigation.thresholds.frontier import preset_fits
from fairdash.mitigation.thresholds.optimizer import Fit, Optimizer
from fairdash.notes import by_severity
from fairdash.policy import ThresholdPolicy
from fairdash.prose import sentences
from fairdash.reports.comparison import alike_caution
from fairdash.reports.drawing import trade_off
from fairdash.reports.drawing.scene import Plain, first_criterion, plain, result_cells, scene, verdicts, view
from fairdash.reports.drawing.shown import ThresholdControlData
from fairdash.reports.drawing.stops import thinned
from fairdash.reports.drawing.words import cost_labels
from fairdash.reports.explorer.disclosure import LargeGroups, warning
from fairdash.reports.explorer.people import MergedPeople
from fairdash.reports.findings import how_sure, in_people, which_analysis
from fairdash.reports.option_cards import NO_CATCH, plain_name, use_catch
from fairdash.reports.price import USE_CELLS, use_sentence
from fairdash.reports.thresholds import LEGAL_NOTE, MEANINGS

_TERMS = ("score", "threshold", "gap", "tolerance", "interval", "verdict", "held_out", "lottery")


class _Offer(NamedTuple):
    """A candidate that the explorer offers."""

    candidate: Candidate
    kind: str
    meaning: str
    cautions: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Measured:
    """A candidate as it is `drawn`, the `verdicts` of its true audit, and the groups that are `approximate`."""

    drawn: ThresholdControlData
    verdicts: Plain
    approximate: list[str]


@dataclass(frozen=True, eq=False)
class ExplorerOption:
    """One option of the explorer.

    `shown` is on the people whom its cards describe, and `compared` on those of the table of all options.
    """

    shown: Measured
    compared: Measured
    kind: str
    meaning: str
    title: str
    catch: str = ""
    is_apart: bool = False
    cautions: tuple[str, ...] = ()


class Contents:
    """All that an explorer's file holds.

    Without `options` only the system in use is offered. `in_use` has all groups, and `baseline` those drawn.
    """

    def __init__(self, analysis: Analysis, *, options: bool = True) -> None:
        analysis.settings.require_people_in_groups("The explorer")
        analysis.task.require_threshold("The explorer")
        if not analysis.baseline.has_scores:
            raise InputError(
                "The table holds yes-or-no decisions, which no threshold can change, so there is nothing to "
                "explore. Choose a score column or a model instead.",
                option="score",
            )
        if analysis.baseline.policy.approximate:
            raise InputError(
                "No threshold gives this model's own decisions, so an explorer could not count who gains. "
                "Set the threshold in use first.",
                option="threshold",
            )
        self.pinned = analysis.options if options else ()
        self.analysis, self.offers_options = analysis.trying(None), options
        self.measure = utility_of(self.analysis)
        self.in_use = replace(
            ThresholdControlData.of(self.analysis, analysis.baseline), name=trade_off.IN_USE
        )
        self.large = LargeGroups(self.in_use, analysis.settings.min_cell)
        self._offered = list(self._offers())
        self._comparison = compare(self.analysis, [offer.candidate for offer in self._offered])
        self.people = self._merged_people()
        self._today = self._measured(self.in_use, analysis.baseline)
        self.baseline = self._today.drawn
        self.words = analysis.standard.words
        self._scope = " in the groups drawn" if self.large.others else ""

    def _merged_people(self) -> MergedPeople:
        analysis, baseline = self.analysis, self.analysis.baseline
        (judged,) = judge(analysis.people, [replace(baseline, tuned_on=None)], analysis.standard)
        candidates = (baseline, *(offer.candidate for offer in self._offered))
        policies = [
            one.policy for one in candidates if one.scorer == baseline.scorer and not one.policy.approximate
        ]
        samples = judged, analysis.result, self._comparison.baseline
        return MergedPeople(samples, self.large, policies, weighs_outcomes=self.in_use.whole.tally.labelled)

    def _measured(self, shown: ThresholdControlData, candidate: Candidate) -> Measured:
        drawn, approximate = self.people.of(shown, candidate)
        found = self.large.verdicts(shown.after, drawn.after if approximate.any() else None)
        return Measured(drawn, found, list(compress(drawn.whole.tally.names, approximate)))

    @cached_property
    def options(self) -> list[ExplorerOption]:
        comparison = self._comparison
        in_use = ThresholdControlData.of_effect(
            Effect(comparison.baseline, comparison.baseline, self.measure, self.analysis)
        )
        return [
            ExplorerOption(
                self._today,
                self._measured(in_use, self.analysis.baseline),
                "baseline",
                "The system as it decides today.",
                "Keep things as they are",
            ),
            *map(self._option, self._offered, map(ThresholdControlData.of_effect, comparison.effects)),
        ]

    def _offers(self) -> Iterator[_Offer]:
        for candidate in self.pinned:
            if not self.analysis.out_of_date(candidate):
                own = candidate.scorer == self.analysis.baseline.scorer
                other = "Another model, whose scores are not drawn here. Dragging returns to the one in use."
                yield _Offer(candidate, "pinned", "An option put forward." if own else other)
        for fit in self._presets() if self.offers_options else ():
            short = [] if fit.met else ["No useful thresholds reach this goal. These come closest."]
            preset = fit.candidate(self.analysis)
            if not any(pin.name == preset.name and pin.decides_as(preset) for pin in self.pinned):
                yield _Offer(preset, "preset", MEANINGS[fit.goal.aim], short)

    def _presets(self) -> list[Fit]:
        """As the dashboard fits them."""
        settings = self.analysis.settings
        aims = aims_for(labelled=self.in_use.whole.has_usable_outcomes, costed=not settings.keeps_volume)
        goals = [settings.goal(aim) for aim in aims]
        return preset_fits(Optimizer.of(self.analysis), goals)[0]

    def _option(self, offer: _Offer, compared: ThresholdControlData) -> ExplorerOption:
        """One that the system in use's own people cannot judge is shown on those whom all options share."""
        candidate, kind, meaning, cautions = offer
        alone = ThresholdControlData.of(self.analysis, candidate)
        is_apart, beside = alone.after.people != self.in_use.after.people, self._measured(compared, candidate)
        shown = beside if is_apart else self._measured(alone, candidate)
        drawn = shown.drawn
        cautions = [*alike_caution(drawn.before, drawn.after), *cautions]
        if down := levelling_down(drawn.before, drawn.after):
            levelled = (
                f"This levels down: “{down.lowered}” is worse off, and “{down.unhelped}” hardly better."
            )
            cautions = [levelled, *cautions]
        if candidate.policy.randomized:
            cautions = ["Some decisions are drawn by lottery, so these are averages.", *cautions]
        if alone.use != AttributeUse.NEITHER:
            meaning += f" {use_sentence(alone.use, alone.whole.tally.columns)}"
        if candidate.by_hand:
            meaning += f" It was set by hand, so its gaps may be wider for new {self.words.people}."
        title = plain_name(self.analysis, candidate, beside.drawn.after)
        catch = sentences(use_catch(alone.use, alone.whole), *cautions) or NO_CATCH
        return ExplorerOption(shown, beside, kind, meaning, title, catch, is_apart, tuple(cautions))

    @cached_property
    def _curve(self) -> Plain:
        audit = self.baseline.whole
        criteria = core_criteria(labelled=audit.has_usable_outcomes)
        lines = {one: trade_off.line(self.analysis, self.baseline, one) for one in criteria}
        marks = [option.shown.drawn for option in self.options if option.kind != "preset"]
        return trade_off.curve(
            lines,
            audit,
            marks,
            self.measure,
            takes=False,
            same_rate=self.analysis.settings.keeps_volume,
            all_groups=not self.large.others,
        )

    def scene(self, most_stops: int) -> Plain:
        made = scene(
            self.baseline,
            self.measure,
            policies=[
                option.shown.drawn.whole.policy
                for option in self.options
                if option.shown.drawn.whole.tally is self.baseline.whole.tally
            ],
            # What a preset leaves of the capacity would tell how many of the small groups it selects.
            price=price_utility(self.analysis),
            capacity=None if self.large.others else self.analysis.settings.costs.capacity,
            stops=thinned(self.people.stops, most_stops),
        )
        # A group keeps the colour that it has in the dashboard.
        for group, index in zip(
            made["groups"], compress(range(len(self.large.kept)), self.large.kept), strict=True
        ):
            group["colour"] = colour(index)
        for group, ranges in zip(made["groups"], self.people.approximate_ranges, strict=True):
            group["approximate"] = [list(map(plain, ends)) for ends in ranges]
        made["words"]["untested"] = "not tested for chance"
        made["words"]["scope"] = self._scope
        return made | {"criterion": first_criterion(self.large.judging(self.in_use.whole)).value}

    def data(self, most_stops: int) -> Plain:
        audit = self.baseline.whole
        options = [
            {
                "name": option.shown.drawn.name,
                "kind": option.kind,
                "title": option.title,
                "catch": option.catch,
                "meaning": option.meaning,
                "use": USE_CELLS[option.shown.drawn.use],
                "basis": self._basis(option.shown.drawn),
                "apart": option.is_apart,
                "approximate": option.shown.approximate,
                "cautions": option.cautions,
                "view": view(option.shown.drawn, audit.tally, self.measure)
                | {"verdicts": option.shown.verdicts},
                "compared": {
                    "verdicts": option.compared.verdicts,
                    "approximate": option.compared.approximate,
                    "cells": result_cells(option.compared.drawn, self.measure),
                },
            }
            for option in self.options
        ]
        return {
            "scene": self.scene(most_stops) | {"curve": self._curve},
            "options": options,
            "comparedOn": self._basis(self.options[0].compared.drawn),
            "stopVerdicts": [],
            "byHand": f"Your own thresholds. {self._basis(self.baseline)} Gaps that were closed by hand are often "
            f"wider for new {self.words.people}.",
            "allAlike": "Everyone gets the same decision. That closes every gap, and helps nobody to choose.",
            "approximate": f"some {self.words.people} are counted at a nearby threshold, so that no count of under "
            f"{self.large.min_cell} can be worked out.",
            "legal": LEGAL_NOTE,
            "profit": PROFIT,
        }

    def stop_verdicts(self, data: Plain) -> list[Any]:
        """The verdicts for each threshold that all groups can share, and at which all their counts are exact.

        There are none if a group that is not drawn could fail a criterion: stop by stop, they would trace its scores.
        """
        if self.large.any_other_known:
            return []
        groups = data["scene"]["groups"]
        shared = set.intersection(*(set(group["extra"]) for group in groups))
        cuts = [*data["scene"]["grid"], *sorted(shared, key=float)]
        policies = {cut: ThresholdPolicy.single(float(cut)) for cut in cuts}
        exact = {cut: one for cut, one in policies.items() if not self.people.is_approximate(one).any()}
        return [[cut, verdicts(self.baseline.whole.under(policy))] for cut, policy in exact.items()]

    def _basis(self, shown: ThresholdControlData) -> str:
        people, everyone = self.words.people, shown.everyone.totals[0].sum()
        if shown.after.people == everyone:
            return f"Measured on {everyone:,.0f} {people}{self._scope}."
        return (
            f"Head counts cover everyone{self._scope}. Rates and gaps are measured on {shown.after.people:,.0f} of "
            f"the {everyone:,.0f} {people}."
        )

    @cached_property
    def text(self) -> dict[str, Any]:
        """What the page's template needs."""
        analysis, audit = self.analysis, self.large.judging(self.in_use.whole)
        criterion, costs = first_criterion(audit), analysis.settings.costs
        labels = cost_labels(self.words) if audit.tally.labelled else {}
        criteria = core_criteria(labelled=audit.has_usable_outcomes)
        return {
            "title": f"Explorer: {analysis.source.name}",
            "subtitle": which_analysis(analysis),
            "heading": self._heading(criterion),
            "introduction": f"That is the system in use. {how_sure(audit, criterion)} Drag the line, or pick an "
            "option, to see what else is possible, and who would gain and pay.",
            "costs": {name: (label, f"{getattr(costs, name):.15g}") for name, label in labels.items()},
            "notes": list(self._notes()),
            "small": [
                (name, f"under {self.large.min_cell}" if people < self.large.min_cell else f"{people:,.0f}")
                for name, people in self.large.others
            ],
            "terms": [GLOSSARY[term] for term in (*criteria, *_TERMS)],
            "made": f"Made with fairdash {version('fairdash')}.",
        }

    def _heading(self, criterion: Criterion) -> str:
        audit = self.large.judging(self.in_use.whole)
        gap = audit.criteria[criterion]
        verdict = f"The verdict on {criterion.words} is “{gap.verdict}”."
        if self.large.withholds(self.in_use.whole, criterion):
            return f"{verdict} It rests on a group too small to show."
        merged = self.baseline.whole
        approximate = set(compress(merged.tally.names, self.people.is_approximate(merged.policy)))
        if approximate.intersection(gap.clearest[1:] if gap.clearest else ()):
            return f"{verdict} The rates behind it are shown only approximately."
        return in_people(audit, criterion)

    def _notes(self) -> Iterator[str]:
        analysis, audit = self.analysis, self.baseline.whole
        held_out = (
            " They were held out of its training."
            if analysis.scoring.trained_here and analysis.result.held_out
            else ""
        )
        yield f"The system in use is judged on {audit.people:,.0f} {self.words.people}{self._scope}.{held_out}"
        yield (
            f"A gap is the highest group's rate minus the lowest's. Its picture shows the gap as a dot, its 95% "
            f"interval as a bar, and the tolerance of {100 * audit.tolerance:g} points as shading."
        )
        if self.large.others:
            yield (
                f"Groups with {self.large.rule} are not drawn, and are left out of the totals. The "
                "gap and verdict of each option weigh them as the dashboard does, but a gap that would tell the "
                "rate of one of them is withheld. A rate on under "
                f"{self.large.min_cell} people sets no verdict. Once you drag, gaps are among the groups drawn."
            )
        if uncounted := list(compress(audit.tally.names, ~audit.counted)):
            yield f"These groups are shown, but set no gap: {', '.join(uncounted)}."
        for candidate in self.pinned:
            if reason := analysis.out_of_date(candidate):
                yield f"The option “{candidate.name}” is left out, because it is out of date. {reason}"
        # A note that counts rows, such as those with no outcome, may count a few, or cover the small groups.
        may_count = self.large.min_cell == 1 and not self.large.others
        notes = by_severity((*cautions_of(audit), *self.in_use.whole.tally.notes))
        yield from (note for note in notes if may_count or not re.search(r"\d (rows?|people|person)\b", note))
        if any(self.people.approximate_ranges):
            yield (
                "A threshold marked ≈ is approximate for its group. Its figures count a few people at a nearby "
                "threshold, which in a group of 50 can move a rate by 10 points or more."
            )
        yield warning(self.large.min_cell)
