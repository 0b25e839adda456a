import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_example_notebook_runs_and_shows_every_result(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    for folder in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(folder, str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "hiring.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, startup_timeout=120).execute(cwd=str(ROOT / "examples"))
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    assert [one.text for cell in outputs for one in cell if one.output_type == "stream"] == []
    _, (audit,), chart, (found,), (fitted,), moved, (brief,), (dashboard,), _ = outputs
    for result in (audit, found, fitted, brief):
        assert len(result.data["text/plain"]) < 330
    assert "55 and over" in audit.data["text/html"]
    assert all("application/vnd.plotly.v1+json" in figure[-1].data for figure in (chart, moved))
    assert "srcdoc=" in brief.data["text/html"]
    assert '<iframe src="http://localhost:' in dashboard.data["text/html"]
