import io

import openpyxl
import pandas as pd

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
