"""An option for someone who has never heard of parity: a plain name, its benefit, its price and its catch."""

from collections.abc import Iterator, Sequence
from math import isinf

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.candidate import Candidate
from fairdash.analysis.comparison import Effect
from fairdash.analysis.search_log import Method
from fairdash.criteria import Criterion
from fairdash.data.wording import Phrases
from fairdash.goal import Aim, AttributeUse, Goal
from fairdash.metrics.audit import Audit
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.levelling import nearly_all_alike
from fairdash.metrics.paired import Word
from fairdash.policy import threshold_text
from fairdash.prose import counted, sentences
from fairdash.reports.blocks import Card, Cards
from fairdash.reports.comparison import NO_CHANGE, cost_sentence, lowest_ratio
from fairdash.reports.figures import gap_text

_MODELS = {
    Method.STAND_IN: "A new model in place of today's",
    Method.DROPPED: "A model that is told less about people",
    Method.PROXIES_DROPPED: "A model without what gives the group away",
    Method.REGULARIZED: "A simpler model",
    Method.REWEIGHED: "A model trained on evened-out history",
    Method.CORRECTED: "Scores adjusted to narrow the gap",
    Method.ADVERSARIAL: "A newly trained model",
}
_USES = {
    AttributeUse.READS: "It uses each person's {} to decide, which the law bars in some settings.",
    AttributeUse.INFERS: "It guesses each person's {} on purpose, which a lawyer may treat as using it.",
}
_RATE_NOUNS = {
    "approved": "approval",
    "accepted": "acceptance",
    "admitted": "admission",
    "hired": "hiring",
    "promoted": "promotion",
    "selected": "selection",
    "rejected": "rejection",
}
NO_CATCH = "None was found in this data."


def plain_name(analysis: Analysis, candidate: Candidate, after: Audit) -> str:
    """What it does, in the user's words. Groups are called the same only if `after` is within the tolerance."""
    method, goal = Method.RIVAL, candidate.goal
    for log in analysis.searches:
        for tried in (one for one in log.tried[1:] if one.name == candidate.name):
            method, goal = tried.method, goal or log.goal
    if candidate.scorer != analysis.baseline.scorer:
        return _MODELS.get(method, "Another model" if candidate.model else "Another column's results")
    if not candidate.has_scores:
        return "Take another number from the list" if candidate.has_rule else "The decisions as recorded"
    if (rule := candidate.policy.common_rule) is not None and not rule.randomized:
        return _one_cut_off(rule.thresholds[0], analysis.baseline.policy.threshold)
    if goal is None:
        return "A cut-off for each group" if candidate.policy.uses_groups else "One rule for everyone"
    lottery = ", with a lottery" if candidate.policy.randomized else ""
    return _aimed_at(goal, after) + lottery


def _one_cut_off(cut: float, today: float | None) -> str:
    if isinf(cut):
        return "The same decision for everyone"
    if today is None or cut == today:
        return f"One cut-off for everyone, at {threshold_text(cut)}"
    return f"{'Raise' if cut > today else 'Lower'} the cut-off for everyone, to {threshold_text(cut)}"


def _aimed_at(goal: Goal, after: Audit) -> str:
    if (criterion := goal.aim.criterion) is None:
        return "The best result, whatever the gaps"
    if goal.aim == Aim.FOUR_FIFTHS:
        return "Lift the groups that are furthest behind"
    words, gap = after.standard.words, after.criteria[criterion].gap
    same = "Same" if gap is not None and gap <= after.tolerance else "More equal"
    if goal.aim == Aim.DEMOGRAPHIC_PARITY:
        return f"{same} {_selection(words)} for every group"
    if goal.aim == Aim.EQUAL_OPPORTUNITY:
        return f"{same} chance for everyone {words.who_did_not if after.adverse else words.who_did}"
    return f"{same} risk of a mistake for every group"


def _selection(words: Phrases) -> str:
    noun = _RATE_NOUNS.get(words.selected)
    return f"{noun} rate" if noun else f"chance of being {words.selected}"


def gap_change(effect: Effect, criterion: Criterion) -> str:
    was, now = (gap_text(audit.criteria[criterion]).figure for audit in (effect.before, effect.after))
    word = effect.changes.gaps[criterion].word
    if word == Word.UNDEFINED:
        return f"The gap is {was} before and {now} after."
    verb = {Word.BETTER: "narrows", Word.WORSE: "widens"}.get(word, "goes")
    chance = ", which may be chance" if word == Word.UNCLEAR else ""
    return f"The gap {verb} from {was.removesuffix(' points')} to {now}{chance}."


def _ratio_change(effect: Effect) -> str:
    """Nothing unless today's is below the limit."""
    if not effect.before.criteria[Criterion.FOUR_FIFTHS].is_beyond_limit:
        return ""
    return f"The four-fifths ratio goes from {lowest_ratio(effect.before)} to {lowest_ratio(effect.after)}."


def _who(effect: Effect, side: str, verb: str) -> str:
    """How many are on this `side`, and the group that has most of them."""
    people = {group.group: getattr(group, side) for group in effect.groups}
    if (total := sum(people.values())) < 0.5:
        return f"Nobody {verb}s."
    most = max(people, key=people.__getitem__)
    if round(total) == 1:
        return f"1 person in “{most}” {verb}s."
    share = "all" if round(people[most]) == round(total) else f"{people[most]:,.0f} of them"
    return f"{total:,.0f} people {verb}, {share} in “{most}”."


def use_catch(use: AttributeUse, audit: Audit) -> str:
    """Nothing if it neither reads nor infers the attribute."""
    return _USES.get(use, "").format(audit.standard.words.columns(audit.tally.columns))


def catches(effect: Effect, criterion: Criterion) -> Iterator[str]:
    """What its benefit and its price do not tell, the weightiest first."""
    before, after, words = effect.before, effect.after, effect.after.standard.words
    yield from filter(None, [use_catch(effect.use, after)])
    if effect.new.over_capacity:
        yield f"It exceeds the capacity by {effect.new.over_capacity:,.0f}."
    if after.treats_all_alike or nearly_all_alike(before, after):
        yield "Nearly everyone gets the same decision, which shrinks any gap."
    elif effect.moves_volume:
        how = "More" if effect.new.selected > effect.old.selected else "Fewer"
        yield f"{how} {words.people} are {words.selected}, and that alone can change a gap."
    if down := effect.levelling_down:
        yield f"“{down.lowered}” ends up worse off, and “{down.unhelped}” hardly better."
    if effect.in_lottery:
        yield f"For {counted(effect.in_lottery, 'person', 'people')} the decision is drawn by lot."
    grown = (after.criteria[other] for other in effect.worsened if other != criterion)
    for rate, gap in {gap.rate: gap for gap in grown if gap.rate}.items():
        yield f"Another gap widens, to {gap_text(gap).figure}: in the {words.share(rate)}."
    if after.criteria[criterion].verdict == Verdict.FAILS:
        yield "The gap is still beyond the limit."
    if effect.new.chosen_on_these:
        yield "It was chosen with these people in view, so it may do less well on others."


def option_card(effect: Effect, criterion: Criterion) -> Card:
    lines = {"Benefit": NO_CHANGE, "Price": "None."}
    if effect.gained or effect.lost:
        lines = {
            "Benefit": sentences(
                gap_change(effect, criterion), _ratio_change(effect), _who(effect, "gained", "gain")
            ),
            "Price": sentences(_who(effect, "lost", "lose"), cost_sentence(effect)),
        }
    lines["Catch"] = sentences(*catches(effect, criterion)) or NO_CATCH
    return Card(plain_name(effect.analysis, effect.candidate, effect.after), effect.candidate.name, lines)


def option_cards(effects: Sequence[Effect], criterion: Criterion) -> Cards:
    return Cards("The options", tuple(option_card(effect, criterion) for effect in effects))
