"""One person's reasons, and the changes that would reverse their decision, in sentences."""

from collections.abc import Sequence

from fairdash.analysis.analysis import Analysis
from fairdash.diagnosis.person import Person
from fairdash.diagnosis.reasons import Reason, Reversal
from fairdash.prose import capital
from fairdash.reports.diagnosis_person import value_text
from fairdash.reports.person_words import person_words

MOST_REASONS = 4


def main_reasons(reasons: Sequence[Reason], person: Person, analysis: Analysis) -> list[Reason]:
    """Those that push toward the person's result."""
    side = person_words(analysis).side(person.result, sum(reason.effect for reason in reasons))
    return [reason for reason in reasons if side * reason.effect > 0][:MOST_REASONS]


def reason_lines(reasons: Sequence[Reason], analysis: Analysis) -> list[str]:
    return [
        f"{analysis.standard.words.column(reason.name)} is {_value(reason.value)}, which "
        f"{'raises' if reason.effect > 0 else 'lowers'} the {analysis.task.score} by {_size(abs(reason.effect))}."
        for reason in reasons
    ]


def _value(value: object) -> str:
    """A computed column has more digits than a sentence can bear."""
    return value_text(round(value, 6) if isinstance(value, float) and abs(value) > 1e-3 else value)


def _size(effect: float) -> str:
    return f"{effect:,.0f}" if effect >= 10 else f"{effect:.2g}"


def reasons_note(analysis: Analysis) -> str:
    note = "Reasons compare this person with the average person in the table. They describe the model, not the world."
    return (
        f"{note} The threshold also depends on the person's group." if analysis.policy.uses_groups else note
    )


def change_line(change: Reversal, person: Person, analysis: Analysis) -> str:
    edits = (
        f"{analysis.standard.words.column(name)} {_value(value)} in place of {_value(person.values[name])}"
        for name, value in change.values.items()
    )
    return capital(f"with {' and '.join(edits)}, the person {person_words(analysis).result(change.result)}.")
