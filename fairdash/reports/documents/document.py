"""A document: sections of blocks, with the analysis and the figures behind them."""

from dataclasses import dataclass, field
from typing import Any

from fairdash.analysis.saved import Saved
from fairdash.reports.blocks import Block


@dataclass(frozen=True)
class Section:
    """A heading and its blocks."""

    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Document:
    """A report in no format yet.

    `saved` is the analysis behind it, `results` its figures as data, and `metadata` is for Hugging Face.
    A public document's record has only the settings that are `recorded`, and no trial. `warnings` are for its author.
    """

    kind: str
    title: str
    subtitle: str
    sections: tuple[Section, ...]
    saved: Saved
    results: dict[str, Any]
    metadata: dict[str, Any] = field(default_factory=dict)
    recorded: frozenset[str] | None = None
    warnings: tuple[str, ...] = ()

    @property
    def with_settings(self) -> bool:
        """A brief is for readers to whom raw settings say nothing."""
        return self.kind != "brief"
