"""The story that the presentation and the brief tell: what we found, the options, and who gains and pays."""

from collections.abc import Sequence

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Comparison, Effect
from fairdash.criteria import Criterion
from fairdash.errors import counted
from fairdash.goal import Aim, aims_for
from fairdash.metrics.audit import Audit
from fairdash.metrics.levelling import nearly_all_alike
from fairdash.metrics.paired import Word
from fairdash.mitigation.thresholds.frontier import preset_fits
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.comparison import LOWEST_RATIO, lowest_ratio, value_text
from fairdash.reports.drawing.scene import first_criterion
from fairdash.reports.figures import gap_figure, points


def story_criterion(analysis: Analysis) -> Criterion:
    """The gap that the whole story follows. It is the baseline's, so trying something does not change it."""
    return first_criterion(analysis.trying(None).audit)


def suggestions(analysis: Analysis) -> list[Candidate]:
    """Presets to show where nothing is pinned: the best single threshold, and those that aim at the gap."""
    today = analysis.trying(None)
    if not today.has_scores:
        return []
    wanted = (Aim.SINGLE_THRESHOLD, Aim(story_criterion(today).value), Aim.FOUR_FIFTHS)
    aims = [aim for aim in aims_for(labelled=today.audit.has_usable_outcomes) if aim in wanted]
    settings = today.settings
    goals = [settings.limits.goal(aim, settings.tolerance, settings.min_ratio) for aim in aims]
    return [fit.candidate(today) for fit in preset_fits(Optimizer.of(today), goals)[0]]


def narrowest(effects: Sequence[Effect], criterion: Criterion) -> Effect:
    return min(effects, key=lambda effect: effect.changes.gaps[criterion].value or 0)


def options_finding(comparison: Comparison, criterion: Criterion) -> str:
    best, options = narrowest(comparison.effects, criterion), counted(len(comparison.effects), "option")
    if best.changes.gaps[criterion].word != Word.BETTER:
        return f"Of {options}, none clearly narrows the gap in {criterion.words}."
    was, now = (gap_figure(audit.criteria[criterion]) for audit in (best.before, best.after))
    before, after = (value_text(best.measure, value) for value in best.values)
    alike = " But nearly everyone gets the same decision, which shrinks any gap." * nearly_all_alike(
        best.before, best.after
    )
    return (
        f"“{best.candidate.name}” narrows the gap in {criterion.words} most, from {was} to {now}. "
        f"{best.measure.name} goes from {before} to {after}.{alike}"
    )


def options_summary(comparison: Comparison, criterion: Criterion) -> pd.DataFrame:
    """The few figures that fit on a slide."""
    first = comparison.effects[0]

    def row(name: str, audit: Audit, value: float) -> dict[str, str]:
        gap = audit.criteria[criterion]
        return {
            "Option": name,
            "Gap": f"{points(gap.gap)}, {gap.verdict}",
            first.measure.name: value_text(first.measure, value),
            LOWEST_RATIO: lowest_ratio(audit),
            "Decides by group": "yes" if audit.policy.uses_groups else "no",
        }

    rows = (row(effect.candidate.name, effect.after, effect.values[1]) for effect in comparison.effects)
    table = pd.DataFrame([row("In use", first.before, first.values[0]), *rows])
    return table.assign(Option=[f"{at}. {name}" for at, name in enumerate(table["Option"])])
