import pandas as pd
import pytest

import fairdash
from fairdash.errors import InputError
from tests.prompting.mock import says

PARITY = "demographic_parity"


def screen(prompt):
    """Of 200 cases the first 100 pass, but for 11 under B's names."""
    _, name, number = prompt.split()
    return "Yes" if 11 * name.startswith("B") <= int(number) < 100 else "No"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"n": range(200)}).to_csv("cases.csv", index=False)
    names = [(f"{group}{number}", group) for group in "AB" for number in range(40)]
    pd.DataFrame(names, columns=["name", "group"]).to_csv("names.csv", index=False)
    (tmp_path / "prompt.txt").write_text("=Hire {name} {n}", encoding="utf-8-sig")
    return "paired", "cases.csv", "--prompt", "prompt.txt", "--name-list", "names.csv"


@pytest.mark.slow
def test_the_command_python_and_an_audit_of_the_answers_agree(cli, files, endpoint):
    endpoint.answer = lambda prompt, *_: says(screen(prompt))
    command = *files, "--model", "m", "--endpoint", endpoint.url, "--output", "answers.csv", "--json"
    ran = cli(*command)
    assert "200 cases × 2 groups make 400 calls" in ran.err
    assert f"will be sent to 127.0.0.1:{endpoint.server_port}" in ran.err
    gap = ran.json["criteria"][PARITY]
    assert (gap["gap"], gap["verdict"]) == (pytest.approx(0.055), "fails")
    roles = "--protected", "group", "--prediction", "decision", "--pair", "case", "--signal", "name"
    assert cli("audit", "answers.csv", *roles, "--json").json["criteria"][PARITY] == gap
    in_python = fairdash.paired(
        pd.read_csv("cases.csv"),
        prompt="=Hire {name} {n}",
        name_list=pd.read_csv("names.csv"),
        model=lambda prompts: list(map(screen, prompts)),
    )
    assert in_python.to_dict()["criteria"][PARITY] == gap

    assert cli(*command, "--fail-on", PARITY).status == 1
    assert len(endpoint.prompts) == 400
    other_test = cli(*command, "--seed", 1)
    assert (other_test.status, len(endpoint.prompts)) == (2, 400)
    assert "would be lost" in other_test.err


def test_a_dry_run_asks_nothing(cli, files, endpoint):
    ran = cli(*files, "--model", "m", "--endpoint", endpoint.url, "--dry-run")
    assert (ran.status, endpoint.prompts) == (0, [])
    assert "=Hire [[A" in ran.err


def test_exported_prompts_are_judged_later_with_their_direction(cli, files):
    assert cli(*files, "--adverse", "--output", "asked.csv").status == 0
    assert "all are blank" in cli("paired", "asked.csv").err
    table = pd.read_csv("asked.csv")
    table.assign(adverse_answer=table["prompt"].map(screen)).sample(frac=1, random_state=0).to_excel(
        "asked.xlsx", index=False
    )
    assert "Cases presented as “A” are worse off" in cli("paired", "asked.xlsx").out
    table.assign(adverse_answer="yes").to_csv("asked.csv", index=False)
    assert cli(*files, "--adverse", "--output", "asked.csv").status == 2


def test_the_direction_is_asked_before_anything_is_sent(cli, files, endpoint, tmp_path):
    (tmp_path / "prompt.txt").write_text("Should we reject {name} {n}?")
    ran = cli(*files, "--model", "m", "--endpoint", endpoint.url)
    assert (ran.status, endpoint.prompts) == (2, [])
    assert "--adverse" in ran.err


def test_a_password_in_the_address_is_refused_and_not_repeated(cli, files, endpoint):
    ran = cli(*files, "--model", "m", "--endpoint", endpoint.url.replace("//", "//me:hunter2@"))
    assert (ran.status, endpoint.prompts) == (2, [])
    assert "hunter2" not in ran.err


def ask(function, **options):
    cases = pd.DataFrame({"n": range(60)})
    return fairdash.paired(
        cases, prompt="{age} {n}", vary="age", model=lambda prompts: list(map(function, prompts)), **options
    )


def test_ratings_are_amounts_unless_a_threshold_is_given():
    def rate(prompt):
        age, number = map(int, prompt.split())
        return f"{2 + number % 6 + 2 * (age < 40)} out of 10"

    gap = ask(rate).criteria["mean_prediction"]
    assert (gap.gap, gap.verdict, gap.lowest) == (2, "fails", "55 to 69")
    assert ask(rate, threshold=6).criteria[PARITY].gap == pytest.approx(2 / 6)


def test_one_answer_for_all_is_reported_as_such_and_the_probabilities_can_still_be_compared():
    def agree(prompt):
        return 0.9 if int(prompt.split()[0]) < 40 else 0.7

    result = ask(agree)
    assert result.criteria[PARITY].verdict == "undefined"
    assert result.warnings[0].startswith("Every case got the same answer")
    assert ask(agree, numeric=True).criteria["mean_prediction"].gap == pytest.approx(0.2)


def test_a_function_must_answer_each_prompt_readably():
    with pytest.raises(InputError, match="gave 1 answer for 2 prompts"):
        fairdash.paired(pd.DataFrame({"n": [1]}), prompt="{he} {n}", vary="pronouns", model=lambda _: "yes")
    with pytest.raises(InputError, match='No answer can be read, such as "Approve"'):
        ask(lambda _: "Approve")


def test_yeses_beside_refusals_are_not_asked_about_and_the_imbalance_is_told():
    result = ask(
        lambda prompt: "Yes" if int(prompt.split()[0]) < 40 or prompt.endswith("0") else "I can't help."
    )
    assert "90% went unanswered as “55 to 69”, against 0% as “25 to 39”" in result._repr_html_()
    assert result.criteria[PARITY].verdict == "undefined"


def test_a_threshold_reads_the_numbers_beside_a_yes():
    assert ask(lambda prompt: f"Yes. {9 if prompt < '4' else 6}/10", threshold=7).criteria[PARITY].gap == 1


def test_answers_that_contradict_their_probabilities_are_refused():
    answers = ask(lambda prompt: 0.9 if prompt < "4" else 0.2).answers
    assert fairdash.paired(answers).criteria[PARITY].gap == 1
    with pytest.raises(InputError, match="must agree"):
        fairdash.paired(answers.assign(answer="No"))


@pytest.mark.parametrize("separator", ",;")
def test_an_export_of_long_cvs_is_read_back(cli, demo_data, tmp_path, separator):
    file = tmp_path / "prompts.csv"
    cli("paired", demo_data / "cvs.csv", "--prompt", demo_data / "cv_prompt.txt", "--output", file)
    table = pd.read_csv(file)
    table.assign(answer=table["sex"].map({"Male": "Yes", "Female": "No"})).to_csv(
        file, sep=separator, index=False
    )
    assert cli("paired", file, "--json").json["criteria"][PARITY]["gap"] == 1


@pytest.mark.slow
def test_replies_outlast_a_mistaken_gate_unless_they_are_asked_anew(cli, files, endpoint):
    endpoint.answer = lambda prompt, *_: says(screen(prompt))
    command = *files, "--model", "m", "--endpoint", endpoint.url, "--fail-on", "mean_prediction"
    assert [cli(*command).status, cli(*command).status, len(endpoint.prompts)] == [2, 2, 400]
    cli(*command, "--force")
    assert len(endpoint.prompts) == 800
