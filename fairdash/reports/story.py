"""The story that the presentation and the brief tell: what we found, the options, and who gains and pays."""

from collections.abc import Sequence

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Comparison, Effect
from fairdash.criteria import Criterion
from fairdash.goal import Aim, aims_for
from fairdash.metrics.levelling import nearly_all_alike
from fairdash.metrics.paired import Word
from fairdash.mitigation.thresholds.frontier import preset_fits
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.mitigation.thresholds.single_cut_off import moved_cut_off_effect
from fairdash.prose import counted
from fairdash.reports import price
from fairdash.reports.comparison import LOWEST_RATIO, cost_sentence, lowest_ratio, summary_table
from fairdash.reports.drawing.scene import first_criterion
from fairdash.reports.figures import gap_text


def story_criterion(analysis: Analysis) -> Criterion:
    """The gap that the whole story follows. It is the baseline's, so trying something does not change it."""
    return first_criterion(analysis.trying(None).audit)


def suggestions(analysis: Analysis) -> list[Candidate]:
    """Presets to show where nothing is pinned: those that aim at the gap, and the single cut-off moved."""
    today = analysis.trying(None)
    if not today.has_scores:
        return []
    settings, optimizer, aim = today.settings, Optimizer.of(today), Aim(story_criterion(today).value)
    usable = aims_for(labelled=today.audit.has_usable_outcomes, costed=not settings.keeps_volume)
    goals = [settings.goal(one) for one in usable if one in (Aim.SINGLE_THRESHOLD, aim, Aim.FOUR_FIFTHS)]
    presets = [fit.candidate(today) for fit in preset_fits(optimizer, goals)[0]]
    moved = moved_cut_off_effect(today, optimizer, settings.goal(aim))
    if moved is None or not (moved.gained or moved.lost):
        return presets
    return [*presets, moved.candidate]


def narrowest(effects: Sequence[Effect], criterion: Criterion) -> Effect:
    return min(effects, key=lambda effect: effect.changes.gaps[criterion].value or 0)


def options_finding(comparison: Comparison, criterion: Criterion) -> str:
    best, options = narrowest(comparison.effects, criterion), counted(len(comparison.effects), "option")
    if best.changes.gaps[criterion].word != Word.BETTER:
        return f"Of {options}, none clearly narrows the gap in {criterion.words}."
    was, now = (gap_text(audit.criteria[criterion]).figure for audit in (best.before, best.after))
    alike = ""
    if nearly_all_alike(best.before, best.after):
        alike = " But nearly everyone gets the same decision, which shrinks any gap."
    return (
        f"{price.named(best)} narrows the gap in {criterion.words} most, from {was} to {now}. "
        f"{cost_sentence(best)}{alike}"
    )


def options_summary(comparison: Comparison, criterion: Criterion) -> pd.DataFrame:
    """Numbered as on the chart."""
    effects = comparison.effects
    names = ["In use", *(effect.candidate.name for effect in effects)]
    table = summary_table(effects, criterion, [f"{at}. {name}" for at, name in enumerate(names)])
    table[LOWEST_RATIO] = [
        lowest_ratio(audit) for audit in (effects[0].before, *(one.after for one in effects))
    ]
    return table
