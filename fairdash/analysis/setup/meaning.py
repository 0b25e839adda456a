"""Which values count as selected and as the positive outcome, and whether being selected helps or harms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum

from fairdash.analysis.setup.evidence import CLEARLY, Evidence, Finding, Settled, as_it_is
from fairdash.data.naming import Naming
from fairdash.data.outcomes import classes_of, is_cut_as_outcome, obvious_positive
from fairdash.data.result_words import StageResult, meaning_of, yes_or_no
from fairdash.data.stages import EVERY_STAGE
from fairdash.data.values import column, fold_outcome
from fairdash.data.vocabulary import (
    BENEFITS,
    BOUGHT,
    CHARGES,
    COSTS,
    HARMS,
    NEGATIONS,
    PREDICTIONS,
    plain_words,
)
from fairdash.data.wording import phrases
from fairdash.models.classes import lean
from fairdash.prose import listed
from fairdash.questions import Answer, Question, choosing
from fairdash.settings import Settings, Wording


class Valence(Enum):
    """What a name suggests that a result does for a person."""

    HELPS = 1
    HARMS = -1
    UNSAID = 0

    @property
    def opposite(self) -> "Valence":
        return Valence(-self.value)


def valence_of(name: str | None, values: Sequence[str] = ()) -> Valence:
    """Of having these values in the column, or with none a yes or a high number."""
    meanings = set(map(yes_or_no, values))
    if None in meanings:
        effects = {_effect_of_words(value) for value in values}
        if Valence.HARMS in effects or effects == {Valence.HELPS}:
            return Valence.HARMS if Valence.HARMS in effects else Valence.HELPS
        # "High" in a column of risks is a harm, but a code in a column of approvals may be anything.
        return Valence.HARMS if _effect_of_words(name) == Valence.HARMS else Valence.UNSAID
    return _effect_of_words(name).opposite if meanings == {False} else _effect_of_words(name)


def _effect_of_words(text: str | None) -> Valence:
    effect = Valence.UNSAID
    if HARMS.occur_in(text):
        effect = Valence.HARMS
    elif BENEFITS.occur_in(text):
        effect = Valence.HELPS
    # "No" that ends a name is short for a number.
    return effect.opposite if NEGATIONS.occur_in(" ".join(plain_words(text)[:-1])) else effect


def positive_outcome(evidence: Evidence) -> Iterator[Finding]:
    settings = evidence.settings
    if settings.label is None or settings.positive or settings.label_is_number:
        return
    classes = classes_of(column(evidence.frame, settings.label, "outcome")).names
    if len(classes) > 1 and obvious_positive(classes) is None:
        yield Question(
            f'Column "{settings.label}" has the values {listed(classes)}. Which is the positive outcome, the one that '
            "a high score or being selected predicts?",
            choosing("positive", classes),
        )


def selecting_values(evidence: Evidence) -> Iterator[Finding]:
    """A decision's own yes selects. Only a prediction of the outcome follows the outcome's positive value."""
    settings, name = evidence.settings, evidence.settings.prediction
    if name is None or settings.selected or (settings.label is None and settings.positive):
        return
    values = column(evidence.frame, name, "decision")
    if is_cut_as_outcome(values, settings) or not (classes := classes_of(values).names):
        return
    outcome, yes = evidence.outcome(evidence.frame), obvious_positive(classes)
    if yes is not None:
        if outcome is not None and set(map(yes_or_no, outcome.positive)) == {False}:
            yield _own_yes_or_predicted_no(evidence, name, classes)
        return
    if settings.label is not None:
        outcomes = classes_of(evidence.frame[settings.label]).names if outcome is None else outcome.classes
        if set(map(fold_outcome, classes)) <= set(map(fold_outcome, outcomes)):
            return
    passing = tuple(value for value in classes if meaning_of(value) == StageResult.PASSED)
    unclear = [value for value in classes if meaning_of(value) is None]
    if len(passing) == 1 and (len(classes) == 2 or not unclear):
        yield Settled({"selected": passing})
    elif len(classes) > 1 or not evidence.asked:
        yield Question(
            f'The decision column "{name}" has the values {listed(classes)}. Which of them count as selected?',
            choosing("selected", classes),
        )


def _own_yes_or_predicted_no(evidence: Evidence, name: str, classes: tuple[str, ...]) -> Finding:
    """The positive outcome is a no, as "did not default" is."""
    label, rows = str(evidence.settings.label), evidence.sample
    no, yes = (next((v for v in classes if yes_or_no(v) is says), str(int(says))) for says in (False, True))
    stems = [{word[:5] for word in plain_words(one)} for one in (name, label)]
    if stems[0] & stems[1] and valence_of(name) == valence_of(label):
        return Settled({"selected": (no,)})
    if valence_of(name) != Valence.UNSAID:
        return Settled({"selected": (yes,)})
    if PREDICTIONS.occur_in(name):
        return Settled({"selected": (no,)})
    if_yes = replace(evidence, settings=replace(evidence.settings, selected=(yes,)))
    leaning = lean(if_yes.results(rows), evidence.outcomes(rows), evidence.people(rows))
    if abs(leaning) > CLEARLY:
        return Settled({"selected": (yes if leaning > 0 else no,)})
    return Question(
        f'The positive outcome in "{label}" is a no. Which value of "{name}" counts as selected?',
        (
            Answer(f'Its own yes, "{yes}"', {"selected": yes}),
            Answer(f'"{no}", which predicts that', {"selected": no}),
        ),
    )


def outcome_agrees(evidence: Evidence) -> Iterator[Finding]:
    """The positive outcome is the one that being selected predicts. Names, or else values, may say otherwise."""
    settings, rows = evidence.settings, evidence.sample
    name = settings.score or settings.prediction
    if name in (None, EVERY_STAGE) or evidence.confirmed(settings.label):
        return
    if settings.label is None or (results := evidence.results(rows)) is None:
        return
    agreement = _valence_of_result(settings).value * _valence_of_outcome(settings).value
    leaning = lean(
        -results if settings.lower_is_better else results, evidence.outcomes(rows), evidence.people(rows)
    )
    names_disagree = agreement < 0 and not settings.positive
    values_disagree = agreement <= 0 and leaning < -CLEARLY
    if not (names_disagree or values_disagree) or (outcome := evidence.outcome(evidence.frame)) is None:
        return
    if names_disagree:
        yield which_outcome(
            evidence, f'"{name}" and "{settings.label}" seem to point in opposite directions.'
        )
    else:
        who = "are selected less often" if settings.prediction else f'do worse on "{name}"'
        yield which_outcome(evidence, f'People with {listed(outcome.positive)} in "{settings.label}" {who}.')


def which_outcome(evidence: Evidence, doubt: str) -> Question:
    settings, outcome = evidence.settings, evidence.outcome(evidence.frame)
    assert outcome is not None
    label, others = str(settings.label), [name for name in outcome.classes if name not in outcome.positive]
    answers = [as_it_is(_those_with(settings, outcome.positive), label)]
    if settings.label_cut is None:
        positive = {"positive": others[0] if len(others) == 1 else others}
        replaced = ("positive",) if settings.positive else ()
        answers.insert(0, Answer(_those_with(settings, others), positive, instead_of=replaced))
    if settings.score is not None and not settings.lower_is_better:
        answers.append(Answer(f'The lowest "{settings.score}" is what selects', {"lower_is_better": True}))
    return Question(f"{doubt} Who is meant to get {_result_text(settings)}?", tuple(answers))


def _those_with(settings: Settings, outcomes: Sequence[str]) -> str:
    who = phrases(replace(settings, positive=tuple(outcomes), wording=Wording())).who_did
    if settings.label_cut is not None or Naming.of(settings).column(str(settings.label)) + " “" in who:
        return f"Those {who}"
    return f'Those {who} ({listed(outcomes)} in "{settings.label}")'


def _result_text(settings: Settings) -> str:
    """What those who are selected get."""
    if settings.numeric:
        return f'a higher "{settings.score or settings.label}"'
    if settings.prediction is not None:
        values = "a yes" if all(map(yes_or_no, settings.selected)) else listed(settings.selected)
        return f'{values} in "{settings.prediction}"'
    if settings.score is not None:
        return f'a {"low" if settings.lower_is_better else "high"} "{settings.score}"'
    return "a yes from the model" + (f' that predicts "{settings.label}"' if settings.label else "")


def _valence_of_result(settings: Settings) -> Valence:
    if settings.prediction is not None:
        chosen = settings.selected or (settings.positive if settings.label is None else ())
        return valence_of(settings.prediction, chosen)
    if settings.score is None:
        return valence_of(None, () if settings.label else settings.selected or settings.positive)
    effect = Valence.HARMS if _is_charge(settings.score, audited=True) else valence_of(settings.score)
    return effect.opposite if settings.lower_is_better else effect


def _valence_of_outcome(settings: Settings) -> Valence:
    if settings.label is None:
        return Valence.UNSAID
    if settings.label_is_number and _is_charge(settings.label, audited=False):
        return Valence.HARMS
    return valence_of(settings.label, settings.positive)


def _is_charge(name: str, *, audited: bool) -> bool:
    cost = COSTS.occur_in(name) and (BOUGHT.occur_in(name) or (audited and COSTS.make_up(name)))
    return cost or CHARGES.occur_in(name)


def direction(evidence: Evidence) -> Iterator[Finding]:
    """It follows the decision. The outcome never settles it, but a harmful one is a reason to ask."""
    settings = evidence.settings
    if settings.adverse is not None:
        return
    effect = _valence_of_result(settings)
    if effect == Valence.UNSAID:
        effect = _valence_of_outcome(settings)
    if effect != Valence.HARMS:
        yield Settled({"adverse": False})
        return
    yield Question(
        f"Is {_result_text(settings)} good or bad for the person?",
        (Answer("Bad: it harms them", {"adverse": True}), Answer("Good: it helps them", {"adverse": False})),
    )
