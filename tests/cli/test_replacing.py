"""An output replaces only its own kind of file, unless forced."""

import shutil

import pandas as pd
import pytest

import fairdash
from fairdash.api import outputs
from fairdash.api.request import ReportKind

PEOPLE = pd.DataFrame(
    {"sex": ["F", "M"] * 60, "s": [0.2, 0.4, 0.6, 0.8, 0.9] * 24, "y": [0, 0, 1, 0, 1] * 24}
)
ROLES = {"protected": "sex", "label": "y", "score": "s", "threshold": 0.5}
FLAGS = [word for name, value in ROLES.items() for word in (f"--{name}", value)]
REPORT = ("report", "people.csv", *FLAGS)
OPTIMIZE = ("optimize", "people.csv", *FLAGS, "--criterion", "demographic_parity")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PEOPLE.to_csv("people.csv", index=False)


@pytest.fixture
def refused(cli, tmp_path):
    """Whether the command refuses to write this file, leaves it whole and names the remedy."""

    def run(name, *command):
        before = (tmp_path / name).read_bytes()
        ran = cli(*command)
        return ran.status == 2 and "--force" in ran.err and (tmp_path / name).read_bytes() == before

    return run


def test_a_data_workbook_is_replaced_only_by_force(cli, refused):
    PEOPLE.to_excel("book.xlsx")
    assert refused("book.xlsx", *REPORT, "--output", "book.xlsx")
    with pytest.raises(fairdash.InputError, match="force="):
        fairdash.report(PEOPLE, output="book.xlsx", **ROLES)
    assert cli(*REPORT, "--output", "book.xlsx", "--force").status == 0
    assert "Text" in pd.ExcelFile("book.xlsx", engine="calamine").sheet_names


def test_a_saved_analysis_is_replaced_only_by_another(cli, refused):
    assert [cli(*REPORT, "--kind", "analysis", "--output", "a.json").status for _ in range(2)] == [0, 0]
    assert refused("a.json", *REPORT, "--output", "a.json")
    assert refused("a.json", *OPTIMIZE, "--output", "a.json")
    assert refused("a.json", "language", "occupations", "--export", "a.json")
    assert [cli(*OPTIMIZE, "--output", "a.json", *more).status for more in (["--force"], [])] == [0, 0]
    assert refused("a.json", *REPORT, "--kind", "analysis", "--output", "a.json")


def test_a_file_in_the_audited_folder_is_kept(refused, tmp_path):
    (tmp_path / "rows").mkdir()
    PEOPLE.to_parquet("rows/a.parquet")
    assert refused("rows/a.parquet", "optimize", "rows", *OPTIMIZE[2:], "--output", "rows/a.parquet")


def test_force_does_not_replace_an_input(cli):
    assert "being read" in cli(*OPTIMIZE, "--output", "people.csv", "--force").err


def test_an_empty_file_is_replaced(cli, tmp_path):
    (tmp_path / "card.md").touch()
    assert cli(*REPORT, "--output", "card.md").status == 0


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in ReportKind if kind != ReportKind.ANALYSIS])
def test_every_report_is_known_again_in_every_format(kind, tmp_path):
    report = fairdash.report(PEOPLE, kind=kind, **ROLES)
    for ending in ["html"] if kind == ReportKind.EXPLORER else ["html", "docx", "md", "json", "xlsx"]:
        report.save(tmp_path / f"r.{ending}")
        assert outputs.REPORT.matches(tmp_path / f"r.{ending}"), ending


@pytest.mark.parametrize("name", ["notes.md", "page.html", "letter.docx", "data.json"])
def test_other_documents_are_kept(refused, tmp_path, name):
    (tmp_path / name).write_text("We ran fairdash 0.2.0 on it.")
    assert refused(name, *REPORT, "--output", name)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("own", [{}, {"decision": 1}], ids=["plain", "with its own decision"])
def test_decided_rows_replace_decided_rows_but_not_more_of_the_data(cli, refused, ending, own):
    cli(*OPTIMIZE, "--output", "policy.json")
    rows, name = PEOPLE.assign(**own), f"out.{ending}"
    rows.to_csv("new.csv", index=False)
    {"csv": rows.to_csv, "xlsx": rows.to_excel, "parquet": rows.to_parquet}[ending](name, index=False)
    command = ("apply", "new.csv", "--policy", "policy.json", "--output", name)
    assert refused(name, *command)
    assert [cli(*command, *more).status for more in (["--force"], [])] == [0, 0]


@pytest.mark.slow
def test_scored_rows_do_not_replace_a_workbook_with_a_second_sheet(cli, refused, fixtures):
    model = fixtures / "built-in-v1-loans.fairdash"
    command = ("score", fixtures / "loans.csv", "--model", model, "--output", "out.xlsx")
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    with pd.ExcelWriter("out.xlsx", mode="a", engine="openpyxl") as book:
        PEOPLE.to_excel(book, sheet_name="Mine")
    assert refused("out.xlsx", *command)


@pytest.mark.parametrize("command", ["retrain", "alternatives"])
@pytest.mark.parametrize("name", ["predictions.csv", "result.json", "model.fairdash"])
def test_a_folder_of_results_keeps_other_files_of_those_names(refused, command, name):
    shutil.copy("people.csv", name)
    assert refused(name, command, *OPTIMIZE[1:], "--output", ".")


def test_every_stored_model_is_known_as_one(fixtures):
    assert all(map(outputs.MODEL.matches, fixtures.glob("*.fairdash")))
    assert not outputs.MODEL.matches(fixtures / "policy-v2.json")


def test_exported_sentences_do_not_replace_their_translations(tmp_path):
    (tmp_path / "lines").write_text("One.\nTwo.\n")
    assert outputs.text_like("One.\nTwo.\nThree.\n").matches(tmp_path / "lines")
    assert not outputs.text_like("Eins.\nZwei.\n").matches(tmp_path / "lines")
