"""The one exception that users are meant to read, and how it names the options that remedy it."""

import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec


class InputError(ValueError):
    """Data, a model or settings that cannot be used. The `message` names the cause and the remedy.

    The message spells no option, since a page has none. `option` gives the keywords of those that remedy it, and
    `example` a value for the first. Python then closes the text with keywords, and a command with flags.
    """

    def __init__(
        self, message: str, *, option: str | tuple[str, ...] = (), example: str | None = None
    ) -> None:
        super().__init__(message)
        self.message, self.example = message, example
        self.options = (option,) if isinstance(option, str) else option

    def __str__(self) -> str:
        keywords = [f"{name}=" for name in self.options]
        if self.example is not None:
            keywords[0] += repr(self.example)
        return with_options_named(self.message, keywords)

    def prefixed(self, sentence: str) -> "InputError":
        """The same error, after a sentence that says where it arose."""
        return InputError(f"{sentence} {self.message}", option=self.options, example=self.example)


class NeedsDecisionsError(InputError):
    """A refusal of `what` works on a yes or no, where the results are amounts. A page offers to cut them."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} needs a yes or no for each person, but these results are amounts. Cut them in two at a "
            "number, instead of auditing the amounts.",
            option=("label_cut", "threshold"),
        )
        self.what, self.args = what, (what,)


class NeedsThresholdError(InputError):
    """A refusal of `what` cuts a score at a threshold, where the results are places. A page says so calmly."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what} needs a score with a threshold, but this is a ranking, where a place depends on the "
            "others in the list. Set it up as a yes or no instead. If low scores are the good ones, say there "
            "that a positive decision harms the person, and that a high score predicts the bad outcome.",
            option=("threshold", "adverse", "positive"),
        )
        self.args = (what,)


class NotOfferedError(InputError):
    """A refusal of work that this kind of table cannot support. A page says so calmly."""


def flag(keyword: str) -> str:
    """An option as it is typed in a terminal."""
    return f"--{keyword.replace('_', '-')}"


def with_options_named(sentence: str, spelled: Iterable[str]) -> str:
    """Close a sentence with these options in brackets, if there are any."""
    names = ", ".join(spelled)
    return f"{sentence.removesuffix('.')} ({names})." if names else str(sentence)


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
