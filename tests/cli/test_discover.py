import pytest

from benchmarks.diagnosis import synthetic

ROLES = ("--protected", "sex", "--label", "outcome", "--prediction", "decision")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    path = tmp_path_factory.mktemp("discover") / "people.csv"
    synthetic(10_000, 0, columns=5, times=6).replace({"north": "[bold]north"}).pipe(_save, path)
    return path


def _save(frame, path):
    frame.to_csv(path, index=False)


@pytest.mark.slow
def test_json_lists_the_confirmed_subgroup_and_is_repeatable(cli, planted):
    result = cli("discover", planted, *ROLES, "--json").json
    (subgroup,) = result["subgroups"]
    assert subgroup["columns"] == ["age", "region"]
    assert subgroup["n"] == pytest.approx(300, abs=50)
    assert subgroup["rate"]["low"] < 0.6 < subgroup["rate"]["high"]
    assert cli("discover", planted, *ROLES, "--json").json == result


def test_the_text_gives_the_rule_as_typed(cli, planted):
    ran = cli("discover", planted, *ROLES)
    assert ran.status == 0
    assert "age is 71 and over and region is [bold]north" in ran.out


def test_too_small_a_table_is_bad_input(cli, tmp_path):
    _save(synthetic(30, 0), tmp_path / "few.csv")
    ran = cli("discover", tmp_path / "few.csv", *ROLES, "--json")
    assert (ran.status, ran.out) == (2, "")
    assert "Add rows" in ran.err
