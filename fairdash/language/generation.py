"""Text that a model writes: translations, and sampled continuations. Both go through its cache."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fairdash.jobs.progress import Progress, silent
from fairdash.language.cache import digest
from fairdash.language.model import LanguageModel
from fairdash.language.scoring import check_length, prompt_tokens, start_token

LENGTH = 50
TOP_P = 0.9
_BATCH = 96


def translate(
    model: LanguageModel, sentences: Sequence[str], language: str, *, progress: Progress = silent
) -> list[str]:
    """Translate from English into `language`, given by its English name, without sampling."""
    # The T5 family does many tasks and must be told which; other models know one pair of languages.
    prefix = f"translate English to {language}: " if "t5" in model.config.model_type else ""
    requests = [(model.tokenizer.encode(prefix + sentence), "translate") for sentence in sentences]
    check_length(model, max(len(ids) for ids, _ in requests))

    def write(batch: list) -> list[str]:
        inputs = model.tokenizer.pad({"input_ids": [ids for ids, _ in batch]}, return_tensors="pt")
        longest = 3 * inputs["input_ids"].shape[1]
        network = model.network
        written = network.generate(**inputs.to(network.device), do_sample=False, max_new_tokens=longest)
        return model.tokenizer.batch_decode(written, skip_special_tokens=True)

    return _written(model, requests, write, progress, f"Translating with {model.name}")


def continue_prompts(
    model: LanguageModel, prompts: Sequence[tuple[str, int]], *, seed: int, progress: Progress = silent
) -> list[str]:
    """One continuation for each (prompt, number), at temperature 1.

    Each has its own random stream, so it does not depend on the batch, and a full run reuses a quick one's.
    """
    requests = [(prompt_tokens(model, prompt), [seed, number, LENGTH, TOP_P]) for prompt, number in prompts]
    check_length(model, max(len(ids) for ids, _ in requests) + LENGTH)
    return _written(
        model, requests, lambda batch: _sample(model, batch), progress, f"Writing with {model.name}"
    )


def draw_from_nucleus(probabilities: np.ndarray, random: np.random.Generator) -> int:
    """Sample among the likeliest tokens that together reach `TOP_P`.

    Drawing again until the token lies in that set is exact, and avoids sorting the vocabulary at each step.
    """
    cumulative = probabilities.cumsum(dtype=np.float64)
    while True:
        token = int(cumulative.searchsorted(random.random() * cumulative[-1], side="right"))
        if probabilities.sum(where=probabilities > probabilities[token]) < TOP_P:
            return token


def _sample(model: LanguageModel, batch: list) -> list[str]:
    import torch

    streams = [np.random.default_rng(int(digest(request), 16)) for request in batch]

    def choose(_: Any, logits: Any) -> Any:
        rows = zip(logits.softmax(-1).cpu().numpy(), streams, strict=True)
        only_the_drawn = torch.full_like(logits, -torch.inf)
        only_the_drawn[range(len(batch)), [draw_from_nucleus(row, random) for row, random in rows]] = 0
        return only_the_drawn

    width, filler, device = max(len(ids) for ids, _ in batch), start_token(model), model.network.device
    written = model.network.generate(
        input_ids=torch.tensor([[filler] * (width - len(ids)) + ids for ids, _ in batch], device=device),
        attention_mask=torch.tensor(
            [[0] * (width - len(ids)) + [1] * len(ids) for ids, _ in batch], device=device
        ),
        logits_processor=[choose],
        max_new_tokens=LENGTH,
        pad_token_id=filler,
        # A model may ship with settings of its own, which would make two models incomparable.
        do_sample=False,
        num_beams=1,
        repetition_penalty=1.0,
        no_repeat_ngram_size=0,
    )
    return model.tokenizer.batch_decode(written[:, width:], skip_special_tokens=True)


def _written(
    model: LanguageModel, requests: list, write: Callable[[list], list[str]], progress: Progress, message: str
) -> list[str]:
    keys = [digest(request) for request in requests]
    known = model.cache.read(keys)
    by_key = dict(zip(keys, requests, strict=True))
    waiting = sorted((key for key in by_key if key not in known), key=lambda key: len(by_key[key][0]))
    for start in range(0, len(waiting), _BATCH):
        progress(start / len(waiting), message)
        batch = waiting[start : start + _BATCH]
        texts = dict(zip(batch, write([by_key[key] for key in batch]), strict=True))
        model.cache.write(texts)
        known |= texts
    return [known[key] for key in keys]
