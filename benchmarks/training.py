"""Training the default model, beside scikit-learn's own fit of the same trees: `python -m benchmarks.training`."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from fairdash.builtin import Builtin
from fairdash.data.dataset import prepare
from fairdash.models.builtin import train_builtin
from fairdash.settings import Settings

SHAPES = ((1_000, 200), (1_000, 2_000), (100_000, 20))


def _cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    for rows, columns in SHAPES:
        random = np.random.default_rng(0)
        features = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
        outcome = features.iloc[:, :5].sum(axis=1) + random.normal(size=rows) > 0
        table = features.assign(y=outcome, g=random.choice(["a", "b"], rows), w=random.lognormal(size=rows))
        own = HistGradientBoostingClassifier(
            max_leaf_nodes=int(np.clip(rows // 500, 4, 31)), early_stopping=False
        )
        theirs = _cpu_seconds(partial(own.fit, features, outcome))
        print(f"{rows:,} rows by {columns:,} columns: scikit-learn without weights {theirs:.2f} s of CPU")
        for weight in (None, "w"):
            settings = Settings(protected=("g",), label="y", weight=weight, features=tuple(features))
            ours = _cpu_seconds(partial(train_builtin, prepare(table, settings), Builtin.BOOSTING))
            print(
                f"  fairdash {'with' if weight else 'without'} weights: {ours:.2f} s, {ours / theirs:.2f} times"
            )


if __name__ == "__main__":
    main()
