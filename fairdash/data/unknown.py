"""Values that stand for no answer."""

import re
from functools import lru_cache

from fairdash.data.vocabulary import plain_words

_MARKS = {"?", "??", "-", "--", "—", ".", "n/a", "n.a.", "#n/a", "<na>", "\\n", "k.a.", "k. a."}
_NO_ANSWER = re.compile(
    r"null|nan|blank|empty|unk|(.* )?(refused|withheld|undetermined)( .*)?"
    r"|(.* )?(missing|invalid)( (data|values?|info|information|answers?|responses?|entry|code|other|(or|and) .*))?"
    r"|(.* )?un(known|disclosed|specified|reported|stated|declared|available|answered|recorded|identified)( .*)?"
    r"|(.* )?(no (answer|response|data|information|reply)|opt(ed)? out|declined?s?|unable to)( .*)?"
    r"|(.* )?(prefers?|preferred|chooses?|chose|rather) not( .*)?"
    r"|(.* )?(do not|don t|did not|didn t|does not) (wish|want|know|disclose|answer|say|respond|state|self|identify$).*"
    r"|(.* )?not (known|stated|given|provided|specified|reported|disclosed|available|answered|recorded|applicable"
    r"|collected|declared|indicated|asked|set)( .*)?"
    r"|unbekannt|(keine|ohne) angaben?|inconnue?|non (renseignee?|precisee?|communiquee?|specificato|dichiarato)"
    r"|desconocid[oa]|no (contesta|responde|consta|informad[oa]|especificad[oa]|declarad[oa])|sin (datos?|especificar)"
    r"|prefiero no .*|nao (informad|declarad)[oa]|desconhecid[oa]|sconosciut[oa]|onbekend"
)


@lru_cache(maxsize=1024)
def says_unknown(value: str) -> bool:
    """Whether a value such as "Declined" or "(null)" stands for no answer. "NA" and "None" can be real groups."""
    return value.strip().casefold() in _MARKS or bool(
        _NO_ANSWER.fullmatch(" ".join(plain_words(value.lower())))
    )
