import doctest
import inspect
import re

import pandas as pd
import pytest
import typer.main

import fairdash
from fairdash.cli.main import build_app

FUNCTIONS = [name for name in fairdash.__all__ if name.islower()]
COMMANDS = {name: name for name in ("audit", "optimize", "alternatives", "retrain", "discover", "report")}
# Reading files, and how a command ends. A result has methods in place of --output.
OF_A_COMMAND = (
    "data trust scores id sheet header names separator decimal encoding missing as_json fail_on strict "
    "allow_inconclusive output force"
)


@pytest.mark.slow
@pytest.mark.parametrize(("function", "command"), (COMMANDS | {"launch": "dashboard"}).items())
def test_python_takes_every_flag_of_its_command_by_name(function, command):
    flags = {one.name for one in typer.main.get_command(build_app()).commands[command].params}
    assert flags - {*inspect.signature(getattr(fairdash, function)).parameters} <= {*OF_A_COMMAND.split()}


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_explains_every_parameter_and_its_example_runs(name, demo_data, tmp_path, monkeypatch):
    function = getattr(fairdash, name)
    text = inspect.getdoc(function)
    explained = re.search(r"\nParameters\n-+\n(.*)\nReturns\n-+\n", text, re.DOTALL)[1]
    assert re.findall(r"\w+", " ".join(re.findall(r"^\S.*", explained, re.MULTILINE))) == [
        *inspect.signature(function).parameters
    ]
    (tmp_path / "demo_data").symlink_to(demo_data)
    monkeypatch.chdir(tmp_path)
    ran = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, name, None, None))
    assert (ran.failed, ran.attempted > 1) == (0, True)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="treshold"):
        fairdash.discover(pd.DataFrame({"sex": ["F", "M"]}), protected="sex", treshold=1)
