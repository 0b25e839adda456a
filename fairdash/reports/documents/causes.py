"""What a document says of why there is a gap."""

from collections.abc import Iterator
from dataclasses import replace

from fairdash.analysis.publishing.published import Published
from fairdash.charts.theme import NEUTRAL, colour
from fairdash.diagnosis.causes.subject import GapSubject
from fairdash.diagnosis.causes.waterfall import Waterfall, can_be_split, waterfall_of
from fairdash.errors import InputError
from fairdash.metrics.audit import Audit
from fairdash.metrics.breakdown.funnel import Contribution, Funnel
from fairdash.prose import capital
from fairdash.reports.audit_views import finding_chart
from fairdash.reports.blocks import Block, Chart, Text
from fairdash.reports.breakdown.funnel import contribution_finding, start_to_end_finding
from fairdash.reports.cases.views import flips_finding, flips_picture
from fairdash.reports.causes import causes_caution, causes_headline, causes_picture, causes_view
from fairdash.reports.estimated import methods_cards
from fairdash.reports.figures import rate_text
from fairdash.reports.findings import leading_criterion
from fairdash.reports.main_finding import main_finding
from fairdash.reports.picture import Axis, Dot, Picture, Strip
from fairdash.units import per_people

_PARTS_ON_A_SLIDE = 7
_NOT_SPLIT = "Splitting the gap takes the model itself, or the columns that may rightly affect the result."


def _waterfall(published: Published) -> Waterfall | None:
    """None without a model or controls, or where either group's figure is withheld."""
    if not (published.settings.has_people_in_groups and can_be_split(published)):
        return None
    audit = published.audit
    subject = GapSubject.of(audit, leading_criterion(audit))
    if audit.suppressed(subject.rate)[[subject.group, subject.reference]].any():
        return None
    return waterfall_of(published, subject)


def causes_blocks(published: Published) -> Iterator[Block]:
    try:
        found = _waterfall(published)
    except InputError as error:
        yield Text(f"The gap could not be split into parts. {error.message}", "note")
        return
    if found:
        yield from causes_view(found, published.audit.standard.words)


def why_in_short(published: Published) -> Iterator[Block]:
    """The best answer at hand: flips, a funnel's stage, the parts of the gap, or the recorded outcomes."""
    if published.audit.paired:
        yield from _flips(main_finding(published.full_audit).audit)
        return
    if published.audit.is_estimated:
        yield Text(
            "Without each person's group the gap cannot be split, and its size depends on the method.", "lead"
        )
        yield from methods_cards(published.audit)
        return
    breakdown, words = published.full_audit.breakdown, published.standard.words
    if (funnel := breakdown and breakdown.funnel) and funnel.contribution:
        yield Text(contribution_finding(funnel), "lead")
        yield Text(start_to_end_finding(funnel))
        yield _stages_picture(funnel, funnel.contribution, published.audit.tally.names)
        yield Text("This shows where the gap arises, and is no proof of what causes it there.", "note")
        return
    try:
        found = _waterfall(published)
    except InputError as error:
        yield Text("The gap could not be split into parts.", "lead")
        yield Text(error.message)
        return
    if found is None:
        yield from _recorded_outcomes(published)
        return
    yield Text(causes_headline(found, words), "lead")
    yield causes_picture(found, words, most=_PARTS_ON_A_SLIDE)
    yield Text(f"{causes_caution(found)} Measured on {found.basis}.", "note")


def _flips(audit: Audit) -> Iterator[Block]:
    yield Text(flips_finding(audit) or "There is no difference to explain.", "lead")
    yield from flips_picture(audit)
    yield Text(
        "If the versions of a case differ only in the group, a clear difference comes from the group.", "note"
    )


def _stages_picture(funnel: Funnel, found: Contribution, names: tuple[str, ...]) -> Picture:
    axis, pair, strips = Axis(0, 1), (found.ahead, found.behind), []
    for part in funnel.parts:
        if not {*pair} <= {*part.audit.tally.names}:
            continue
        ahead, behind = (part.audit.group(name).rates["selection_rate"] for name in pair)
        strip = Strip(part.name, f"{rate_text(ahead).figure} against {rate_text(behind).figure}")
        if ahead.value is not None and behind.value is not None:
            inks = [colour(names.index(name)) for name in pair]
            way = axis.box(ahead.value, behind.value, NEUTRAL, 0.3)
            strip = replace(
                strip,
                boxes=(way, axis.interval(ahead), axis.interval(behind)),
                dots=(Dot(ahead.value, inks[0], hollow=True), Dot(behind.value, inks[1])),
                detail=f"{pair[0]}: {ahead.people_text}. {pair[1]}: {behind.people_text}.",
            )
        strips.append(strip)
    key = f"Ring: {pair[0]}. Dot: {pair[1]}. Thin lines: their 95% intervals."
    return Picture("Share who passed each stage, of those who reached it", tuple(strips), ("0%", "100%"), key)


def _recorded_outcomes(published: Published) -> Iterator[Block]:
    """Whether the two groups of the finding already differ in what happened to them."""
    audit = main_finding(published.full_audit).audit
    clearest, words = audit.criteria[leading_criterion(audit)].clearest, audit.standard.words
    pair = (
        list(clearest[1:]) if clearest and "base_rate" in audit.overall and audit.has_usable_outcomes else []
    )
    rates = [audit.group(name).rates["base_rate"] for name in pair]
    if not rates or any(rate.value is None for rate in rates):
        yield Text("This table cannot tell why.", "lead")
        yield Text(_NOT_SPLIT)
        return
    every, first, second = per_people(*(rate.measured for rate in rates))
    figures = f"Of every {every} {words.people}, {first} {words.outcome} in “{pair[0]}” and {second} in “{pair[1]}”."
    if _goes_with_selection(audit, pair):
        yield Text(f"The records already differ. {figures}", "lead")
        yield Text(
            "Decisions that follow these outcomes carry that difference on, whatever its own cause was."
        )
    else:
        yield Text(f"The recorded outcomes do not clearly explain it. {figures}", "lead")
    drawn = finding_chart(audit, most=_PARTS_ON_A_SLIDE).bars
    bars = tuple(replace(bar, rate=audit.group(bar.name).rates["base_rate"]) for bar in drawn)
    yield Chart(capital(words.share("base_rate")), bars, repeats=False)
    yield Text(f"The records may themselves be biased. {_NOT_SPLIT}", "note")


def _goes_with_selection(audit: Audit, pair: list[str]) -> bool:
    """Whether the group that is selected more often also has the outcome more often, with intervals apart."""
    less, more = sorted(map(audit.group, pair), key=lambda group: group.rates["selection_rate"].measured)
    return more.rates["base_rate"].with_limits[1] > less.rates["base_rate"].with_limits[2]
