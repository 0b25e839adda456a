import pandas as pd
import pytest

from fairdash.data.reading import join_scores
from fairdash.errors import InputError

PEOPLE = pd.DataFrame({"id": [7, 8, 9], "sex": ["F", "M", "F"]})


@pytest.mark.parametrize("on", ["id", None])
@pytest.mark.parametrize("ids", [[9, 7, 8], ["009", "007", "008"], [9.0, 7.0, 8.0]])
def test_scores_in_another_order_are_joined_by_id(ids, on):
    joined = join_scores(PEOPLE, pd.DataFrame({"id": ids, "score": [0.9, 0.7, 0.8]}), on).frame
    assert joined.to_dict("list") == {"id": [7, 8, 9], "sex": ["F", "M", "F"], "score": [0.7, 0.8, 0.9]}


def test_rows_without_a_partner_are_counted():
    table = join_scores(PEOPLE, pd.DataFrame({"id": [9, 1, 2], "score": [0.9, 0.1, 0.2]}), "id")
    assert table.frame["score"].fillna(-1).tolist() == [-1, -1, 0.9]
    assert 'nothing for 2 rows of the table ("id" "7" and "8")' in table.notes[1]
    assert table.notes[2] == "2 rows of the scores file matched nobody in the table."


def test_missing_ids_do_not_match_each_other():
    people = pd.DataFrame({"id": [1, None]})
    joined = join_scores(people, pd.DataFrame({"id": [None, 1], "score": [0.2, 0.1]}), "id").frame
    assert joined["score"].fillna(-1).tolist() == [0.1, -1]


def test_a_shared_column_is_added_only_if_it_differs():
    other = pd.DataFrame({"id": [8, 7, 9], "sex": ["M", "F", "F"], "score": [2, 1, 3]})
    joined = join_scores(PEOPLE.assign(score=0), other, "id").frame
    assert list(joined.columns) == ["id", "sex", "score", "score (scores file)"]


@pytest.mark.parametrize(
    ("other", "on", "words"),
    [
        ({"score": [1, 2, 3]}, None, "never by row order"),
        ({"score": [1, 2, 3]}, "id", 'scores file has no column "id"'),
        ({"id": [7, 7], "score": [1, 2]}, "id", 'differing rows for the same "id": "7"'),
        ({"id": [1, 2], "score": [1, 2]}, "id", 'No "id" is in both files'),
        ({"id": [7, 8]}, "id", "adds no column"),
    ],
)
def test_scores_that_cannot_be_matched_are_refused(other, on, words):
    with pytest.raises(InputError, match=words):
        join_scores(PEOPLE, pd.DataFrame(other), on)


def test_row_numbers_saved_by_pandas_are_not_taken_for_ids():
    with pytest.raises(InputError, match="never by row order"):
        join_scores(PEOPLE.assign(column_1=[0, 1, 2]), pd.DataFrame({"column_1": [0, 1, 2], "s": 1}), None)
