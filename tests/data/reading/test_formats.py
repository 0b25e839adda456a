import datetime
import decimal
import gzip
import io
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from fairdash.data.reading import limits, read_path, read_table
from fairdash.errors import InputError
from fairdash.settings import Reading

PEOPLE = pd.DataFrame(
    {"id": ["007", "008", "009"], "group": ["NA", "é", "é"], "age": [30, 40, 50], "score": [1.234, None, 0.7]}
)


def read(content, **options):
    return read_table(content, "t", Reading(**options))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parquet(**columns):
    pyarrow.parquet.write_table(pa.table(columns), buffer := io.BytesIO(), store_schema=False)
    return buffer.getvalue()


def excel(frame, **options):
    frame.to_excel(buffer := io.BytesIO(), index=False, **options)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        excel,
        lambda frame: excel(frame, startrow=3, startcol=2),
        lambda frame: frame.to_parquet(),
        lambda frame: (
            frame.set_axis([5, 3, 9]).astype({"group": "category", "score": "float32"}).to_parquet()
        ),
        lambda frame: frame.to_json(orient="records", lines=True).encode(),
        lambda frame: frame.to_json(orient="records", indent=2).encode(),
        lambda frame: gzip.compress(frame.to_json(orient="records", lines=True).encode()),
    ],
    ids=["xlsx", "offset xlsx", "parquet", "parquet types", "json lines", "json", "gzip json lines"],
)
def test_each_format_gives_the_same_table(save):
    pd.testing.assert_frame_equal(read(save(PEOPLE)).frame, PEOPLE, check_exact=True)


def test_the_sheet_with_the_table_is_read_and_any_other_can_be_picked():
    content = workbook(
        Notes=[["Read me"]], People=[["g", "y"], ["a", 1], ["b", 0]], Old=[["g", "y"], ["c", 1]]
    )
    table = read(content)
    assert table.sheets == ("People", "Notes", "Old")
    assert table.frame["g"].tolist() == ["a", "b"]
    assert 'Read the sheet "People"' in table.notes[0]
    assert read(content, sheet="Old").frame["g"].tolist() == ["c"]
    with pytest.raises(InputError, match=r'no sheet "New".*"People"'):
        read(content, sheet="New")


def test_workbook_cells_of_every_kind():
    rows = [
        ["Spring intake"],
        ["day", "hired", "stored", "typed", "mixed"],
        [datetime.datetime(2024, 3, 1), True, 1.234, "0,5", 1.125],
        [datetime.datetime(2024, 3, 2), False, 2.345, "0,25", "n/a"],
        ["Total", None, 3.579, None, None],
    ]
    assert read(workbook(S=rows)).frame.fillna(-1).to_dict("list") == {
        "day": ["2024-03-01", "2024-03-02"],
        "hired": [True, False],
        "stored": [1.234, 2.345],
        "typed": [0.5, 0.25],
        "mixed": [1.125, -1],
    }


def test_an_opendocument_sheet():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in ("gy", "a1", "b0")
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert read(buffer.getvalue()).frame.to_dict("list") == {"g": ["a", "b"], "y": [1, 0]}


def test_parquet_keeps_its_declared_types():
    table = read(
        parquet(
            code=["1", "2"],
            pay=[decimal.Decimal("1.10"), None],
            day=[datetime.date(2024, 3, 1)] * 2,
            flag=[True, None],
            tags=[[1], [2]],
        )
    )
    assert table.frame.iloc[0].tolist() == ["1", 1.1, "2024-03-01", "True"]
    assert '"tags"' in table.notes[0]


def test_json_records_may_nest_and_differ():
    frame = read(b'{"who": {"sex": "F"}, "s": 0.5}\n\n{"s": "0.25", "who": {"sex": "M"}, "n": 1}\n').frame
    assert frame.fillna(-1).to_dict("list") == {"who.sex": ["F", "M"], "s": [0.5, 0.25], "n": [-1, 1]}


def test_broken_json_names_its_line():
    with pytest.raises(InputError, match="Line 2 is not valid JSON"):
        read(b'{"a": 1}\n{"a": \n')


def zipped(name, content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        gzip.compress,
        lambda text: zipped("t.csv", text),
        lambda text: zipped("[Content_Types].xml", text),
        lambda text: parquet(a=[text[:1000].decode()] * 3000),
    ],
    ids=["plain", "gzip", "zip", "workbook", "parquet"],
)
def test_a_file_over_the_size_limit_is_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2 * limits.MEGABYTE)
    with pytest.raises(InputError, match="over the limit of 2 MB"):
        read(pack(b"a,b\n" * 600_000))


def test_too_large_a_path_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 3)
    (tmp_path / "big.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match=r'"big\.csv".*over the limit'):
        read_path(tmp_path / "big.csv", Reading())


@pytest.mark.parametrize(
    "save",
    [
        lambda names: (",".join(names) + "\n" + ",".join("1" * len(names))).encode(),
        lambda names: workbook(S=[names]),
        lambda names: parquet(**{name: [1] for name in names}),
        lambda names: str(dict.fromkeys(names, 1)).replace("'", '"').encode(),
    ],
    ids=["csv", "xlsx", "parquet", "json"],
)
def test_too_many_columns_are_refused(save):
    with pytest.raises(InputError, match="2,001 columns, and the limit is 2,000"):
        read(save([f"c{number}" for number in range(2_001)]))


def test_a_stray_cell_in_a_far_corner_is_refused_before_the_sheet_is_loaded():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ALL1000000"] = "g", "x"
    book.save(buffer := io.BytesIO())
    with pytest.raises(InputError, match="1,000,000 rows by 1,000 columns"):
        read(buffer.getvalue())


def test_a_cell_merged_over_rows_holds_for_each_of_them():
    frame = pd.DataFrame({"sex": list("FFFMM"), "id": range(5), "hired": [1, 0, 1, 0, 1]})
    frame.set_index(["sex", "id"]).to_excel(buffer := io.BytesIO(), startrow=2, startcol=1)
    assert read(buffer.getvalue()).frame.to_dict("list") == frame.to_dict("list")


def test_the_blanks_of_a_pivot_table_are_named():
    assert "pivot table" in read(b"sex,hired,n\nF,1,30\n,0,70\nM,1,50\n,0,50\n").notes[0]
    assert not read(b"sex,hired,n\nF,1,30\n,0,70\nF,1,50\n,0,50\n").notes
