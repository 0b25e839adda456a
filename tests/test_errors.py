import ast
import pickle
import re
import sys

import pandas as pd
import pytest

import fairdash
from fairdash.errors import InputError, missing_extra
from tests.conftest import ROOT

PEOPLE = [ROOT / "tests/fixtures/people.csv", "--protected", "group", "--label", "hired", "--feature", "test"]


def test_a_missing_extra_is_installed_into_this_python_by_pip_or_else_by_uv(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/my env/python")
    monkeypatch.setattr("fairdash.errors.find_spec", lambda name: object())
    assert str(missing_extra("duckdb", "This")).endswith(': "/opt/my env/python" -m pip install duckdb')
    monkeypatch.setattr(sys, "executable", r"C:\tools\python.exe")
    monkeypatch.setattr("fairdash.errors.find_spec", lambda name: None)
    assert str(missing_extra("duckdb", "This")).endswith(
        r": uv pip install --python C:\tools\python.exe duckdb"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["audit", *PEOPLE, "--builtin", "network"],
        ["retrain", *PEOPLE, "--criterion", "demographic_parity"],
        ["audit", *PEOPLE, "--model", "model.pt", "--trust"],
        ["language", "occupations", "--model", "."],
    ],
    ids=["built-in network", "retrain", "torch file", "language model"],
)
def test_without_torch_its_features_say_so(cli, tmp_path, monkeypatch, arguments):
    import torch

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FAIRDASH_CACHE", str(tmp_path))
    torch.save(torch.nn.Linear(1, 1), "model.pt")
    monkeypatch.setattr("fairdash.errors.find_spec", lambda name: None)
    ran = cli(*arguments)
    assert ran.status == 2
    assert "needs PyTorch" in ran.err


def test_each_door_names_an_option_in_its_own_way(cli, tmp_path):
    people = pd.DataFrame({"group": list("ab") * 30, "hired": [0, 1, 1] * 20})
    people.to_csv(tmp_path / "people.csv", index=False)
    with pytest.raises(InputError) as raised:
        fairdash.audit(people, protected="group", prediction="hired", lead_with="mean_residual")
    error = pickle.loads(pickle.dumps(raised.value))
    assert str(error) == f"{error.message[:-1]} (lead_with=)."
    ran = cli(
        "audit",
        tmp_path / "people.csv",
        *PEOPLE[1:3],
        "--prediction",
        "hired",
        "--lead-with",
        "mean_residual",
    )
    assert ran.err.strip() == f"Error: {error.message[:-1]} (--lead-with)."


@pytest.mark.slow
def test_no_text_outside_the_commands_spells_one_of_their_flags():
    def flags_in(path):
        texts = (
            node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)
        )
        return {
            flag for text in texts for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]*(?![\w.:-])", str(text))
        }

    paths = list((ROOT / "fairdash").rglob("*.py"))
    found = {(path.name, flag) for path in paths if path.parent.name != "cli" for flag in flags_in(path)}
    of_other_programs = {("errors.py", "--python"), ("model.py", "--local-dir")}
    assert {one for one in found if not one[1].startswith("--st-")} == of_other_programs
