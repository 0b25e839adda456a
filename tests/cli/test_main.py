"""The exit status and the output, as a shell sees them."""

import os
import subprocess
import sys

import pytest

from fairdash.cli import opening

GATE = ["--protected", "town", "--prediction", "hired", "--fail-on", "demographic_parity"]


@pytest.fixture
def towns(tmp_path):
    """Everyone in one town is hired and nobody in the other, so the gate fails."""
    path = tmp_path / "towns.csv"
    path.write_text("town,hired\n" + "Łódź,1\n≥65,0\n" * 50, encoding="utf-8")
    return path


def audit(*arguments, **streams):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "fairdash", "audit", *arguments]
    return subprocess.run(command, env=environment, **{"stderr": subprocess.PIPE, **streams})


@pytest.mark.slow
def test_redirected_output_holds_any_name_whatever_the_code_page(towns):
    ran = audit(towns, *GATE, stdout=subprocess.PIPE)
    assert ran.returncode == 1
    assert ran.stderr.decode().startswith("Gate failed")
    assert {"Łódź", "≥65"} <= set(ran.stdout.decode().split())


@pytest.mark.slow
@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
def test_a_failed_write_is_not_a_failed_gate(towns, form):
    with towns.open("rb") as unwritable:
        ran = audit(towns, *GATE, *form, stdout=unwritable)
    assert ran.returncode == 2
    assert ran.stderr.decode().startswith("Error: Reading or writing failed")
    assert len(ran.stderr.splitlines()) == 1


@pytest.mark.slow
def test_a_closed_pipe_is_not_a_failed_gate(towns):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        assert audit(towns, *GATE, stdout=pipe, stderr=pipe).returncode == 2


def test_a_crash_is_not_a_failed_gate(cli, towns, monkeypatch):
    monkeypatch.setattr(opening, "opening_of", lambda request: 1 / 0)
    ran = cli("audit", towns, *GATE)
    assert ran.status == 2
    assert "unexpected error" in ran.err
    assert "ZeroDivisionError" in ran.err
