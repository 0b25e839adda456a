"""Sampling people, where a row may stand for several and carry a survey weight."""

from fairdash.data.dataset import Dataset


def at_most(data: Dataset, rows: int, seed: int) -> Dataset:
    """Everyone, or where there are more rows than this, a random sample of about so many people."""
    size = data.people if data.persons is None else len(data)
    return data if min(len(data), size) <= rows else data.subsample(data.draw(rows / size, seed))
