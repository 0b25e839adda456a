"""On generated tables, the page, the command and Python give the planted truth, or ask the same questions."""

import shlex
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import fairdash
from fairdash.questions import UnansweredError
from fairdash.ui.text import md
from tests.ui.test_pages import press, widget

GROUP_COLUMNS = ["sex", "Gender", "geschlecht", "sexo", "g"]
SPELLINGS = [
    (["F"], ["M"]),
    (["F", "Female"], ["M", "Male"]),
    (["woman", "Woman "], ["man"]),
    (["w", "weiblich"], ["m"]),
]
NO_ANSWERS = [None, "(null)", "Did not disclose", "keine Angabe"]
BENEFITS = ["approved", "Hired", "genehmigt", "is_admitted", "contratado", "d"]
HARMS = ["rejected", "Flagged", "abgelehnt", "was_terminated", "rechazado"]
CODINGS = [(1, 0), ("Y", "N"), (True, False), ("ja", "nein"), ("yes", None), ("Sí", "No")]
GOOD_OUTCOMES = ["repaid", "succeeded", "y"]
BAD_OUTCOMES = ["default", "Ausfall", "reoffended"]
IDS = ["applicant_id", "MRN", "account", "q"]
COUNTS = ["people", "n", "Anzahl", "k"]


@dataclass
class Planted:
    """A table, the roles that a hurried user gives, the options that are true of it, and its true figures."""

    frame: pd.DataFrame
    roles: dict
    facts: dict
    truth: dict


def plant(seed):
    random = np.random.default_rng(seed)

    def pick(options):
        return options[random.integers(len(options))]

    size, harms = int(random.integers(150, 400)), random.random() < 0.5
    is_man = random.random(size) < 0.5
    selected = random.random(size) < np.where(is_man, *random.uniform(0.2, 0.8, 2))
    predicted = random.random(size) < np.where(selected, 0.8, 0.3)
    group, decision = pick(GROUP_COLUMNS), pick(HARMS if harms else BENEFITS)
    (women, men), (yes, no) = pick(SPELLINGS), pick(CODINGS)
    frame = pd.DataFrame(
        {
            group: [pick(men if man else women) for man in is_man],
            decision: [yes if one else no for one in selected],
        }
    )
    known = random.random(size) > 0.1
    frame.loc[~known, group] = pick(NO_ANSWERS)
    roles, facts = {"protected": group, "prediction": decision}, {"adverse": harms}
    if no is None:
        facts["recode"] = {decision: {"": "no"}}
    truth = {
        "adverse": harms,
        "people": size,
        "rates": [selected[known & (is_man == man)].mean() for man in (0, 1)],
    }

    if random.random() < 0.6:
        # The column records either what the decision predicts, or its opposite.
        turned = random.random() < 0.5
        roles["label"] = label = pick(BAD_OUTCOMES if harms != turned else GOOD_OUTCOMES)
        frame[label] = (predicted != turned) * 1
        facts["positive"] = str(int(not turned))
        truth["true_positive_rate"] = selected[predicted].mean()

    shape = pick(["people", "repeats", "counts"])
    if shape == "repeats":
        facts["person"] = name = pick(IDS)
        frame = frame.assign(**{name: random.permutation(size) + 1_000}).loc[frame.index.repeat(4)]
    elif shape == "counts":
        facts["count"] = name = pick(COUNTS)
        frame = frame.groupby(list(frame), dropna=False).size().reset_index(name=name)
    else:
        frame = frame.assign(years=random.integers(0, 30, size))
    frame = frame.sample(frac=1, random_state=seed)[list(random.permutation(list(frame)))]
    return Planted(frame.reset_index(drop=True), roles, facts, truth)


def true_answer(question, planted):
    """What someone who knows the table would choose. A question that has no true answer fails the test."""
    true = [one for one in question.answers if one.options and one.options.items() <= planted.facts.items()]
    return (true or [one for one in question.answers if one.options.get("confirm") == "years"])[0]


def figures(result):
    known = [group for group in result["groups"] if group["name"].strip()[0].lower() in "fwm"]
    women, men = sorted(known, key=lambda group: group["name"][0].lower() == "m")
    found = {"adverse": result["adverse"], "people": pytest.approx(result["people"])}
    found["rates"] = pytest.approx([group["selection_rate"]["value"] for group in (women, men)])
    if (rate := result["overall"]["true_positive_rate"]["value"]) is not None:
        found["true_positive_rate"] = pytest.approx(rate)
    return found


def through_python(planted):
    """The result, and each round's questions with the answers given."""
    options, rounds = dict(planted.roles), []
    while len(rounds) < 4:
        try:
            return fairdash.audit(planted.frame, **options).to_dict(), rounds
        except UnansweredError as error:
            rounds.append([(question, true_answer(question, planted)) for question in error.questions])
            for _, answer in rounds[-1]:
                options |= answer.options
    raise AssertionError(f"It keeps asking: {rounds[-1]}")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(120))
def test_python_and_the_command(on, seed):
    planted = plant(seed)
    result, rounds = through_python(planted)
    assert figures(result) == planted.truth

    table = on(planted.frame)
    typed = " ".join(f"--{role} {shlex.quote(name)}" for role, name in planted.roles.items())
    for questions in rounds:
        asked = table.asks(typed)
        assert [line for line in asked.splitlines()[1:] if line[:1].strip()] == [
            one.text for one, _ in questions
        ]
        typed += "".join(f" {answer.as_flags()}" for _, answer in questions)
    assert figures(table.json(typed)) == planted.truth


@pytest.mark.parametrize("seed", range(20))
def test_the_page(render, seed):
    planted = plant(seed)
    _, rounds = through_python(planted)
    app = render("data", "compas")
    app.file_uploader[0].set_value(("mine.csv", planted.frame.to_csv(index=False).encode(), "text/csv")).run()
    press(app, "Check decisions already made")
    widget(app.radio, "The table holds").set_value("A decision for each person").run()
    widget(app.multiselect, "Protected attributes").set_value([planted.roles["protected"]])
    widget(app.selectbox, "Decision column").set_value(planted.roles["prediction"])
    widget(app.selectbox, "Outcome").set_value(planted.roles.get("label")).run()
    press(app, "Next")

    def open_questions():
        return {
            radio.label: radio for radio in app.radio if radio.label.startswith("**") and radio.value is None
        }

    answers = {f"**{md(question.text)}**": answer for questions in rounds for question, answer in questions}
    assert list(open_questions()) == list(answers)[: len(rounds[0]) if rounds else 0]
    while still_open := open_questions():
        label, radio = next(iter(still_open.items()))
        radio.set_value(answers[label].text).run()
    assert figures(press(app, "Run the audit").analysis.full_audit.to_dict()) == planted.truth
