import numpy as np
import pandas as pd
import pytest
from fairdash.data.guessed_roles import guessed_roles

from fairdash.data.demos import DEMOS
from fairdash.data.guessing import guess_settings
from fairdash.data.result_kind import ResultKind, as_kind, guess_kind
from fairdash.settings import Settings


def table(names):
    """A name that ends in "?" holds yes or no, one in "%" a chance, and any other a whole amount."""
    random = np.random.default_rng(0)
    columns = {"?": lambda: random.choice(["yes", "no"], 200), "%": lambda: random.random(200)}
    amount = lambda: random.integers(20_000, 90_000, 200)  # noqa: E731
    drawn = {name.rstrip("?%"): columns.get(name[-1], amount)() for name in names.split()}
    return pd.DataFrame({"sex": random.choice(["F", "M"], 200), **drawn})


@pytest.mark.parametrize(
    ("names", "roles"),
    [
        ("wage education parttime?", ("wage", None)),
        ("cost_last_year cost predicted_cost", ("cost", "predicted_cost")),
        ("y_true y_pred", ("y_true", "y_pred")),
        ("rent estimate", (None, "estimate")),
        ("salary hired?", None),
        ("salary attrition?", None),
        ("income loan_amount result?", None),
        ("salary prediction%", None),
        ("price score", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_amounts_are_guessed_from_names(names, roles):
    frame = table(names)
    guessed = guess_settings(frame)
    kind = guess_kind(frame, guessed)
    assert (kind == ResultKind.AMOUNT) == (roles is not None)
    if roles:
        settings = as_kind(guessed, kind, frame)
        assert (settings.label, settings.score) == roles


@pytest.mark.parametrize("demo", DEMOS)
def test_a_demos_table_is_guessed_to_be_its_own_kind(demo):
    frame = DEMOS[demo].load()
    assert guess_kind(frame, guess_settings(frame)) == ResultKind.of(DEMOS[demo].settings)


@pytest.mark.parametrize("label", [None, "cost"])
def test_the_dashboard_started_with_numeric_guesses_amounts(label):
    frame = table("cost predicted_cost insured?")
    guesses = guessed_roles(frame, Settings(numeric=True, label=label), has_model=False)
    assert guesses.keys() <= {"protected", "label", "score", "drop"}
    assert (guesses.get("label", label), guesses["score"]) == ("cost", "predicted_cost")
