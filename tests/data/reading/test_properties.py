import csv
import gzip
import io
import random

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairdash.data.reading import read_table
from fairdash.errors import InputError
from fairdash.settings import Reading

seeded = settings(max_examples=100)

PIECES = [
    *',,,;;\t|""\n\n\n\r .%-e$(){}[]:\x00\xa0é中',
    "1",
    "0",
    "12",
    "1e999",
    "NA",
    "Total",
    "sep=",
    "true",
    "٣",
]
READINGS = st.builds(
    Reading,
    header=st.none() | st.booleans(),
    separator=st.sampled_from([None, None, ",", " ", "ab"]),
    decimal=st.sampled_from([None, ".", ","]),
    missing=st.sampled_from([(), ("?", "1"), ("", "nan")]),
    types=st.sampled_from([{}, {"column_1": "number"}, {"column_1": "text"}]),
)


def table_or_clear_error(content, reading):
    try:
        frame = read_table(content, "t", reading).frame
    except InputError as error:
        message = str(error)
    else:
        assert len(frame) > 0
        assert isinstance(frame.index, pd.RangeIndex)
        assert frame.columns.is_unique
        assert all(isinstance(name, str) and name for name in frame.columns)
        assert all(kind == "str" or kind.kind in "biuf" for kind in frame.dtypes)
        return "table"
    assert message.startswith('Cannot read "t". ')
    assert message.endswith(".")
    return message


@pytest.mark.slow
@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["utf-8", "utf-16"]), READINGS)
def test_any_text_ends_in_a_table_or_a_message_about_the_text(pieces, encoding, reading):
    # "Damaged" is what an unforeseen error inside the reader would be called.
    assert "damaged" not in table_or_clear_error("".join(pieces).encode(encoding), reading)


@pytest.mark.slow
@seeded
@given(st.binary(max_size=200), READINGS)
def test_any_bytes_end_in_a_table_or_a_clear_error(content, reading):
    table_or_clear_error(content, reading)


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "jsonl", "gzip"])
def test_a_damaged_file_ends_in_a_table_or_a_clear_error(kind):
    frame = pd.DataFrame({"g": list("abab"), "s": [0.1, 0.2, None, 4.0]})
    frame.to_excel(workbook := io.BytesIO(), index=False)
    whole = {
        "xlsx": workbook.getvalue(),
        "parquet": frame.to_parquet(),
        "jsonl": frame.to_json(orient="records", lines=True).encode(),
        "gzip": gzip.compress(frame.to_csv().encode(), mtime=0),
    }[kind]
    draw = random.Random(0)
    outcomes = set()
    for _ in range(60):
        content = bytearray(whole)
        content[draw.randrange(len(content))] = draw.randrange(256)
        cut = draw.choice([None, None, draw.randrange(len(content))])
        outcomes.add(table_or_clear_error(bytes(content[:cut]), Reading()))
    assert outcomes - {"table"}


GROUPS = ["NA", "None", "Zoë", "Müller, Jo", 'the "other"', "a;b", "=1+1", "two\nlines", "<b>x</b>"]
ROWS = st.lists(
    st.tuples(st.sampled_from(GROUPS), st.integers(-5, 99), st.integers(0, 10**6)), min_size=1, max_size=12
)


@pytest.mark.slow
@seeded
@given(
    ROWS,
    st.sampled_from([",", ";", "\t"]),
    st.sampled_from([".", ","]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([[], [["Report"]], [["Report", "", ""], []]]),
)
def test_a_table_saved_any_way_is_read_back(rows, separator, decimal, encoding, line_end, titles):
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end)
    writer.writerows([*titles, ["group", "age", "pay"]])
    writer.writerows([group, age, f"{cents / 100:.2f}".replace(".", decimal)] for group, age, cents in rows)
    frame = read_table(text.getvalue().encode(encoding), "t", Reading()).frame
    assert list(frame.columns) == ["group", "age", "pay"]
    assert frame.to_numpy().tolist() == [[group, age, cents / 100] for group, age, cents in rows]
