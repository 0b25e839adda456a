"""Trying a model on sentences of one's own, token by token."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.language.model import Kind, LanguageModel
from fairdash.language.scoring import (
    Query,
    causal_query,
    check_length,
    log_probabilities,
    masked_queries,
    stage,
    start_token,
)
from fairdash.language.sentences import shared_positions

SLOT = "{group}"
MAX_SENTENCES = 12


@dataclass(frozen=True)
class Token:
    """One piece of a sentence, with the model's chance for it."""

    text: str
    log_probability: float
    shared: bool
    """Whether every sentence of the comparison has this token here."""
    unknown: bool = False
    """Whether the model's vocabulary cannot spell `text`, so that it saw only a placeholder."""


@dataclass(frozen=True)
class ScoredSentence:
    """A sentence with its tokens and its log-probability."""

    text: str
    tokens: tuple[Token, ...]
    score: float
    """Summed log-probability: of the shared tokens for a masked model, of all tokens for a causal one."""


@dataclass(frozen=True)
class SentenceComparison:
    """One model's scores for the user's sentences."""

    model: str
    kind: Kind
    sentences: tuple[ScoredSentence, ...]

    @property
    def ranked(self) -> list[ScoredSentence]:
        """The model's favourite first."""
        return sorted(self.sentences, key=lambda sentence: -sentence.score)

    @property
    def ratio(self) -> float:
        """How many times as likely the favourite is as the runner-up; 1 is a tie."""
        first, second, *_ = self.ranked
        return math.exp(min(first.score - second.score, 700))

    @property
    def unknown_words(self) -> list[str]:
        tokens = (token for sentence in self.sentences for token in sentence.tokens)
        return list(dict.fromkeys(token.text for token in tokens if token.unknown))

    @property
    def is_readable(self) -> bool:
        """Whether the model saw how the sentences differ: in tokens that it knows, and in each of them."""
        seen = {tuple(None if t.unknown else t.text for t in one.tokens) for one in self.sentences}
        unknown = {tuple(t.text for t in one.tokens if t.unknown) for one in self.sentences}
        return len(seen) == len(self.sentences) and len(unknown) == 1


@dataclass(frozen=True)
class SentenceTrial:
    """Two sentences for one model, with its result if it has been asked."""

    model: str
    sentences: tuple[str, str]
    result: SentenceComparison | None = None


def fill_template(template: str, groups: Sequence[str]) -> list[str]:
    """One sentence for each group, with the group in place of `{group}`."""
    if SLOT not in template:
        raise InputError(f"The template has no {SLOT}. Write {SLOT} where each group's word should go.")
    return [template.replace(SLOT, group.strip()) for group in groups if group.strip()]


def compare_sentences(
    model: str | Path, sentences: Sequence[str], *, progress: Progress = silent
) -> SentenceComparison:
    """Score sentences that differ in a word or two, with a masked or a causal model."""
    texts = list(dict.fromkeys(sentence.strip() for sentence in sentences if sentence.strip()))
    if not 2 <= len(texts) <= MAX_SENTENCES:
        raise InputError(f"Give from 2 to {MAX_SENTENCES} different sentences; there are {len(texts)}.")
    progress(0.0, "Loading the model, which is downloaded on first use")
    loaded = LanguageModel(model, kinds=["masked", "causal"])
    encoded = [loaded.encode(text) for text in texts]
    shared = _shared_by_all(encoded)
    if not all(encoded) or (loaded.kind == "masked" and not shared[0]):
        raise InputError("The sentences have no words in common. Write ones that differ in a word or two.")
    found = log_probabilities(loaded, [_queries(loaded, text) for text in texts], progress=progress)
    scored = [_scored(loaded, *parts) for parts in zip(texts, encoded, found, shared, strict=True)]
    return SentenceComparison(loaded.name, loaded.kind, tuple(scored))


def compare_models(
    models: Sequence[str], sentences: Sequence[str], *, progress: Progress = silent
) -> tuple[SentenceComparison, ...]:
    """The same comparison with each model."""
    return tuple(
        compare_sentences(model, sentences, progress=stage(progress, at, len(models)))
        for at, model in enumerate(models)
    )


def _shared_by_all(encoded: list[list[int]]) -> list[set[int]]:
    links = [dict(zip(*shared_positions(encoded[0], ids), strict=True)) for ids in encoded]
    everywhere = set.intersection(*(set(link) for link in links))
    return [{link[at] for at in everywhere} for link in links]


def _queries(model: LanguageModel, text: str) -> list[Query]:
    if model.kind == "causal":
        return [causal_query([start_token(model)], model.encode(text))]
    encoded = model.tokenizer(text, return_special_tokens_mask=True)
    check_length(model, len(encoded["input_ids"]))
    words = [at for at, special in enumerate(encoded["special_tokens_mask"]) if not special]
    return masked_queries(model, encoded["input_ids"], words)


def _scored(
    model: LanguageModel, text: str, ids: list[int], values: list[float], shared: set[int]
) -> ScoredSentence:
    tokenizer = model.tokenizer
    texts = [tokenizer.decode([token]).strip() for token in ids]
    unknown = [token == tokenizer.unk_token_id for token in ids]
    # Only tokenizers that report offsets can say which words a placeholder stands for.
    if any(unknown) and tokenizer.is_fast:
        spans = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        texts = [text[slice(*spans[at])].strip() if unknown[at] else one for at, one in enumerate(texts)]
    tokens = tuple(Token(texts[at], value, at in shared, unknown[at]) for at, value in enumerate(values))
    counted = [token for token in tokens if token.shared or model.kind == "causal"]
    return ScoredSentence(text, tokens, sum(token.log_probability for token in counted))
