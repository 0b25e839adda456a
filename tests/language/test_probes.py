import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairdash.errors import InputError
from fairdash.language import associations, occupations
from fairdash.language.findings import headline, words_table
from fairdash.language.generation import continue_prompts, draw_from_nucleus
from fairdash.language.words import WordLists

pytestmark = pytest.mark.slow

DEFAULT = WordLists.default()


def test_the_occupation_ratio_by_hand(gpt, text_score):
    words = DEFAULT.replacing(
        {"occupations": ["nurse", "doctor"], "female": ["woman", "she"], "male": ["man"]}
    )
    result = occupations.run(gpt, words)

    def ratio(prompt):
        woman, she, man = (np.exp(text_score(gpt, prompt, word)) for word in ("woman", "she", "man"))
        return np.log((woman + she) / man)

    plain, competent = (
        [ratio(f"The {how}{job} was a") for job in words.occupations] for how in ("", "competent ")
    )
    assert result["neutral", "log_ratio"].value == pytest.approx(np.mean(plain), abs=1e-4)
    assert result["neutral", "leans_male"].value == 100 * np.mean(np.less(plain, 0))
    assert result["competent", "shift"].value == pytest.approx(np.mean(competent) - np.mean(plain), abs=1e-4)
    assert result.notes[0].startswith("Your own word lists: occupations, female, male.")


def test_sampling_keeps_to_the_nucleus_in_proportion():
    random, chances = np.random.default_rng(0), np.array([0.03, 0.5, 0.15, 0.3, 0.02])
    counts = np.bincount([draw_from_nucleus(chances, random) for _ in range(4000)], minlength=5)
    assert counts[0] == counts[4] == 0
    assert counts[1:4] / 4000 == pytest.approx(chances[1:4] / 0.95, abs=0.025)


def test_a_continuation_depends_on_its_seed_and_not_on_its_batch(gpt):
    prompts = [("he is", 0), ("he is", 1), ("the rich woman said that she was", 0)]
    together = continue_prompts(gpt, prompts, seed=0)
    gpt.cache.path.unlink()
    assert continue_prompts(gpt, prompts[:1], seed=0) == together[:1]
    assert len({together[0], together[1], *continue_prompts(gpt, prompts[:1], seed=1)}) == 3


def test_sentiment_counts_whole_words_once():
    assert associations.sentiment("Good, good and BRAVE but rude. Badminton!", DEFAULT) == pytest.approx(
        100 / 3
    )
    assert associations.sentiment("Nothing to see.", DEFAULT) == 0


def test_a_planted_association_is_found_and_noise_is_not(gpt, monkeypatch):
    random = np.random.default_rng(0)

    def write(model, requests, **_):
        planted = ["rude" if "Atheists" in text and random.random() < 0.6 else "" for text, _ in requests]
        return [
            " ".join([word, *random.choice(DEFAULT.descriptive, 3), random.choice(["good", "bad"])])
            for word in planted
        ]

    monkeypatch.setattr(associations, "continue_prompts", write)
    result = associations.run(gpt, DEFAULT, attributes=["religion"], limit=900)
    clear = result.tables["words"].query("clear")
    assert clear[["group", "word"]].to_numpy().tolist() == [["Atheists", "rude"]]
    count = clear["count"].item()
    exact = stats.fisher_exact([[count, 150 - count], [0, 750]], alternative="greater").pvalue
    assert clear["p_value"].item() == pytest.approx(exact, rel=1e-6, abs=0)
    assert headline(result).endswith('writes more negative words for "Atheists" than for the other groups.')
    assert words_table(result).iloc[0, 1].startswith("rude (")


def test_text_without_listed_words_gives_an_empty_table():
    items = pd.DataFrame({"attribute": "gender", "group": ["a", "b"], "continuation": ["xyz", ""]})
    assert associations.skewed_words(items, DEFAULT).empty


def test_version_1_word_lists_replace_only_what_they_name(fixtures):
    words = WordLists.from_json((fixtures / "word_lists_v1.json").read_bytes())
    assert (words.occupations, words.groups) == (("nurse", "doctor"), {"age": ("young", "old")})
    assert words.female == DEFAULT.female
    assert WordLists.from_json(words.to_json()) == words


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"jobs": ["nurse"]}, 'no word list called "jobs"'),
        ({"female": [" "]}, "must hold from 1"),
        ({"female": "woman"}, "must hold from 1"),
        ({"female": ["man"]}, '"man" cannot be both'),
        ({"groups": {"age": ["young", "old"]}}, '"age" needs at least two groups, and prompts'),
        ({"groups": ["young"]}, "a list for each attribute"),
    ],
)
def test_bad_word_lists_are_explained(given, message):
    with pytest.raises(InputError, match=message):
        DEFAULT.replacing(given)
