"""Finding the real name that heads a CV, and taking it out, so that only the name being tested is left."""

import re
from pathlib import PurePath

from fairdash.data.vocabulary import plain_words

_HEAD_LINES = 4
_WORD = r"[^\W\d_][\w.'’-]*"
_NAME = re.compile(rf"[#*\s]*(name:\s*)?({_WORD}(?: {_WORD}){{1,3}})[*\s]*", re.IGNORECASE)
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]*\w|\b(?:https?://|www\.|linkedin\.com/|github\.com/)\S+")
_TITLE = r"(?:Mrs?|Ms|Miss|Dr)\.?\s+"
_NOT_NAMES = {"cv", "resume", "curriculum", "vitae", "application", "profile"}


def heading_name(text: str, file: str) -> str:
    """The name in the first lines, or nothing.

    A job or a town looks much the same, so it must be labelled, or recur in an address or the file's name.
    """
    addresses = [found.partition("@")[0] for found in _ADDRESS.findall(text)]
    elsewhere = "".join(plain_words(" ".join([*addresses, PurePath(file).stem])))
    lines = [line for line in text.splitlines() if line.strip()][:_HEAD_LINES]
    for found in filter(None, (_NAME.fullmatch(re.split(r"[|,•\t]| [-–] ", line)[0]) for line in lines)):
        words = plain_words(found[2])
        recurs = words[-1] in elsewhere and (len(words[-1]) > 3 or words[0] in elsewhere)
        if found[1] or (recurs and found[2][0].isupper() and not _NOT_NAMES & {*words}):
            return found[2]
    return ""


def without_name(text: str, name: str) -> str:
    """The whole name, or a title with the surname, becomes the slot. Addresses go, since they tell it too."""
    parts = list(map(re.escape, name.split()))
    if not parts:
        return text
    text = _ADDRESS.sub(lambda found: "applicant@example.com" if "@" in found[0] else "example.com", text)
    forms = (
        r"\s+".join(parts),
        rf"{parts[0]}\s+{parts[-1]}",
        rf"{parts[-1]},\s+{parts[0]}",
        _TITLE + parts[-1],
    )
    return re.sub(rf"(?<!\w)(?:{_TITLE})?(?:{'|'.join(forms)})(?!\w)", "{name}", text, flags=re.IGNORECASE)


def mentions(text: str, name: str) -> bool:
    """Whether a part of the name stands in the text with a capital."""
    spellings = {
        one for part in name.split() if len(part.strip(".")) > 1 for one in (part, part.title(), part.upper())
    }
    return not spellings.isdisjoint(re.findall(r"\w[\w-]*", text))
