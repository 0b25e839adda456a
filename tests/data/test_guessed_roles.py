import pandas as pd
import pytest

from fairdash.data.guessed_roles import guessed_roles
from fairdash.errors import InputError
from fairdash.settings import Settings

PEOPLE = pd.DataFrame(
    {"sex": list("FMF"), "hired": [1, 0, 1], "credit": ["good", "bad", "bad"], "score": [0.1, 0.5, 0.9]}
)


def test_only_what_was_left_open_is_guessed():
    assert guessed_roles(PEOPLE, Settings(), has_model=False)["score"] == "score"
    guesses = guessed_roles(PEOPLE, Settings(label="credit"), has_model=True)
    assert guesses == {"protected": ("sex",), "positive": ("good",), "drop": ("score",)}


def test_with_no_likely_protected_attribute_one_is_asked_for():
    with pytest.raises(InputError, match="--protected"):
        guessed_roles(PEOPLE[["score"]], Settings(), has_model=False)
