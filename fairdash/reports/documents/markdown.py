"""Markdown, under the metadata that Hugging Face reads from a model card."""

import re
from collections.abc import Iterable

import yaml

from fairdash.reports.blocks import Bullets, Facts, Text, TextBlock, without_pictures
from fairdash.reports.documents.document import Document
from fairdash.reports.documents.record import all_settings, record_facts

_TONES = {"plain": "{}", "lead": "**{}**", "note": "{}", "heading": "### {}", "unanswered": "*{}*"}


def to_markdown(document: Document) -> str:
    parts = [f"# {_plain(document.title)}", _plain(document.subtitle)]
    if document.metadata:
        parts.insert(0, f"---\n{yaml.safe_dump(document.metadata, sort_keys=False, allow_unicode=True)}---")
    for section in document.sections:
        parts += [f"## {_plain(section.title)}", *map(_block, without_pictures(section.blocks))]
    # An indented block cannot be closed by anything in a column's name, as a fenced one could.
    parts += ["## Record", _block(record_facts(document))]
    if document.with_settings:
        parts += ["All settings:", f"    {all_settings(document)}"]
    return "\n\n".join(parts) + "\n"


def _block(block: TextBlock) -> str:
    if isinstance(block, Text):
        return _TONES[block.tone].format(_plain(block.text))
    if isinstance(block, Bullets):
        return "\n".join(f"- {_plain(line)}" for line in block.lines)
    if isinstance(block, Facts):
        return "\n".join(f"- **{_plain(name)}:** {_plain(value)}" for name, value in block.rows.items())
    head = [_row(block.shown.columns), "|" + "---|" * block.shown.shape[1]]
    return "\n".join([f"**{_plain(block.title)}**\n", *head, *map(_row, block.shown.to_numpy())])


def _row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(_plain, cells))} |"


def _plain(text: object) -> str:
    """One line in which nothing acts as Markdown, HTML or mathematics. The rest stays easy to read."""
    escaped = re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", " ".join(str(text).split()))
    return re.sub(r"^([-+]|\d+[.)](?= |$))", lambda m: f"{m[0][:-1]}\\{m[0][-1]}", escaped)
