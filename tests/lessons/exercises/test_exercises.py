import json

import numpy as np
import pandas as pd
import pytest

from fairdash.analysis.analysis import analyse
from fairdash.analysis.source import Source
from fairdash.data.demos import DEMOS
from fairdash.errors import InputError
from fairdash.lessons.exercises.answers import collect
from fairdash.lessons.exercises.exercise import READY_DEMO, Exercise, Target, ready_exercise
from fairdash.lessons.exercises.handout import handout
from fairdash.reports.explorer.contents import Contents
from tests.mitigation.thresholds.people import COUNTS, analysis


def test_a_version_1_exercise_opens_whole(fixtures):
    text = (fixtures / "exercise-v1.json").read_text("utf-8")
    exercise = Exercise.from_json(text)
    assert [question.kind for question in exercise.questions] == ["number", "choice", "goal", "text"]
    assert json.loads(exercise.to_json()) == json.loads(text)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"kind": "text", "text": " "}, "has no text"),
        ({"kind": "choice", "text": "?", "options": ["a", "a"], "answer": 0}, "different options"),
        ({"kind": "choice", "text": "?", "options": ["a", "b"], "answer": 2}, "marked as right"),
        (
            {"kind": "number", "text": "?", "answer": None, "margin": 1},
            'questions, 1, number, answer". It is empty',
        ),
        ({"kind": "number", "text": "?", "answer": 1, "margin": -1}, "margin"),
        ({"kind": "riddle", "text": "?"}, "riddle"),
    ],
)
def test_a_faulty_question_is_named(question, message):
    with pytest.raises(InputError, match=message):
        Exercise.from_json(json.dumps({"format": "fairdash exercise", "version": 1, "questions": [question]}))


def test_the_ready_exercises_answers_are_true_of_its_table(demo_data):
    loans = pd.read_csv(demo_data / "fico.csv")
    repaid = loans.people * (loans.repaid == "yes")

    def approved_and_profit(threshold):
        approved = loans.score >= threshold
        profit = (approved * (repaid - 0.82 * loans.people)).sum()
        return 100 * (approved * repaid).groupby(loans.race).sum() / repaid.groupby(loans.race).sum(), profit

    number, choice, *_ = ready_exercise().questions
    (rates, profit), (lower_rates, lower_profit) = approved_and_profit(50), approved_and_profit(20)
    assert round(rates["Black"]) == number.answer
    assert f"it is {rates['White (non-Hispanic)']:.0f}," in number.explanation
    assert np.ptp(lower_rates) < np.ptp(rates)
    assert lower_profit < profit / 2
    assert choice.options[choice.answer] == "The gap narrows, and most of the profit goes"
    demo = analyse(Source.of_demo(READY_DEMO), DEMOS[READY_DEMO].settings)
    assert "Who gets the loan?" in handout(ready_exercise(), Contents(demo, options=False))


@pytest.mark.slow
def test_a_goal_that_no_thresholds_reach_is_refused():
    contents = Contents(analysis(COUNTS, count="n", threshold=2), options=False)

    def asking(accuracy):
        target = Target(text="?", criterion="demographic_parity", max_gap=0, min_value=accuracy)
        return handout(Exercise(questions=(target,)), contents)

    # Selecting 40 of each group gets 70 and 78 decisions right. Selecting 70 gets 80 and 72.
    assert asking(76)
    with pytest.raises(InputError, match=r"question 1.*76\.0% at most"):
        asking(76.1)


def test_bad_foreign_and_repeated_files_are_named_and_lose_no_other(fixtures):
    content = (fixtures / "answers-v1.json").read_bytes()

    def changed(**fields):
        return json.dumps(json.loads(content) | fields).encode("utf-8-sig")

    marks = collect(
        {
            "other.json": changed(exercise="another"),
            "b.json": content,
            "copy.json": content,
            "again.json": changed(title="Retitled"),
            "a.json": changed(student="student A"),
            "cut.json": content[:50],
            "new.json": changed(version=2),
            "odd.json": changed(answers=[3]),
        }.items()
    )
    assert marks.table["File"].tolist() == ["a.json", "b.json", "again.json"]
    assert marks.table["Right"].tolist() == [3, 3, 3]
    assert marks.questions[1] == "The gap?"
    causes = ["a copy", "not valid JSON", "Upgrade", "answers, 1", "another exercise", "Student B"]
    assert [cause in note for cause, note in zip(causes, marks.notes, strict=True)] == [True] * 6


def test_half_a_character_in_one_file_costs_nobody_their_row(fixtures):
    content = (fixtures / "answers-v1.json").read_bytes()
    cut_short = content.replace(b"Student B", rb"A \ud83d\ude00\ud83d").replace(b"=1+1", rb"\udc00")
    table = collect({"a.json": cut_short, "b.json": content}.items()).table
    assert table[["Student", "Answer 4"]].to_numpy().tolist() == [
        ["A 😀\ufffd", "\ufffd"],
        ["Student B", "=1+1"],
    ]
