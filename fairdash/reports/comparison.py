"""Candidates against the baseline, in sentences and tables. Every page, command and document uses these."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import Any

import pandas as pd

from fairdash.analysis.comparison import Comparison, Effect
from fairdash.analysis.judging import CandidateEvaluation
from fairdash.criteria import Criterion, core_criteria, ratio_name
from fairdash.glossary import GLOSSARY
from fairdash.metrics.audit import Audit
from fairdash.metrics.costs import Utility
from fairdash.metrics.decisions import chances
from fairdash.metrics.levelling import nearly_all_alike
from fairdash.metrics.paired import Change, Word
from fairdash.notes import Kind, Note
from fairdash.policy import threshold_text
from fairdash.prose import counted
from fairdash.reports import price
from fairdash.reports.figures import gap_text, gap_with_verdict
from fairdash.reports.tables import with_columns
from fairdash.units import UNDEFINED, WITHHELD, EstimateText, no_figure, percent, points

NO_CHANGE = "Nobody's decision changes."
LOWEST_RATIO = "Four-fifths ratio"
"""It need not be the lowest impact ratio, since every group has one of those, and always against the best-off."""


def value_digits(measure: Utility) -> int:
    if measure.is_share:
        return 1
    return 0 if abs(measure.worth).max() >= 100 else 2


def value_text(measure: Utility, value: float) -> str:
    if isnan(value):
        return WITHHELD
    return f"{value:,.{value_digits(measure)}f}{'%' if measure.is_share and not measure.of_positives else ''}"


def change_text(change: Change, *, scale: float = 100, digits: int = 1, sound: bool = True) -> str:
    """`better: -12.0 (-14.1 to -9.9)`. A gap closed by a model that is not `sound` is not called better."""
    if change.value is None or change.low is None or change.high is None:
        return no_figure(change)
    value, low, high = (f"{scale * n:+z,.{digits}f}" for n in (change.value, change.low, change.high))
    word = "meaningless" if change.word == Word.BETTER and not sound else change.word
    return EstimateText(f"{word}: {value}", f"{low} to {high}")


def measure_change(effect: Effect) -> str:
    return change_text(effect.change, scale=1, digits=value_digits(effect.measure))


def gap_cell(audit: Audit, criterion: Criterion) -> str:
    gap = audit.criteria[criterion]
    return UNDEFINED if gap.gap is None and not gap.suppressed else gap_with_verdict(gap)


def lowest_ratio(audit: Audit) -> str:
    """The ratio that four fifths judges, to the digits of its verdict. With a chosen reference, it is against that."""
    return gap_text(audit.criteria[Criterion.FOUR_FIFTHS], ratio_word="").figure


def _gain_and_loss(effect: Effect) -> tuple[str, str]:
    selected = effect.after.standard.words.selected
    more, fewer = f"Newly {selected}", f"No longer {selected}"
    return (fewer, more) if effect.after.adverse else (more, fewer)


def effect_sentence(effect: Effect) -> str:
    """What the change does, in people, and its price."""
    if not effect.gained and not effect.lost:
        return NO_CHANGE
    return f"{moves_sentence(effect)} {cost_sentence(effect)}"


def moves_sentence(effect: Effect) -> str:
    gain, lose = _gain_and_loss(effect)
    return f"{gain}: {counted(effect.gained, 'person', 'people')}. {lose}: {effect.lost:,.0f}."


def cost_sentence(effect: Effect, *, before: str = "today's") -> str:
    """The price in people found and selected. Where costs were given or optimized, in their measure too."""
    sentence = price.price_sentence(effect, before=before)
    goal = effect.candidate.goal
    for_accuracy = goal is not None and not goal.same_rate
    if not effect.weighs_outcomes or (effect.analysis.settings.keeps_volume and not for_accuracy):
        return sentence
    was, now = (value_text(effect.measure, value) for value in effect.values)
    return f"{sentence} {effect.measure.name} goes from {was} to {now} ({effect.change.word})."


def change_sentence(effect: Effect, criterion: Criterion, *, before: str = "today's") -> str:
    """What a candidate does to the gap, and its price."""
    if not effect.gained and not effect.lost:
        return NO_CHANGE
    return f"{gap_sentence(effect, criterion)} {cost_sentence(effect, before=before)}"


def single_cut_off_sentence(effect: Effect | None, criterion: Criterion, max_gap: float) -> str:
    """What the simplest remedy would do. `effect` is of the single cut-off that was moved toward the gap."""
    if effect is None:
        return ""
    if not effect.gained and not effect.lost:
        gap = effect.before.criteria[criterion].gap
        within = gap is not None and gap <= max_gap
        return "" if within else "Moving the single cut-off would not help."
    cut = threshold_text(effect.candidate.policy.threshold or 0)
    change = change_sentence(effect, criterion)
    return f"For comparison, the simplest remedy moves the single cut-off to {cut}. {change}"


def gap_sentence(effect: Effect, criterion: Criterion) -> str:
    before, after = (audit.criteria[criterion].gap for audit in (effect.before, effect.after))
    if criterion == Criterion.FOUR_FIFTHS:
        was, now = (
            gap_text(audit.criteria[criterion], ratio_word="") for audit in (effect.before, effect.after)
        )
        return f"The {ratio_name(effect.after.chosen_reference)} goes from {was} to {now}."
    word = effect.changes.gaps[criterion].word
    if word == Word.UNDEFINED:
        return f"The gap in {criterion.words} is undefined."
    return f"The gap in {criterion.words} goes from {points(before)} to {points(after)} ({word})."


def worsened_sentence(effect: Effect) -> str | None:
    """The gaps that clearly grew, if any did."""
    grown = [
        f"the {c.words} gap, from {100 * (effect.before.criteria[c].gap or 0):.1f} to "
        f"{points(effect.after.criteria[c].gap)}"
        for c in effect.worsened
    ]
    return f"What grew worse: {', and '.join(grown)}." if grown else None


def basis_sentence(result: Effect | Comparison) -> str:
    """What "before" is, and whom the figures describe."""
    if isinstance(result, Effect):
        return _basis(result.old, result.after.basis, result.people)
    everyone = max((effect.people for effect in result.effects), default=0)
    return _basis(result.baseline, result.basis, everyone)


def _basis(old: CandidateEvaluation, basis: str, everyone: float) -> str:
    before = f"Before: {old.candidate.title}."
    if everyone < old.audit.people + 0.5:
        return f"{before} Measured on {basis}."
    heads = counted(everyone, "person", "people")
    return f"{before} Gains and losses count all {heads}. Rates and gaps are measured on {basis}."


def who_pays_table(effect: Effect) -> pd.DataFrame:
    gain, lose = _gain_and_loss(effect) if effect.after.adverse else ("Gain", "Lose")
    words = effect.after.standard.words
    merit = words.who_did_not if effect.after.adverse else words.who_did
    columns = {
        "People": "people",
        gain: "gained",
        f"{gain}, among those {merit}": "gained_qualified",
        lose: "lost",
        f"{lose}, among those {merit}": "lost_qualified",
    }
    return pd.DataFrame(
        {"Group": group.group}
        | {title: f"{n:,.0f}" for title, name in columns.items() if (n := getattr(group, name)) is not None}
        for group in effect.groups
    )


def changes_table(
    effect: Effect, *, sides: tuple[str, str] = ("Before", "After"), sound: bool = True
) -> pd.DataFrame:
    """Each criterion and the price, before and after, with the change and its 95% interval."""
    audits, moved = (effect.before, effect.after), bool(effect.gained or effect.lost)
    rows: list[tuple[Any, ...]] = []
    for criterion, change in effect.changes.gaps.items():
        if change.word == Word.UNDEFINED:
            continue
        title, (was, now) = (
            f"{GLOSSARY[criterion].title} gap",
            (audit.criteria[criterion] for audit in audits),
        )
        cells = (
            f"{gap_text(was)}, {was.verdict}",
            f"{gap_text(now)}, {now.verdict if sound else 'meaningless'}",
        )
        rows.append((title, *cells, change_text(change, sound=sound)))
    rows += _price_rows(effect)
    if effect.weighs_outcomes:
        values = (value_text(effect.measure, value) for value in effect.values)
        rows.append((effect.measure.name, *values, measure_change(effect)))
    table = pd.DataFrame(rows, columns=["Figure", *sides, "Change (95% interval)"])
    return table if moved else table.assign(**{"Change (95% interval)": "none"})


def _price_rows(effect: Effect) -> Iterator[tuple[str, ...]]:
    """Finding more by selecting more is no gain, so the change in those found gets no word."""
    sides, words, found = (effect.old, effect.new), effect.after.standard.words, effect.changes.found
    if effect.after.has_usable_outcomes:
        change = change_text(found).rpartition(": ")[2]
        yield price.found_title(words), *(price.found_text(price.found_share(one)) for one in sides), change
    more = round(effect.new.selected) - round(effect.old.selected)
    yield price.selected_title(words), *map(price.selected_cell, sides), f"{more:+,}" if more else "none"
    if all(aucs := price.auc_cells(sides)):
        yield "AUC", *(cell["AUC"] for cell in aucs), ""


def candidates_table(comparison: Comparison, *, title: str = "Option") -> pd.DataFrame:
    """A row for the baseline and for each candidate: the price, the gaps, and how many gain and lose."""
    effects = comparison.effects
    first, measure = effects[0], effects[0].measure
    sides = [first.old, *(effect.new for effect in effects)]
    names = ["In use", *(effect.candidate.name for effect in effects)]
    values = [first.values[0], *(effect.values[1] for effect in effects)]
    moves = [("", ""), *((f"{effect.gained:,.0f}", f"{effect.lost:,.0f}") for effect in effects)]
    return pd.DataFrame(
        {
            title: name,
            **price.price_cells(side),
            **_gap_cells(side.audit),
            price.ATTRIBUTE: use,
            "People who gain": gained,
            "People who lose": lost,
            **auc,
            measure.name: value_text(measure, value),
        }
        for name, side, use, (gained, lost), auc, value in zip(
            names, sides, price.use_cells(effects), moves, price.auc_cells(sides), values, strict=True
        )
    )


def summary_table(effects: Sequence[Effect], criterion: Criterion, names: Sequence[str]) -> pd.DataFrame:
    """The few figures that fit on a slide. `names` begin with that of the system in use."""
    first = effects[0]
    sides = [first.old, *(effect.new for effect in effects)]
    gaps = [side.audit.criteria[criterion] for side in sides]
    table = pd.DataFrame(price.price_cells(side, against=first.old) for side in sides)
    table.insert(0, "Option", list(names))
    table.insert(1, "Gap", [f"{gap_text(gap).figure}, {gap.verdict}" for gap in gaps])
    if not first.analysis.settings.keeps_volume:
        values = [first.values[0], *(effect.values[1] for effect in effects)]
        table[first.measure.name] = [value_text(first.measure, value) for value in values]
    table[price.ATTRIBUTE] = price.use_cells(effects)
    return table


def _gap_cells(audit: Audit) -> dict[str, str]:
    gaps = {
        criterion: audit.criteria[criterion] for criterion in core_criteria(labelled=audit.tally.labelled)
    }
    cells = {
        f"{GLOSSARY[criterion].title} gap": f"{points(gap.gap)}, {gap.verdict}"
        if gap.rate
        else gap_text(gap).figure
        for criterion, gap in gaps.items()
    }
    return cells | {LOWEST_RATIO: lowest_ratio(audit)}


def predictions_table(effect: Effect, count: str | None) -> pd.DataFrame:
    """The judged rows in order, with both decisions, or chances in a lottery. A `count` is of those judged only."""
    rows, decisions = effect.new.audited_rows, {}
    for side, one in (("before", effect.old), ("after", effect.new)):
        values = chances(one.audited_rows, one.candidate.policy)
        decisions[side] = values if one.candidate.policy.randomized else values.astype(int)
    return with_columns(
        rows.frame if count is None else rows.frame.assign(**{count: rows.counts}), **decisions
    )


def alike_caution(before: Audit, after: Audit) -> Iterator[str]:
    if nearly_all_alike(before, after):
        words = after.standard.words
        was, now = (percent(audit.overall["selection_rate"].value) for audit in (before, after))
        yield Note(
            Kind.CONTEXT,
            f"This treats nearly everyone alike, which shrinks any gap: {now} of {words.people} are "
            f"{words.selected}, against {was} before. Check that the costs of the two errors are your own.",
        )


def effect_cautions(effect: Effect) -> Iterator[str]:
    yield from alike_caution(effect.before, effect.after)
    if down := effect.levelling_down:
        floor = (
            " A floor would guarantee every group a minimum instead."
            if effect.after.has_usable_outcomes and not effect.analysis.settings.keeps_volume
            else ""
        )
        yield Note(
            Kind.CONTEXT,
            f"Levelling down: the gap in {down.criterion.words} narrows because “{down.lowered}” is made worse "
            f"off, while “{down.unhelped}” gains little or nothing.{floor}",
        )


def comparison_cautions(comparison: Comparison) -> Iterator[str]:
    """What is left out of a comparison, and what flatters those in it."""
    for name, reason in comparison.out_of_date.items():
        yield Note(Kind.LEFT_OUT, f"“{name}” is out of date, and is not compared. {reason}")
    effects = comparison.effects
    if seen := [e.candidate.name for e in effects if e.new.chosen_on_these]:
        yield f"Chosen with these people in view, so gaps may be wider on new ones: {'; '.join(seen)}."
    if loaded := [
        e.candidate.name
        for e in effects
        if e.candidate.model and not e.candidate.trained_on and e.old.scoring.scorer is not e.candidate.scorer
    ]:
        yield f"A model that was trained on these people looks more accurate than it is. Check: {'; '.join(loaded)}."
    if alike := [e.candidate.name for e in effects if e.after.treats_all_alike]:
        yield Note(Kind.CONTEXT, f"Selects everybody or nobody, so its gaps say nothing: {'; '.join(alike)}.")
    if nearly := [e.candidate.name for e in effects if nearly_all_alike(e.before, e.after)]:
        yield Note(
            Kind.CONTEXT,
            f"Gives nearly everyone the same decision, which shrinks any gap: {'; '.join(nearly)}.",
        )
    if down := [e.candidate.name for e in effects if e.levelling_down]:
        yield f"Closes a gap mainly by making a group worse off (levelling down): {'; '.join(down)}."
