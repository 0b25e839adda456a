"""Which Windows encoding a file's text is in, where it is not Unicode and the file does not say."""

import re
from collections.abc import Iterable
from itertools import islice

from fairdash.errors import InputError
from fairdash.notes import Kind, Note

_SCRIPTS = {"cp1252": "Western Europe", "cp1251": "Cyrillic"}
# Letters in both encodings, and those that Cyrillic has in place of a few signs.
_LETTERS_BEYOND_ASCII = re.compile(rb"[\xc0-\xff\xa8\xaa\xaf\xb2\xb3\xb8\xba\xbf]+")
_ENOUGH_RUNS = 10_000


def windows_encoding(texts: Iterable[bytes]) -> str:
    """cp1251 if most letters beyond ASCII make words of their own, since accents stand among ASCII letters.

    A table has too few distinct words for charset-normalizer and chardet, which miss much Cyrillic in one.
    """
    runs = (run for text in texts for run in _LETTERS_BEYOND_ASCII.finditer(text))
    alone, among_ascii = set[bytes](), set[bytes]()
    for run in islice(runs, _ENOUGH_RUNS):
        before, after = (
            run.string[max(run.start() - 1, 0) : run.start()],
            run.string[run.end() : run.end() + 1],
        )
        if before.isalpha() or after.isalpha():
            among_ascii.add(run[0])
        elif len(run[0]) > 1:
            alone.add(run[0])
    return "cp1251" if sum(map(len, alone)) > 2 + sum(map(len, among_ascii)) else "cp1252"


def not_in(encoding: str, error: Exception) -> InputError:
    return InputError(
        f'It is not text in "{encoding}" ({error}). Name another encoding, such as cp1251 (--encoding).'
    )


def assumed(encoding: str) -> Note:
    sentence = f"Read as Windows text for {_SCRIPTS[encoding]}. Another encoding can be named."
    return Note(Kind.ASSUMED, sentence, "encoding")
