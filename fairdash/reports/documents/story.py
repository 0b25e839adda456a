"""The story for a meeting: what we found, why, what we could do, who gains and pays, and what we recommend.

The presentation and the slides show these same blocks, with a document's figures.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect
from fairdash.analysis.publishing.published import Published
from fairdash.criteria import Criterion
from fairdash.goal import Aim, aims_for
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.paired import Word
from fairdash.mitigation.thresholds.frontier import preset_fits
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.mitigation.thresholds.single_cut_off import moved_cut_off_effect
from fairdash.prose import capital, counted, lower_first, sentences
from fairdash.reports.audit_views import finding_picture
from fairdash.reports.before_after import moves_picture, rates_drawn
from fairdash.reports.blocks import Block, Text
from fairdash.reports.comparison import basis_sentence, comparison_cautions, cost_sentence, moves_sentence
from fairdash.reports.documents.options import SIDE_BY_SIDE
from fairdash.reports.documents.withheld import withheld_blocks
from fairdash.reports.drawing.scene import first_criterion
from fairdash.reports.findings import leading_criterion, leading_rate
from fairdash.reports.main_finding import main_finding, worst_failure
from fairdash.reports.option_cards import gap_change, option_cards, plain_name
from fairdash.reports.thresholds import legal_notes
from fairdash.task import AMOUNTS

MOST_BARS = 12
_HOW_SURE = {
    Verdict.FAILS: "That is more than chance can explain, and beyond the limit that we set.",
    Verdict.HOLDS: "Even allowing for chance, that is within the limit that we set.",
    Verdict.INCONCLUSIVE: "We cannot tell whether that is beyond the limit that we set. This is not a pass.",
}
_HOW_SURE_OF_CASES = _HOW_SURE | {
    Verdict.FAILS: "The cases were the same, and that is more than chance can explain.",
    Verdict.INCONCLUSIVE: "We cannot tell whether the groups are treated alike. This is not a pass.",
}


def story_criterion(analysis: Analysis) -> Criterion:
    """The gap that the whole story follows. It is the baseline's, so trying something does not change it."""
    return first_criterion(analysis.trying(None).audit)


def suggestions(analysis: Analysis) -> list[Candidate]:
    """Presets to show where nothing is pinned: those that aim at the gap, and the single cut-off moved."""
    today = analysis.trying(None)
    if not today.has_scores or not today.settings.has_people_in_groups:
        return []
    settings, optimizer, aim = today.settings, Optimizer.of(today), Aim(story_criterion(today).value)
    usable = aims_for(labelled=today.audit.has_usable_outcomes, costed=not settings.keeps_volume)
    wanted = {Aim.SINGLE_THRESHOLD, aim}
    if today.audit.criteria[Criterion.FOUR_FIFTHS].is_beyond_limit:
        wanted.add(Aim.FOUR_FIFTHS)
    goals = [settings.goal(one) for one in usable if one in wanted]
    presets = [fit.candidate(today) for fit in preset_fits(optimizer, goals)[0]]
    moved = moved_cut_off_effect(today, optimizer, settings.goal(aim))
    if moved is None or not (moved.gained or moved.lost):
        return presets
    return [*presets, moved.candidate]


def gap_measured(criterion: Criterion, analysis: Analysis) -> str:
    """Which gap the options are judged by, without its name."""
    words, rates = analysis.standard.words, criterion.rates(adverse=analysis.standard.adverse)
    return f"The gap is between the highest group and the lowest, in the {', or the '.join(map(words.share, rates))}."


@dataclass(frozen=True, eq=False)
class Story:
    """The system in use `today`, with its options. They `are_presets` if none was pinned or is being tried."""

    today: Published
    are_presets: bool

    @classmethod
    def of(cls, analysis: Analysis) -> "Story":
        if analysis.options:
            return cls(Published.of(analysis), are_presets=False)
        return cls(Published.of(replace(analysis, pinned=tuple(suggestions(analysis)))), are_presets=True)

    @cached_property
    def criterion(self) -> Criterion:
        return story_criterion(self.today)

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """Those that fit on a slide. A preset that changes nobody's decision is no option."""
        if self.today.task == AMOUNTS:
            return ()
        effects = self.today.comparison.effects
        return tuple(one for one in effects if one.gained or one.lost or not self.are_presets)[:SIDE_BY_SIDE]

    @property
    def leading(self) -> Effect:
        """The one that narrows the gap most. Those that keep today's number come first, since moving it flatters."""

        def rank(effect: Effect) -> tuple[bool, bool, float]:
            change = effect.changes.gaps[self.criterion]
            return (
                change.word != Word.BETTER,
                effect.moves_volume,
                1 if change.value is None else change.value,
            )

        return min(self.effects, key=rank)

    def name_of(self, effect: Effect) -> str:
        return plain_name(self.today, effect.candidate, effect.after)

    def found(self) -> Iterator[Block]:
        full = self.today.full_audit
        finding = main_finding(full)
        audit, verdict = finding.audit, Verdict.FAILS
        if worst_failure(full) is None:
            verdict = audit.criteria[leading_criterion(audit)].verdict
        yield Text(finding.lead, "lead")
        if verdict in _HOW_SURE and not finding.is_of_a_change:
            yield Text((_HOW_SURE_OF_CASES if audit.standard.any_difference_fails else _HOW_SURE)[verdict])
        title = capital(audit.standard.words.share(leading_rate(finding.pictured)))
        yield finding_picture(finding.pictured, most=MOST_BARS, title=title, whose=finding.whose_picture)
        yield Text(f"In technical terms: {finding.context} Measured on {audit.basis}.", "note")
        yield from withheld_blocks(self.today)

    def options(self) -> Iterator[Block]:
        if not self.effects:
            yield from self._no_options()
            return
        yield Text(self._options_finding(), "lead")
        yield option_cards(self.effects, self.criterion)
        pinned, origin = len(self.today.comparison.effects), ""
        if self.are_presets:
            origin = "These are standard options, since none was put forward."
        elif pinned > len(self.effects):
            origin = f"These are the first {len(self.effects)} of {pinned} options."
        note = gap_measured(self.criterion, self.today), basis_sentence(self.today.comparison), origin
        yield Text(sentences(*note), "note")

    def _options_finding(self) -> str:
        best, selected = self.leading, self.today.standard.words.selected
        if best.changes.gaps[self.criterion].word != Word.BETTER:
            return f"Of {counted(len(self.effects), 'option')}, none clearly narrows the gap."
        name = f"“{self.name_of(best)}”"
        if best.moves_volume:
            return f"The gap clearly narrows only if the number {selected} changes, and most with {name}."
        if any(effect.moves_volume for effect in self.effects):
            return f"With as many {selected} as today, {name} narrows the gap most."
        return f"{name} narrows the gap{' most' if self.effects[1:] else ''}."

    def _no_options(self) -> Iterator[Block]:
        yield Text(self._shortfall() or "No other way of deciding has been put forward.", "lead")
        if not self.today.baseline.has_rule:
            yield Text(
                "What a change would cost cannot be told from these decisions alone. With the scores behind them, "
                "other cut-offs could be tried and priced."
            )

    def _shortfall(self) -> str:
        """How many decisions would have to differ, where the gap in selection is clear."""
        audit = main_finding(self.today.full_audit).audit
        gap = audit.criteria[Criterion.DEMOGRAPHIC_PARITY]
        if gap.clearest is None or not gap.clearest_low:
            return ""
        ahead, behind = gap.clearest[:0:-1] if audit.adverse else gap.clearest[1:]
        theirs, own = (audit.group(name).rates["selection_rate"] for name in (ahead, behind))
        people, words = abs(theirs.measured - own.measured) * own.of, audit.standard.words
        return (
            f"To match “{ahead}”, about {people:,.0f} {'fewer' if audit.adverse else 'more'} of the {own.of:,.0f} "
            f"{words.people} in “{behind}” would have to be {words.selected}."
        )

    def who_pays(self, effect: Effect) -> Iterator[Block]:
        yield Text(f"{self.name_of(effect)}: {lower_first(gap_change(effect, self.criterion))}", "lead")
        yield Text(f"{moves_sentence(effect)} {cost_sentence(effect)}")
        rates = rates_drawn([effect], self.criterion)
        for rate in rates:
            yield moves_picture(effect, self.criterion, rate, most=MOST_BARS // len(rates) - 2)
        yield Text(f"{effect.candidate.name}. {basis_sentence(effect)}", "note")

    @property
    def option_cautions(self) -> tuple[str, ...]:
        legal = legal_notes(effect.candidate.policy for effect in self.effects)
        if self.today.task == AMOUNTS:
            return legal
        return *legal, *comparison_cautions(self.today.comparison)
