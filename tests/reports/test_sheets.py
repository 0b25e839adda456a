import io
import tempfile

import openpyxl
import openpyxl.utils.escape
import pandas as pd
import pytest

from fairdash.reports.sheets import to_csv, to_excel

TABLE = pd.DataFrame({"=name": ["=1+1", "@SUM(A1)", "{=1+1}", "plain"], "change": [-1.5, 2, None, 4]})


def test_csv_text_cannot_start_a_formula_and_numbers_stay_numbers():
    lines = to_csv(TABLE).decode("utf-8-sig").splitlines()
    assert lines == ["'=name,change", "'=1+1,-1.5", "'@SUM(A1),2.0", "{=1+1},", "plain,4.0"]


def test_excel_text_is_stored_as_typed():
    book = openpyxl.load_workbook(io.BytesIO(to_excel({"a/b": TABLE, "A?b": TABLE})))
    assert book.sheetnames == ["a b", "A b 2"]
    assert [(cell.value, cell.data_type) for cell in book["a b"]["A"]] == [
        (text, "s") for text in ["=name", *TABLE["=name"]]
    ]
    assert [cell.value for cell in book["a b"]["B"]][1:] == [-1.5, 2, None, 4]


@pytest.mark.parametrize("text", ["a\x01b", "a\x0bb\n", "a\uffffb", "<r>a & b</r>", "\N{GRINNING FACE}" * 31])
def test_a_workbook_opens_whatever_its_text(text):
    content = to_excel({text: pd.DataFrame({text: [text]})}, for_reading=True)
    (name,) = openpyxl.load_workbook(io.BytesIO(content)).sheetnames
    assert len(name.encode("utf-16-le")) <= 2 * 31
    # openpyxl leaves Excel's escapes, such as _x0001_, as they are.
    cells = openpyxl.load_workbook(io.BytesIO(content)).active["A"]
    assert [openpyxl.utils.escape.unescape(cell.value) for cell in cells] == [text, text]


def test_a_workbook_needs_no_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert openpyxl.load_workbook(io.BytesIO(to_excel({"a": TABLE}))).active["A5"].value == "plain"
