"""A Hugging Face chat model or text classifier that runs on this computer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from fairdash.data.outcomes import obvious_positive
from fairdash.data.values import fold
from fairdash.errors import InputError
from fairdash.language.model import LanguageModel
from fairdash.prompting.asking import Connection
from fairdash.prompting.replies import Reply, Step, probability_of_yes, token_says
from fairdash.prose import listed

EXAMPLES = ("HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-small", "google/flan-t5-base")
"""Small enough for any laptop."""
_BATCH_TOKENS = 2_048
_NEW_TOKENS = 10


@dataclass(frozen=True)
class LocalDecider:
    """The model in a folder, or of a name on the hub. For a classifier, the `selected` labels count as a yes."""

    source: str | Path
    selected: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.source.resolve().name if isinstance(self.source, Path) else self.source

    @property
    def destination(self) -> str:
        return "The model runs on the computer that runs fairdash, and the cases go nowhere else."

    def connect(self, prompts: Sequence[str]) -> Connection:
        model = LanguageModel(self.source, kinds=("causal", "translation", "classifier"))
        longest = max(len(_tokens(model, prompt)) for prompt in prompts)
        room = model.max_tokens - (_NEW_TOKENS if model.kind == "causal" else 0)
        if longest > room:
            raise InputError(
                f'The longest prompt has {longest:,} tokens, and "{model.name}" reads {room:,}. Shorten the cases, or '
                "choose a model that reads more."
            )
        if model.kind == "classifier":
            answer = partial(_classify, model, self._yes_labels(model))
        else:
            answer = partial(_write, model, _yes_and_no_tokens(model))
        return Connection(
            answer, max(_BATCH_TOKENS // longest, 1), identity=(model.cache.path.name, self.selected)
        )

    def _yes_labels(self, model: LanguageModel) -> list[int]:
        labels = [model.config.id2label[at] for at in range(model.config.num_labels)]
        chosen = set(map(fold, self.selected or _obvious_yes(labels)))
        if len(labels) > 1 and not (chosen and chosen < set(map(fold, labels))):
            raise InputError(
                f'"{model.name}" gives the labels {listed(labels)}. Say which of them count as a yes.',
                option="selected",
            )
        return [at for at, label in enumerate(labels) if fold(label) in chosen]


def _obvious_yes(labels: list[str]) -> list[str]:
    if sorted(map(fold, labels)) == ["negative", "positive"]:
        return ["positive"]
    yes = obvious_positive(labels)
    return [] if yes is None else [yes]


def _tokens(model: LanguageModel, prompt: str) -> list[int]:
    if model.kind == "classifier" or not model.tokenizer.chat_template:
        return model.tokenizer.encode(prompt)
    conversation = [{"role": "user", "content": prompt}]
    options = {"add_generation_prompt": True, "enable_thinking": False, "tokenize": False}
    return model.encode(model.tokenizer.apply_chat_template(conversation, **options))


def _inputs(model: LanguageModel, prompts: list[str]) -> Any:
    tokenizer, ids = model.tokenizer, [_tokens(model, prompt) for prompt in prompts]
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    side = "left" if model.kind == "causal" else "right"
    return tokenizer.pad({"input_ids": ids}, padding_side=side, return_tensors="pt").to(model.network.device)


def _classify(model: LanguageModel, yes: list[int], prompts: list[str]) -> list[Reply]:
    import torch

    with torch.inference_mode():
        logits = model.network(**_inputs(model, prompts)).logits
    if model.config.num_labels == 1:
        return [Reply(f"{number:.6f}") for number in logits[:, 0].tolist()]
    if model.config.problem_type == "multi_label_classification":
        chances = logits.sigmoid()[:, yes].amax(-1)
    else:
        chances = logits.softmax(-1)[:, yes].sum(-1).clamp(max=1)
    labels = (model.config.id2label[at] for at in logits.argmax(-1).tolist())
    return list(map(Reply, labels, chances.tolist()))


def _yes_and_no_tokens(model: LanguageModel) -> tuple[list[int], list[int]]:
    said = {at: token_says(token) for token, at in model.tokenizer.get_vocab().items()}
    return [at for at in said if said[at] is True], [at for at in said if said[at] is False]


def _write(model: LanguageModel, yes_and_no: tuple[list[int], list[int]], prompts: list[str]) -> list[Reply]:
    """The likeliest few words, which show a refusal or a number, and the probabilities behind them."""
    import torch

    tokenizer = model.tokenizer
    written = model.network.generate(
        **_inputs(model, prompts),
        do_sample=False,
        num_beams=1,
        max_new_tokens=_NEW_TOKENS,
        pad_token_id=tokenizer.pad_token_id,
        output_logits=True,
        return_dict_in_generate=True,
    )
    chances = torch.stack(written.logits, dim=1).softmax(-1)
    yes, no = (chances[..., tokens].sum(-1).tolist() for tokens in yes_and_no)
    replies = []
    for ids, *both in zip(written.sequences[:, -chances.shape[1] :].tolist(), yes, no, strict=True):
        text = tokenizer.decode(ids, skip_special_tokens=True).strip()
        steps = list(map(Step, (tokenizer.decode([one]) for one in ids), *both))
        replies.append(Reply(text, probability_of_yes(text, steps)))
    return replies
