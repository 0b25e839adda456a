"""The one exception that users are meant to read, and the wording that its messages share."""

import re
from collections.abc import Iterable


class InputError(ValueError):
    """The data, model or settings cannot be used. The message names the cause and the remedy."""


def listed(values: Iterable[object], *, limit: int = 8) -> str:
    """Quote values for a sentence: `"a", "b" and "c"`, or the first few and how many more."""
    items = list(values)
    words = [f'"{str(value)[:60]}"' for value in items[:limit]]
    if len(items) > limit:
        words.append(f"{len(items) - limit:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: float, one: str, many: str | None = None) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,.0f} {one if round(number) == 1 else many or one + 's'}"


def without_flags(message: object) -> str:
    """A message for those who have no command line: without hints such as "(--bins)"."""
    return re.sub(r' \(--[a-z](?:"[^"]*"|[^)"])*\)', "", str(message))


def missing_extra(extra: str, purpose: str) -> InputError:
    """The error for an optional library that is not installed."""
    return InputError(
        f'{purpose} needs the "{extra}" extra. In the fairdash folder, run: pip install ".[{extra}]"'
    )
