"""Batched masked scoring against one mask per pass, and each default quick run from an empty cache.

    python -m benchmarks.language_speed DATA_FOLDER [masked | BENCHMARK ...]

Run it twice if the models are not yet downloaded. Exits with 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from fairdash.language import crows_pairs
from fairdash.language.model import LanguageModel
from fairdash.language.runner import BENCHMARKS
from fairdash.language.scoring import Query, log_probabilities
from fairdash.language.sentences import shared_token_queries

PAIRS = 6


def one_pass(model: LanguageModel, query: Query) -> float:
    import torch

    ((at, token),) = query.reads
    with torch.inference_mode():
        ids = torch.tensor([query.ids], device=model.network.device)
        return model.network(ids).logits[0, at].log_softmax(-1)[token].item()


def masked_speedup(data: str) -> bool:
    model = LanguageModel(BENCHMARKS["crows-pairs"].example, kinds=["masked"])
    pairs = crows_pairs.load(Path(data)).sample(PAIRS, random_state=0)
    sides = [
        side
        for pair in pairs.itertuples()
        for side in shared_token_queries(model, pair.sent_more, pair.sent_less)
    ]
    queries = [query for side in sides for query in side]
    one_pass(model, queries[0])
    start = time.perf_counter()
    slow = [one_pass(model, query) for query in queries]
    middle = time.perf_counter()
    (fast,) = log_probabilities(model, [queries])
    ratio = (middle - start) / (time.perf_counter() - middle)
    error = np.abs(np.subtract(slow, fast)).max()
    print(f"{len(queries)} masks: {ratio:.1f} times as fast; largest difference {error:.0e}")
    return ratio >= 2


def quick_run(name: str, data: str) -> bool:
    command = [sys.executable, "-m", "fairdash", "language", name, "--model", BENCHMARKS[name].example]
    start = time.perf_counter()
    subprocess.run(
        [*command, *(["--data", data] if BENCHMARKS[name].origin else [])],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    seconds = time.perf_counter() - start
    print(f"{name} on {BENCHMARKS[name].example}: {seconds:.0f} s", flush=True)
    return seconds < 60


def main(data: str, *only: str) -> int:
    met = []
    for name in only or ("masked", *BENCHMARKS):
        with tempfile.TemporaryDirectory() as cache:
            os.environ["FAIRDASH_CACHE"] = cache
            met.append(masked_speedup(data) if name == "masked" else quick_run(name, data))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
