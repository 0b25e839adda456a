import pytest

from fairdash.data.dataset import prepare
from fairdash.data.reading import read_tables
from fairdash.errors import InputError
from fairdash.settings import Reading, Settings

JANUARY = b"sex,code,remark,p\nF,007,,1\nM,010,,1\n"
FEBRUARY = b"P;SEX;code;remark\n0;F;120;late\n1;M;130;ok\n"


def test_files_of_one_layout_become_one_table_that_names_them():
    frame = read_tables([("jan", JANUARY), ("feb", FEBRUARY)], Reading()).frame
    assert frame.fillna("").to_dict("list") == {
        "sex": ["F", "M", "F", "M"],
        "code": ["007", "010", "120", "130"],
        "remark": ["", "", "late", "ok"],
        "p": [1, 1, 0, 1],
        "source file": ["jan", "jan", "feb", "feb"],
    }
    assert prepare(frame, Settings(protected=("sex",), label="p")).features == ("code", "remark")


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (
            ("feb", b"sex,code,note,p\nF,1,x,1\n"),
            '"feb" does not have the columns of "jan".*"remark".*adds "note"',
        ),
        (("copy", JANUARY), '"jan" and "copy" hold the same rows'),
        (("jan", FEBRUARY), '"jan" was given twice'),
    ],
)
def test_another_layout_or_a_copy_is_refused_by_name(second, words):
    with pytest.raises(InputError, match=words):
        read_tables([("jan", JANUARY), second], Reading())


def test_a_command_takes_several_files(cli, tmp_path):
    paths = [tmp_path / month / "export.csv" for month in ("jan", "feb")]
    for path, content in zip(paths, (JANUARY, FEBRUARY), strict=True):
        path.parent.mkdir()
        path.write_bytes(content)
    audit = cli("audit", *paths, "--protected", "sex", "--prediction", "p", "--json").json
    assert [group["selection_rate"]["value"] for group in audit["groups"]] == [0.5, 1]
