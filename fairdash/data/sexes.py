"""Telling which values stand for women and which for men."""

from collections.abc import Iterable

from fairdash.data.values import fold

_FEMALE = (
    "f w v fem female females woman women weiblich frau femme féminin mujer femenino feminino donna vrouw"
)
_MALE = "m h male males man men männlich mann homme masculin hombre masculino uomo"
_SEX_OF = dict.fromkeys(_FEMALE.split(), "female") | dict.fromkeys(_MALE.split(), "male")
NO_SEX = {"na", "none", "u", "nk", "ns", "nd"}


def are_sexes(values: Iterable[str]) -> bool:
    """Whether a sex is spelled out, or the letters are F and M, and hardly anything else is there."""
    folded = set(map(fold, values))
    plain = {"f", "m"} <= folded or any(len(value) > 1 for value in folded & _SEX_OF.keys())
    return plain and len(folded - _SEX_OF.keys() - NO_SEX) <= 1


def sexes_of(values: Iterable[str]) -> dict[str, str]:
    """For each value that names one, "female" or "male". In Spanish, M is for women."""
    sexes = {value: _SEX_OF[fold(value)] for value in values if fold(value) in _SEX_OF}
    folded = set(map(fold, sexes))
    spanish = "mujer" in folded or {"h", "m"} <= folded
    if spanish and not folded & {"f", "male", "masculin", "masculino"}:
        sexes |= {value: "female" for value in sexes if fold(value) == "m"}
    return sexes
