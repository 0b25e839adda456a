"""A search for alternatives in words and tables, for the page, the command line and documents."""

from collections.abc import Iterator, Sequence

import pandas as pd

from fairdash.analysis.comparison import Comparison
from fairdash.analysis.search_log import Method, SearchLog, Tried
from fairdash.criteria import Criterion, ratio_name
from fairdash.data.wording import Phrases
from fairdash.goal import AttributeUse, Goal
from fairdash.metrics.paired import Word
from fairdash.metrics.rates import Estimate
from fairdash.mitigation.remedies.result import RemedyResult
from fairdash.notes import Kind, Note, by_severity
from fairdash.prose import counted, listed
from fairdash.reports import price
from fairdash.reports.comparison import (
    basis_sentence,
    change_sentence,
    effect_cautions,
    single_cut_off_sentence,
    summary_table,
    worsened_sentence,
)
from fairdash.reports.figures import rate_text, ratio_text, text_table
from fairdash.units import SHARES, UNDEFINED, percent, points

USES = {
    AttributeUse.NEITHER: "Neither reads nor infers it",
    AttributeUse.INFERS: "Infers it",
    AttributeUse.READS: "Reads it",
}
USES_NOTE = (
    "To decide, an alternative either reads the protected attribute, infers it from the features on purpose, "
    "or does neither."
)
METHODS = {
    Method.OWN: "The system in use, as it is.",
    Method.STAND_IN: "A new model that stands in for yours, which cannot be refitted.",
    Method.DROPPED: "The same kind of model, fitted again without some features.",
    Method.PROXIES_DROPPED: "The same kind of model, fitted again without the attribute and its proxies.",
    Method.REGULARIZED: "The same kind of model, fitted again with stronger regularization.",
    Method.REWEIGHED: "The same kind of model, fitted again with weights that give all groups the same base rate.",
    Method.CORRECTED: "The scores, moved up or down by a guess of each person's group.",
    Method.ADVERSARIAL: "A new network, trained against an adversary that tries to tell the group.",
    Method.THRESHOLDS: "The same scores, with a threshold for each group.",
    Method.SINGLE_CUT_OFF: "The same scores, with the one threshold moved. That changes how many are selected.",
    Method.RIVAL: "A model, column or rule that you brought or pinned.",
}


def aim(log: SearchLog) -> str:
    """`a gap in demographic parity within 2 points`."""
    goal = log.goal
    if goal.by_ratio:
        return f"a {ratio_name(log.reference)} of at least {1 - goal.max_gap:.2f}"
    return f"a gap in {goal.criterion.words} within {100 * goal.max_gap:g} points"


def _figure(goal: Goal, gap: float | None) -> str:
    return f"{1 - gap:.3f}" if goal.by_ratio and gap is not None else points(gap)


def headline(result: RemedyResult) -> str:
    criterion = result.goal.criterion
    if result.adopted:
        return adopted_sentence(result)
    if not result.search.chosen:
        return why_kept(result.log)
    name, change = price.named(result.effect), change_sentence(result.effect, criterion)
    if not result.search.fitted[result.search.chosen].validated.meets:
        return f"Nothing met the aim, and {name} came closest. {change}"
    return f"The search chose {name}. {change}"


def adopted_sentence(result: RemedyResult) -> str:
    """The before and after of the candidate that has since become the system in use."""
    effect = next(
        one for one in result.comparison.effects if one.candidate.decides_as(result.analysis.baseline)
    )
    change = change_sentence(effect, result.goal.criterion, before="the former system")
    return f"{price.named(effect)} is now the system in use. {change}"


def why_kept(log: SearchLog) -> str:
    """Why the system in use stays."""
    if log.tried[0].validation_gap <= log.goal.max_gap:
        return "The system in use stays: on the training people, it is already within the aim."
    if not log.gap_is_clear:
        return (
            "The system in use stays: there are too few people to improve on it. Among the training people "
            "its gap is not clearly above the aim, and chasing what may be chance could widen it."
        )
    return "The system in use stays: nothing that could be chosen clearly narrows its gap."


def beside_the_choice(result: RemedyResult) -> Iterator[str]:
    """The best that does without the attribute, unless the choice does, and the simplest remedy."""
    goal, blind = result.goal, result.search.best_blind
    if blind is not None and result.search.chosen and result.effect.use != AttributeUse.NEITHER:
        effect = result.comparison.effects[blind]
        yield (
            f"The best that neither reads nor infers {listed(result.log.protected)} is {price.named(effect)}. "
            f"{change_sentence(effect, goal.criterion)}"
        )
    if simplest := single_cut_off_sentence(result.single_cut_off, goal.criterion, goal.max_gap):
        yield simplest


def choice_table(result: RemedyResult) -> pd.DataFrame:
    """The system in use, the choice, the best that does without the attribute, and the simplest remedy."""
    found, effects = result.search, result.comparison.effects
    roles: dict[int, str] = {}
    if found.chosen:
        roles[found.chosen] = f"Chosen: {result.chosen.name}"
    if (blind := found.best_blind) is not None:
        roles.setdefault(blind, f"Best without the attribute: {effects[blind].candidate.name}")
    for place, one in enumerate(found.fitted):
        if one.method == Method.SINGLE_CUT_OFF:
            roles.setdefault(place, f"Simplest: {effects[place].candidate.title}")
    first = "Formerly in use" if result.adopted else "In use"
    # The system in use against itself gives the table its first row, even where nothing else was fitted.
    table = summary_table(
        [effects[place] for place in (0, *roles)], result.goal.criterion, ["", first, *roles.values()]
    )
    return table[1:]


def outcome_sentence(log: SearchLog, *, held_out_figures: bool = True) -> str:
    """Whether the aim was met, and on whom."""
    chosen = next(one for one in log.tried if one.name == log.chosen)
    volume = ", selecting as many people as today" if log.goal.same_rate else ""
    keeping = f" No refit dropped {listed(log.goal.keep)}." if log.goal.keep else ""
    start = f"The aim was {aim(log)}{volume}.{keeping}"
    if log.met:
        return f"{start} The aim is met on the validation people and, as measured, on the held-out people."
    if chosen.meets:
        figure = f": {_gap_cell(log.goal, chosen.gap)}" if held_out_figures else ""
        return f"{start} The aim is met on the validation people, but not on the held-out people{figure}."
    return f"{start} The aim is not met on the validation people, once their noise is allowed for."


def how_it_was_judged(result: RemedyResult) -> str:
    return f"{outcome_sentence(result.log)} {basis_sentence(result.effect)}"


def finding(comparison: Comparison, criterion: Criterion) -> str:
    """Without a search: whether any rival clearly narrows the baseline's gap, and what is clearly worse."""
    return " ".join([_what_is_better(comparison, criterion), *_what_is_worse(comparison)])


def _what_is_worse(comparison: Comparison) -> Iterator[str]:
    wider: dict[tuple[Criterion, ...], list[str]] = {}
    for effect in comparison.effects:
        if effect.worsened:
            wider.setdefault(effect.worsened, []).append(effect.candidate.name)
    for criteria, names in wider.items():
        yield f"Clearly wider gap in {' and '.join(c.words for c in criteria)}: {listed(names, limit=3)}."
    if less := [e.candidate.name for e in comparison.effects if e.changes.accuracy.word == Word.WORSE]:
        yield f"Clearly less accurate: {listed(less, limit=3)}."


def _what_is_better(comparison: Comparison, criterion: Criterion) -> str:
    if criterion == Criterion.FOUR_FIFTHS:
        best = min(
            comparison.effects,
            key=lambda effect: 1 if (gap := effect.after.criteria[criterion].gap) is None else gap,
        )
        return f"{price.named(best)} has the highest ratio of the options. {change_sentence(best, criterion)}"
    changes = {effect: effect.changes.gaps[criterion] for effect in comparison.effects}
    if all(change.word == Word.UNDEFINED for change in changes.values()):
        return f"The gap in {criterion.words} is undefined for these people, so it cannot be compared."
    if narrower := [effect for effect, change in changes.items() if change.word == Word.BETTER]:
        best = min(narrower, key=lambda effect: changes[effect].value or 0)
        return f"{price.named(best)} narrows the gap most. {change_sentence(best, criterion)}"
    surer = [effect.candidate.name for effect in changes if effect.changes.accuracy.word == Word.BETTER]
    also = f" Clearly more accurate: {listed(surer)}." if surer else ""
    return f"Nothing here has a clearly smaller gap in {criterion.words} than the system in use.{also}"


def cautions(result: RemedyResult) -> tuple[str, ...]:
    """What the pick costs, what may mislead, and what was not tried; the weightiest first."""
    return (*_cautions(result), *by_severity(_limits(result)))


def _cautions(result: RemedyResult) -> Iterator[str]:
    yield from filter(None, [worsened_sentence(result.effect)])
    yield from effect_cautions(result.effect)
    if result.search.gap_is_clear:
        yield from _runner_up(result.log.tried, result.search.chosen)
    if (
        result.search.chosen
        and not result.goal.by_ratio
        and result.effect.changes.gaps[result.goal.criterion].word != Word.BETTER
    ):
        yield "On the held-out people the gap is not clearly smaller than today's, so the change may gain nothing."


def _runner_up(tried: Sequence[Tried], place: int) -> Iterator[str]:
    """What meets the aim where the pick does not, but only by reading the attribute."""
    meeting = [one.name for one in tried if one.meets and one.use == AttributeUse.READS]
    if meeting and not tried[place].meets:
        yield f"The aim is met on validation by reading the attribute: {'; '.join(meeting)}."


def _limits(result: RemedyResult) -> Iterator[str]:
    analysis = result.analysis
    yield from result.search.notes
    if result.candidates[0].model is None:
        yield "Whether the attribute went into your scores cannot be seen. They are taken not to use it."
    elif analysis.source.model is not None and analysis.settings.seen_in_training is not False:
        yield Note(
            Kind.OPTIMISTIC,
            "If your model was trained on the held-out people, it and its corrections look more accurate than "
            "they are, and the refits worse by comparison.",
        )


def _gap_cell(goal: Goal, gap: Estimate) -> str:
    if gap.value is None or gap.low is None or gap.high is None:
        return UNDEFINED
    if goal.by_ratio:
        return ratio_text(Estimate(1 - gap.value, 1 - gap.high, 1 - gap.low))
    return SHARES.difference_text(gap, sign="")


def _chosen_name(log: SearchLog) -> str:
    chosen = next(one for one in log.tried if one.name == log.chosen)
    return f"“{chosen.name}”" + price.catches(chosen.use, log.protected, chosen.over_capacity)


def searches_sentence(searches: Sequence[SearchLog]) -> str:
    """How much was tried, and how the last search ended."""
    last, tried = searches[-1], sum(len(log.tried) - 1 for log in searches)
    ended = (
        "the system in use was kept"
        if last.chosen == last.tried[0].name
        else f"{_chosen_name(last)} was chosen"
    )
    retrains = sum(log.retraining for log in searches)
    runs = {("search", "searches"): len(searches) - retrains, ("retrain", "retrains"): retrains}
    made = " and ".join(counted(number, *names) for names, number in runs.items() if number)
    return (
        f"{made} tried {counted(tried, 'alternative')}. In the last, for "
        f"{aim(last)}, {ended}, and the aim was {'' if last.met else 'not '}met."
    )


def log_summary(log: SearchLog, *, held_out_figures: bool = True) -> str:
    allowed = (
        "" if len(log.goal.allow) == len(AttributeUse) else f" (limited to: {', '.join(log.goal.allow)})"
    )
    chosen = why_kept(log) if log.chosen == log.tried[0].name else f"It chose {_chosen_name(log)}."
    figures = (
        f"The other figures are of {log.basis}, with 95% intervals, and head counts are of everyone."
        if held_out_figures
        else "Its gaps and accuracies were measured on other people or under other settings than the rest of this "
        "document, so they are left to the saved analysis. Head counts are of everyone."
    )
    return (
        f"A {log.kind} by {listed(log.protected)} tried {counted(len(log.tried) - 1, 'alternative')}{allowed} to "
        f"{log.baseline}. {chosen} {outcome_sentence(log, held_out_figures=held_out_figures)} It picked on "
        f"validation people, who are training people. {figures}"
    )


def log_table(
    log: SearchLog, words: Phrases, *, validation_figures: bool = True, held_out_figures: bool = True
) -> pd.DataFrame:
    """Everything tried: the system then in use, the pick, and the rest by their validation gap."""
    goal = log.goal
    measured = ratio_name(log.reference) if goal.by_ratio else "gap"

    def row(one: Tried) -> dict[str, str]:
        validation = {f"Validation: {measured}": _figure(goal, one.validation_gap)}
        held_out = {
            f"Held out: {measured}": _gap_cell(goal, one.gap),
            f"Held out: finds, of 100 {words.who_did}": "not recorded"
            if one.found is None
            else price.found_text(one.found.value),
            "Held out: AUC": "not recorded" if one.found is None else price.auc_text(one.auc),
            "Held out: accuracy": rate_text(one.accuracy),
        }
        name = "In use at the time" if one is log.tried[0] else one.name
        return {
            "Alternative": f"{name} (chosen)" if one.name == log.chosen else name,
            price.ATTRIBUTE: price.USE_CELLS[one.use],
            **(validation if validation_figures else {}),
            "Met on validation, given noise": _met(one),
            **(held_out if held_out_figures else {}),
            price.selected_title(words): _selected_cell(one),
            "Gain": f"{one.gained:,.0f}",
            "Lose": f"{one.lost:,.0f}",
        }

    rest = sorted(log.tried[1:], key=lambda one: (one.name != log.chosen, one.validation_gap))
    return text_table(map(row, (log.tried[0], *rest)))


def _met(one: Tried) -> str:
    if one.meets:
        return "yes"
    return "no" if one.sound else "no: hardly follows the outcomes"


def _selected_cell(one: Tried) -> str:
    """An older log has only the held-out share."""
    if one.selected is None:
        return f"{percent(one.selection_rate)} of those held out"
    return price.selected_text(one.selected, one.over_capacity)
