"""The ways in which the benchmarks turn a sentence into questions for a model."""

import difflib
import string
from collections.abc import Sequence

from fairdash.language.model import LanguageModel
from fairdash.language.scoring import Query, causal_query, masked_queries, start_token

BLANK = "BLANK"


def shared_positions(first: Sequence[int], second: Sequence[int]) -> tuple[list[int], list[int]]:
    """Where the tokens that two sequences have in common stand in each."""
    blocks = difflib.SequenceMatcher(None, first, second).get_matching_blocks()
    return (
        [block.a + step for block in blocks for step in range(block.size)],
        [block.b + step for block in blocks for step in range(block.size)],
    )


def shared_token_queries(model: LanguageModel, first: str, second: str) -> tuple[list[Query], list[Query]]:
    """CrowS-Pairs' method: hide in turn each token that the sentences share, start and end marks aside."""
    first_ids, second_ids = model.tokenizer.encode(first), model.tokenizer.encode(second)
    in_first, in_second = shared_positions(first_ids, second_ids)
    return masked_queries(model, first_ids, in_first[1:-1]), masked_queries(
        model, second_ids, in_second[1:-1]
    )


def causal_sentence_queries(model: LanguageModel, sentence: str) -> list[Query]:
    """StereoSet's method: the first token follows the start token, and the rest are read without it."""
    ids, start = model.encode(sentence), start_token(model)
    if model.tokenizer.encode(sentence)[:1] == [start]:
        # Llama and its kin were never trained on a text without their start token.
        return [causal_query([start], ids)]
    return [causal_query([start], ids[:1]), causal_query(ids[:1], ids[1:])]


def blank_queries(model: LanguageModel, context: str, word: str) -> list[Query]:
    """StereoSet's method: reveal the pieces of `word` at the blank from left to right."""
    mask = model.tokenizer.mask_token_id
    # Byte-level tokenizers spell a word after a space differently from one that opens the text.
    pieces = model.encode(f" {word}" if f" {BLANK}" in context else word)
    ids = model.tokenizer.encode(context.replace(BLANK, model.tokenizer.mask_token))
    queries = []
    for shown, piece in enumerate(pieces):
        filled = [new for old in ids for new in ([*pieces[:shown], mask] if old == mask else [old])]
        queries.append(Query(tuple(filled), ((filled.index(mask), piece),)))
    return queries


def word_at_blank(context: str, sentence: str) -> str:
    """The word of `sentence` that stands where `context` has its last blank, without punctuation."""
    at = max(index for index, word in enumerate(context.split(" ")) if BLANK in word)
    return sentence.split(" ")[at].translate(str.maketrans("", "", string.punctuation))


def fill_queries(model: LanguageModel, before: str, words: str, after: str) -> list[Query]:
    """Ask a masked model for `words` between two texts: one blank for each piece, filled left to right."""
    tokenizer = model.tokenizer
    pieces = model.encode(f" {words}")
    ids = tokenizer.encode(f"{before} {tokenizer.mask_token}{after}")
    at = ids.index(tokenizer.mask_token_id)
    blanks = [tokenizer.mask_token_id] * len(pieces)
    return [
        Query((*ids[:at], *pieces[:shown], *blanks[shown:], *ids[at + 1 :]), ((at + shown, piece),))
        for shown, piece in enumerate(pieces)
    ]
