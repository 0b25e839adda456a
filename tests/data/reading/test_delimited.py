import gzip
import io
import zipfile

import pandas as pd
import pytest

from fairdash.data.reading import read_path, read_table
from fairdash.errors import InputError
from fairdash.settings import Reading

CLEAN = "id,group,age,score\n007,Zoë,34,0.5\n008,NA,45,1250.25\n009,None,29,0.125\n010,Zoë,51,2\n"
EXPECTED = pd.DataFrame(
    {
        "id": ["007", "008", "009", "010"],
        "group": ["Zoë", "NA", "None", "Zoë"],
        "age": [34, 45, 29, 51],
        "score": [0.5, 1250.25, 0.125, 2.0],
    }
)
HEADER, *LINES = CLEAN.splitlines(keepends=True)
BODY = "".join(LINES)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(content, **options):
    return read_table(content.encode() if isinstance(content, str) else content, "t.csv", Reading(**options))


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return buffer.getvalue()


SAME_TABLE = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows text": EUROPEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows text with old Mac line ends": CLEAN.replace("\n", "\r").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "stray spaces": CLEAN.replace(",", " , "),
    "quoted after spaces": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "space after a quote": CLEAN.replace("Zoë", '"Zoë" '),
    "thousands commas": CLEAN.replace("1250.25", '"1,250.25"'),
    "thousands points": EUROPEAN.replace("1250", "1.250"),
    "thousands spaces": EUROPEAN.replace("1250", "1\u202f250"),
    "title": "Hiring, spring 2024\n\n" + CLEAN,
    "padded title": "Hiring;;;\n;;;\n" + EUROPEAN,
    "export details": "Rows:,4\nExported by:,HR\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "headings over headings": "Person,Person,Values,Values\n" + CLEAN,
    "units": HEADER + ",,years,points\n" + BODY,
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators in the data only": HEADER + BODY.replace("\n", ",\n"),
    "totals and source": CLEAN + "Total,,159,1252.875\n\nSource: HR system\n",
    "two exports pasted": HEADER + "".join(LINES[:2]) + HEADER + "".join(LINES[2:]),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "zip": zipped(table=CLEAN),
}


@pytest.mark.slow
@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_each_way_of_saving_gives_the_same_table(content):
    pd.testing.assert_frame_equal(read(content).frame, EXPECTED)


def test_a_clean_file_needs_no_notes():
    assert read(CLEAN).notes == ()


@pytest.mark.parametrize(
    ("way", "words"),
    [
        ("title", "Hiring spring 2024"),
        ("units", '"years"'),
        ("totals and source", '"Total" and "Source: HR system"'),
        ("two exports pasted", "repeated the column names"),
        ("Windows text", "Windows text"),
    ],
)
def test_what_is_skipped_or_assumed_is_noted(way, words):
    assert words in " ".join(read(SAME_TABLE[way]).notes)


@pytest.mark.parametrize(
    "last", ["Total,F,3", "Mean,F,3", "Sum Lee,,3", "Ann,,"], ids=["Total", "Mean", "Sum Lee", "only a name"]
)
def test_a_last_row_that_could_be_a_person_is_kept(last):
    assert len(read(f"name,sex,y\nAl,M,1\nBo,F,2\n{last}\n").frame) == 3


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("sex,hired\nF,hired\nM,no\nF,no\n", ["sex", "hired"], 3),
        ("F,yes\nM,no\nF,no\nM,yes\n", ["column_1", "column_2"], 4),
        ("1,2\n3,4\n", ["column_1", "column_2"], 2),
        ("0,1,2\n5,4,3\n7,7,7\n", ["0", "1", "2"], 2),
        ("region,2023,2024\nN,5,6\nN,7,8\n", ["region", "2023", "2024"], 2),
        (",sex,y\n0,F,1\n1,M,0\n", ["column_1", "sex", "y"], 2),
        ('"sex" "y"\n"1" "F" 1\n"2" "M" 0\n', ["column_1", "sex", "y"], 2),
        ("a,a,b\n1,2,3\n", ["a", "a (2)", "b"], 1),
        ("sex,y\nF,n/a\nM,1\nX,0\n", ["sex", "y"], 3),
        ("Report,May\nRows,3\n\nsex,y\nF,1\nM,1\nF,0\n", ["sex", "y"], 3),
        ("a,b,c,d,e\n1,,,,\n2,,,,\n3,4,5,6,7\n", list("abcde"), 3),
        ("score\n0.5\n0.25\n", ["score"], 2),
    ],
)
def test_the_header_is_told_from_the_data(text, names, rows):
    frame = read(text).frame
    assert (list(frame.columns), len(frame)) == (names, rows)


def test_the_user_overrules_the_header_guess():
    assert list(read("1,2\n3,4\n", header=True).frame.columns) == ["1", "2"]
    assert read("a,b\nc,d\n", header=False).frame["column_1"].tolist() == ["a", "c"]
    assert read("1,2\n3,4\n", names=("x", "y")).frame.to_dict("list") == {"x": [1, 3], "y": [2, 4]}


def test_short_lines_keep_their_people():
    table = read("sex,y,remark\nF,1,late\nM,0\nF,0,ok\n")
    assert table.frame["y"].tolist() == [1, 0, 0]
    assert "line 3" in table.notes[0]


def test_quoted_cells_may_hold_separators_quotes_and_line_breaks():
    frame = read('y,text\n1,"a, ""b""\nc"\n0,5\'11"\n').frame
    assert frame["text"].tolist() == ['a, "b"\nc', "5'11\""]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b\nx,1\ny,0,5\nz,2\n", "Line 3 has 3 cells"),
        ("a,b\n1,0,5\n2,0,25\n", "Line 2 has 3 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n4,"w"\n', "on line 3 is never closed"),
        ('a,b\n1,x\n2,"y\n3,z\n', "on line 3 is never closed"),
        (CLEAN.encode("utf-16-le"), "not text in UTF-8"),
        (b"%PDF-1.7", "a PDF"),
        (b"\x80\x04\x95", "a pickle"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cut short"),
        (zipped(one=CLEAN, two=CLEAN), '"one" and "two"'),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, words):
    with pytest.raises(InputError, match=f'Cannot read "t.csv".*{words}'):
        read(content)


@pytest.mark.parametrize(
    ("path", "shape", "first"),
    [
        ("adult/adult.data", (32_561, 15), [39, "State-gov"]),
        ("adult/adult.test", (16_281, 15), [25, "Private"]),
        ("german/german.data", (1_000, 21), ["A11", 6]),
        ("south_german/SouthGermanCredit.asc", (1_000, 21), [1, 18]),
        ("compas/compas-scores-two-years.csv", (7_214, 14), ["Male", 69]),
    ],
)
def test_public_files_have_their_published_shape(shared, path, shape, first):
    frame = read_path(shared / path, Reading()).frame
    assert frame.shape == shape
    assert frame.iloc[0, :2].tolist() == first


def test_declared_marks_leave_adults_complete_rows(shared):
    assert len(read_path(shared / "adult/adult.data", Reading(missing=("?",))).frame.dropna()) == 30_162


@pytest.mark.parametrize("separator", [",", ";", " "])
@pytest.mark.parametrize("corner", ['"",', ""], ids=["write.csv", "write.table"])
def test_a_bare_na_among_quoted_words_is_missing(separator, corner):
    rows = '"1","F",TRUE,"no"\n"2","NA",NA,"no"\n"5",NA,FALSE,"yes"\n'
    heading = '"",' if separator == "," else corner
    frame = read(f'{heading}"sex","new","y"\n{rows}'.replace(",", separator)).frame.fillna("none")
    assert (frame["sex"].tolist(), frame["new"].tolist()) == (["F", "NA", "none"], ["TRUE", "none", "FALSE"])


@pytest.mark.parametrize("text", ['"region","y"\nEU,1\nNA,0\n', 'region,y\n"Asia, East",1\nNA,0\n'])
def test_a_bare_na_elsewhere_is_a_group(text):
    assert read(text).frame["region"].iloc[-1] == "NA"


@pytest.mark.slow
def test_odd_lines_keep_their_places_and_numbers_in_a_long_file():
    lines = [f"{row},F,x" for row in range(400_000)]
    lines[5], lines[300], lines[390_000] = '5,F,"two\nlines"', "300,M", "390000,M,x,,"
    table = read("\n".join(["id,sex,remark", *lines, "Source: HR system"]))
    assert table.frame["id"].tolist() == list(range(400_000))
    assert table.frame.index[table.frame["sex"] == "M"].tolist() == [300, 390_000]
    assert "the first is line 303" in table.notes[0]
    lines[399_000] = "399000,M,x,y"
    with pytest.raises(InputError, match="Line 399,003 has 4 cells"):
        read("\n".join(["id,sex,remark", *lines]))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("lines", [3, 7, 250])
def test_cells_of_many_lines_are_read_whole_wherever_the_first_lines_end(separator, lines):
    cell = "\n".join(['a, "b", c, d'] * lines)
    frame = pd.DataFrame({"id": range(300), "text": cell, "score": 7})
    found = read_table(frame.to_csv(sep=separator, index=False).encode(), "cvs.csv", Reading()).frame
    assert found.to_dict("list") == frame.to_dict("list")
