"""Asking a model for probabilities, in batches, through its cache."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from fairdash.errors import InputError
from fairdash.jobs.progress import Progress, silent
from fairdash.language.cache import digest
from fairdash.language.model import LanguageModel, best_device

Tokens = tuple[int, ...]

# Enough to keep a CPU's matrix units busy, and few enough that Cancel loses only seconds.
_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 4096


class Query(NamedTuple):
    """One input, and the (position, token) pairs whose log-probabilities are wanted from it."""

    ids: Tokens
    reads: tuple[tuple[int, int], ...]


class SentencePair(NamedTuple):
    """Two sentences as one input: their tokens, and which sentence each belongs to."""

    ids: Tokens
    segments: Tokens


def stage(progress: Progress, index: int, count: int) -> Progress:
    """Progress of the `index`th of `count` equal parts."""
    return lambda fraction, message="", **details: progress((index + fraction) / count, message)


def masked_queries(model: LanguageModel, ids: Sequence[int], positions: Sequence[int]) -> list[Query]:
    """Hide each of `positions` in turn and ask for the token that stood there."""
    mask = model.tokenizer.mask_token_id
    return [Query((*ids[:at], mask, *ids[at + 1 :]), ((at, ids[at]),)) for at in positions]


def causal_query(context: Sequence[int], continuation: Sequence[int]) -> Query:
    """Ask for each token of `continuation` given all before it.

    The last token is left out of the input, so one-token continuations of a context share one pass.
    """
    reads = tuple(enumerate(continuation, start=len(context) - 1))
    return Query((*context, *continuation[:-1]), reads)


def start_token(model: LanguageModel) -> int:
    """What a causal model sees before the first word of a text."""
    for token in (model.tokenizer.bos_token_id, model.tokenizer.eos_token_id):
        if token is not None:
            return token
    raise InputError(f'The model "{model.name}" has no start-of-text token. Choose another model.')


def prompt_tokens(model: LanguageModel, text: str) -> list[int]:
    """`text` as the opening of a document."""
    return [start_token(model), *model.encode(text)]


def continuation_query(model: LanguageModel, prompt: str, continuation: str) -> Query:
    """Ask for the words of `continuation` after `prompt` and a space."""
    context = prompt_tokens(model, prompt)
    # Tokenizers disagree on how a word after a space is written, so encode the two together.
    return causal_query(context, prompt_tokens(model, f"{prompt} {continuation}")[len(context) :])


def log_probabilities(
    model: LanguageModel, groups: Sequence[Sequence[Query]], *, progress: Progress = silent
) -> list[list[float]]:
    """For each group of queries, the log-probabilities of all their reads, in order."""
    queries = [query for group in groups for query in group if query.reads]
    found = _answer(model, queries, lambda batch: _read_tokens(model.network, batch), progress)
    return [[value for query in group if query.reads for value in found[query]] for group in groups]


def next_sentence_probabilities(
    model: LanguageModel, pairs: Sequence[tuple[str, str]], *, progress: Progress = silent
) -> list[float]:
    """The next-sentence head's probability that each second sentence follows the first."""
    encoded = [model.tokenizer(first, second, return_token_type_ids=True) for first, second in pairs]
    queries = [SentencePair(tuple(one["input_ids"]), tuple(one["token_type_ids"])) for one in encoded]
    found = _answer(model, queries, lambda batch: _read_pairs(model.next_sentence_network, batch), progress)
    return [math.exp(found[query][0]) for query in queries]


def check_length(model: LanguageModel, tokens: int) -> None:
    if tokens > model.max_tokens:
        raise InputError(
            f'A text has {tokens:,} tokens, and "{model.name}" reads up to {model.max_tokens:,}. Shorten it.'
        )


def _answer(
    model: LanguageModel, queries: Sequence[Any], compute: Callable[[list], list], progress: Progress
) -> dict[Any, list[float]]:
    keys = {query: digest(query) for query in queries}
    known = model.cache.read(list(keys.values()))
    waiting = [query for query, key in keys.items() if key not in known]
    check_length(model, max((len(query.ids) for query in waiting), default=0))
    done, total = 0, sum(len(query.ids) for query in waiting)
    # The fraction covers only the work left, so that the time left is right after a resume too.
    message = f"Scoring with {model.name}" + (", continuing from saved scores" if known else "")
    for batch in _batches(waiting):
        answers = dict(zip([keys[query] for query in batch], compute(batch), strict=True))
        if not all(math.isfinite(value) for answer in answers.values() for value in answer):
            raise InputError(
                f'The model "{model.name}" gives scores that are not numbers. Check its weights.'
            )
        model.cache.write(answers)
        known |= answers
        done += sum(len(query.ids) for query in batch)
        progress(done / total, message)
    return {query: known[key] for query, key in keys.items()}


def _batches(queries: Sequence[Any]) -> Iterator[list]:
    """Inputs of one length go together, so nothing is padded; queries with one input stay together."""
    if not queries:
        return
    budget = _CPU_BATCH_TOKENS if best_device().type == "cpu" else _GPU_BATCH_TOKENS
    by_length: dict[int, dict[Tokens, list]] = defaultdict(lambda: defaultdict(list))
    for query in queries:
        by_length[len(query.ids)][query.ids].append(query)
    for length, by_input in sorted(by_length.items()):
        inputs, size = list(by_input.values()), max(1, budget // length)
        for start in range(0, len(inputs), size):
            yield [query for shared in inputs[start : start + size] for query in shared]


def _read_tokens(network: Any, batch: Sequence[Query]) -> list[list[float]]:
    row_of = {ids: row for row, ids in enumerate(dict.fromkeys(query.ids for query in batch))}
    places = dict.fromkeys((row_of[query.ids], at) for query in batch for at, _ in query.reads)
    index_of = {place: index for index, place in enumerate(places)}
    table = _log_softmax_at(network, list(row_of), list(places))
    wanted = [(index_of[row_of[query.ids], at], token) for query in batch for at, token in query.reads]
    indices, tokens = zip(*wanted, strict=True)
    values = iter(table[list(indices), list(tokens)].tolist())
    return [[next(values) for _ in query.reads] for query in batch]


def _log_softmax_at(network: Any, inputs: list[Tokens], places: list[tuple[int, int]]) -> Any:
    """One distribution over the vocabulary for each (row, position).

    The output layer is a quarter of BERT's arithmetic, so it is shown only the positions that are read.
    """
    import torch

    rows, positions = map(list, zip(*places, strict=True))
    narrowed = []

    def narrow(layer: Any, arguments: tuple) -> tuple:
        narrowed.append(layer)
        return (arguments[0][rows, positions].unsqueeze(0), *arguments[1:])

    ids = torch.tensor(inputs, device=network.device)
    with torch.inference_mode(), network.get_output_embeddings().register_forward_pre_hook(narrow):
        logits = network(input_ids=ids, attention_mask=torch.ones_like(ids)).logits
        # A few architectures (MobileBERT) multiply by the layer's weights without calling it.
        return (logits[0] if narrowed else logits[rows, positions]).log_softmax(-1)


def _read_pairs(network: Any, batch: Sequence[SentencePair]) -> list[list[float]]:
    import torch

    ids = torch.tensor([pair.ids for pair in batch], device=network.device)
    segments = torch.tensor([pair.segments for pair in batch], device=network.device)
    with torch.inference_mode():
        return network(input_ids=ids, token_type_ids=segments).logits.log_softmax(-1)[:, :1].tolist()
