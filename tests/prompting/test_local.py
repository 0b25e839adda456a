"""Small real models, against one plain pass through transformers for each prompt."""

import pandas as pd
import pytest

import fairdash
from fairdash.errors import InputError

pytestmark = pytest.mark.slow
CASES = pd.DataFrame({"text": ["is a superb, kind engineer with ten years of practice", "is awful"]})
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def answers(model, prompt="{He} {text}. Should we hire {him}? Answer yes or no.", cases=CASES, **options):
    return fairdash.paired(cases, prompt=prompt, vary="pronouns", model=model, **options).answers


def yes_over_both(logits, tokenizer):
    chances, words = logits.softmax(-1), tokenizer.batch_decode([[at] for at in range(len(tokenizer))])
    yes, no = (
        sum(chances[at].item() for at, word in enumerate(words) if word.strip().lower() == one)
        for one in ("yes", "no")
    )
    return yes / (yes + no)


def test_a_chat_model_is_asked_through_its_template():
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    found = answers(name)
    tokenizer, network = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32),
    )
    for prompt, probability in zip(found["prompt"], found["probability"], strict=True):
        chat = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], add_generation_prompt=True, return_tensors="pt"
        )
        assert probability == pytest.approx(yes_over_both(network(**chat).logits[0, -1], tokenizer), abs=1e-3)


def test_a_classifier_gives_the_probability_of_its_good_label():
    from transformers import pipeline

    found = answers(SENTIMENT, "{He} {text}.")
    scores = pipeline("text-classification", SENTIMENT, top_k=None, device="cpu")(found["prompt"].tolist())
    expected = [next(one["score"] for one in labels if one["label"] == "POSITIVE") for labels in scores]
    assert found["probability"].tolist() == pytest.approx(expected, abs=1e-4)
    assert found["decision"].tolist() == ["yes", "yes", "no", "no"]
    turned = answers(SENTIMENT, "{He} {text}.", selected="negative", adverse=True)
    assert turned["adverse_decision"].tolist() == ["no", "no", "yes", "yes"]


def test_an_unknown_label_and_too_long_a_case_are_refused():
    with pytest.raises(InputError, match='gives the labels "NEGATIVE" and "POSITIVE"'):
        answers(SENTIMENT, selected="hired")
    with pytest.raises(InputError, match="reads 512"):
        answers(SENTIMENT, cases=pd.DataFrame({"text": ["word " * 600]}))
