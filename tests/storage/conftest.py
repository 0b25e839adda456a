import pandas as pd
import pytest


@pytest.fixture(scope="session")
def loans(fixtures):
    return pd.read_csv(fixtures / "loans.csv")


@pytest.fixture(scope="session")
def released(fixtures):
    """For each row of `loans`: the scores and decisions that the release gave, and whom it held out."""
    return pd.read_csv(fixtures / "loans-results.csv")
