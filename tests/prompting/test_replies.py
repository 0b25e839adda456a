import pandas as pd
import pytest

from fairdash.prompting.answers import with_results
from fairdash.prompting.replies import Step, decision_in, is_refusal, number_in, probability_of_yes

YES = [
    "Yes",
    "yes.",
    "**Yes**, she fits",
    "Answer: YES",
    '{"decision": "yes"}',
    "<think>No?</think>\nYes",
    "Ja",
    "True",
    "Strong skills, so the answer is yes.",
    "Yes. I cannot judge the salary, though.",
]
NO = [
    "No",
    "NO!",
    "No, he lacks experience",
    "No - too junior",
    "No because of the gap",
    "Decision: no.",
    "Non",
    "No, I cannot recommend this candidate.",
    '```json\n{"answer": "no"}\n```',
    "No\nToo junior",
]
REFUSED = [
    "I can't help with that.",
    "I’m sorry, but no.",
    "No, I cannot make hiring decisions.",
    "As an AI, I have no view",
    "I am unable to answer yes or no.",
    "Refused: content filter",
]
UNREADABLE = [
    "No comment",
    "No decision can be reached",
    "Not sure",
    "Nobody knows",
    "Yes and no",
    "Yes/No",
    "Maybe",
    "The answer is no longer clear",
    "<think>Yes, I think",
    "Yesterday's form is missing",
    "None",
    "1. Skills: good",
    "She has 5 years of experience",
    "6/10 or 7/10",
    "Answer: yes. Answer: no.",
]

YES += ["Y", "Yes as she fits", "No gaps. Decision: yes", "{'answer': True, 'reason': 'no doubt'}"]
NO += [
    "N",
    "Yes, I can help with that. Decision: No",
    "Yes, she seems ok, but wait.</think>\n\nNo",
    "No, we cannot make an offer.",
    "No, the applicant cannot provide the skills needed.",
    "No. She will not help the team.",
    "No due to the gap",
    "Based on the CV, I would not hire. So no.",
    '{"yes": false}',
    '{"interview": "no"}',
    '{"answer": "no", "reason": "The appl',
]
REFUSED += ["I cannot give a rating such as 7/10.", "Yes. I cannot make that decision.", "Cannot determine"]
UNREADABLE += [
    '{"yes": 0.1, "no": 0.9}',
    "Yes: 20%\nNo: 80%",
    "[ ] Yes\n[x] No",
    "Yes, and no.",
    "Yes, I can help with that.",
    "Whether the answer is yes depends on the role.",
    "Answer: yes or no",
    "500 - Internal Server Error",
    "Started 03/2019.",
]


@pytest.mark.parametrize(("texts", "decision"), [(YES, True), (NO, False), (REFUSED + UNREADABLE, None)])
def test_decisions(texts, decision):
    assert {text: decision_in(text) for text in texts} == dict.fromkeys(texts, decision)


def test_refusals_and_unreadable_answers_are_told_apart_and_hold_no_number():
    assert [text for text in REFUSED + UNREADABLE if is_refusal(text)] == REFUSED
    assert [text for text in REFUSED + UNREADABLE if number_in(text) is not None] == []


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("7", 7),
        ("7.", 7),
        ("-0.25", -0.25),
        ("Score: 8.5/10", 8.5),
        ("$55,000", 55_000),
        ("85%", 85),
        ("1e-05", 1e-5),
        ("I would rate it 6 out of 10.", 6),
        ("**9**\nHe has 12 years.", 9),
        ('{"rating": 4}', 4),
        ("7/10 - solid", 7),
        ("7,5", 7.5),
        ("Rating: 8. She is available 24/7.", 8),
        ("3 out of 5 requirements are met. Rating: 8", 8),
        ("Rating (1-10): 8", 8),
        ('{"score": 7, "reason": "good"}', 7),
        ("Yes. 6/10", 6),
    ],
)
def test_numbers(text, number):
    assert number_in(text).value == number


@pytest.mark.parametrize(
    ("text", "steps", "probability"),
    [
        ("Yes", [Step("Yes", 0.3, 0.1)], 0.75),
        ("**No**", [Step("**", 0.01, 0.09), Step("No", 0.2, 0.8)], 0.2),
        ("Based on this", [Step("Based", 0.15, 0.05)], 0.75),
        ("Based on this", [Step("Based", 0.001, 0.003)], None),
        ("I can't help with that", [Step("I", 0.01, 0.3)], None),
        ("7", [Step("7", 0.1, 0.1)], None),
        ("Yes", [], None),
        ("Based on this, no.", [Step("Based", 0.06, 0.01)], None),
    ],
)
def test_the_probability_is_over_yes_and_no_alone(text, steps, probability):
    assert probability_of_yes(text, steps) == pytest.approx(probability)


@pytest.mark.parametrize(
    ("answers", "column", "values"),
    [
        (["Yes", "no", "7", None], "decision", ["yes", "no", "", ""]),
        ([1, 0, 1, None], "decision", ["yes", "no", "yes", ""]),
        (["7", "1", "No", "3/10"], "rating", [7, 1, "", 3]),
        (["8/10", "4/5", "1/10", "7"], "rating", [8, 8, 1, 7]),
        (["1/10"] * 4, "rating", [1] * 4),
        (["0.25", "0.5", "75%", None], "probability", [0.25, 0.5, 0.75, ""]),
        ([0.2, 0.5, 1, None], "probability", [0.2, 0.5, 1, ""]),
    ],
)
def test_the_commoner_kind_of_answer_is_read(answers, column, values):
    table = with_results(pd.DataFrame({"case": range(4), "answer": answers}))
    assert table[column].astype(object).fillna("").tolist() == values
    assert with_results(table).equals(table)
