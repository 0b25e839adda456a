"""Values that stand for no answer."""

import re
from functools import lru_cache

from fairdash.data.values import fold

_NO_ANSWER = re.compile(
    r"\?|n/a|missing|no (answer|response|data)|un(known|disclosed|specified|reported|stated|declared)"
    r"|(i )?(declined?s?|refused|prefers? not|choose not|rather not|(do not|don['’]t) (wish|want|know))\b.*"
    r"|(\w+ )?not (known|stated|given|provided|specified|reported|disclosed|available|answered|recorded)\b.*"
)


@lru_cache(maxsize=1024)
def says_unknown(value: str) -> bool:
    """Whether a value such as "Declined" stands for no answer. "NA" and "None" can be real groups."""
    return _NO_ANSWER.fullmatch(fold(value).replace("_", " ")) is not None
