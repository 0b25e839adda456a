import pandas as pd
import pytest

from fairdash.data.reading import read_table
from fairdash.settings import Reading


def read(cells, separator="\t", **options):
    text = "".join(
        f"{row}{separator}{cell}\n" for row, cell in zip(["n", *range(999)], ["x", *cells], strict=False)
    )
    table = read_table(text.encode(), "t", Reading(**options))
    return [None if pd.isna(value) else value for value in table.frame["x"]], " ".join(table.notes)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["7%", "45.5 %", "0"], [0.07, 0.455, 0]),
        (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4]),
        (["1.234,5 €", "0,5"], [1234.5, 0.5]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["−1", "+2", "1E+3", "2,5e-1"], [-1, 2, 1000, 0.25]),
        (["１２", "3"], [12, 3]),
        (["1", "NA", "n/a", "", "#DIV/0!", "?", "inf", "2"], [1, None, None, None, None, None, None, 2]),
        (["0.5", "-inf", "NaN"], [0.5, None, None]),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    assert read(cells)[0] == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["NA", "None", "EU"],
        ["NA", "None"],
        ["12", "0123"],
        ["12345678901234567", "12345678901234568"],
        ["2024-01-02", "2024-03-04"],
        ["1.2.2024", "31.12.2024"],
        ["18-25", "26-40"],
        ["1", "2", "0x1F"],
        ["1,5", "2.5"],
    ],
)
def test_what_only_resembles_numbers_stays_as_typed(cells):
    assert read(cells)[0] == cells


def test_a_leading_zero_far_down_still_keeps_the_column_text():
    assert read([*map(str, range(100, 900)), "099"])[0][-2:] == ["899", "099"]


def test_one_word_among_numbers_is_pointed_out():
    values, notes = read(["1", "2", "about 3", "4"])
    assert values == ["1", "2", "about 3", "4"]
    assert 'row 3 holds "about 3"' in notes


def test_mixed_per_cent_signs_are_not_guessed():
    values, notes = read(["45%", "30"])
    assert values == ["45%", "30"]
    assert "per cent sign" in notes


@pytest.mark.parametrize(("separator", "guess"), [(";", 1.234), ("\t", 1234)])
def test_an_ambiguous_number_is_marked_for_set_up_unless_the_user_has_chosen(separator, guess):
    def read_with(decimal):
        content = f"x{separator}g\n1,234{separator}a\n5{separator}b\n".encode()
        table = read_table(content, "t", Reading(decimal=decimal))
        return table.frame["x"].tolist(), table.two_way_numbers

    assert read_with(None) == ([guess, 5], {"x": "1,234"})
    assert read_with(",") == ([1.234, 5], {})
    assert read_with(".") == ([1234, 5], {})


def test_another_column_settles_the_decimal_mark():
    table = read_table(b"pay\tscore\n45.200\t0,5\n38.000\t0,25\n", "t", Reading())
    assert (table.frame["pay"].tolist(), table.notes) == ([45_200, 38_000], ())


def test_missing_marks_apply_to_text_and_numbers():
    assert read(["a", "?", "b"], missing=("?",))[0] == ["a", None, "b"]
    assert read(["1.5", "-999.0", "refused"], missing=("-999", "refused"))[0] == [1.5, None, None]


def test_the_user_overrides_a_type():
    assert read(["1", "2.0"], types={"x": "text"})[0] == ["1", "2.0"]
    assert read(["01", "02"], types={"x": "number"})[0] == [1, 2]
    values, notes = read(["1", "2", "many"], types={"x": "number"})
    assert values == [1, 2, None]
    assert '"many" in 1 row is read as missing' in notes
