import sys

import pytest

from fairdash.errors import missing_extra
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
