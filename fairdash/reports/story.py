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
from fairdash.metrics.paired import Change, Word
from fairdash.mitigation.thresholds.frontier import preset_fits
from fairdash.mitigation.thresholds.optimizer import Optimizer
from fairdash.reports.comparison import lowest_ratio, value_text
from fairdash.reports.drawing.scene import first_criterion
from fairdash.reports.figures import points
from fairdash.reports.findings import large_gap, without_small


def story_criterion(analysis: Analysis) -> Criterion:
    """The gap that the whole story follows. It is the baseline's, so trying something does not change it."""
    return first_criterion(analysis.trying(None).audit)


def suggestions(analysis: Analysis) -> list[Candidate]:
    """Presets to show where nothing is pinned: the best single threshold, and those that aim at the gap."""
    today = analysis.trying(None)
    if not today.has_scores:
        return []
    wanted = (Aim.SINGLE_THRESHOLD, Aim(story_criterion(today).value), Aim.FOUR_FIFTHS)
    aims = [aim for aim in aims_for(labelled=today.tally.labelled) if aim in wanted]
    goals = [today.settings.limits.goal(aim, today.settings.tolerance) for aim in aims]
    return [fit.candidate(today) for fit in preset_fits(Optimizer.of(today), goals)[0]]


def _change(effect: Effect, criterion: Criterion) -> Change:
    """Without small groups where there are any, since one person's luck would otherwise set the gap."""
    return effect.changes.large_gaps.get(criterion) or effect.changes.gaps[criterion]


def narrowest(effects: Sequence[Effect], criterion: Criterion) -> Effect:
    return min(effects, key=lambda effect: _change(effect, criterion).value or 0)


def options_finding(comparison: Comparison, criterion: Criterion) -> str:
    best, options = narrowest(comparison.effects, criterion), counted(len(comparison.effects), "option")
    if _change(best, criterion).word != Word.BETTER:
        return f"Of {options}, none clearly narrows the gap in {criterion.words}."
    was, now = (large_gap(audit, criterion) for audit in (best.before, best.after))
    small = " without small groups" if criterion in best.changes.large_gaps else ""
    before, after = (value_text(best.measure, value) for value in best.values)
    alike = " But nearly everyone gets the same decision, which shrinks any gap." * nearly_all_alike(
        best.before, best.after
    )
    return (
        f"“{best.candidate.name}” narrows the gap in {criterion.words} most, from {was} to {now}{small}. "
        f"{best.measure.name} goes from {before} to {after}.{alike}"
    )


def options_summary(comparison: Comparison, criterion: Criterion) -> pd.DataFrame:
    """The few figures that fit on a slide."""
    first = comparison.effects[0]

    def row(name: str, audit: Audit, value: float) -> dict[str, str]:
        gap = audit.criteria[criterion]
        return {
            "Option": name,
            "Gap": f"{points(gap.gap)}, {gap.verdict}{without_small(audit, criterion)}",
            first.measure.name: value_text(first.measure, value),
            "Lowest impact ratio": lowest_ratio(audit),
            "Decides by group": "yes" if audit.policy.uses_groups else "no",
        }

    rows = (row(effect.candidate.name, effect.after, effect.values[1]) for effect in comparison.effects)
    table = pd.DataFrame([row("In use", first.before, first.values[0]), *rows])
    return table.assign(Option=[f"{at}. {name}" for at, name in enumerate(table["Option"])])
