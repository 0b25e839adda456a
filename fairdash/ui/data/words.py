"""The form for the user's own words."""

from dataclasses import replace

import streamlit as st

from fairdash.data.wording import carried_over, opposite_of, phrases
from fairdash.settings import Settings, Wording
from fairdash.ui.data.form import SetupForm

_LONGEST = 60


def words_form(form: SetupForm, settings: Settings) -> Settings:
    kept, guess = carried_over(form.start, settings), phrases(replace(settings, wording=Wording()))

    def ask(label: str, given: str | None, guessed: str, example: str, of: object = ()) -> str | None:
        tip = f"For example: {example}."
        text = form.ask(
            st.text_input,
            label,
            start=given or guessed,
            of=of,
            placeholder=guessed,
            max_chars=_LONGEST,
            help=tip,
        ).strip()
        return text if text == given or text not in ("", guessed) else None

    with st.container(horizontal=True):
        people = ask("The people are", kept.people, guess.people, "applicants, patients, tenants")
        if settings.numeric:
            noun = ask(
                "The amount is their", kept.outcome, guess.outcome, "weekly wage, cost of care", guess.outcome
            )
            return replace(settings, wording=Wording(people=people, decision=kept.decision, outcome=noun))
        decision = ask(
            "Those selected are", kept.decision, guess.selected, "approved, hired, flagged", settings.adverse
        )
        wording = Wording(people=people, decision=decision)
        if settings.label is not None:
            outcome = ask(
                "The outcome is that they",
                kept.outcome,
                guess.outcome,
                "repaid, were readmitted",
                guess.outcome,
            )
            wording = replace(wording, outcome=outcome)
            given = kept.opposite if outcome == kept.outcome else None
            if outcome and (given or opposite_of(outcome).endswith(f"who {outcome}")):
                opposite = ask("The others", given, opposite_of(outcome), "did not repay", outcome)
                wording = replace(wording, opposite=opposite)
    return replace(settings, wording=wording)
