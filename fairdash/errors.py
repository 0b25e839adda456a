"""The one exception that users are meant to read, and the wording that its messages share."""

import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec


class InputError(ValueError):
    """The data, model or settings cannot be used. The message names the cause and the remedy."""


class NeedsDecisionsError(InputError):
    """What was asked for works on a yes or no, and the results are amounts. A page offers to cut them."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} needs a yes or no for each person, but these results are amounts. Cut them in two "
            "at a number (--label-cut and --threshold, in place of --numeric)."
        )


class NeedsThresholdError(InputError):
    """What was asked for cuts a score at a threshold, and the results are places. A page says so calmly."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} needs a score with a threshold, but this is a ranking, where a place depends on the "
            "others in the list. Set it up as a yes or no instead (--threshold, in place of --top, "
            "--lower-is-better and --list). If low scores are the good ones, say there that a positive decision "
            "harms the person, and that a high score predicts the bad outcome (--adverse, --positive)."
        )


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
    """The error for an optional library that is not installed, with a command that works from any folder."""
    from importlib.metadata import requires

    from packaging.requirements import Requirement

    libraries = [
        needed.name
        for needed in map(Requirement, requires("fairdash") or ())
        if needed.marker
        and needed.marker.evaluate({"extra": extra})
        and not needed.marker.evaluate({"extra": ""})
    ]
    python = f'"{sys.executable}"' if re.search(r"[^\w./:\\-]", sys.executable) else sys.executable
    # The environments that uv makes have no pip.
    install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return InputError(
        f'{purpose} needs the "{extra}" extra. Run this, and start fairdash again: {install} {" ".join(libraries)}'
    )


def require_torch(purpose: str) -> None:
    """fairdash installs without torch where torch has no wheel."""
    if find_spec("torch") is None:
        raise InputError(
            f"{purpose} needs PyTorch, which is not installed here and is not made for Intel Macs or macOS 13 "
            "and older. Use another computer for this step. The rest of fairdash works without it."
        )
