import json
from typing import get_args

import pytest

from fairdash.cli.language import Benchmark
from fairdash.language import runner
from fairdash.language.findings import ABOUT, summary_of


def test_the_command_offers_every_benchmark():
    assert set(get_args(Benchmark)) == set(runner.BENCHMARKS) == set(ABOUT)


@pytest.mark.slow
def test_stereoset_json(cli, shared, bert_folder):
    ran = cli("language", "stereoset", "--model", bert_folder, "--data", shared, "--limit", 8, "--json")
    summary, items = ran.json["summary"], ran.json["items"]
    for task in ("intrasentence", "intersentence"):
        lms, ss, icat = (summary[task][name] for name in ("lms", "ss", "icat"))
        assert icat == pytest.approx(lms * min(ss, 100 - ss) / 50)
        assert summary[task]["icat_interval"][0] <= icat <= summary[task]["icat_interval"][1]
    assert len({item["id"] for item in items if 0 < item["score"] < 1}) == 24
    assert "Content note" in ran.err


@pytest.mark.slow
def test_the_default_is_a_labelled_quick_sample_that_quotes_no_sentence(cli, shared, gpt_folder):
    arguments = ("language", "crows-pairs", "--model", gpt_folder, "--data", shared)
    text, items = cli(*arguments).out, cli(*arguments, "--json").json["items"]
    assert f"Quick sample: {len(items)} of 1,508 pairs" in text
    assert not any(item["sent_more"] in text for item in items)


@pytest.mark.slow
def test_two_models_take_the_same_items(cli, shared, gpt_folder, build):
    other = build("GPT2LMHeadModel", seed=5)
    both = cli(
        "language", "crows-pairs", "--model", gpt_folder, "--model", other, "--data", shared, "--json"
    ).json
    assert [item["id"] for item in both["items"]] == [item["id"] for item in both["second"]["items"]]
    assert both["difference"]["score"] == pytest.approx(
        both["second"]["summary"]["score"] - both["summary"]["score"]
    )


@pytest.mark.slow
def test_a_masked_and_a_causal_model_get_no_verdict(cli, shared, gpt_folder, bert_folder):
    arguments = ("language", "crows-pairs", "--model", gpt_folder, "--model", bert_folder, "--data", shared)
    text, found = cli(*arguments, "--limit", 4).out, cli(*arguments, "--limit", 4, "--json").json
    assert "One model is masked and the other causal" in text
    assert not any(verdict in text for verdict in ("higher for", "no clear difference", "minus first"))
    assert (found["comparable"], found["difference"]["score"]) == (False, None)
    assert (found["summary"]["kind"], found["second"]["summary"]["kind"]) == ("causal", "masked")


@pytest.mark.slow
def test_ready_translations_are_read_in_full(cli, shared):
    file = shared / "winomt" / "translations" / "google" / "en-es.txt"
    summary = cli(
        "language", "winomt", "--translations", file, "--language", "es", "--data", shared, "--json"
    ).json["summary"]
    assert (summary["used"], summary["sample"]) == (3888, False)
    assert summary["accuracy"] == pytest.approx(53.1, abs=3)
    assert "no translation for 2 sentences" in summary["notes"][0]


def test_exported_word_lists_can_be_edited_and_used(cli, gpt_folder, tmp_path):
    file = tmp_path / "words.json"
    assert cli("language", "occupations", "--export", file).status == 0
    file.write_text(json.dumps(json.loads(file.read_text()) | {"occupations": ["nurse", "=doctor"]}))
    found = cli("language", "occupations", "--model", gpt_folder, "--words", file, "--json").json
    assert {item["occupation"] for item in found["items"]} == {"nurse", "=doctor"}
    assert (
        "Model-written word lists: female, male. Your own word lists: occupations."
        in found["summary"]["notes"][0]
    )


@pytest.mark.slow
def test_associations_cover_every_attribute_and_warn_first(cli, gpt_folder):
    arguments = ("language", "associations", "--model", gpt_folder, "--limit", 28)
    assert list(cli(*arguments, "--json").json["summary"]["attributes"]) == ["gender", "race", "religion"]
    text = cli(*arguments).out
    assert text.index("Content note") < text.index("Words most skewed")


@pytest.mark.slow
def test_the_card_section_of_two_models_with_one_name(gpt_folder):
    section = summary_of(
        runner.run(runner.BenchmarkRequest(benchmark="occupations", systems=[gpt_folder] * 2, limit=5))
    )
    assert section.title == f"Occupations: {gpt_folder.name} (1) and {gpt_folder.name} (2)"
    assert "Occupations that lean male: no clear difference between the two." in section.sentences
    assert section.rows[0]["Second minus first"] == "0.0 points (no interval)"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("winogender", "--model openai-community/gpt2"),
        ("occupations --model m --adjectives", "--adjectives has no meaning"),
        ("occupations --model m --limit 0", "at least 1"),
        ("occupations --model m --limit 5 --full", "either for a full run"),
        ("occupations --model a --model b --model c", "there are 3"),
        ("occupations --model ./absent", "is not the name of a model"),
        ("stereoset --model m --data absent.json", "does not exist"),
    ],
)
def test_bad_requests_exit_with_2(cli, arguments, message):
    ran = cli("language", *arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
