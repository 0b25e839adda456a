"""Proxies, and what dropping one does, in sentences and tables."""

from collections.abc import Iterator

import pandas as pd

from fairdash.analysis.analysis import Analysis
from fairdash.analysis.comparison import Effect
from fairdash.diagnosis.features import SHUFFLED_ROWS, ExplainedGap, FeatureRole, ProxyFindings
from fairdash.diagnosis.proxies import MOST_ROWS
from fairdash.glossary import GLOSSARY
from fairdash.metrics.criteria import Verdict
from fairdash.metrics.paired import Word
from fairdash.metrics.rates import Estimate
from fairdash.metrics.units import percent
from fairdash.mitigation.remedies.drop_one import Dropped
from fairdash.prose import listed
from fairdash.reports.comparison import basis_sentence, cost_sentence, gap_sentence
from fairdash.reports.figures import UNDEFINED, amount, amount_text, gap_text, points, rate_text, ratio_text
from fairdash.settings import Criterion

_STRENGTHS = ((0.9, "almost fully"), (0.75, "largely"), (0.6, "partly"), (0.0, "faintly"))


def _beats_guessing(auc: Estimate) -> bool:
    return (auc.low or 0) > 0.5


def proxies_headline(found: ProxyFindings) -> str:
    first = found.features[0]
    if not _beats_guessing(found.together):
        return "Taken together, the features were not shown to give away a person's group."
    strength = next(words for least, words in _STRENGTHS if (found.together.value or 0) >= least)
    which = (
        f"The strongest proxy is “{first.feature}”."
        if _beats_guessing(first.reveals)
        else "None does so alone."
    )
    return f"The features {strength} give away a person's group. {which}"


def which_gap(gap: ExplainedGap) -> str:
    size = (amount if gap.numeric else points)(gap.size)
    return f"gap of {size} in {GLOSSARY[gap.rate].title.lower()} between “{gap.higher}” and “{gap.lower}”"


def proxies_detail(found: ProxyFindings) -> str:
    first, gap = found.features[0], found.explained
    text = (
        f"On held-out people, the features tell a member of a group from a non-member {_times(found.together)}; "
        "a coin would manage 50."
    )
    if not _beats_guessing(first.reveals):
        return text
    if gap and first.gap and first.gap.value is not None:
        size, go = (amount, "goes") if gap.numeric else (points, "go")
        text += (
            f" Of the {which_gap(gap)}, {size(first.gap.value)} {go} with “{first.feature}”: an association, "
            "not a cause."
        )
        most = max(found.features, key=lambda role: (role.gap and role.gap.value) or 0)
        if most is not first and most.gap and (most.gap.low or 0) > first.gap.value:
            text += f" More goes with “{most.feature}”: {size(most.gap.value)}."
    return text


def _times(auc: Estimate) -> str:
    value, low, high = (100 * (number or 0) for number in (auc.value, auc.low, auc.high))
    return f"{value:.0f} times in 100 (95% interval {low:.0f} to {high:.0f})"


def proxies_cautions(found: ProxyFindings) -> tuple[str, ...]:
    cautions = []
    if found.read_directly:
        cautions.append(
            f"The model is also given {listed(found.read_directly)} itself, so it needs no proxy."
        )
    if found.sampled:
        cautions.append(
            f"What the features reveal was measured on a random sample of about {MOST_ROWS:,} people."
        )
    return tuple(cautions)


PROXY_METHOD = (
    "Reveals: the AUC of guessing the group from this feature alone, on held-out people; 0.5 is a coin and 1 is "
    "certain. A feature with many values, such as a postcode, is read value by value. "
    "Relies: the share of decisions that change, or the average change in an amount, when people get a random "
    "other person's value, on about "
    f"{SHUFFLED_ROWS:,} people at most. Goes with the gap: the gap you would expect from knowing only this feature. "
    "That is association, not cause, and features overlap, so the parts do not add up. Brackets hold 95% intervals."
)


def _part_text(role: FeatureRole, *, numeric: bool) -> str:
    if role.gap is None or role.gap.value is None or role.gap.low is None or role.gap.high is None:
        return UNDEFINED
    if numeric:
        return amount_text(role.gap)
    return f"{points(role.gap.value)} ({100 * role.gap.low:.1f} to {100 * role.gap.high:.1f})"


def features_table(found: ProxyFindings) -> pd.DataFrame:
    numeric = bool(found.explained and found.explained.numeric)
    gap = f" of {(amount if numeric else points)(found.explained.size)}" if found.explained else ""
    return pd.DataFrame(
        {
            "Feature": role.feature,
            "Reveals the group (AUC)": ratio_text(role.reveals),
            "The model relies on it": rate_text(role.reliance) if role.reliance else "needs a model",
            f"Goes with the gap{gap} (association)": _part_text(role, numeric=numeric),
        }
        for role in found.features
    )


def refit_finding(refit: Dropped, effect: Effect, criterion: Criterion) -> str:
    """`effect` leads from the system in use to the refitted model."""
    if effect.after.numeric:
        was, now = (gap_text(audit.criteria[criterion]) for audit in (effect.before, effect.after))
        failing = [
            f" But {other.words} then fails."
            for other, gap in effect.after.criteria.items()
            if other != criterion and gap.verdict == Verdict.FAILS != effect.before.criteria[other].verdict
        ]
        return (
            f"Without “{refit.feature}”, the gap in {criterion.words} is {now}. With the system in use it is {was}."
            + "".join(failing)
        )
    return f"Without “{refit.feature}”: {gap_sentence(effect, criterion)} {cost_sentence(effect)}"


def refit_notes(refit: Dropped, analysis: Analysis, criterion: Criterion) -> Iterator[str]:
    effect, alone = refit.effect(analysis), refit.feature_effect(analysis)
    if effect.after.treats_all_alike:
        result = "amount" if analysis.numeric else "decision"
        yield f"Without it the model gives everybody the same {result}, so its gaps of 0 mean nothing."
    if refit.stand_in and analysis.numeric:
        yield (
            "Your own model cannot be refitted here, so a built-in one stands in. With the feature, the stand-in's "
            f"gap is {gap_text(alone.before.criteria[criterion])}."
        )
    elif refit.stand_in:
        was, now = (percent(audit.overall["selection_rate"].value) for audit in (effect.before, effect.after))
        yield (
            "Your own model cannot be refitted here, so a built-in one stands in. It decides at "
            f"{effect.after.policy.text.lower()}, to select as near as it can to as many people: "
            f"{now}, against your {was}. Against that "
            f"stand-in with the feature: {gap_sentence(alone, criterion)}"
        )
    if refit.still_revealed and _beats_guessing(refit.still_revealed):
        stays = not analysis.numeric and alone.changes.gaps[criterion].word != Word.BETTER
        may = ", which may be why the gap stays" * stays
        yield f"The remaining features still tell the group {_times(refit.still_revealed)}{may}."
    yield f"Measured on {effect.after.basis}." if analysis.numeric else basis_sentence(effect)
    yield (
        "Trying many features and keeping the best flatters it a little."
        if effect.new.held_out
        else "Nobody is held out, so the model is judged on the people it was trained on."
    )
