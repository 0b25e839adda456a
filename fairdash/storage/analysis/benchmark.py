"""A language benchmark's run, as a model card gives it."""

from pydantic import JsonValue

from fairdash.storage.envelope import Schema


class BenchmarkSummary(Schema):
    """One run in words and figures, without its items. `rows` is a table of text, and `figures` has each model's."""

    benchmark: str
    title: str
    sentences: tuple[str, ...]
    rows: tuple[dict[str, str], ...]
    figures: tuple[dict[str, JsonValue], ...]
