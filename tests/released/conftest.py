"""What release 99d65dc promised. These tests use only the command, the public names and page addresses.

They allow additions and are never loosened. `files/` holds what that release wrote; `record.py` says how.
"""

import json

import pandas as pd
import pytest

from tests.released.runs import FILES


@pytest.fixture(scope="session")
def recorded():
    return json.loads((FILES / "recorded.json").read_text(encoding="utf-8"))


@pytest.fixture
def people():
    return pd.read_csv(FILES / "people.csv")


@pytest.fixture
def run(cli):
    def printed(arguments):
        ran = cli(*arguments)
        assert ran.status == 0, ran.err
        return ran.out

    return printed
