"""A document: sections of blocks, with the analysis and the figures behind them."""

import re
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
        """A brief and slides are for readers to whom raw settings say nothing."""
        return self.kind not in ("brief", "slides")


def storable(text: object) -> str:
    """With a replacement mark for each character that XML and PDF cannot hold."""
    return re.sub(
        "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]",
        "\N{REPLACEMENT CHARACTER}",
        str(text),
    )
