import datetime
import gzip
import io
from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from fairdash.data.reading import read_path, read_table
from fairdash.errors import InputError
from fairdash.settings import Reading

CODED = pd.DataFrame(
    {
        "sex": [1, 2, 2, np.nan],
        "age": [30, 41, 52, 99],
        "town": ["Köln", "NA", "007", ""],
        "day": [datetime.date(2024, 3, day) for day in (1, 2, 3, 4)],
    }
)
LABELS = {"sex": {1: "Male", 2: "Female"}, "age": {99: "Refused"}}
ARFF = "@attribute sex {1,2}\n@attribute hired {0,1}\n@data\n1,1\n1,1\n1,0\n2,1\n2,0\n2,0\n"


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.fixture(params=["dta", "sav"])
def labelled(request, tmp_path):
    getattr(pyreadstat, f"write_{request.param}")(CODED, tmp_path / "table", variable_value_labels=LABELS)
    return tmp_path / "table"


def test_codes_take_their_labels_unless_most_have_none(labelled):
    table = read_path(labelled, Reading())
    assert cells(table.frame) == {
        "sex": ["Male", "Female", "Female", None],
        "age": [30, 41, 52, None],
        "town": ["Köln", "NA", "007", None],
        "day": ["2024-03-01", "2024-03-02", "2024-03-03", "2024-03-04"],
    }
    assert ["99 = Refused" in note for note in table.notes] == [True]


def test_the_codes_can_be_asked_for_or_declared_missing(labelled):
    assert cells(read_path(labelled, Reading(types={"sex": "number"})).frame)["sex"] == [1, 2, 2, None]
    table = read_path(labelled, Reading(missing=("1", "52")))
    assert table.frame.count()[["sex", "age"]].tolist() == [2, 2]
    table = read_path(labelled, Reading(types={"age": "number"}))
    assert (table.frame["age"].tolist(), table.notes) == ([30, 41, 52, 99], ())


def test_a_file_cut_short_is_refused(labelled):
    with pytest.raises(InputError, match="cut short"):
        read_table(labelled.read_bytes()[:400], "t", Reading())


@pytest.mark.parametrize("version", [114, 118])
def test_stata_files_from_another_writer_keep_labels_and_short_floats(version):
    frame = pd.DataFrame({"g": pd.Categorical(["b", "a"]), "score": np.float32([0.7, 0.1])})
    frame.to_stata(buffer := io.BytesIO(), version=version, write_index=False)
    read = read_table(gzip.compress(buffer.getvalue()), "t", Reading()).frame
    assert cells(read) == {"g": ["b", "a"], "score": [0.7, 0.1]}


def test_sas_transport_files_open(tmp_path):
    pyreadstat.write_xport(CODED[["sex", "age"]], tmp_path / "t.xpt", file_format_version=5)
    assert cells(read_path(tmp_path / "t.xpt", Reading()).frame) == cells(CODED[["sex", "age"]])


@pytest.mark.parametrize("opening", ["", "% Hiring, 2024\n\n@RELATION 'hiring data'\n"])
def test_an_arff_file_is_audited(cli, tmp_path, opening):
    (tmp_path / "t.arff").write_text(opening + ARFF)
    audit = cli("audit", tmp_path / "t.arff", "--protected", "sex", "--prediction", "hired", "--json").json
    assert (audit["people"], audit["criteria"]["demographic_parity"]["gap"]) == (6, pytest.approx(1 / 3))


def test_arff_types_quotes_missing_values_and_sparse_rows():
    text = (
        "@relation r\r\n@ATTRIBUTE\t'home town'\t{Köln,'a, b'}\r\n@attribute n integer\r\n"
        '@attribute day DATE "yyyy-MM-dd"\r\n@data\r\n'
        "'a, b',1.5,2024-03-01\r\n% a remark\r\n?,?,?\r\n{1 3, 2 2024-03-02}\r\n"
    )
    assert cells(read_table(text.encode("cp1252"), "t", Reading()).frame) == {
        "home town": ["a, b", None, "Köln"],
        "n": [1.5, None, 3],
        "day": ["2024-03-01", None, "2024-03-02"],
    }


def test_a_fault_in_an_arff_file_is_named():
    with pytest.raises(InputError, match=r"not valid ARFF.*3 not found.*line 10"):
        read_table(f"{ARFF}3,1\n".encode(), "t", Reading())


# 1 April 2024 is 23,467 days after 1 January 1960, and 161,242 days after 14 October 1582.
SINCE_1960, SINCE_1582 = 23_467, 161_242 * 86_400


@pytest.mark.parametrize(
    ("writer", "written_as", "stored"),
    [
        *(("dta", one, SINCE_1960) for one in ("%tdDD/NN/CCYY", "%-td", "%dM_d,_CY")),
        ("dta", "%tcDDmonCCYY_HH:MM", SINCE_1960 * 86_400_000),
        ("dta", "%tm", 64 * 12 + 3),
        ("dta", "%tmMon_CCYY", 64 * 12 + 3),
        ("dta", "%tq", 64 * 4 + 1),
        ("dta", "%tw", 64 * 52 + 13),
        *(("sav", one, SINCE_1582) for one in ("MOYR8", "QYR8", "WKYR10")),
        *(("xport", one, SINCE_1960) for one in ("MONYY7.", "YYMMN6.", "YYQ6.", "WORDDATE18.", "YEAR4.")),
        *(("xport", one, SINCE_1960 * 86_400) for one in ("DTDATE9.", "DTMONYY7.", "DATEAMPM22.")),
    ],
)
def test_every_display_format_of_a_date_gives_a_date(tmp_path, writer, written_as, stored):
    frame = pd.DataFrame({"day": [stored, np.nan], "n": [stored, 1.0]})
    getattr(pyreadstat, f"write_{writer}")(frame, tmp_path / "t", variable_format={"day": written_as})
    read = read_path(tmp_path / "t", Reading()).frame
    assert cells(read.assign(day=read["day"].str[:10])) == {"day": ["2024-04-01", None], "n": [stored, 1]}


@pytest.mark.parametrize("writer", [pyreadstat.write_xport, partial(pyreadstat.write_dta, version=13)])
@pytest.mark.parametrize(
    ("word", "encoding", "stated"),
    [
        ("café", "utf-8", None),
        ("café", "cp1252", None),
        ("café", "cp1252", "latin-1"),
        ("Москва", "cp1251", "cp1251"),
        ("Łódź", "cp1250", "windows-1250"),
    ],
)
def test_files_that_name_no_encoding_are_read_in_their_own(tmp_path, writer, word, encoding, stated):
    blank = "X" * len(word.encode(encoding))
    writer(pd.DataFrame({"town": [blank, "a"]}), tmp_path / "t")
    content = (tmp_path / "t").read_bytes().replace(blank.encode(), word.encode(encoding))
    assert read_table(content, "t", Reading(encoding=stated)).frame["town"].tolist() == [word, "a"]
    with pytest.raises(InputError, match="Name another encoding"):
        read_table(content, "t", Reading(encoding="no-such"))


@pytest.mark.parametrize(
    ("writer", "display", "stored", "text"),
    [
        ("dta", "%th", 64 * 2 + 1, "2024-07-01"),
        ("dta", "%td", -1, "1959-12-31"),
        ("dta", "%tc", 86_400_250, "1960-01-02 00:00:00.250000"),
        ("dta", "%tcHH:MM", 5_400_000, "01:30:00.000000"),
        ("dta", "%ty", 2024, 2024),
        ("dta", "%td", 20240401, 20240401),
        ("sav", "DATETIME20", SINCE_1582 + 61, "2024-04-01 00:01:01.000000"),
        ("sav", "TIME8", 5_400, "01:30:00.000000"),
        ("xport", "TIME8.", 5_400, "01:30:00.000000"),
    ],
)
def test_times_years_and_numbers_beyond_the_calendar(tmp_path, writer, display, stored, text):
    write = getattr(pyreadstat, f"write_{writer}")
    write(pd.DataFrame({"x": [float(stored)]}), tmp_path / "t", variable_format={"x": display})
    assert read_path(tmp_path / "t", Reading()).frame["x"].tolist() == [text]
