"""The trade-off curve beside the thresholds: the best result at each size of gap, and the options on it."""

from collections.abc import Mapping, Sequence
from math import inf

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import starting_point
from fairdash.criteria import Criterion
from fairdash.goal import Aim
from fairdash.metrics.audit import Audit
from fairdash.metrics.costs import Utility
from fairdash.mitigation.thresholds.frontier import frontier
from fairdash.mitigation.thresholds.optimizer import Fit, Optimizer, share_in_use
from fairdash.mitigation.thresholds.volume import share_selected
from fairdash.policy import ThresholdPolicy
from fairdash.reports.drawing.scene import Plain, point
from fairdash.reports.drawing.shown import ThresholdControlData
from fairdash.reports.price import catches

POINTS = 14
IN_USE = "In use"


def useful_part(fits: Sequence[Fit], alike: float) -> Sequence[Fit]:
    """The frontier without the plunge at its start, which would flatten the rest.

    A point goes if it keeps under half of what the best gains over treating everyone `alike`. So do those
    before a step, at a narrow gap, that is over three times the whole rise that follows it.
    """
    fits = [fit for fit in fits if fit.value >= min((alike + fits[-1].value) / 2, fits[-1].value)]
    for start in range(len(fits) - 3, 0, -1):
        below, above, best = fits[start - 1], fits[start], fits[-1]
        if (
            above.value - below.value > 3 * (best.value - above.value)
            and (above.gap or 0) < (best.gap or 0) / 4
        ):
            return fits[start:]
    return fits


def line(analysis: Analysis, shown: ThresholdControlData, criterion: Criterion) -> list[Plain]:
    """The frontier under the analysis's costs and limits.

    It is traced on the very people whose figures are drawn beside it, so that no thresholds seem to beat it.
    """
    audit, settings = shown.whole, analysis.settings
    same_scores = analysis.current.scorer == analysis.baseline.scorer
    decided = audit.of_everyone.tally
    hindsight = Optimizer(
        audit.tally,
        settings.costs,
        standard=audit.standard,
        start=starting_point(analysis).policy,
        everyone=None if settings.costs.capacity is None else shown.everyone,
        share=share_selected(decided, analysis.baseline.policy) if same_scores else share_in_use(analysis),
    )
    fits: Sequence[Fit] = frontier(hindsight, settings.goal(Aim(criterion.value)), points=POINTS)
    if not settings.keeps_volume:
        ends = (inf,) if settings.costs.capacity else (inf, -inf)
        fits = useful_part(fits, max(hindsight.value(ThresholdPolicy.single(end)) for end in ends))
    return [
        point(audit.under(fit.policy), hindsight.measure, without_small=True)
        | {"goal": fit.goal.max_gap, "lottery": fit.goal.randomize}
        for fit in fits
    ]


def curve(
    lines: Mapping[Criterion, list[Plain]],
    audit: Audit,
    marks: Sequence[ThresholdControlData],
    measure: Utility,
    *,
    takes: bool,
    same_rate: bool,
    all_groups: bool = True,
) -> Plain:
    """Lines on the audit's people. `marks` are the baseline and then the options.

    If the host `takes` points, they can be clicked. Without `all_groups`, the audits lack the small ones.
    """
    audits = (audit, *(mark.whole for mark in marks))
    small = not all_groups or any(one.criteria[criterion].exceptions for one in audits for criterion in lines)
    others = any(mark.whole.people != audit.people for mark in marks)
    names = [IN_USE, *(mark.name + catches(mark.use, audit.tally.columns) for mark in marks[1:])]
    return {
        "lines": {criterion.value: points for criterion, points in lines.items()},
        "marks": [
            {"name": name, **point(mark.whole, measure, without_small=True)}
            for name, mark in zip(names, marks, strict=True)
        ],
        "takes": takes,
        "best": "Best at today's volume" if same_rate else "Best found",
        "note": f"With hindsight, on {audit.people:,.0f} {audit.standard.words.people}"
        + (", leaving out small groups' gaps." if small else ".")
        + (
            " The line needs a lottery."
            if any(one["lottery"] for line in lines.values() for one in line)
            else ""
        )
        + (" Other models are measured on other numbers of people." if others else ""),
    }
