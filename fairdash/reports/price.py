"""What an option costs, in the user's words: whom it finds, how many it selects, and its catches."""

from collections.abc import Sequence

from fairdash.analysis.attribute_use import attribute_use
from fairdash.analysis.comparison import Effect
from fairdash.analysis.judging import CandidateEvaluation
from fairdash.data.wording import Phrases
from fairdash.goal import AttributeUse
from fairdash.metrics.costs import FOUND, Utility
from fairdash.metrics.rates import defined
from fairdash.prose import listed
from fairdash.units import UNDEFINED, per_people

ATTRIBUTE = "Uses the attribute"
USE_CELLS = {AttributeUse.NEITHER: "no", AttributeUse.INFERS: "infers it", AttributeUse.READS: "reads it"}
_USE_SENTENCES = {
    AttributeUse.NEITHER: "It neither reads nor infers {}, though its features may still go with the group.",
    AttributeUse.INFERS: "It does not read {}, but infers it from the features on purpose, which a lawyer may "
    "treat as using it.",
    AttributeUse.READS: "It reads {} to decide, which the law bars in some settings.",
}


def found_title(words: Phrases) -> str:
    return f"Finds, of 100 {words.who_did}"


def selected_title(words: Phrases) -> str:
    return f"Number {words.selected}"


def measure_title(measure: Utility, words: Phrases) -> str:
    return found_title(words) if measure.of_positives else measure.name


def found_text(share: float | None) -> str:
    return UNDEFINED if share is None else f"{100 * share:.1f}"


def found_share(judged: CandidateEvaluation) -> float | None:
    """Its true positive rate over all groups, where the outcomes can tell it."""
    if not judged.audit.has_usable_outcomes:
        return None
    return defined(FOUND.value(judged.tally, judged.candidate.policy) / 100)


def price_sentence(effect: Effect, *, before: str = "today's") -> str:
    """`It finds 49 of every 100 loans that defaulted, where today's finds 53. ...`, and how many it selects."""
    was, now, words = found_share(effect.old), found_share(effect.new), effect.after.standard.words
    volume = volume_sentence(effect)
    if was is None or now is None:
        return volume
    among, new, old = per_people(now, was)
    return f"It finds {new} of every {among} {words.among('true_positive_rate')}, where {before} finds {old}. {volume}"


def volume_sentence(effect: Effect) -> str:
    was, now, selected = (
        round(effect.old.selected),
        round(effect.new.selected),
        effect.after.standard.words.selected,
    )
    if was == now:
        return f"The number {selected} stays {now:,}."
    return f"The number {selected} goes from {was:,} to {now:,} ({_more_or_fewer(effect.old, effect.new)})."


def _more_or_fewer(old: CandidateEvaluation, new: CandidateEvaluation) -> str:
    more = round(new.selected) - round(old.selected)
    return f"{abs(more):,} {'more' if more > 0 else 'fewer'}"


def in_use_sentence(judged: CandidateEvaluation) -> str:
    """What there is to lose: whom the system in use finds, and how many it selects."""
    found, words = found_share(judged), judged.standard.words
    volume = f"The number {words.selected} is {judged.selected:,.0f}."
    if found is None:
        return volume
    among, people = per_people(found)
    return f"It finds {people} of every {among} {words.among('true_positive_rate')}. {volume}"


def use_sentence(use: AttributeUse, protected: tuple[str, ...]) -> str:
    return _USE_SENTENCES[use].format(listed(protected))


def catches(use: AttributeUse, protected: tuple[str, ...], over_capacity: float = 0) -> str:
    """What follows an option's name if it reads or infers the attribute, or exceeds the capacity: ` (reads race)`."""
    found = []
    if use != AttributeUse.NEITHER:
        found.append(f"{use.value} {' and '.join(protected)}")
    if over_capacity:
        found.append(f"exceeds the capacity by {over_capacity:,.0f}")
    return f" ({'; '.join(found)})" if found else ""


def named(effect: Effect) -> str:
    """`“Thresholds by group” (reads race)`."""
    return f"“{effect.candidate.name}”" + catches(
        effect.use,
        tuple(map(effect.after.standard.words.column, effect.after.tally.columns)),
        effect.new.over_capacity,
    )


def selected_text(selected: float, over_capacity: float) -> str:
    return f"{selected:,.0f}" + (f" ({over_capacity:,.0f} over the capacity)" if over_capacity else "")


def selected_cell(judged: CandidateEvaluation) -> str:
    return selected_text(judged.selected, judged.over_capacity)


def auc_text(auc: float | None) -> str:
    return "no scores" if auc is None else f"{auc:.3f}"


def price_cells(judged: CandidateEvaluation, *, against: CandidateEvaluation | None = None) -> dict[str, str]:
    """The people found, where outcomes can tell, and the number selected, with its change `against` another."""
    words, cells = judged.standard.words, {}
    if judged.audit.has_usable_outcomes:
        cells[found_title(words)] = found_text(found_share(judged))
    selected = selected_cell(judged)
    if against is not None and round(against.selected) != round(judged.selected):
        selected += f" ({_more_or_fewer(against, judged)})"
    return cells | {selected_title(words): selected}


def auc_cells(sides: Sequence[CandidateEvaluation]) -> list[dict[str, str]]:
    """A cell for each side, or none at all where no side has scores."""
    values = [None if one.auc is None else one.auc.value for one in sides]
    if all(value is None for value in values):
        return [{} for _ in sides]
    return [{"AUC": auc_text(value)} for value in values]


def use_cells(effects: Sequence[Effect]) -> list[str]:
    """For the baseline, and then for each candidate."""
    first = effects[0]
    uses = (attribute_use(first.analysis, first.old.candidate), *(effect.use for effect in effects))
    return [USE_CELLS[use] for use in uses]
