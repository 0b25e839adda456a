import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import fairdash
from fairdash.errors import InputError
from fairdash.models import scoring
from fairdash.models.loading import as_model
from fairdash.models.scoring import score
from fairdash.questions import UnansweredError

CHANCES = pd.DataFrame({"p": [0.1, 0.2, 0.25, 0.75, 0.8, 0.9]})
HIGH = CHANCES["p"].to_numpy() > 0.5
TRAINING = pd.DataFrame({"age": [20, 30, 40, 50, 60, 70], "job": [" a", " b", " a", " b", " b", " a"]})


def two_classes(classes):
    return as_model(lambda rows: np.column_stack([1 - rows["p"], rows["p"]]), classes=classes)


def binary(model, frame, **options):
    return score(as_model(model), frame, positive=("1",), label_values=("0", "1"), **options)


def pipeline(frame=TRAINING):
    encode = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore"))
    columns = make_column_transformer((encode, ["job"]), ("passthrough", ["age"]))
    return make_pipeline(columns, LogisticRegression()).fit(frame, [0, 1, 0, 1, 1, 1])


def test_with_zero_named_positive_the_score_is_the_probability_of_zero():
    model = pipeline()
    scored = score(as_model(model), TRAINING, positive=("0",), label_values=("0", "1"))
    assert scored.scores == pytest.approx(model.predict_proba(TRAINING)[:, 0])
    assert scored.notes == ()


@pytest.mark.parametrize(
    ("classes", "values", "positive", "column"),
    [
        (["no", "yes"], ("No", "YES"), "YES", 1),
        ([">50K", "<=50K"], ("<=50K.", ">50K."), ">50K.", 0),
        ([0.0, 1.0], ("no", "yes"), "yes", 1),
        ([0, 1], ("no", "yes"), "no", 0),
        ([False, True], ("0", "1"), "1", 1),
        ([1, 2], ("1", "2"), "1", 0),
        ([], ("0", "1"), "0", 0),
    ],
)
def test_classes_that_speak_for_themselves_need_no_note(classes, values, positive, column):
    scored = score(two_classes(classes), CHANCES, positive=(positive,), label_values=values)
    assert scored.scores == pytest.approx(CHANCES["p"] if column else 1 - CHANCES["p"])
    assert (scored.predicted == positive).tolist() == (column == HIGH).tolist()
    assert scored.notes == ()


@pytest.mark.parametrize("values", [("hired", "rejected"), ("1", "2")])
@pytest.mark.parametrize(("labels", "meant"), [(HIGH, "1"), (~HIGH, "0")])
def test_numbered_classes_beside_other_outcomes_are_matched_beyond_doubt_or_asked_about(
    values, labels, meant
):
    def scored(times, **known):
        frame = pd.concat([CHANCES] * times)
        return score(two_classes([0, 1]), frame, positive=values[:1], label_values=values, **known)

    for too_little in (None, labels):
        with pytest.raises(UnansweredError, match=f'do not show which stands for "{values[0]}"'):
            scored(1, labels=too_little)
    expected = CHANCES["p"] if meant == "1" else 1 - CHANCES["p"]
    assert scored(1, selected=(meant,)).scores == pytest.approx(expected)
    clear = scored(10, labels=np.tile(labels, 10))
    assert clear.scores[:6] == pytest.approx(expected)
    assert (clear.classes, clear.matched_by_data) == ((meant,), True)


def test_classes_from_another_task_are_refused():
    with pytest.raises(InputError, match='predicts "cat" and "dog", but the outcomes are "no" and "yes"'):
        score(two_classes(["cat", "dog"]), CHANCES, positive=("yes",), label_values=("no", "yes"))


def test_without_an_outcome_the_positive_class_is_obvious_or_asked_for():
    assert score(two_classes([0, 1]), CHANCES, positive=(), label_values=()).scores[0] == 0.1
    assert score(two_classes(["a", "b"]), CHANCES, positive=("a",), label_values=()).scores[0] == 0.9
    with pytest.raises(InputError, match="positive='a'"):
        score(two_classes(["a", "b"]), CHANCES, positive=(), label_values=())


@pytest.mark.parametrize(("classes", "selected"), [(["a", "b", "c"], ()), ([0, 1, 2], ("0", "2"))])
def test_several_positive_classes_are_summed(classes, selected):
    model = as_model(lambda rows: np.tile([0.25, 0.45, 0.3], (len(rows), 1)), classes=classes)
    scored = score(model, CHANCES, positive=("a", "c"), label_values=("c", "a", "b"), selected=selected)
    assert (scored.scores[0], scored.predicted[0]) == (0.55, "b")


def test_a_single_score_keeps_its_scale_and_a_wrong_direction_is_asked_about():
    scored = binary(lambda rows: 1000 * rows["p"], CHANCES, labels=~HIGH)
    assert scored.scores.tolist() == [100, 200, 250, 750, 800, 900]
    people = pd.concat([CHANCES.assign(g=list("ababab"), y=~HIGH)] * 10)
    with pytest.raises(UnansweredError, match="gives lower scores to the people with the positive outcome"):
        fairdash.audit(people, protected="g", label="y", model=lambda rows: 1000 * rows["p"], threshold=500)


def test_columns_are_matched_by_name_and_a_missing_one_is_named():
    model = pipeline()
    table = pd.DataFrame({"job": TRAINING["job"], "id": range(6), "Age": TRAINING["age"], "y": 0})
    assert binary(model, table).scores == pytest.approx(model.predict_proba(TRAINING)[:, 1])
    with pytest.raises(InputError, match='needs "job", which the table lacks'):
        binary(model, table.drop(columns="job"))


def test_a_column_that_the_pipeline_drops_is_not_needed():
    model = pipeline(TRAINING.assign(id=range(6)))
    assert binary(model, TRAINING).scores == pytest.approx(model.predict_proba(TRAINING)[:, 1])


def test_values_reach_the_model_in_its_own_spelling_and_new_ones_are_noted():
    model = pipeline()
    scored = binary(model, TRAINING.assign(job=["a", "B", "a", "b", None, "c"]))
    expected = model.predict_proba(TRAINING.assign(job=[" a", " b", " a", " b", np.nan, "c"]))[:, 1]
    assert scored.scores == pytest.approx(expected)
    assert scored.notes == ('The model was not fitted on "c" in "job" (1 row).',)


def test_a_model_without_column_names_is_never_fed_by_position_in_silence():
    table = pd.DataFrame({"b": [0.0, 1, 0, 1], "a": [1.0, 2, 3, 4]})
    model = LogisticRegression().fit(table[["a", "b"]].to_numpy(), [0, 0, 1, 1])
    with pytest.raises(InputError, match="takes 2 columns but does not store their names"):
        binary(model, table)
    scored = binary(model, table, features=("a", "b"))
    assert scored.scores == pytest.approx(model.predict_proba(table[["a", "b"]].to_numpy())[:, 1])


def test_a_function_gets_the_features_or_the_whole_table_if_it_needs_more():
    table = pd.DataFrame({"a": [1, 2], "b": [10, 20], "y": [100, 100]})
    assert binary(lambda rows: rows.sum(axis=1), table, features=("a", "b")).scores.tolist() == [11, 22]
    assert binary(lambda rows: rows["b"], table, features=("a",)).scores.tolist() == [10, 20]


def test_a_series_in_another_order_is_followed_by_its_index():
    scored = binary(lambda rows: rows["p"].sort_values(ascending=False), CHANCES.set_axis([9, 9, 3, 2, 1, 0]))
    assert scored.scores.tolist() == CHANCES["p"].tolist()


def test_a_few_rows_are_tried_and_then_all_are_scored_in_batches(monkeypatch):
    monkeypatch.setattr(scoring, "BATCH_ROWS", 20)
    sizes, fractions = [], []

    def model(rows):
        sizes.append(len(rows))
        return rows["p"]

    scored = binary(model, pd.DataFrame({"p": range(50)}), progress=lambda done, _: fractions.append(done))
    assert scored.scores.tolist() == list(range(50))
    assert (sizes, fractions) == ([8, 20, 20, 10], [0.4, 0.8, 1.0])


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (lambda rows: rows["q"], "failed on this table .KeyError"),
        (lambda rows: [0.5], "shape"),
        (lambda rows: ["yes"] * len(rows), '"yes", which is not a number'),
        (lambda rows: rows["p"].where(rows["p"] > 0.1), "no score for 1 row"),
        (lambda rows: np.ones((len(rows), 2)), "not probabilities"),
        (lambda rows: pd.Series(0.5, index=rows.index + 100), "index does not match"),
    ],
)
def test_a_model_that_misbehaves_gets_a_message(model, words):
    with pytest.raises(InputError, match=words):
        binary(model, CHANCES)
