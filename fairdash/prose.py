"""Small pieces of English that messages, findings and documents share."""

from collections.abc import Container, Iterable
from itertools import count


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


def capital(text: str) -> str:
    """With a capital first letter, and the rest as the user wrote it."""
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    """With a small first letter, so that it can continue a sentence."""
    return text[:1].lower() + text[1:]


def sentences(*found: str | None) -> str:
    """Join those that are not empty."""
    return " ".join(filter(None, found))


def unused_name(name: str, taken: Container[str]) -> str:
    """The name, with a number after it if it is taken."""
    if name not in taken:
        return name
    return next(numbered for n in count(2) if (numbered := f"{name} ({n})") not in taken)
