import pytest

from fairdash.data.reading import read_table
from fairdash.mitigation.thresholds.policy_file import GroupRule, PolicyFile
from fairdash.settings import Reading


@pytest.mark.parametrize(
    ("encoding", "script", "words"),
    [
        ("cp1251", "Cyrillic", ["Жен", "Муж"]),
        ("cp1251", "Cyrillic", ["да", "нет", "ООО Alpha"]),
        ("cp1252", "Western", ["Größe", "Pääkkönen", "Conceição"]),
        ("cp1252", "Western", ["à", "Ö", "Å", "×"]),
        ("cp1252", "Western", ["créée", "5 €", "«oui»"]),
    ],
)
def test_western_and_cyrillic_windows_text_are_told_apart(encoding, script, words):
    table = read_table(("g,n\n" + "".join(f"{word},1\n" for word in words)).encode(encoding), "t", Reading())
    assert table.frame["g"].tolist() == words
    assert [script in note for note in table.notes] == [True]


def test_cyrillic_rows_are_written_back_as_they_came(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PolicyFile(
        name="Half", protected=("пол",), rules=(GroupRule({"пол": "Ж"}, (0.5,), (1.0,)),), score="s"
    ).save("p.json")
    (tmp_path / "in.csv").write_text("пол,имя,s\nЖ,Анна,0.9\nЖ,Вера,0.1\n", encoding="cp1251")
    assert cli("apply", "in.csv", "--policy", "p.json", "--output", "out.csv").status == 0
    written = (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    assert written == "пол,имя,s,decision\nЖ,Анна,0.9,1\nЖ,Вера,0.1,0\n"
