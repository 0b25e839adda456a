"""What a model trained here may learn from, and whether its test rows are new to it."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from fairdash.analysis.setup.evidence import CLEARLY, Evidence, Finding, Settled
from fairdash.data.dataset import choose_features
from fairdash.data.leaks import unfit_features
from fairdash.data.values import is_numeric
from fairdash.errors import InputError

_COPIED = 0.05
"""The share of the test rows that may match training rows beyond the training file's own share of twins."""


def features(evidence: Evidence) -> Iterator[Finding]:
    """Ids, the outcome over again, earlier scores and other protected attributes are left out unless named."""
    settings = evidence.settings
    if settings.features is not None:
        return
    rows = evidence.sample
    free = [
        name for name in choose_features(rows, replace(settings, withheld=())) if not evidence.confirmed(name)
    ]
    unfit = unfit_features(rows, free, settings, None if settings.numeric else evidence.outcomes(rows))
    yield Settled({"withheld": tuple(unfit)})
    for name, why in unfit.items() if evidence.trains else ():
        yield Settled(
            {"withheld": tuple(unfit)}, f'The model does not learn from "{name}", which {why}.', name
        )


def refuse_copied_test_rows(evidence: Evidence) -> None:
    """Rows can be alike by chance, about as often as within the training file."""
    source, settings = evidence.source, evidence.settings
    if source.test is None or not evidence.trains or settings.count:
        return
    compared = [
        name for name in (*choose_features(evidence.frame, settings), settings.label) if name in source.test
    ]
    if not compared:
        return
    rows = evidence.frame[compared].apply(_comparable)
    hashes = pd.util.hash_pandas_object(rows, index=False)
    train, test = hashes[hashes.index < len(source.frame)], hashes[hashes.index >= len(source.frame)]
    if train.empty or test.empty:
        return
    by_chance, matching = train.duplicated(keep=False).mean(), test.isin(train).mean()
    noise = (by_chance * (1 - by_chance) * (1 / len(test) + 2 / len(train))) ** 0.5
    if matching > by_chance + _COPIED + CLEARLY * noise:
        raise InputError(
            f"{matching:.0%} of the test file's rows are also in the training file, where only {by_chance:.0%} of rows "
            "have a twin. A model would be judged on rows that it has learnt. Take them out of one file, or give one "
            "file alone, of which a part is then held out."
        )


def _comparable(values: pd.Series) -> pd.Series:
    return values.astype(float) if is_numeric(values) else values.astype("str")
