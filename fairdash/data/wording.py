"""The user's words for the people, the decision and the outcome, guessed where they were not given."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from fairdash.data.naming import Naming
from fairdash.data.result_words import yes_or_no
from fairdash.data.values import as_text
from fairdash.data.vocabulary import words_in
from fairdash.glossary import GLOSSARY
from fairdash.prose import lower_first
from fairdash.rates import MEANS, RATES, Who
from fairdash.settings import Settings, Wording
from fairdash.task import AMOUNTS

_AUXILIARIES = ("are", "were", "is", "was", "will", "would", "can", "could", "should")
_DECIDED = (
    "approved accepted admitted hired promoted shortlisted interviewed invited granted funded released "
    "selected flagged rejected denied refused declined detained arrested searched stopped dismissed terminated fired "
    "suspended evicted"
)
# A word in a column's name, what such people did, and what the others did.
_OUTCOMES = {
    "repaid": ("repaid", "did not repay"),
    "paid": ("paid", "did not pay"),
    "default": ("defaulted", "did not default"),
    "defaulted": ("defaulted", "did not default"),
    "recid": ("reoffended", "did not reoffend"),
    "recidivism": ("reoffended", "did not reoffend"),
    "reoffended": ("reoffended", "did not reoffend"),
    "graduated": ("graduated", "did not graduate"),
    "passed": ("passed", "did not pass"),
    "succeeded": ("succeeded", "did not succeed"),
    "survived": ("survived", "did not survive"),
    "died": ("died", "did not die"),
    "churned": ("left", "did not leave"),
    "churn": ("left", "did not leave"),
    **{word: (f"were {word}", f"were not {word}") for word in [*_DECIDED.split(), "qualified", "readmitted"]},
}
_PLAIN_VERBS = {
    "got": "get",
    "received": "receive",
    "needed": "need",
    "earned": "earn",
    "finished": "finish",
    "completed": "complete",
    "stayed": "stay",
    "returned": "return",
    "made": "make",
    "took": "take",
}
_PEOPLE = {
    "defendants": "recid recidivism reoffended detained",
    "applicants": "hired shortlisted interviewed admitted approved repaid default defaulted loan",
    "students": "graduated",
    "patients": "readmitted diagnosis",
    "customers": "churn churned",
    "employees": "promoted",
}
_NEGATING = {"no", "not", "non", "never", "un"}


@dataclass(frozen=True)
class Phrases:
    """Pieces of sentences such as "Of 100 applicants who repaid, 83 were approved". All are plain text.

    While `exploring`, the decisions are nobody's, so people only "would be" selected.
    """

    people: str = "people"
    selected: str = "selected"
    outcome: str = "have the outcome"
    opposite: str = "do not have the outcome"
    prediction: str = "prediction"
    exploring: bool = False
    naming: Naming = field(default_factory=Naming)

    @staticmethod
    def name_prediction(settings: Settings, outcome: str) -> str:
        return Phrases.prediction

    def title(self, term: str) -> str:
        """A rate, a mean or a criterion, as a heading."""
        return GLOSSARY[term].title

    def name(self, term: str) -> str:
        """The same, within a sentence."""
        return lower_first(self.title(term))

    def column(self, name: str) -> str:
        """A column as a reader is to see it."""
        return self.naming.column(name)

    def columns(self, names: Iterable[str], joint: str = " and ") -> str:
        return joint.join(map(self.column, names))

    @property
    def not_selected(self) -> str:
        return f"not {self.selected}"

    @property
    def were_selected(self) -> str:
        return f"{'would be' if self.exploring else 'were'} {self.selected}"

    @property
    def were_not_selected(self) -> str:
        return f"{'would not be' if self.exploring else 'were not'} {self.selected}"

    @property
    def who_did(self) -> str:
        return f"who {self.outcome}"

    @property
    def who_did_not(self) -> str:
        return f"who {self.opposite}"

    @property
    def result(self) -> str:
        """What is good or bad for a person, as the subject of a sentence."""
        return f"Being {self.selected}"

    @property
    def are_recorded(self) -> bool:
        """Whether the results are amounts that people really got."""
        return False

    def all_alike(self, figure: float | None) -> str:
        """What everyone gets, given the `figure` that they share, as the start of a sentence."""
        return f"{'Everybody' if figure else 'Nobody'} is {self.selected}"

    def did(self, who: Who) -> str:
        """What sets these people apart, as the verb of a sentence: "repaid", or "were approved"."""
        return {
            Who.EVERYONE: "",
            Who.POSITIVE: self.outcome,
            Who.NEGATIVE: self.opposite,
            Who.SELECTED: self.were_selected,
            Who.NOT_SELECTED: self.were_not_selected,
            Who.DECIDED_RIGHTLY: "were decided rightly",
        }[who]

    def among(self, rate: str) -> str:
        """Whom a rate is a share of: "applicants who repaid" for the true positive rate."""
        among = RATES[rate].among
        return self.people if among == Who.EVERYONE else f"{self.people} who {self.did(among)}"

    def share(self, rate: str) -> str:
        """A rate without its name: "share approved, of those who repaid"."""
        row = RATES[rate]
        counted = {
            Who.SELECTED: self.selected,
            Who.NOT_SELECTED: self.not_selected,
            Who.DECIDED_RIGHTLY: "decided rightly",
        }.get(row.counted, f"who {self.did(row.counted)}")
        if row.among == Who.EVERYONE:
            return f"share of {self.people} {counted}"
        return f"share {counted}, of those who {self.did(row.among)}"


class AmountPhrases(Phrases):
    """The words for amounts: `outcome` is a noun such as "wage", and `prediction` one such as "predicted wage"."""

    @staticmethod
    def name_prediction(settings: Settings, outcome: str) -> str:
        """With no outcome, a column of amounts may be what people really got, such as their pay."""
        return outcome if settings.has_recorded_amounts else f"predicted {outcome}"

    def title(self, term: str) -> str:
        if term == "mean_prediction" and self.are_recorded:
            return f"Mean {self.outcome}"
        return super().title(term)

    @property
    def are_recorded(self) -> bool:
        return self.prediction == self.outcome

    @property
    def result(self) -> str:
        return "A higher amount"

    def all_alike(self, figure: float | None) -> str:
        return "Everybody gets the same amount"

    def share(self, rate: str) -> str:
        return MEANS[rate].phrase.format(prediction=self.prediction, outcome=self.outcome)


_PHRASES = {AMOUNTS: AmountPhrases}


def phrases(settings: Settings) -> Phrases:
    """The words given in `settings.wording`, and guesses from the columns' names for the rest."""
    given = settings.wording
    outcome, opposite = _guess_outcome(settings)
    if said := _tidy(given.outcome, "who"):
        outcome, opposite = said, opposite if said == outcome else opposite_of(said)
    kind = _PHRASES.get(settings.task, Phrases)
    return kind(
        people=_tidy(given.people, "the") or _guess_people(settings),
        selected=_tidy(given.decision, "were|are") or _guess_decision(settings),
        outcome=outcome,
        opposite=_tidy(given.opposite, "who") or opposite,
        exploring=settings.explore,
        naming=Naming.of(settings),
        prediction=kind.name_prediction(settings, outcome),
    )


def carried_over(old: Settings, new: Settings) -> Wording:
    """Those of the old words that still fit. Words for one outcome or decision would misname another."""
    same_outcome = old.label == new.label and _guess_outcome(
        replace(old, rename=new.rename)
    ) == _guess_outcome(new)
    turned_round = old.label == new.label and not same_outcome
    same_decision = (bool(old.adverse), old.selected) == (
        bool(new.adverse),
        new.selected,
    ) and not turned_round
    wording = old.wording if same_outcome else replace(old.wording, outcome=None, opposite=None)
    return wording if same_decision else replace(wording, decision=None)


def opposite_of(outcome: str) -> str:
    """Such as "were not hired" for "were hired". An unknown verb gets a longer form that suits any."""
    verb, _, rest = outcome.partition(" ")
    for did, did_not in _OUTCOMES.values():
        if outcome == did_not:
            return did
        if verb == did:
            return f"{did_not} {rest}".strip()
    if not {"not", "no", "never", "and", "or"} & set(rest.split()):
        if verb in _AUXILIARIES or (verb in ("have", "had") and re.match(r"\w+(ed|aid)\b|been\b", rest)):
            return f"{verb} not {rest}"
        if verb in _PLAIN_VERBS:
            return f"did not {_PLAIN_VERBS[verb]} {rest}".strip()
        if verb in ("have", "had"):
            return f"{'do' if verb == 'have' else 'did'} not have {rest}"
    return f"are not among those who {outcome}"


def _tidy(text: str | None, lead_in: str) -> str:
    return re.sub(rf"^(?:{lead_in}) ", "", " ".join((text or "").split()))


def _said_yes(values: tuple[str, ...]) -> bool | None:
    """Whether the values are a plain yes or a plain no. None for anything else."""
    meanings = set(map(yes_or_no, values)) or {True}
    return meanings.pop() if len(meanings) == 1 else None


def _named_by(column: str | None, values: tuple[str, ...], known: list[str]) -> str | None:
    """The known word that says what a yes in the column, or its one chosen value, stands for."""
    words = words_in(column if _said_yes(values) is not None else " or ".join(values))
    found = [word for word in words if word in known]
    return found[0] if len(found) == 1 and not {*_NEGATING, "or"} & set(words) else None


def _guess_outcome(settings: Settings) -> tuple[str, str]:
    label, positive = settings.label, settings.positive
    if settings.numeric:
        return Naming.of(settings).column(label or settings.score or "amount"), ""
    if label is None:
        return Phrases.outcome, Phrases.opposite
    name, yes = Naming.of(settings).column(label), _said_yes(positive)
    if settings.label_cut is not None:
        return f"have {name} of {as_text(settings.label_cut)} or more", (
            f"have {name} under {as_text(settings.label_cut)}"
        )
    if word := _named_by(label, positive, list(_OUTCOMES)):
        did, did_not = _OUTCOMES[word]
    elif yes is None:
        values = " or ".join(f"“{value}”" for value in positive)
        did, did_not = f"have {name} {values}", f"do not have {name} {values}"
    else:
        did, did_not = f"are marked “{name}”", f"are not marked “{name}”"
    return (did_not, did) if yes is False else (did, did_not)


def _guess_decision(settings: Settings) -> str:
    decided, harmful = _DECIDED.split(), _DECIDED.split().index("flagged")
    suitable = decided[harmful:] if settings.adverse else decided[:harmful]
    if settings.prediction and _said_yes(settings.selected or settings.positive) is not False:
        values = settings.selected or (settings.positive if settings.label is None else ())
        if word := _named_by(settings.prediction, values, suitable):
            return word
    if settings.adverse:
        return "flagged"
    return (
        "approved"
        if {"repaid", "default", "defaulted", "loan"} & set(words_in(settings.label))
        else "selected"
    )


def _guess_people(settings: Settings) -> str:
    if settings.pair is not None:
        return "cases"
    words = {*words_in(settings.label), *words_in(settings.prediction)}
    return next((people for people, signs in _PEOPLE.items() if words & set(signs.split())), "people")
