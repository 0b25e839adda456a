"""Which Windows encoding a file's text is in, where it is not Unicode and the file does not say."""

from fairdash.errors import InputError
from fairdash.notes import Kind, Note

_SCRIPTS = {"cp1252": "Western Europe", "cp1251": "Cyrillic"}
_LEAST_CONFIDENCE = 0.02
"""Below it chardet has next to nothing to go by, and takes a lone "é" for a Cyrillic letter."""


def windows_encoding(content: bytes) -> str:
    import chardet

    guess = chardet.detect(content, include_encodings=_SCRIPTS, compat_names=False)
    return (
        "cp1251" if guess["encoding"] == "cp1251" and guess["confidence"] >= _LEAST_CONFIDENCE else "cp1252"
    )


def not_in(encoding: str, error: Exception) -> InputError:
    return InputError(
        f'It is not text in "{encoding}" ({error}). Name another encoding, such as cp1251.', option="encoding"
    )


def assumed(encoding: str) -> Note:
    sentence = f"Read as Windows text for {_SCRIPTS[encoding]}. Another encoding can be named."
    return Note(Kind.ASSUMED, sentence, "encoding")
